package hopfield

import (
	"encoding/binary"
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

func greyRow(g *image.Gray, y int) []uint8 { return g.Pix[y*g.Stride:][:g.Rect.Dx()] }

// Threshold makes ink of every pixel that is darker than level.
func Threshold(g *image.Gray, level uint8) *Pattern {
	p := NewPattern(g.Rect.Dx(), g.Rect.Dy())
	for y := range p.height {
		row, words, x := greyRow(g, y), p.Row(y), 0
		for ; x+8 <= len(row); x += 8 {
			words[x>>6] |= packed.BytesBelow(binary.LittleEndian.Uint64(row[x:]), level) << (x & 63)
		}
		for ; x < len(row); x++ {
			p.Set(x, y, row[x] < level)
		}
	}
	return p
}

// Dither renders grey as a density of dots, by Floyd and Steinberg's error diffusion. Each pixel
// passes on its error in sixteenths: 7 to the right, and 3, 5 and 1 to the three pixels below.
func Dither(g *image.Gray) *Pattern {
	p := NewPattern(g.Rect.Dx(), g.Rect.Dy())
	owed := make([]int32, p.width+1) // owed[x+1] goes to column x, in sixteenths
	for y := range p.height {
		var last, beforeLast int32 // the errors of the two pixels to the left
		words := p.Row(y)
		for x, level := range greyRow(g, y) {
			value := int32(level) + (owed[x+1]+7*last+8)>>4
			ink := (value - 128) >> 31 // all ones below mid-grey
			words[x>>6] |= uint64(ink&1) << (x & 63)
			miss := value - 255&^ink
			owed[x] = beforeLast + 5*last + 3*miss
			last, beforeLast = miss, last
		}
		owed[p.width] = beforeLast + 5*last
	}
	return p
}
