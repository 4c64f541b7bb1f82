// Package texture has the grey fields and random noise that generated pages are
// made of, and the pictures that look most like noise and are not: dithering,
// halftones, grain and barcodes. Training shows the networks a few, so that
// they learn to leave them alone.
package texture

import (
	"math"
	"math/rand/v2"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// Picture returns a square of one kind of texture, chosen at random.
func Picture(random *rand.Rand, side int) *hopfield.Pattern {
	kinds := []func(*rand.Rand, Field) Field{
		diffuse, diffuse, ordered, screen, screen, grainy, grainy, grainy, modules, modules,
	}
	return kinds[random.IntN(len(kinds))](random, photograph(random, side)).Threshold(0.5)
}

// photograph returns smooth tones with some detail, and often an edge.
func photograph(random *rand.Rand, side int) Field {
	tone, step := float32(random.Float64()), float32(0.3*random.NormFloat64())
	shape := NewField(side).AddGrain(random, 1, 50)
	f := NewField(side).Fill(func(x, y int) float32 { return tone + step*min(max(20*shape.At(x, y), 0), 1) })
	return f.AddGrain(random, 0.2, 60).AddGrain(random, LogBetween(random, 0.005, 0.15), LogBetween(random, 3, 15))
}

func diffuse(_ *rand.Rand, tones Field) Field { return tones.Diffuse(1) }

// ordered is dithering by a Bayer matrix of 4×4 or 8×8.
func ordered(random *rand.Rand, tones Field) Field {
	order := 2 + random.IntN(2)
	return tones.Fill(func(x, y int) float32 {
		rank := 0
		for bit := range order {
			rank = rank<<2 | (x^y)>>bit&1<<1 | y>>bit&1
		}
		return tones.At(x, y) + 0.5 - (float32(rank)+0.5)/float32(int(1)<<(2*order))
	})
}

// screen is a printer's halftone, as a scanner sees it.
func screen(random *rand.Rand, tones Field) Field {
	sin, cos := math.Sincos([]float64{0, math.Pi / 4, math.Pi / 4, random.Float64()}[random.IntN(4)] +
		0.01*random.NormFloat64())
	frequency, depth := 2*math.Pi/LogBetween(random, 2.5, 9), Between(random, 0.08, 0.25)
	return tones.Fill(func(x, y int) float32 {
		u, v := frequency*float64(x), frequency*float64(y)
		return tones.At(x, y) + float32(depth*(math.Cos(u*cos+v*sin)+math.Cos(v*cos-u*sin)))
	}).AddGrain(random, LogBetween(random, 0.005, 0.06), 1.3)
}

// grainy is a photograph cut at one level.
func grainy(random *rand.Rand, tones Field) Field {
	return tones.AddGrain(random, LogBetween(random, 0.02, 0.25), Between(random, 1, 2.2))
}

// modules is a bar code or a matrix code.
func modules(random *rand.Rand, f Field) Field {
	bits := f.Blank().Fill(func(_, _ int) float32 { return float32(random.IntN(2)) })
	width := max(random.IntN(4), 1)
	height := []int{width, width, 40}[random.IntN(3)]
	return f.Fill(func(x, y int) float32 { return bits.At(x/width, y/height) })
}
