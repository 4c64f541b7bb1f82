package graded

import (
	"math"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/enum"
)

// Transfer is the function that turns a neuron's potential into its output.
type Transfer int

// The transfer functions.
const (
	// Tanh is the hyperbolic tangent, with outputs in (−1, 1).
	Tanh Transfer = iota
	// Satlin clamps to [0, 1].
	Satlin
	// Satlins clamps to [−1, 1].
	Satlins
)

func (t Transfer) String() string { return enum.Name(t, []string{"tanh", "satlin", "satlins"}) }

// Apply returns the output for the input x.
func (t Transfer) Apply(x float64) float64 {
	if t == Tanh {
		return math.Tanh(x)
	}
	return t.clamp(x)
}

func (t Transfer) valid() bool { return Tanh <= t && t <= Satlins }

// clamp limits x to the inputs over which the output changes.
func (t Transfer) clamp(x float64) float64 {
	switch t {
	case Satlin:
		return min(max(x, 0), 1)
	case Satlins:
		return min(max(x, -1), 1)
	default:
		return min(max(x, -20), 20) // where tanh is ±1 to the last bit
	}
}

// slope returns the derivative at an x that clamp leaves alone.
func (t Transfer) slope(x float64) float64 {
	if t == Tanh {
		cosh := math.Cosh(x)
		return 1 / (cosh * cosh)
	}
	return 1
}
