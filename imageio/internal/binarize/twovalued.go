package binarize

import (
	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

const (
	// darkestPaper is the level below which a page of one value is all ink.
	darkestPaper = 80
	// lossyRipple is the difference in level that lossy coding can put on even paper.
	lossyRipple = 14
)

// TwoValued returns the pattern of a page of tones that has only two values, in
// which the darker is ink, or only one. For any other page it returns nil.
func TwoValued(pixels raster.Pixels) *hopfield.Pattern {
	dark, light, ok := raster.TwoLevels(pixels.Grey)
	if !ok || pixels.Lossy && dark != light && light-dark < lossyRipple {
		return nil
	}
	if pixels.Chroma != nil {
		two, ok := twoColours(pixels)
		if !ok {
			return nil
		}
		if dark == light && two.Tones[0] != two.Tones[1] {
			if two.Tones[0] < two.Tones[1] {
				two.Bits.Invert()
			}
			return two.Bits
		}
	}
	if dark == light {
		light = darkestPaper
	}
	return hopfield.Threshold(pixels.Grey, light)
}

// twoColours returns the page as bits, if it has at most two colours.
func twoColours(pixels raster.Pixels) (raster.Pixels, bool) {
	size, c := pixels.Grey.Rect.Max, pixels.Chroma
	bits := hopfield.NewPattern(size.X, size.Y)
	first := raster.Colour{Y: pixels.Grey.Pix[0], Cb: c.Cb[0], Cr: c.Cr[0]}
	second := first
	for y := range size.Y {
		words, start := bits.Row(y), y/c.Step.Y*c.Stride
		for x, level := range raster.Row(pixels.Grey, y) {
			at := start + x/c.Step.X
			colour := raster.Colour{Y: level, Cb: c.Cb[at], Cr: c.Cr[at]}
			if colour == first {
				continue
			}
			if second != first && second != colour {
				return raster.Pixels{}, false
			}
			second, words[x>>6] = colour, words[x>>6]|1<<(x&63)
		}
	}
	return raster.TwoColours(bits, first, second), true
}
