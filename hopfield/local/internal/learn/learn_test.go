package learn

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
)

func rings() *hopfield.Pattern {
	p := hopfield.NewPattern(400, 300)
	for y := range p.Height() {
		for x := range p.Width() {
			p.Set(x, y, int(math.Hypot(float64(x-170), float64(y-120)))%13 < 4)
		}
	}
	return p
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	for _, shape := range []weights.Shape{{Window: 3, Maps: 4, Steps: 1}, {Window: 2, Maps: 8, Steps: 3}} {
		random := rand.New(rand.NewPCG(1, 1))
		u, gradient := newUnrolled(shape), weights.NewSet(shape)
		family := Random(shape, 1)
		for i := range family.Terms[0].Values {
			family.Terms[0].Values[i] += float32(0.1 * random.NormFloat64())
		}
		u.try(family, cut(rings(), image.Pt(9, 9)), weights.Condition{Rate: 0.2}, random)
		u.backward(gradient)
		lossAt := func(i int, v float32) float64 {
			u.weights.Values[i] = v
			u.forward()
			loss, _ := u.loss()
			return loss
		}
		typical := math.Sqrt(float64(dot(gradient.Values, gradient.Values)) / float64(shape.Len()))
		for i, v := range slices.Clone(u.weights.Values) {
			const h = 1.0 / 4096
			want := (lossAt(i, v+h) - lossAt(i, v-h)) / (2 * h)
			u.weights.Values[i] = v
			// The tolerance allows for neurons that cross a limit within h.
			if got := float64(gradient.Values[i]); math.Abs(got-want) > 0.01*(math.Abs(want)+typical) {
				t.Errorf("%+v: gradient %d is %.4f, want %.4f", shape, i, got, want)
			}
		}
	}
}

func TestFitLearnsAndRepeatsOnAnyWorkers(t *testing.T) {
	examples, start := NewExamples([]*hopfield.Pattern{rings()}, 1), Random(weights.Shape{Window: 3, Maps: 8, Steps: 1},
		1)
	fit := func(workers int) *weights.Family {
		family, err := Fit(t.Context(), start, examples, Plan{Batches: 100, Rate: 0.02, Seed: 1, Workers: workers})
		if err != nil {
			t.Fatal(err)
		}
		return family
	}
	one := fit(1)
	if !slices.Equal(one.Append(nil), fit(3).Append(nil)) {
		t.Error("one worker and three learned different weights")
	}
	// The noise alone would score 0.067.
	if errors, err := Errors(t.Context(), one, examples, 0); err != nil || errors > 0.035 {
		t.Errorf("errors %.4f, %v; want under 0.035", errors, err)
	}
}

func TestHeldBackPixelsAreNeverScored(t *testing.T) {
	page := hopfield.NewPattern(400, 300)
	for y := 0; y < page.Height(); y += 2 {
		for x := range page.Width() {
			page.Set(x, y, true)
		}
	}
	examples, random := NewExamples([]*hopfield.Pattern{page}, 1), rand.New(rand.NewPCG(1, 1))
	// Stripes have no pixel that differs from its neighbour in the row; these marks do.
	for _, s := range examples.held {
		for i := range 60 * 30 {
			page.Flip(s.at.X+2+i%30*2, s.at.Y+2+i/30)
		}
	}
	for i := range examples.textures {
		examples.textures[i] = hopfield.NewPattern(cropSide, cropSide)
	}
	marked := 0
	for range 500 {
		x := examples.draw(random)
		for y, row := range x.clean.Words() {
			marks := (row ^ row>>1) & (row ^ row<<1)
			if marks&x.scored[y] != 0 {
				t.Fatalf("row %d scores held-back pixels %064b", y, marks&x.scored[y])
			}
			if marks<<2>>4 != 0 {
				marked++
			}
		}
	}
	if marked == 0 {
		t.Error("no crop overlapped a held-back square")
	}
}
