package texture

import (
	"math"
	"math/rand/v2"
)

// Between draws a number uniformly from [low, high).
func Between(random *rand.Rand, low, high float64) float64 { return low + (high-low)*random.Float64() }

// LogBetween draws a number whose logarithm is uniform.
func LogBetween(random *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, random.Float64())
}

// Dice draws the parameters of a generated page.
type Dice struct{ *rand.Rand }

// Chance is true with probability p.
func (d Dice) Chance(p float64) bool { return d.Float64() < p }

// Between draws a number uniformly from [low, high).
func (d Dice) Between(low, high float64) float64 { return Between(d.Rand, low, high) }

// LogBetween draws a number whose logarithm is uniform.
func (d Dice) LogBetween(low, high float64) float64 { return LogBetween(d.Rand, low, high) }

// Amount is Between for the values of a Field.
func (d Dice) Amount(low, high float64) float32 { return float32(d.Between(low, high)) }

// LogAmount is LogBetween for the values of a Field.
func (d Dice) LogAmount(low, high float64) float32 { return float32(d.LogBetween(low, high)) }
