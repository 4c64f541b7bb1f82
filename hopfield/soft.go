package hopfield

import (
	"math"
	"slices"
)

// softTracker follows the Dense rule at a β that [Options] gives. There every
// reference counts, so a neuron takes the sign of Xᵀ softmax(βm), as in Ramsauer
// et al. (2021). The energy is concave in the state and that is minus its gradient,
// so no schedule raises the energy.
type softTracker struct {
	denseTracker
	weights []float64 // the softmax, unnormalized; empty when out of date
}

func (t *softTracker) prepare() int {
	if len(t.weights) == 0 {
		m := t.currentOverlaps()
		best := slices.Max(m)
		for _, overlap := range m {
			t.weights = append(t.weights, math.Exp(t.beta*float64(overlap-best)))
		}
	}
	return blockNeurons * t.refs.len()
}

func (t *softTracker) sign(i int) bool {
	sum := 0.0
	for ref, weight := range t.weights {
		sum += weight * float64(t.refs.row(ref).sign(i))
	}
	return sum >= 0
}

func (t *softTracker) propose(next vector, b int) float64 {
	for i := b * blockNeurons; i < min((b+1)*blockNeurons, t.neurons); i++ {
		next.set(i, t.sign(i))
	}
	return 0
}

func (t *softTracker) wantsInk(i int) bool {
	t.prepare()
	return t.sign(i)
}

func (t *softTracker) accept(vector, []int) { t.m, t.weights = nil, t.weights[:0] }

func (t *softTracker) shift(i, delta int) {
	t.denseTracker.shift(i, delta)
	t.weights = t.weights[:0]
}
