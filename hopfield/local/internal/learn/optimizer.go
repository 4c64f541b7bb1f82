package learn

import (
	"github.com/hopdenoise/hopdenoise/hopfield/internal/soap"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
)

// The terms after the first are corrections, and move more slowly.
const correctionRate = 0.3

// An optimizer has a part for each bank of filters, and one for everything
// else. Parts can step concurrently.
type optimizer struct {
	family *weights.Family
	parts  []*soap.Group
}

func newOptimizer(family *weights.Family) *optimizer {
	o, bank := &optimizer{family: family}, family.Maps*family.Inputs()
	for range family.Banks() {
		o.parts = append(o.parts, soap.NewGroup(weights.Terms, bank, family.Maps, family.Inputs()))
	}
	o.parts = append(o.parts, soap.NewGroup(weights.Terms, family.Len()-family.Banks()*bank))
	return o
}

func (o *optimizer) part(set *weights.Set, part int) []float32 {
	bank := set.Maps * set.Inputs()
	if part == len(o.parts)-1 {
		return set.Values[part*bank:]
	}
	return set.Values[part*bank:][:bank]
}

// step moves one part of one term against its gradient, which it overwrites.
func (o *optimizer) step(part, term, batch int, gradient []float32, rate float64, scratch *soap.Scratch) {
	if term > 0 {
		rate *= correctionRate
	}
	o.parts[part].Step(term, batch, o.part(o.family.Terms[term], part), gradient, rate, scratch)
}
