package binarize

import (
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// Dither renders grey as a density of dots, by Floyd and Steinberg's error
// diffusion.
func Dither(g *image.Gray) *hopfield.Pattern {
	p := hopfield.NewPattern(g.Rect.Dx(), g.Rect.Dy())
	owed := make([]int32, p.Width()+1) // owed[x+1] goes to column x, in sixteenths
	for y := range p.Height() {
		var last, beforeLast int32 // the errors of the two pixels to the left
		words := p.Row(y)
		for x, level := range raster.Row(g, y) {
			value := int32(level) + (owed[x+1]+7*last+8)>>4
			ink := (value - MidGrey) >> 31
			words[x>>6] |= uint64(ink&1) << (x & 63)
			miss := value - 255&^ink
			owed[x] = beforeLast + 5*last + 3*miss
			last, beforeLast = miss, last
		}
		owed[p.Width()] = beforeLast + 5*last
	}
	return p
}
