package graded

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

func normals(count int, random *rand.Rand) []float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	return values
}

func settle(t *testing.T, network Network, start []float64, options Options) Result {
	t.Helper()
	result, err := network.Settle(t.Context(), start, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func checkEnergyFalls(t *testing.T, network Network, start []float64) {
	t.Helper()
	result := settle(t, network, start, Options{MaxSteps: 300, RecordEnergy: true})
	for step, energy := range result.Energy[1:] {
		if energy > result.Energy[step]+1e-10 {
			t.Fatalf("%v, gain %v: step %d raised the energy from %v to %v",
				network.Transfer, network.Gain, step+1, result.Energy[step], energy)
		}
	}
	if len(result.Energy) != result.Steps+1 || result.Energy[result.Steps] >= result.Energy[0] {
		t.Fatalf("%v, gain %v: %d steps gave the energies %v",
			network.Transfer, network.Gain, result.Steps, result.Energy)
	}
}

func TestEnergyNeverRises(t *testing.T) {
	const size = 8
	random := rand.New(rand.NewPCG(1, 1))
	for range 5 {
		weights, bias := mat.NewSymDense(size, normals(size*size, random)), normals(size, random)
		for _, transfer := range []Transfer{Tanh, Satlin, Satlins} {
			for _, gain := range []float64{0.3, 1, 20} {
				network := Continuous(weights, bias, gain)
				network.Transfer = transfer
				checkEnergyFalls(t, network, normals(size, random))
			}
			checkEnergyFalls(t, Network{
				Weights: weights, Bias: bias, Transfer: transfer, Gain: 2, Step: 0.01,
				Amplification: func(i int, u float64) float64 { return 1.5 + math.Sin(u+float64(i)) },
				Decay:         func(i int, u float64) float64 { return u*u*u + u/float64(i+1) },
			}, normals(size, random))
		}
		checkEnergyFalls(t, BrainStateInABox(weights, 2/mat.Norm(weights, 1)), normals(size, random))
	}
}

func TestEnergyMatchesItsClosedForms(t *testing.T) {
	const weight, bias, gain = 0.7, -0.3, 2.5
	for _, transfer := range []Transfer{Tanh, Satlin, Satlins} {
		network := Network{
			Weights: mat.NewSymDense(1, []float64{weight}), Bias: []float64{bias}, Transfer: transfer, Gain: gain,
		}
		for _, u := range []float64{-50, -3, -0.2, 0, 0.1, 1, 7.9} {
			v := transfer.Apply(gain * u)
			integral := v * v / (2 * gain)
			if transfer == Tanh {
				integral = u*v - math.Log(math.Cosh(gain*u))/gain
			}
			got, err := network.Energy([]float64{u})
			if want := -weight*v*v/2 - bias*v + integral; err != nil || math.Abs(got-want) > 1e-12 {
				t.Errorf("%v at %v: got %v, %v; want %v", transfer, u, got, err, want)
			}
		}
	}
}

func TestTransferValues(t *testing.T) {
	for transfer, want := range map[Transfer][]float64{
		Satlin:  {0, 0, 0.5, 1},
		Satlins: {-1, -0.5, 0.5, 1},
		Tanh:    {-0.96403, -0.46212, 0.46212, 0.96403},
	} {
		for i, x := range []float64{-2, -0.5, 0.5, 2} {
			if got := transfer.Apply(x); math.Abs(got-want[i]) > 1e-5 {
				t.Errorf("%v(%v) = %v, want %v", transfer, x, got, want[i])
			}
		}
	}
}

// Without weights, du/dt = I − u gives u = I·(1 − exp(−t)).
func TestALoneNeuronChargesExponentially(t *testing.T) {
	network := Continuous(mat.NewSymDense(1, nil), []float64{2}, 1)
	network.Step = 1e-3
	result := settle(t, network, []float64{0}, Options{MaxSteps: 1000})
	if want := []float64{2 * (1 - 1/math.E)}; result.Settled || result.Steps != 1000 ||
		!floats.EqualApprox(result.Potentials, want, 1e-3) {
		t.Errorf("got %+v, want potentials %v", result, want)
	}
}

func TestRecallSplitsSatlinAtOneHalf(t *testing.T) {
	network := Network{Weights: mat.NewSymDense(3, nil), Bias: []float64{-1, 0.4, 0.6}, Transfer: Satlin}
	got, _, err := network.Recall(t.Context(), hopfield.MustParsePattern("##."), Options{})
	if err != nil || got.String() != "..#" {
		t.Errorf("got %v, %v; want ..#", got, err)
	}
}

func TestBadNetworksAreRefused(t *testing.T) {
	weights, start := mat.NewSymDense(2, []float64{0, 1, 1, 0}), []float64{1, 0}
	for name, network := range map[string]Network{
		"no weights":    {},
		"other size":    {Weights: mat.NewSymDense(3, nil)},
		"short bias":    {Weights: weights, Bias: []float64{1}},
		"no transfer":   {Weights: weights, Transfer: 7},
		"negative gain": {Weights: weights, Gain: -1},
		"no step":       {Weights: weights, Decay: func(int, float64) float64 { return 0 }},
		"diverges":      {Weights: weights, Step: 5},
		"not a number":  {Weights: weights, Bias: []float64{0, math.NaN()}},
	} {
		if _, err := network.Settle(t.Context(), start, Options{}); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Network{Weights: weights}).Settle(ctx, start, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func TestANilPatternIsAnError(t *testing.T) {
	if _, _, err := Continuous(mat.NewSymDense(1, nil), nil, 1).Recall(t.Context(), nil, Options{}); err == nil {
		t.Error("a nil pattern was recalled")
	}
}
