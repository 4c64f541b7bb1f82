package learn

import (
	"math/rand/v2"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
)

func BenchmarkBatch(b *testing.B) {
	task := Task{Side: 80, EasyLoss: 0.01, Draw: func(random *rand.Rand, crop *Crop) {
		for i := range crop.Side * crop.Side {
			cell := random.Uint32() & 0x3f3f3f3f
			crop.Field.At(0, i%crop.Side, i/crop.Side)[0], crop.Wanted[4*i] = cell, float32(cell&32)/16-1
		}
	}}
	start := Random(pyramid.Shape{Near: 2, Far: 2, Maps: []int{16, 32, 48, 64, 64}}, 1)
	if _, err := Fit(b.Context(), start, task, Plan{Batches: b.N, Rate: 0.01, Workers: 1}); err != nil {
		b.Fatal(err)
	}
}
