package local

import (
	"math"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// Below these rates a page counts as clean: its own dots could explain them.
const (
	leastFlips  = 0.0005
	leastSpecks = 0.0003
	// Worn type is pitted, so noise in the strokes alone needs more evidence.
	leastAlone = 0.004
	leastHits  = 6
	mostFlips  = 0.42
)

// Measure estimates the noise on a page from the page alone.
//
// Where a pixel's surroundings are all paper it is nearly always paper too, so
// the share of ink in such places is the chance that ink was added; likewise for
// ink lost. Content can only raise that share. Measure therefore takes several
// views, sets aside rows and squares that stand out, and reports noise only if
// it behaves like noise in all of them. Dithering, dot leaders and halftones do not.
func Measure(page *hopfield.Pattern) Noise {
	// A sample settles a common rate. Rare noise needs a closer look.
	const sampleWords, closeWords, enoughHits = 3000, 100_000, 400
	paper, ink := survey(page, sampleWords)
	if paper[lone].hits+ink[lone].hits < enoughHits && len(page.Words()) > sampleWords {
		paper, ink = survey(page, closeWords)
	}
	var noise Noise
	if paper[lone].trials >= ink[lone].trials {
		noise.InkAdded, noise.InkLost = flipRates(&paper, &ink)
	} else {
		noise.InkLost, noise.InkAdded = flipRates(&ink, &paper)
	}
	noise.Specks = paper.specks(noise.InkAdded)
	return noise
}

// flipRates returns how often pixels of the page's background, and of its
// strokes, were flipped. Thin strokes give little evidence, so the two are taken
// to be equal unless they clearly differ.
func flipRates(background, strokes *views) (ofBackground, ofStrokes float64) {
	const leastTrials = 1000
	var rate float64
	if t := background.flips(); !background.avoidsPairs() && t.tellsFromRandom() {
		rate = t.rateAbove(leastFlips)
	}
	t := strokes.flips()
	switch {
	case t.clearlyBelow(rate / 2):
		return rate, t.rateAbove(rate / 8)
	case t.trials >= leastTrials && t.clearlyAbove(max(3*rate, leastAlone)) && t.tellsFromRandom() &&
		!strokes.avoidsPairs() && !strokes[paired].clearlyAbove(2*t.rate()): // the pits in worn type cluster
		return rate, t.rate()
	}
	return rate, rate
}

// flips returns the evidence for single flips: the lone view, unless its hits
// keep close to other marks. Heavy noise leaves the remote view too few trials to tell.
func (v *views) flips() tally {
	if v[lone].rate() < 0.07 && 8*v[remote].trials >= v[lone].trials && 2*v[remote].rate() < v[lone].rate() {
		return v[remote]
	}
	return v[lone]
}

// avoidsPairs reports whether most lone pixels were placed by design. Flips fall
// beside each other as often as anywhere else, and dither dots never do. Where
// the two are equally many, the paired rate is three quarters of the lone one.
func (v *views) avoidsPairs() bool { return v[paired].clearlyBelow(0.75 * v[lone].rate()) }

// specks returns the share of the paper under specks, beside flips at the given rate.
func (v *views) specks(flips float64) float64 {
	// A speck of five pixels on average passes for a clump at 1.4 places.
	const pixelsPerHit = 5 / 1.4
	unflipped := 1 - flips
	for range 3 {
		unflipped *= unflipped
	}
	byChance, clumps := float64(flips*(1-unflipped)), v[clump]
	excess := clumps.rate() - byChance
	if !clumps.clearlyAbove(1.3*byChance) || clumps.hits < leastHits {
		return 0
	}
	// Specks land anywhere. The dots of a halftone keep their distance from other
	// ink, and full stops and accents keep close to it.
	if v[crowdedClump].clearlyBelow(byChance+excess/2) || v[remoteClump].clearlyBelow(byChance+excess/2) {
		return 0
	}
	if share := pixelsPerHit * excess; leastSpecks <= share && share < 0.25 {
		return share
	}
	return 0
}

// A tally counts the places where a view applies, and those where it finds noise.
type tally struct{ trials, hits int }

func (t tally) rate() float64 { return float64(t.hits) / float64(max(t.trials, 1)) }

// rateAbove returns the rate, or zero if it is under least or rests on too few hits.
func (t tally) rateAbove(least float64) float64 {
	if t.hits < leastHits || t.rate() < least {
		return 0
	}
	return t.rate()
}

// tellsFromRandom reports whether the rate is clearly under the half that a
// random picture, such as a QR code, would show.
func (t tally) tellsFromRandom() bool {
	return t.rate() < min(mostFlips, 0.5-1.25/math.Sqrt(float64(t.trials)))
}

// surprise returns by how many standard deviations the hits pass what rate
// would give. The root of a count has a deviation of one half.
func (t tally) surprise(rate float64) float64 {
	return 2 * (math.Sqrt(float64(t.hits)+0.375) - math.Sqrt(float64(rate*float64(t.trials))+0.375))
}

func (t tally) clearlyAbove(rate float64) bool { return t.surprise(rate) > 3 }

func (t tally) clearlyBelow(rate float64) bool { return t.surprise(rate) < -2 }
