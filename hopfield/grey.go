package hopfield

import (
	"encoding/binary"
	"image"
)

func greyRow(g *image.Gray, y int) []uint8 { return g.Pix[y*g.Stride:][:g.Rect.Dx()] }

// Threshold makes ink of every pixel that is darker than level.
func Threshold(g *image.Gray, level uint8) *Pattern {
	p, limits := NewPattern(g.Rect.Dx(), g.Rect.Dy()), uint64(level)*0x0101010101010101
	for y := range p.height {
		row, words, x := greyRow(g, y), p.Row(y), 0
		for ; x+8 <= len(row); x += 8 {
			words[x>>6] |= bytesBelow(binary.LittleEndian.Uint64(row[x:]), limits) << (x & 63)
		}
		for ; x < len(row); x++ {
			p.Set(x, y, row[x] < level)
		}
	}
	return p
}

// bytesBelow sets bit i if byte i of a is less than byte i of b.
func bytesBelow(a, b uint64) uint64 {
	const tops = 0x8080808080808080
	// With a's top bits set and b's cleared, no byte borrows from the next, and
	// a top bit survives the subtraction where a's low seven bits are at least b's.
	lowAtLeast := (a | tops) - b&^tops
	// a is less if only b has the top bit, or if they agree there and a's low bits are less.
	less := (^a&b | ^(a^b)&^lowAtLeast) & tops
	// The product has a copy of bit 8i+7 at bit 56+i, and no two copies meet.
	return less * 0x0002040810204081 >> 56
}

// Dither renders grey as a density of dots, by Floyd and Steinberg's error diffusion.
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
