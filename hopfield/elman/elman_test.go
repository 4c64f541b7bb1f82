package elman

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func randomSequence(shape Shape, steps int, random *rand.Rand) Sequence {
	fill := func(columns int) *mat.Dense {
		m := mat.NewDense(steps, columns, nil)
		m.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, m)
		return m
	}
	return Sequence{fill(shape.Inputs), fill(shape.Outputs)}
}

func mustNew(t *testing.T, shape Shape) *Network {
	t.Helper()
	network, err := New(shape, 1)
	if err != nil {
		t.Fatal(err)
	}
	return network
}

func TestPredictMatchesTheEquations(t *testing.T) {
	network := mustNew(t, Shape{Inputs: 1, Hidden: 1, Outputs: 1})
	network.parameters = []float64{0.5, 0.1, -2, 3, 0.25} // A a C, B b
	first := math.Tanh(0.5*1 + 0.1)
	second := math.Tanh(0.5*-4 + 0.1 - 2*first)
	got, err := network.Predict(mat.NewVecDense(2, []float64{1, -4}))
	if want := mat.NewVecDense(2, []float64{3*first + 0.25, 3*second + 0.25}); err != nil ||
		!mat.EqualApprox(got, want, 1e-14) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, shape := range []Shape{{1, 1, 1, false}, {3, 5, 2, false}, {3, 5, 2, true}} {
		sequences := []Sequence{randomSequence(shape, 1, random), randomSequence(shape, 12, random)}
		parameters := mustNew(t, shape).parameters
		floats.Scale(2, parameters) // well into the curve of tanh
		got := make([]float64, len(parameters))
		shape.loss(got, parameters, sequences)
		want := fd.Gradient(nil, func(x []float64) float64 { return shape.loss(nil, x, sequences) }, parameters,
			&fd.Settings{Formula: fd.Central})
		if !floats.EqualApprox(got, want, 1e-7) {
			t.Errorf("%+v: gradient\n%v, want\n%v", shape, got, want)
		}
	}
}

func TestTrainReportsTheErrorOfTheWeightsItKeeps(t *testing.T) {
	shape := Shape{Inputs: 2, Hidden: 6, Outputs: 1}
	sequences := []Sequence{randomSequence(shape, 5, rand.New(rand.NewPCG(2, 2)))}
	network := mustNew(t, shape)
	for range 3 { // the later rounds start at a minimum
		reported, err := network.Train(t.Context(), sequences, TrainOptions{MaxIterations: 5000})
		if actual := shape.loss(nil, network.parameters, sequences); err != nil || reported != actual || actual > 1e-9 {
			t.Fatalf("reported %v, %v; the error is %v, want nearly 0", reported, err, actual)
		}
	}
}

func TestFailedTrainingLeavesTheNetworkAlone(t *testing.T) {
	shape := Shape{Inputs: 2, Hidden: 3, Outputs: 1}
	good := randomSequence(shape, 4, rand.New(rand.NewPCG(3, 3)))
	network := mustNew(t, shape)
	before := slices.Clone(network.parameters)
	for name, sequences := range map[string][]Sequence{
		"none":          nil,
		"swapped":       {{good.Targets, good.Inputs}},
		"short targets": {{good.Inputs, mat.NewDense(3, 1, nil)}},
		"not a number":  {{good.Inputs, mat.NewDense(4, 1, []float64{0, math.NaN(), 0, 0})}},
	} {
		if _, err := network.Train(t.Context(), sequences, TrainOptions{}); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := network.Train(ctx, []Sequence{good}, TrainOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	if !slices.Equal(network.parameters, before) {
		t.Error("the weights changed")
	}
}

func TestWrongSizesAreRefused(t *testing.T) {
	if _, err := New(Shape{Inputs: 1, Outputs: 1}, 1); err == nil {
		t.Error("no hidden layer: no error")
	}
	if _, err := mustNew(t, Shape{Inputs: 2, Hidden: 1, Outputs: 1}).Predict(mat.NewDense(3, 1, nil)); err == nil {
		t.Error("too few inputs: no error")
	}
}

func TestNilMatricesAreErrors(t *testing.T) {
	network, err := New(Shape{Inputs: 1, Hidden: 1, Outputs: 1}, 1)
	if err != nil {
		t.Fatal(err)
	}
	_, predicting := network.Predict(nil)
	_, training := network.Train(t.Context(), []Sequence{{}}, TrainOptions{})
	if predicting == nil || training == nil {
		t.Errorf("the errors are %v and %v", predicting, training)
	}
}
