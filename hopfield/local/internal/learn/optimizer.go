package learn

import (
	"math"

	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
)

const (
	momentumDecay = 0.9
	squareDecay   = 0.99
	// The terms after the first are corrections, and move more slowly.
	correctionPace = 0.3
	// Finding eigenvectors is slow, and they drift slowly.
	refreshEvery = 50
)

// An optimizer is SOAP (Vyas and others, 2024): Adam, with each bank of filters
// turned into the eigenvectors of its own gradients. Neighbouring pixels are
// so alike that plain Adam learns far more slowly.
//
// Its parts are the banks, and then everything else. Parts can step concurrently.
type optimizer struct {
	family            *weights.Family
	momentum, squares *weights.Family // in turned coordinates
	bases             []*basis
}

func newOptimizer(family *weights.Family) *optimizer {
	o := &optimizer{family: family, momentum: weights.NewFamily(family.Shape), squares: weights.NewFamily(family.Shape)}
	for range family.Banks() {
		o.bases = append(o.bases, newBasis(family.Maps, family.Inputs()))
	}
	return o
}

func (o *optimizer) parts() int { return len(o.bases) + 1 }

func (o *optimizer) part(set *weights.Set, part int) []float32 {
	bank := set.Maps * set.Inputs()
	if part == len(o.bases) {
		return set.Values[part*bank:]
	}
	return set.Values[part*bank:][:bank]
}

// step moves one part of one term against its gradient, which it overwrites.
func (o *optimizer) step(part, term, batch int, gradient []float32, rate float64, scratch *scratch) {
	if term > 0 {
		rate *= correctionPace
	}
	rate *= math.Sqrt(1-math.Pow(squareDecay, float64(batch+1))) / (1 - math.Pow(momentumDecay, float64(batch+1)))
	momentum, squares := o.part(o.momentum.Terms[term], part), o.part(o.squares.Terms[term], part)
	if part < len(o.bases) {
		o.bases[part].turn(gradient, scratch)
	}
	for i, g := range gradient {
		momentum[i] += (1 - momentumDecay) * (g - momentum[i])
		squares[i] += (1 - squareDecay) * (g*g - squares[i])
		gradient[i] = momentum[i] / (float32(math.Sqrt(float64(squares[i]))) + 1e-8)
	}
	if part < len(o.bases) {
		o.bases[part].turnBack(gradient, scratch)
	}
	addScaled(o.part(o.family.Terms[term], part), float32(-rate), gradient)
}

// observe shows a bank's basis the gradient of the first term, before any term steps.
func (o *optimizer) observe(bank, batch int, gradient []float32, scratch *scratch) {
	b := o.bases[bank]
	b.observe(gradient, scratch)
	if batch%refreshEvery != 0 && (batch > refreshEvery || batch%10 != 0) {
		return
	}
	for _, term := range o.momentum.Terms {
		b.turnBack(o.part(term, bank), scratch)
	}
	b.refresh()
	for _, term := range o.momentum.Terms {
		b.turn(o.part(term, bank), scratch)
	}
}
