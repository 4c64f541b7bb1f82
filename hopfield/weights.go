package hopfield

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// MaxMatrix is the most neurons for which the package will build a weight
// matrix, which then takes 512 MiB. A 90×90 image is within it.
const MaxMatrix = 8192

// FromWeights returns a network for patterns of width×height pixels, with the
// update s ← sgn(Ws − θ) and the energy −½sᵀWs + θᵀs. Neuron y*width+x is the
// pixel at (x, y). The diagonal of the weights must be zero. Nil thresholds are
// all zero. Both are copied.
//
// The network has no references, so it calls every fixed point [Spurious].
func FromWeights(width, height int, weights mat.Symmetric, thresholds mat.Vector) (*Network, error) {
	if weights == nil {
		return nil, errors.New("hopfield: the weights are nil")
	}
	n := weights.SymmetricDim()
	if width <= 0 || height <= 0 || n%width != 0 || n/width != height {
		return nil, fmt.Errorf("hopfield: weights for %d neurons do not fit a pattern of %dx%d", n, width, height)
	}
	if thresholds != nil && thresholds.Len() != n {
		return nil, fmt.Errorf("hopfield: %d thresholds for %d neurons", thresholds.Len(), n)
	}
	w, theta := make([]float64, n*n), make([]float64, n)
	for i := range n {
		if weights.At(i, i) != 0 {
			return nil, fmt.Errorf("hopfield: neuron %d has the weight %v to itself; zero the diagonal",
				i, weights.At(i, i))
		}
		for j := range i {
			w[i*n+j], w[j*n+i] = weights.At(i, j), weights.At(i, j)
		}
		if thresholds != nil {
			theta[i] = thresholds.AtVec(i)
		}
	}
	const limit = 1e290 // leaves room for the sums
	unusable := func(value float64) bool { return !(math.Abs(value) < limit) }
	if slices.ContainsFunc(w, unusable) || slices.ContainsFunc(theta, unusable) {
		return nil, fmt.Errorf("hopfield: weights and thresholds must be numbers within ±%v", limit)
	}
	return &Network{
		size: image.Pt(width, height), rule: Custom, refs: newStack(0, n), coupling: newMatrix(w, theta, 1),
	}, nil
}

// Weights returns a copy of the weight matrix of a network of at most
// [MaxMatrix] neurons. The [Dense] rule has no weights between pixels; for it,
// Weights returns the correlations between the references' pixels, which is
// the matrix that [Hebb] would use.
func (n *Network) Weights() (*mat.SymDense, error) {
	if !n.made() {
		return nil, errUnmade
	}
	if n.Neurons() > MaxMatrix {
		return nil, fmt.Errorf("hopfield: a %s network has %d neurons, over the limit of %d for a weight matrix; "+
			"use WeightsAmong",
			formatSize(n.size), n.Neurons(), MaxMatrix)
	}
	return n.WeightsAmong(count[int](n.Neurons())), nil
}

// WeightsAmong returns the rows and columns of [Network.Weights] for some
// neurons, in a network of any size. It panics unless there is at least one,
// and all are in the network.
func (n *Network) WeightsAmong(neurons []int) *mat.SymDense {
	if slices.Min(neurons) < 0 || slices.Max(neurons) >= n.Neurons() {
		panic("hopfield: neuron out of range")
	}
	var weights []float64
	unit := float64(n.Neurons())
	if c, ok := n.coupling.(*matrix); ok {
		weights, unit = symmetric(neurons, func(i int) func(int) float64 {
			return func(j int) float64 { return c.row(neurons[i])[neurons[j]] }
		}), c.unit
	} else if f, ok := n.coupling.(*factored); ok && f.mixing != nil {
		weights, unit = f.expand(neurons), f.unit
	} else {
		weights = correlations(n.refs, neurons)
	}
	for i := range weights {
		weights[i] /= unit
	}
	return mat.NewSymDense(len(neurons), weights)
}

// symmetric builds the matrix of weights among neurons. It asks for the rows in
// order, and of each for the entries before the diagonal.
func symmetric(neurons []int, row func(i int) (entry func(j int) float64)) []float64 {
	n := len(neurons)
	weights := make([]float64, n*n)
	for i := range n {
		entry := row(i)
		for j := range i {
			if neurons[i] != neurons[j] {
				weights[i*n+j] = entry(j)
				weights[j*n+i] = weights[i*n+j]
			}
		}
	}
	return weights
}

// correlations returns part of XᵀX, with a zero diagonal.
func correlations(refs stack, neurons []int) []float64 {
	columns, pixels := refs.transpose(), newStack(len(neurons), refs.len())
	var distances []int64
	return symmetric(neurons, func(i int) func(int) float64 {
		columns.Pack(pixels.row(i), neurons[i])
		distances = pixels.distances(distances, pixels.row(i), i)
		return func(j int) float64 { return float64(int64(refs.len()) - 2*distances[j]) }
	})
}

// expand returns part of XᵀKX, with a zero diagonal.
func (f *factored) expand(neurons []int) []float64 {
	mixed := make([]int64, f.columns.Rows())
	return symmetric(neurons, func(i int) func(int) float64 {
		f.mixColumns(mixed, neurons[i])
		return func(j int) float64 { return float64(f.columns.Dot(neurons[j], mixed)) }
	})
}
