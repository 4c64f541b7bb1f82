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
	// Up to this rate, some flips must lie far from other marks. Heavier ones leave no such place.
	lightRate = 0.015
	// A group is at least this thick, and reaches an edge of the page with at least this many pixels.
	// A dotted rule has fewer.
	leastThickness = 8
	// Log odds that make a case, and that leave no doubt. Among the many tones of a scanned
	// photograph, some small area will have the former.
	likely, certain = 2.5, 12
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
// So a group must be page-wide, or have flips in its strokes, or be a band across blank paper.
func (e *evidence) judge(g *group) Rates {
	if box := g.bounds(); !g.random() || min(box.Dx(), box.Dy()) < leastThickness {
		return Rates{}
	}
	rate, onPaper := g.flips().rate(), g.background() == paper
	across, down, share := g.extent(e.page.Bounds())
	wide := share > 0.5 && (across && down || (across || down) && onPaper)
	// Even flips leave much of a page out of their group only where it has sharp-edged shapes or
	// pictures. Without those, the group is the middle tones of a picture made of random dots.
	if wide && (share > 0.85 || e.strokeEdges(g, rate).odds(rate, 0.5) > -certain) {
		var rates Rates
		rates[g.background()], rates[1-g.background()] = rate, e.strokeRate(g)
		return rates
	}
	odds := e.strokeOdds(g, rate)
	blank := onPaper && odds > -likely && 20*g.lone[ink].trials < g.lone[paper].trials
	var flipped bool
	switch {
	case blank && across && down: // the margins around a picture
		flipped = true
	case g.all.hits < manyHits || rate < 2*leastRate: // a few pitted letters
	case odds > certain:
		flipped = !g.remotePaired.clearlyAbove(2*rate + 0.02)
	case odds > likely || blank && (across || down):
		flipped = g.plainlyRandom() && e.standsOut(g)
	}
	if !flipped {
		return Rates{}
	}
	return Rates{rate, rate}
}

// extent reports whether the group reaches both sides of the page, and both its top and its foot.
// It also returns the share of the page that the group covers.
func (g *group) extent(page image.Rectangle) (across, down bool, share float64) {
	var left, right, top, foot int
	for _, area := range g.areas {
		if area.Min.X == 0 {
			left += area.Dy()
		}
		if area.Max.X == page.Max.X {
			right += area.Dy()
		}
		if area.Min.Y == 0 {
			top += area.Dx()
		}
		if area.Max.Y == page.Max.Y {
			foot += area.Dx()
		}
	}
	return min(left, right) >= leastThickness, min(top, foot) >= leastThickness,
		float64(g.pixels) / float64(page.Dx()*page.Dy())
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

// strokeOdds returns the log odds that the group's strokes have flips at rate, and not an eighth of it.
func (e *evidence) strokeOdds(g *group, rate float64) float64 {
	inner, edges := e.strokeInsides(g, rate), e.strokeEdges(g, rate)
	innerOdds, edgeOdds := inner.odds(rate, rate/8), edges.odds(rate, rate/8)
	most := min(2*rate+0.01, (rate+0.5)/2)
	switch {
	case inner.clearlyAbove(most):
		return math.Inf(-1)
	case innerOdds < likely && edges.clearlyAbove(most):
		edgeOdds = 0 // ragged edges, which say nothing of flips
	}
	// A random grain has some straight edges by chance, and half or more of those are hits.
	return min(edgeOdds+innerOdds, max(edges.odds(rate, 0.5), 0))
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
	for _, area := range g.areas {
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
