package local

import (
	"cmp"
	"image"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// Below these rates a page counts as clean: its own dots could explain them.
const (
	leastFlips  = 0.0005
	leastSpecks = 0.0003
	// Worn type is pitted, so noise in the strokes alone needs more evidence.
	leastAlone = 0.004
	// Nor is an icon with a dozen dots noisy.
	leastHits        = 16
	leastSpeckPixels = 400
)

const (
	mostFlips = 0.42
	// Up to this rate, flips must also be found on open paper. Heavier ones leave none.
	lightFlips = 0.015
	// A sample settles a common rate. Rare noise needs a closer look.
	sampleWords, closeWords, enoughHits = 3000, 100_000, 400
)

// Measure estimates the noise on a page from the page alone.
//
// Where a pixel's surroundings are all paper it is nearly always paper too, so
// the share of ink in such places is the chance that ink was added; likewise for
// ink lost. Content can only raise that share. Measure therefore takes several
// views, sets aside rows and squares that stand out, and reports noise only if
// it behaves like noise in all of them. Dithering, dot leaders and halftones do not.
func Measure(page *hopfield.Pattern) Noise {
	paper, ink := survey(page, sampleWords)
	background := slices.MaxFunc([]tally{paper[lone], ink[lone]}, func(a, b tally) int { return a.trials - b.trials })
	if background.hits < enoughHits && len(page.Words()) > sampleWords {
		paper, ink = survey(page, closeWords)
	}
	var noise Noise
	if paper[lone].trials >= ink[lone].trials {
		noise.InkAdded, noise.InkLost = flipRates(&paper, &ink)
		if rate := noise.InkAdded; rate < lightFlips {
			if noise.InkAdded = inMargins(page, lone, rate, leastFlips); noise.InkAdded < rate {
				noise.InkLost = min(noise.InkLost, noise.InkAdded)
			}
		}
	} else {
		noise.InkLost, noise.InkAdded = flipRates(&ink, &paper)
	}
	if specks := paper.specks(noise.InkAdded); specks*float64(page.Len()) >= leastSpeckPixels {
		noise.Specks = inMargins(page, clump, specks, leastSpecks)
	}
	return noise
}

// inMargins returns rate, unless the outer tenth of two sides of the page has
// far less: then the lower of those rates, or zero if it is under least. Dust
// reaches the margins, and the points of a scatter plot do not.
func inMargins(page *hopfield.Pattern, view int, rate, least float64) float64 {
	if rate == 0 {
		return 0
	}
	w, h := page.Width(), page.Height()
	var lower []tally
	for _, margin := range []image.Rectangle{
		image.Rect(0, 0, w, h/10), image.Rect(0, h-h/10, w, h), image.Rect(0, 0, w/10, h), image.Rect(w-w/10, 0, w, h),
	} {
		paper, _ := survey(page.Crop(margin), closeWords/10)
		if t := paper[view]; t.rate() < 0.4*rate && t.surprise(rate) < -3 {
			lower = append(lower, t)
		}
	}
	if len(lower) < 2 {
		return rate
	}
	return slices.MinFunc(lower, func(a, b tally) int { return cmp.Compare(a.rate(), b.rate()) }).rateAbove(least)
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
	if rate < lightFlips && !background[openLone].confirms(rate) {
		rate = 0 // the dots of tiny print
	}
	t := strokes.flips()
	switch {
	case t.clearlyBelow(rate / 2):
		return rate, t.rateAbove(rate / 8)
	case t.trials >= leastTrials && t.clearlyAbove(max(3*rate, leastAlone)) && t.tellsFromRandom() &&
		// The pits in worn type cluster, and the eyes of tiny letters have thin walls.
		!strokes.avoidsPairs() && !strokes[paired].clearlyAbove(2*t.rate()) && strokes[remote].confirms(t.rate()):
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
	unflipped := 1 - flips
	for range 3 {
		unflipped = float64(unflipped * unflipped)
	}
	byChance, clumps := float64(flips*(1-unflipped)), v[clump]
	if open := v[openClump]; open.hits >= enoughHits/2 && open.rate() < clumps.rate() {
		clumps = open
	}
	share := clumps.rate() - byChance
	// Specks land anywhere. The dots of a halftone keep their distance from other
	// ink, and full stops and accents keep close to it.
	if share < leastSpecks || !clumps.clearlyAbove(1.3*byChance) || clumps.hits < 5*leastHits ||
		!v[openClump].confirms(clumps.rate()) || v[crowdedClump].clearlyBelow(clumps.rate()/2) || share > 0.25 {
		return 0
	}
	return share
}
