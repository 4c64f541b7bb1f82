package measure

import (
	"math"
	"math/bits"
)

// A tally counts the pixels whose surroundings predict their colour (trials), and those of them
// that have the other colour (hits). Flips at the rate p make a share p of the trials hits.
// Content can only add to that share.
type tally struct{ trials, hits int }

func (t tally) plus(u tally) tally { return tally{t.trials + u.trials, t.hits + u.hits} }

func (t tally) minus(u tally) tally { return tally{t.trials - u.trials, t.hits - u.hits} }

// count adds a word of trials, of which those that are set in hits are hits.
func (t *tally) count(trials, hits uint64) {
	t.trials += bits.OnesCount64(trials)
	t.hits += bits.OnesCount64(trials & hits)
}

func (t tally) rate() float64 { return float64(t.hits) / float64(max(t.trials, 1)) }

// excess returns by how many standard deviations the hits pass what rate would give. It is the signed
// root of the Poisson deviance, which holds down to no hits at all.
func (t tally) excess(rate float64) float64 {
	hits, expected := float64(t.hits), float64(rate*float64(t.trials))
	deviance := expected - hits
	if t.hits > 0 {
		deviance += float64(hits * math.Log(hits/expected))
	}
	return math.Copysign(math.Sqrt(2*max(deviance, 0)), hits-expected)
}

func (t tally) clearlyAbove(rate float64) bool { return t.excess(rate) > 3 }

func (t tally) clearlyBelow(rate float64) bool { return t.excess(rate) < -3 }

// odds returns how much likelier, as a logarithm, the hits are at the rate p than at q.
func (t tally) odds(p, q float64) float64 {
	return float64(float64(t.hits)*math.Log(p/q)) + float64(float64(t.trials-t.hits)*math.Log((1-p)/(1-q)))
}

// difference returns the evidence that two tallies have different rates: the logarithm of how much
// likelier their hits are under a rate for each than under one for both.
func difference(a, b tally) float64 {
	both, sum := a.plus(b).rate(), 0.0
	for _, t := range [...]tally{a, b} {
		if t.hits > 0 {
			sum += float64(float64(t.hits) * math.Log(t.rate()/both))
		}
	}
	return math.Round(sum*1024) / 1024 // the last digits of a logarithm vary by CPU
}

// contrast returns the higher of two rates divided by the lower, which may be infinite.
func contrast(a, b tally) float64 { return max(a.rate(), b.rate()) / min(a.rate(), b.rate()) }
