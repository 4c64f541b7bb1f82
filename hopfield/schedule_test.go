package hopfield

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestStatesHaveBoltzmannFrequencies(t *testing.T) {
	const steps, temperature = 40_000, 1.5
	weights := mat.NewSymDense(4, []float64{0, 1, -0.5, 0.3, 1, 0, 0.7, -0.2, -0.5, 0.7, 0, 0.4, 0.3, -0.2, 0.4, 0})
	networks := []*Network{must(FromWeights(4, 1, weights, mat.NewVecDense(4, []float64{0.2, 0, -0.4, 0.1})))}
	for _, rule := range rules {
		networks = append(networks, must(New(rule, parseAll("##..", "#.##")...)))
	}
	for k, n := range networks {
		got, want := make([]float64, 16), make([]float64, 16)
		for code := range want {
			want[code] = math.Exp(-must(n.Energy(vector{uint64(code)}.pattern(n.size))) / temperature)
		}
		floats.Scale(1/floats.Sum(want), want)
		must(n.Recall(t.Context(), NewPattern(4, 1), Options{
			Update: []Update{Async, Sequential}[k%2], Annealing: Annealing{temperature, temperature, steps},
			MaxSteps: steps,
			Observe:  func(_ int, state *Pattern) { got[state.words[0]] += 1.0 / steps },
		}))
		if worst := floats.Distance(got, want, math.Inf(1)); worst > 0.012 {
			t.Errorf("%v: got frequencies %.3f, want %.3f", n.Rule(), got, want)
		}
	}
}

// Mixtures of three patterns are stable only below T = 0.46, and the patterns
// themselves below T = 1.
func TestAnnealingEscapesAMixture(t *testing.T) {
	refs := randomPatterns(seeded(1), 3, 20, 20, 0.5)
	n, mix := must(New(Hebb, refs...)), mixture(refs)
	for _, update := range updates {
		if cold := must(n.Recall(t.Context(), mix, Options{Update: update})); cold.Ending != Spurious ||
			cold.Steps != 0 {
			t.Errorf("%v: the mixture is not stable: %v after %d steps", update, cold.Ending, cold.Steps)
		}
		for seed := range uint64(5) {
			hot := must(n.Recall(t.Context(), mix,
				Options{Update: update, Seed: seed, Annealing: Annealing{Start: 0.8, End: 0.3, Steps: 200}}))
			if hot.Ending != Stored {
				t.Errorf("%v, seed %d: annealing ended as %v", update, seed, hot.Ending)
			}
		}
	}
}

func TestPartialUpdatesItsFraction(t *testing.T) {
	random := seeded(2)
	ref := randomPatterns(random, 1, 200, 200, 0.5)[0]
	input := flipped(random, ref, 0.3)
	for fraction, want := range map[float64]float64{0: 0.2, 0.7: 0.7, 1: 1} {
		got := must(must(New(Hebb, ref)).Recall(t.Context(), input, Options{Update: Partial, Fraction: fraction, MaxSteps: 1})).Pattern
		if share := float64(got.Distance(input)) / float64(ref.Distance(input)); math.Abs(share-want) > 0.02 {
			t.Errorf("fraction %v: %.3f of the errors were mended, want %v", fraction, share, want)
		}
	}
}
