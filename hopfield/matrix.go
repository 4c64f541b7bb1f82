package hopfield

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// matrix is a coupling that holds every weight.
//
// Weights and thresholds lie on a binary grid that is coarse enough for any
// field to be exact in a float64. Fields can so be corrected flip by flip, in
// any order and on any CPU, without drifting.
type matrix struct {
	neurons    int
	weights    []float64 // row by row
	thresholds []float64
	unit       float64   // the value that stands for a weight of 1
	blank      []float64 // the fields of blank paper, from which a recall starts
}

// newMatrix takes over its arguments and rounds them to the grid, which moves
// each by less than 10⁻¹⁵ of the greatest possible field.
func newMatrix(weights, thresholds []float64, unit float64) *matrix {
	n := len(thresholds)
	c := &matrix{n, weights, thresholds, unit, make([]float64, n)}
	greatest := 0.0
	for i, threshold := range thresholds {
		sum := math.Abs(threshold)
		for _, weight := range c.row(i) {
			sum += math.Abs(weight)
		}
		greatest = max(greatest, sum)
	}
	// Any value plus rounder has the exponent of rounder, so the addition rounds it to a multiple of
	// the last bit of rounder, which is the grid. Subtracting rounder again is exact.
	rounder := math.Ldexp(3, math.Ilogb(greatest)+1)
	for _, values := range [][]float64{weights, thresholds} {
		for i, value := range values {
			values[i] = value + rounder - rounder
		}
	}
	for i := range n {
		c.blank[i] = -floats.Sum(c.row(i)) - thresholds[i]
	}
	return c
}

func (c *matrix) row(i int) []float64 { return c.weights[i*c.neurons:][:c.neurons] }

func (c *matrix) track(s *state) tracker {
	t := &matrixTracker{state: s, coupling: c, fields: slices.Clone(c.blank)}
	t.add(func(i int) int { return s.value(i) + 1 })
	return t
}

type matrixTracker struct {
	*state
	coupling *matrix
	fields   []float64
}

// add corrects the fields for a change of delta(i) in every neuron i.
func (t *matrixTracker) add(delta func(i int) int) {
	const span = 1024 // fields for one task
	t.spread(packed.CeilDiv(t.neurons, span), span*t.neurons, func(_, task int) {
		fields := t.fields[task*span : min(t.neurons, (task+1)*span)]
		for i := range t.neurons {
			if d := delta(i); d != 0 {
				floats.AddScaled(fields, float64(d), t.coupling.row(i)[task*span:][:len(fields)])
			}
		}
	})
}

func (t *matrixTracker) prepare() int { return blockNeurons }

func (t *matrixTracker) propose(next vector, b int) float64 {
	for i := b * blockNeurons; i < min(t.neurons, (b+1)*blockNeurons); i++ {
		next.set(i, t.wantsInk(i))
	}
	return 0
}

func (t *matrixTracker) accept(next vector, blocks []int) {
	t.add(func(i int) int {
		if !slices.Contains(blocks, i/blockNeurons) {
			return 0
		}
		return next.sign(i) - t.value(i)
	})
}

func (t *matrixTracker) wantsInk(i int) bool { return t.fields[i] >= 0 }
func (t *matrixTracker) field(i int) float64 { return t.fields[i] / t.coupling.unit }

func (t *matrixTracker) shift(i, delta int) {
	floats.AddScaled(t.fields, float64(delta), t.coupling.row(i))
}

func (t *matrixTracker) energy() float64 {
	sum := 0.0
	for i, field := range t.fields {
		sum += float64(t.value(i)) * (t.coupling.thresholds[i] - field)
	}
	return sum / (2 * t.coupling.unit)
}
