package hopfield

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// softStep is one synchronous step by the formula, and the energy before it.
func softStep(refs []*Pattern, s *Pattern, beta float64) (*Pattern, float64) {
	fields, sum := make([]float64, s.Len()), 0.0
	for _, ref := range refs {
		weight := math.Exp(beta * float64(s.Len()-2*s.Distance(ref)))
		sum += weight
		for i, value := range ref.Bipolar() {
			fields[i] += weight * value
		}
	}
	return must(FromValues(s.Width(), s.Height(), fields)), -math.Log(sum) / beta
}

func TestDenseAtAGivenBetaFollowsItsFormula(t *testing.T) {
	sampler := rand.New(rand.NewPCG(1, 2))
	draw := func() *Pattern {
		p := NewPattern(13, 11)
		for i := range p.Len() {
			p.Set(i%13, i/13, sampler.IntN(2) == 0)
		}
		return p
	}
	refs := []*Pattern{draw(), draw(), draw(), draw(), draw(), draw(), draw()}
	n := must(New(Dense, refs...))
	for _, beta := range []float64{0.001, 0.02, 0.3, 2} {
		for _, update := range []Update{Sync, Async, Sequential, Partial} {
			start := draw()
			next, energy := softStep(refs, start, beta)
			if got := must(n.Recall(t.Context(), start, Options{Beta: beta, MaxSteps: 1})); !got.Pattern.Equal(next) {
				t.Errorf("β %v: the first step is %d pixels from the formula's", beta, got.Pattern.Distance(next))
			}
			r := must(n.Recall(t.Context(), start, Options{Beta: beta, Update: update, RecordEnergy: true}))
			after, _ := softStep(refs, r.Pattern, beta)
			slices.Reverse(r.Energy)
			if !after.Equal(r.Pattern) || !slices.IsSorted(r.Energy) || math.Abs(r.Energy[r.Steps]-energy) > 1e-9 {
				t.Errorf("β %v, %v: ended %v with energies %v, from %v", beta, update, r.Ending, r.Energy, energy)
			}
		}
	}
	if _, err := must(New(Hebb, refs...)).Recall(t.Context(), refs[0], Options{Beta: 1}); err == nil {
		t.Error("the Hebb rule took a β")
	}
}
