package texture

import (
	"math"
	"math/rand/v2"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// A Field is a square grey picture: 0 is paper and 1 is ink.
type Field struct {
	Side   int
	Values []float32 // row by row
}

// NewField returns blank paper.
func NewField(side int) Field { return Field{side, make([]float32, side*side)} }

// At returns the value at (x, y), or at the nearest point of the field.
func (f Field) At(x, y int) float32 {
	return f.Values[min(max(y, 0), f.Side-1)*f.Side+min(max(x, 0), f.Side-1)]
}

// Sample interpolates between the four values around (x, y).
func (f Field) Sample(x, y float64) float32 {
	left, top := math.Floor(x), math.Floor(y)
	i, j, u, v := int(left), int(top), float32(x-left), float32(y-top)
	return (1-v)*((1-u)*f.At(i, j)+u*f.At(i+1, j)) + v*((1-u)*f.At(i, j+1)+u*f.At(i+1, j+1))
}

// Fill sets every value from its position, and returns f.
func (f Field) Fill(value func(x, y int) float32) Field {
	for y := range f.Side {
		for x := range f.Side {
			f.Values[y*f.Side+x] = value(x, y)
		}
	}
	return f
}

// Blur returns f under a Gaussian of sigma pixels, cut off at two pixels.
func (f Field) Blur(sigma float64) Field {
	near, far := float32(math.Exp(-0.5/(sigma*sigma))), float32(math.Exp(-2/(sigma*sigma)))
	for range 2 { // each pass blurs the rows and transposes
		from := f
		f = NewField(f.Side).Fill(func(y, x int) float32 {
			sum := from.At(x, y) + near*(from.At(x-1, y)+from.At(x+1, y)) + far*(from.At(x-2, y)+from.At(x+2, y))
			return sum / (1 + 2*near + 2*far)
		})
	}
	return f
}

// AddGrain adds Gaussian noise in blotches of about size pixels, and returns f.
func (f Field) AddGrain(random *rand.Rand, strength, size float64) Field {
	coarse := NewField(int(float64(f.Side)/size) + 2).Fill(func(_, _ int) float32 { return float32(strength * random.NormFloat64()) })
	return f.Fill(func(x, y int) float32 { return f.At(x, y) + coarse.Sample(float64(x)/size, float64(y)/size) })
}

// Diffuse dithers f in place by Floyd and Steinberg's method, passing on that
// share of each error, and returns f.
func (f Field) Diffuse(share float32) Field {
	carried, next := make([]float32, f.Side+2), make([]float32, f.Side+2)
	return f.Fill(func(x, y int) float32 {
		if x == 0 {
			carried, next = next, carried
			clear(next)
		}
		wanted := min(max(f.At(x, y), 0), 1) + carried[x+1]
		var dot float32
		if wanted > 0.5 {
			dot = 1
		}
		miss := share * (wanted - dot) / 16
		carried[x+2] += 7 * miss
		next[x], next[x+1], next[x+2] = next[x]+3*miss, next[x+1]+5*miss, miss
		return dot
	})
}

// Threshold returns ink wherever f is above level.
func (f Field) Threshold(level float64) *hopfield.Pattern {
	p := hopfield.NewPattern(f.Side, f.Side)
	for i, v := range f.Values {
		if v > float32(level) {
			p.Flip(i%f.Side, i/f.Side)
		}
	}
	return p
}

// Between draws a number uniformly from [low, high).
func Between(random *rand.Rand, low, high float64) float64 { return low + (high-low)*random.Float64() }

// LogBetween draws a number whose logarithm is uniform.
func LogBetween(random *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, random.Float64())
}
