package learn

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
)

var small = pyramid.Shape{Near: 1, Far: 1, Maps: []int{8, 4, 8}}

// discs asks for a disc back from a noisy copy.
var discs = Task{Side: 16, EasyLoss: 0.01, Draw: func(random *rand.Rand, crop *Crop) {
	x0, y0 := 32*random.Float64(), 32*random.Float64()
	for y := range crop.Side {
		for x := range crop.Side {
			var cell uint32
			for pixel := range 4 {
				px, py, state := 2*x+pixel%2, 2*y+pixel/2, random.Uint32N(44)
				if crop.Wanted[32*py+px] = -1; math.Hypot(float64(px)-x0, float64(py)-y0) < 14 {
					crop.Wanted[32*py+px], state = 2, state+20
				}
				cell |= state << (8 * pixel)
			}
			crop.Field.At(0, x, y)[0], crop.Field.At(1, x, y)[0] = cell, random.Uint32()&0x1f1f1f1f
		}
	}
}}

func shaken(random *rand.Rand) *unrolled {
	w := Random(small, 1)
	for i := range w.Rest {
		w.Rest[i] += float32(0.15 * random.NormFloat64())
	}
	u := newUnrolled(newModel(w, discs.Side))
	discs.Draw(random, u.crop)
	return u
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	u, interleaved, gradient := shaken(rand.New(rand.NewPCG(1, 1))), pyramid.New(small), pyramid.New(small)
	lossAt := func(i int, v float32) float64 {
		u.Values[i] = v
		u.refresh()
		u.forward()
		loss, _ := u.loss()
		return loss
	}
	for range 2 { // nothing may be left over from the first round
		lossAt(0, u.Values[0])
		u.backward(interleaved)
	}
	u.unpack(gradient, interleaved)
	typical := math.Sqrt(float64(dot(gradient.Values, gradient.Values)) / float64(len(gradient.Values)))
	for i, v := range slices.Clone(u.Values) {
		if i%7 != 0 && i < len(u.Values)-len(u.Rest) {
			continue
		}
		const step = 1.0 / 2048
		want := (lossAt(i, v+step) - lossAt(i, v-step)) / (2 * step)
		if u.Values[i] = v; math.Abs(float64(gradient.Values[i])-want) > 0.02*(typical+math.Abs(want)) {
			t.Errorf("weight %d: gradient %v, but the loss changes by %v", i, gradient.Values[i], want)
		}
	}
}

func TestRecallInIntegersFollowsTraining(t *testing.T) {
	u := shaken(rand.New(rand.NewPCG(2, 2)))
	u.forward()
	field := pyramid.Field{Size: image.Pt(32, 32), Fill: func(dst *pyramid.Grid, _ image.Rectangle) {
		for i := range 2 * discs.Side {
			copy(dst.At(i%2, 0, i/2), u.crop.Field.At(i%2, 0, i/2)[:discs.Side])
		}
	}}
	state := pyramid.NewCircuit(u.Weights).Trace(field, field.Cells(), pyramid.Schedule{}, func(pyramid.State) {})
	for i, got := range state.Pixels.Values {
		want := min(max(float64(u.pixels.row(i%4, i/4/discs.Side)[i/4%discs.Side]), -1), 1)
		if math.Abs(got-want) > 0.15 {
			t.Fatalf("pixel %d is %.2f in integers, and %.2f in training", i, got, want)
		}
	}
}

func TestFitLearnsTheSameOnAnyCores(t *testing.T) {
	start := Random(small, 1)
	var results [2]*pyramid.Weights
	for i := range results {
		var err error
		if results[i], err = Fit(t.Context(), start, discs, Plan{Batches: 120, Rate: 0.03, Workers: 1 +
			2*i}); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(results[0].Values, results[1].Values) {
		t.Error("one worker and three learn different weights")
	}
	// A threshold would get about a third of the weight wrong.
	if wrong, err := Errors(t.Context(), results[0], discs, 20, 0); err != nil || wrong > 0.08 {
		t.Errorf("%.3f of the weight is wrong after training (%v)", wrong, err)
	}
}
