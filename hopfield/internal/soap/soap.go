// Package soap is the optimizer of both trained networks: SOAP (Vyas and others,
// 2024), which is Adam with each bank of filters turned into the eigenvectors
// of its own gradients. Neighbouring pixels are so alike that plain Adam learns
// far more slowly.
package soap

import "math"

const (
	momentumDecay = 0.9
	squareDecay   = 0.99
	warmUp        = 50 // batches
	// Finding eigenvectors is slow, and they drift slowly.
	refreshEvery = 50
)

// Rate returns the step for a batch, counted from 0: it rises to peak over the
// first batches, and falls to zero by the last.
func Rate(peak float64, batch, batches int) float64 {
	return peak * min(float64(batch+1)/warmUp, 1) * (1 - float64(batch)/float64(batches))
}

// A Group optimizes arrays of weights that have one shape and share a basis.
// Groups may be used concurrently, and so may Step for different arrays.
type Group struct {
	basis             basis
	momentum, squares [][]float32 // for each array, in turned coordinates
}

// NewGroup returns an optimizer for that many arrays of the given length. The
// sides are those of a bank of filters, outermost first, each a multiple of
// four. With no sides, it is plain Adam.
func NewGroup(arrays, length int, sides ...int) *Group {
	g := &Group{basis: newBasis(sides)}
	for range arrays {
		g.momentum, g.squares = append(g.momentum, make([]float32, length)), append(g.squares, make([]float32, length))
	}
	return g
}

// Observe shows the basis a gradient. Call it for batch 0 and at least every
// tenth, before any Step of that batch.
func (g *Group) Observe(batch int, gradient []float32, s *Scratch) {
	g.basis.observe(gradient, s)
	if batch%refreshEvery != 0 && (batch > refreshEvery || batch%10 != 0) {
		return
	}
	for _, momentum := range g.momentum {
		g.basis.turnBack(momentum, s)
	}
	g.basis.refresh()
	for _, momentum := range g.momentum {
		g.basis.turn(momentum, s)
	}
}

// Step moves the weights of one array against their gradient, which it overwrites.
func (g *Group) Step(array, batch int, weights, gradient []float32, rate float64, s *Scratch) {
	rate *= math.Sqrt(1-math.Pow(squareDecay, float64(batch+1))) / (1 - math.Pow(momentumDecay, float64(batch+1)))
	momentum, squares := g.momentum[array], g.squares[array]
	g.basis.turn(gradient, s)
	for i, d := range gradient {
		// The tiny terms keep an idle weight's moments from becoming denormal, which is slow.
		momentum[i] += (1-momentumDecay)*(d-momentum[i]) + 1e-20
		squares[i] += (1-squareDecay)*(d*d-squares[i]) + 1e-30
		gradient[i] = momentum[i] / (float32(math.Sqrt(float64(squares[i]))) + 1e-8)
	}
	g.basis.turnBack(gradient, s)
	blas.Saxpy(len(gradient), float32(-rate), gradient, 1, weights, 1)
}
