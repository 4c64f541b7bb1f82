package local

import "math"

// A tally counts the places where a view applies, and those where it finds noise.
type tally struct {
	trials, hits int
	clumped      bool // hits come several at a time, and so prove less
}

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
	weight := 1.0
	if t.clumped {
		weight = 0.25
	}
	return 2 * (math.Sqrt(weight*float64(t.hits)+0.375) - math.Sqrt(float64(weight*rate*float64(t.trials))+0.375))
}

func (t tally) clearlyAbove(rate float64) bool { return t.surprise(rate) > 3 }

func (t tally) clearlyBelow(rate float64) bool { return t.surprise(rate) < -2 }

// confirms reports whether there are some hits, and about as many as rate gives.
func (t tally) confirms(rate float64) bool { return t.surprise(0) > 3 && !t.clearlyBelow(rate/2) }
