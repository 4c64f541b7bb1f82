package measure

import (
	"image"
	"math"
	"slices"
)

const (
	// Under this rate or this many hits, a page's own dots could explain them.
	leastRate, leastHits = 0.0004, 16
	// Over this rate, flips cannot be told from a random picture.
	mostRate = 0.42
	// Over this rate, a grain among thin strokes makes them look flipped.
	heavyRate = 0.25
	// Up to this rate, some flips must lie far from other marks. Heavier ones leave no such place.
	lightRate = 0.015
	// A thinner group could be a dotted rule.
	leastThickness = 8
	// Log odds that are wrong at most once in 30, and that leave no doubt.
	likely, certain = 3.5, 15
)

// random reports whether the group has enough lone pixels, scattered as flips would be.
func (g *group) random() bool {
	flips := g.flips()
	// A random picture, such as a QR code, has a rate of one half, give or take 0.5/√trials.
	// A strip of its margin can hide that, but not how few trials it has: one pixel in 128.
	most := min(mostRate, 0.5-1.25/math.Sqrt(float64(g.all.trials)))
	return flips.hits >= leastHits && flips.rate() >= leastRate && g.all.rate() < most && 70*g.all.trials > g.pixels &&
		!g.patterned() && (flips.rate() > lightRate || g.remote.hits >= leastHits/4)
}

// plainlyRandom is a closer test than [group.random], which the grain of a scanned photograph fails: it
// lies in pairs, and beside other marks more than the dots of tiny print explain.
func (g *group) plainlyRandom() bool {
	rate := g.flips().rate()
	return g.paired.excess(0.75*rate) > -2 && g.remotePaired.excess(1.25*rate+0.01) < 2 &&
		g.remote.excess(max(0.75*g.all.rate()-0.003, 0)) > -2
}

// judge returns a group's rates, or zero if nothing shows that its lone pixels are flips.
//
// Random shading, stipple and the points of a scatter plot look just like flips in the background.
// But they belong to the picture: they stay within the page, and leave the strokes among them whole.
// So a group must fill the page or its margins, or have flips in its strokes, or be a band across
// blank paper.
func (e *evidence) judge(g *group) (rates Rates) {
	box, page := g.bounds(), e.page.Bounds()
	if !g.random() || min(box.Dx(), box.Dy()) < leastThickness {
		return Rates{}
	}
	rate, onPaper := g.flips().rate(), g.background() == paper
	if onPaper && nearlyAll(g.pixels, e.page.Len()) || nearlyAll(g.onEdge(page), 2*(page.Dx()+page.Dy())) {
		rates[g.background()], rates[1-g.background()] = rate, e.strokeRate(g)
		return rates
	}
	odds, edgeOdds := e.strokeOdds(g, rate)
	spans, large := box.Dx() == page.Dx() || box.Dy() == page.Dy(), 2*g.pixels > e.page.Len()
	blank := onPaper && odds > -likely/2 && 20*g.lone[ink].trials < g.lone[paper].trials
	var flipped bool
	switch {
	case blank && box == page: // margins, and the paper between pictures
		flipped = true
	case g.all.hits < manyHits || rate < 2*leastRate: // a few pitted letters
	// Crisp strokes rule out a picture. Shading seldom crosses a page aslant or covers most of it, so
	// flips that do need only not be ruled out.
	case edgeOdds > certain && odds > likely,
		edgeOdds > certain && odds > -likely/2 && spans && (large || !g.rectangular()):
		flipped = g.paired.excess(0.75*rate) > -2.5 && !g.remotePaired.clearlyAbove(2*rate+0.02) &&
			(large || g.all.hits >= enoughHits || e.standsOut(g))
	// Without them, only its outline and size tell a patch of flips from one tone of a picture.
	case odds > likely && rate < heavyRate && (edgeOdds > likely || g.pixels > smallArea/4), blank && spans:
		flipped = g.rectangular() && g.plainlyRandom() && e.standsOut(g)
	}
	if !flipped {
		return Rates{}
	}
	return Rates{rate, rate}
}

func nearlyAll(part, whole int) bool { return 100*part > 85*whole }

// onEdge returns the length of the page's outline that the group has.
func (g *group) onEdge(page image.Rectangle) (length int) {
	for _, area := range g.areas {
		for _, side := range [...]struct{ at, edge, length int }{
			{area.Min.X, 0, area.Dy()}, {area.Max.X, page.Max.X, area.Dy()},
			{area.Min.Y, 0, area.Dx()}, {area.Max.Y, page.Max.Y, area.Dx()},
		} {
			if side.at == side.edge {
				length += side.length
			}
		}
	}
	return length
}

func (g *group) rectangular() bool {
	box := g.bounds()
	return 100*g.pixels > 95*box.Dx()*box.Dy()
}

func (g *group) bounds() (box image.Rectangle) {
	for _, area := range g.areas {
		box = box.Union(area)
	}
	return box
}

