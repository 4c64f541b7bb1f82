package graded

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func mustNewHop(t *testing.T, targets ...[]float64) Network {
	t.Helper()
	network, err := NewHop(targets, NewHopOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return network
}

func TestNewHopGivesMATLABsWeights(t *testing.T) {
	for _, test := range []struct {
		targets       [][]float64
		weights, bias []float64
	}{
		{[][]float64{{1, -1}, {-1, 1}}, []float64{0.6925, -0.4694, -0.4694, 0.6925}, []float64{0, 0}},
		{[][]float64{{-1, -1, 1}, {1, -1, 1}}, []float64{1.1618, 0, 0, 0, 0.2231, 0, 0, 0, 0.2231}, []float64{0, -0.8546, 0.8546}},
	} {
		network := mustNewHop(t, test.targets...)
		if !mat.EqualApprox(network.Weights, mat.NewSymDense(len(test.bias), test.weights), 5e-5) ||
			!floats.EqualApprox(network.Bias, test.bias, 5e-5) {
			t.Errorf("%v: got\n%.4f\nand %.4f", test.targets, mat.Formatted(network.Weights), network.Bias)
		}
	}
}

func TestNewHopSendsTheDiagonalToItsSaddle(t *testing.T) {
	network := mustNewHop(t, []float64{1, -1}, []float64{-1, 1})
	for _, start := range []float64{-1, -0.3, 0.5, 1} {
		result := settle(t, network, []float64{start, start}, Options{})
		if !result.Settled || !floats.EqualApprox(result.Outputs, []float64{0, 0}, 1e-8) {
			t.Errorf("from %v: got %+v, want (0, 0)", start, result)
		}
	}
}

func TestNewHopHoldsItsTargets(t *testing.T) {
	const size = 30
	random := rand.New(rand.NewPCG(2, 2))
	var targets [][]float64
	for range 12 {
		target := normals(size, random)
		for i, value := range target {
			target[i] = math.Copysign(1, value)
		}
		targets = append(targets, target, target) // repeats must do no harm
		network := mustNewHop(t, targets...)
		for _, target := range targets {
			start := slices.Clone(target)
			floats.AddScaled(start, 0.2, normals(size, random))
			if got := settle(t, network, start, Options{}).Outputs; !slices.Equal(got, target) {
				t.Fatalf("%d targets: got %v, want %v", len(targets), got, target)
			}
		}
		checkEnergyFalls(t, network, normals(size, random))
	}
}

func TestNewHopRefusesBadTargets(t *testing.T) {
	for _, targets := range [][][]float64{nil, {{}}, {{1, 1}, {1}}, {{1, 0}}, {{math.NaN()}}} {
		if _, err := NewHop(targets, NewHopOptions{}); err == nil {
			t.Errorf("%v: no error", targets)
		}
	}
	if _, err := NewHop([][]float64{{1}}, NewHopOptions{Tau: -1}); err == nil {
		t.Error("negative tau: no error")
	}
}

// Inside the box, each step multiplies the state's part along an eigenvector by
// 1 + α·eigenvalue. Here those are (1, 1) with 0.06, and (1, −1) with 0.01.
func TestBrainStateGrowsAlongEigenvectorsAndEndsInACorner(t *testing.T) {
	network := BrainStateInABox(mat.NewSymDense(2, []float64{0.035, 0.025, 0.025, 0.035}), 0.9)
	start := []float64{0.1 + 0.2, 0.1 - 0.2}
	along, across := 0.1*math.Pow(1.054, 10), 0.2*math.Pow(1.009, 10)
	if got, want := settle(t, network, start, Options{MaxSteps: 10}).Outputs, []float64{along +
		across, along - across}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("after 10 steps: got %v, want %v", got, want)
	}
	if got := settle(t, network, start, Options{}); !got.Settled || !slices.Equal(got.Outputs, []float64{1, 1}) {
		t.Errorf("got %+v, want (1, 1)", got)
	}
}
