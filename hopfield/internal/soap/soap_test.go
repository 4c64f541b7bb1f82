package soap

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func normals(random *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

func TestTurningBackUndoesTurning(t *testing.T) {
	random, b, s := rand.New(rand.NewPCG(1, 1)), newBasis([]int{8, 4, 12}), new(Scratch)
	b.observe(normals(random, 384), s)
	b.refresh()
	want := normals(random, 384)
	got := slices.Clone(want)
	b.turn(got, s)
	if slices.Equal(got, want) {
		t.Fatal("turning changed nothing")
	}
	b.turnBack(got, s)
	for i := range got {
		if math.Abs(float64(got[i]-want[i])) > 1e-4 {
			t.Fatalf("weight %d came back as %v, want %v", i, got[i], want[i])
		}
	}
}

func TestStepsReachTheMinimum(t *testing.T) {
	const batches = 400
	for _, sides := range [][]int{nil, {4, 16}, {4, 4, 4}} {
		want, weights, gradient := normals(rand.New(rand.NewPCG(1, 1)), 64), make([]float32, 64), make([]float32, 64)
		g, s := NewGroup(1, 64, sides...), new(Scratch)
		for batch := range batches {
			for i := range gradient {
				gradient[i] = weights[i] - want[i]
			}
			g.Observe(batch, gradient, s)
			g.Step(0, batch, weights, gradient, Rate(0.1, batch, batches), s)
		}
		for i := range want {
			if math.Abs(float64(weights[i]-want[i])) > 0.02 {
				t.Fatalf("sides %v: weight %d is %v, want %v", sides, i, weights[i], want[i])
			}
		}
	}
}
