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

// Sampler draws the parameters of a generated page.
type Sampler struct{ *rand.Rand }

// Chance is true with probability p.
func (s Sampler) Chance(p float64) bool { return s.Float64() < p }

// Between draws a number uniformly from [low, high).
func (s Sampler) Between(low, high float64) float64 { return Between(s.Rand, low, high) }

// LogBetween draws a number whose logarithm is uniform.
func (s Sampler) LogBetween(low, high float64) float64 { return LogBetween(s.Rand, low, high) }

// Amount is Between for the values of a Field.
func (s Sampler) Amount(low, high float64) float32 { return float32(s.Between(low, high)) }

// LogAmount is LogBetween for the values of a Field.
func (s Sampler) LogAmount(low, high float64) float32 { return float32(s.LogBetween(low, high)) }
