package texture

import (
	"image"
	"image/color"
	"slices"

	"github.com/disintegration/imaging"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// A Field is a rectangle of numbers. As a picture, 0 is paper and 1 is ink.
// Blur, Resize and Turn go through 8 bits, and so keep only that range.
type Field struct {
	Width, Height int
	Values        []float32 // row by row
}

// NewField returns a square of zeros.
func NewField(side int) Field { return NewRect(side, side) }

// NewRect returns a rectangle of zeros.
func NewRect(width, height int) Field { return Field{width, height, make([]float32, width*height)} }

// FromPattern returns 1 for ink and 0 for paper.
func FromPattern(p *hopfield.Pattern) Field {
	return NewRect(p.Width(), p.Height()).Fill(func(x, y int) float32 { return float32(p.ColorIndexAt(x, y)) })
}

// FromGray undoes [Field.Gray].
func FromGray(g *image.Gray) Field { return fromBytes(g.Rect.Size(), g.Pix, g.Stride, 1) }

func fromNRGBA(m *image.NRGBA) Field { return fromBytes(m.Rect.Size(), m.Pix, m.Stride, 4) }

func fromBytes(size image.Point, pix []byte, stride, step int) Field {
	f := NewRect(size.X, size.Y)
	for y := range f.Height {
		row := f.Row(y)
		for x := range row {
			row[x] = float32(pix[y*stride+x*step]) * (1.0 / 255)
		}
	}
	return f
}

// Gray returns f with 0 as level 0 and 1 as level 255.
func (f Field) Gray() *image.Gray {
	g := image.NewGray(f.Bounds())
	for i, v := range f.Values {
		g.Pix[i] = uint8(min(max(int(255*v+0.5), 0), 255))
	}
	return g
}

// Bounds returns the field's rectangle.
func (f Field) Bounds() image.Rectangle { return image.Rect(0, 0, f.Width, f.Height) }

// Blank returns zeros of the same size as f.
func (f Field) Blank() Field { return NewRect(f.Width, f.Height) }

// Clone returns a copy of f.
func (f Field) Clone() Field { return Field{f.Width, f.Height, slices.Clone(f.Values)} }

// Row returns the storage of row y.
func (f Field) Row(y int) []float32 { return f.Values[y*f.Width:][:f.Width] }

// At returns the value at (x, y), or at the nearest point of the field.
func (f Field) At(x, y int) float32 {
	return f.Values[min(max(y, 0), f.Height-1)*f.Width+min(max(x, 0), f.Width-1)]
}

// Fill sets every value from its position, and returns f.
func (f Field) Fill(value func(x, y int) float32) Field {
	for y := range f.Height {
		row := f.Row(y)
		for x := range row {
			row[x] = value(x, y)
		}
	}
	return f
}

// Map sets every value from its index and its old value, and returns f.
func (f Field) Map(value func(i int, old float32) float32) Field {
	for i, old := range f.Values {
		f.Values[i] = value(i, old)
	}
	return f
}

// Paint sets the part of r that lies in f to value.
func (f Field) Paint(r image.Rectangle, value float32) {
	r = r.Intersect(f.Bounds())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			f.Values[y*f.Width+x] = value
		}
	}
}

// Blur returns f under a Gaussian of sigma pixels.
func (f Field) Blur(sigma float64) Field {
	if sigma > 2.5 { // as good at half the size, and far quicker
		half := f.Resize((f.Width+1)/2, (f.Height+1)/2, imaging.Box)
		return half.Blur(sigma/2).Resize(f.Width, f.Height, imaging.Linear)
	}
	return fromNRGBA(imaging.Blur(f.Gray(), sigma))
}

// Resize returns f at another size.
func (f Field) Resize(width, height int, filter imaging.ResampleFilter) Field {
	return fromNRGBA(imaging.Resize(f.Gray(), width, height, filter))
}

// Turn returns f turned about its centre, with zeros in the corners.
func (f Field) Turn(degrees float64) Field {
	return fromNRGBA(imaging.CropCenter(imaging.Rotate(f.Gray(), degrees, color.Black), f.Width, f.Height))
}

// Mirror swaps left and right in place, and returns f.
func (f Field) Mirror() Field {
	for y := range f.Height {
		slices.Reverse(f.Row(y))
	}
	return f
}

// Warp returns a field whose value at each point is that of f at a displaced point.
func (f Field) Warp(displacement func(x, y int) (dx, dy float32)) Field {
	const shift = 1 << 10 // makes a position positive, so that truncating rounds it down
	return f.Blank().Fill(func(x, y int) float32 {
		dx, dy := displacement(x, y)
		left, top := int(dx+shift)-shift, int(dy+shift)-shift
		i, j, u, v := x+left, y+top, dx-float32(left), dy-float32(top)
		return (1-v)*((1-u)*f.At(i, j)+u*f.At(i+1, j)) + v*((1-u)*f.At(i, j+1)+u*f.At(i+1, j+1))
	})
}

// Peak returns the highest value within radius of each point, across and down.
func (f Field) Peak(radius int) Field {
	peak := f.Clone()
	for _, step := range []int{1, f.Width} {
		for range radius {
			v := peak.Values
			for i := range len(v) - step {
				if v[i+step] > v[i] {
					v[i] = v[i+step]
				}
			}
			for i := len(v) - 1; i >= step; i-- {
				if v[i-step] > v[i] {
					v[i] = v[i-step]
				}
			}
		}
	}
	return peak
}

// Diffuse dithers f in place by Floyd and Steinberg's method, passing on that
// share of each error, and returns f. A share below 1 imitates a scanner's
// text-and-photo mode, which [hopfield.Dither] cannot do.
func (f Field) Diffuse(share float32) Field {
	carried, next := make([]float32, f.Width+2), make([]float32, f.Width+2)
	return f.Fill(func(x, y int) float32 {
		if x == 0 {
			carried, next = next, carried
			clear(next)
		}
		wanted := Unit(f.At(x, y)) + carried[x+1]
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
	p := hopfield.NewPattern(f.Width, f.Height)
	for y := range f.Height {
		words := p.Row(y)
		for x, v := range f.Row(y) {
			if v > float32(level) {
				words[x>>6] |= 1 << (x & 63)
			}
		}
	}
	return p
}

// Unit limits v to [0, 1].
func Unit(v float32) float32 {
	if v < 0 {
		return 0
	}
	if v > 1 {
		return 1
	}
	return v
}