// standsOut reports whether the group's rate is far above that of the rest of a box around it.
func (e *evidence) standsOut(g *group) bool {
	const margin = 32
	return g.all.rate() > 4*e.sum(g.bounds().Inset(-margin).Intersect(e.page.Bounds())).minus(g.all).rate()
}

// strokeRate returns the rate of flips in the strokes of a page-wide group. Thin strokes give little
// evidence, so it is the background's unless it clearly differs.
func (e *evidence) strokeRate(g *group) float64 {
	rate := g.flips().rate()
	strokes := e.strokeInsides(g, rate)
	switch {
	case strokes.clearlyBelow(rate/2) && strokes.rate() < rate/8:
		return 0
	case strokes.clearlyBelow(rate / 2):
		return strokes.rate()
	// Worn type is pitted too, by up to about 1%, and a grainy shape is pitted where strokes are not.
	case strokes.clearlyAbove(3*rate+0.01) && strokes.clearlyBelow(mostRate) &&
		e.strokeEdges(g, strokes.rate()).clearlyAbove(strokes.rate()/2):
		return strokes.rate()
	}
	return rate
}

// strokeOdds returns the log odds that the group's strokes have flips at rate. They are weighed against
// two other causes: whole strokes, whose gaps the grain bridges at a third of that rate, and the strokes that a
// random grain forms by chance, in which half the trials or more are hits. It also returns the odds
// against the second from straight edges alone, which the dark tones of a random grain cannot mimic.
func (e *evidence) strokeOdds(g *group, rate float64) (odds, edgeOdds float64) {
	insides, edges := e.strokeInsides(g, rate), e.strokeEdges(g, rate)
	strokes, most := insides.plus(edges), min(2*rate+0.01, (rate+0.5)/2)
	switch {
	case insides.trials < 2*edges.trials && !edges.clearlyAbove(most):
		strokes = edges // in thin print, most insides are the eyes of letters, or corners that the grain filled
	case insides.clearlyAbove(most):
		return math.Inf(-1), 0
	case edges.clearlyAbove(most):
		strokes = insides // the edges are ragged, which says nothing of flips
	}
	return min(strokes.odds(rate, rate/3), max(strokes.odds(rate, 0.5), 0)), edges.odds(rate, 0.5)
}

// strokeInsides tallies the lone pixels in the group's strokes: from the survey's sample, if that
// has enough to test rate.
func (e *evidence) strokeInsides(g *group, rate float64) (sum tally) {
	colour := 1 - g.background()
	if rate*float64(g.lone[colour].trials) >= leastHits {
		return g.lone[colour]
	}
	for _, area := range g.areas {
		sum = sum.plus(e.loneIn(area, colour))
	}
	return sum
}

// strokeEdges tallies the straight edges of the group's strokes, until there are enough to test rate.
func (e *evidence) strokeEdges(g *group, rate float64) tally {
	var level, upright tally
	stepped := !g.rectangular()
	for _, area := range g.areas {
		if stepped { // the corners of a step lie outside the flips
			area = area.Inset(min(area.Dx()/5, area.Dy()/5, 12))
		}
		if rate*float64(upright.trials) < enoughHits/10 {
			l, u := e.straightEdges(area, 1-g.background())
			level, upright = level.plus(l), upright.plus(u)
		}
	}
	// The gaps between the letters of small print look like breaks in level strokes.
	if upright.clearlyBelow(level.rate()) {
		return upright
	}
	return level.plus(upright)
}

// inherit gives rates to the groups that have none, where flips surround them. Each connected set
// of such groups gets the lowest rates on its border, unless any part of it shows fewer flips than
// that: then the flips stop somewhere, and nothing says where.
func inherit(groups []*group, borders []border) {
	neighbours := map[*group][]*group{}
	for _, border := range borders {
		a, b := groups[border[0]], groups[border[1]]
		neighbours[a], neighbours[b] = append(neighbours[a], b), append(neighbours[b], a)
	}
	seen := map[*group]bool{}
	for _, start := range groups {
		if seen[start] || start.rates != (Rates{}) {
			continue
		}
		var lowest Rates
		set := []*group{start}
		seen[start] = true
		for i := 0; i < len(set); i++ {
			for _, g := range neighbours[set[i]] {
				switch {
				case g.rates == Rates{} && !seen[g]:
					set, seen[g] = append(set, g), true
				case g.rates != Rates{} && (lowest == Rates{} || g.rates[paper] < lowest[paper]):
					lowest = g.rates
				}
			}
		}
		if slices.ContainsFunc(set, func(g *group) bool { return g.cleanerThan(lowest) }) {
			continue
		}
		for _, g := range set {
			// In a much denser random grain, the network could not pick out the flips.
			if !g.random() || !g.flips().clearlyAbove(3*lowest[g.background()]) {
				g.rates = lowest
			}
		}
	}
}

func (g *group) cleanerThan(rates Rates) bool {
	half := rates[g.background()] / 2
	return g.flips().clearlyBelow(half) || g.paired.clearlyBelow(half)
}
