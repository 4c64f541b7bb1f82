package imageio

import (
	"fmt"
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/binarize"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// FromImage turns an image into a new pattern, laying it over white paper.
// It does not change img.
func FromImage(img image.Image, options Options) (*hopfield.Pattern, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if err := raster.CheckSize(img.Bounds().Size()); err != nil {
		return nil, fmt.Errorf("cannot use the image: %w", err)
	}
	if p, ok := img.(*hopfield.Pattern); ok {
		return options.convert(raster.Pixels{Bits: p.Clone(), Tones: [2]uint8{255, 0}}), nil
	}
	return options.convert(raster.Pixels{Grey: raster.ToGrey(img)}), nil
}

// convert resizes and binarizes. It may change pixels.Bits.
func (o Options) convert(pixels raster.Pixels) *hopfield.Pattern {
	resizes := func(from image.Point) bool { return o.Size != image.Point{} && o.Size != from }
	grey := pixels.Grey
	if p := pixels.Bits; p != nil {
		o.Binarize.applyToBits(p, pixels.Tones)
		if !resizes(p.Size()) {
			return p
		}
		grey = raster.Resize(o.Size, p.Size(), raster.GreyRows(p))
	} else if resizes(grey.Rect.Max) {
		grey = raster.Resize(o.Size, grey.Rect.Max, func(y int) []byte { return raster.Row(pixels.Grey, y) })
	}
	return o.Binarize.apply(grey)
}

func (b Binarizer) apply(grey *image.Gray) *hopfield.Pattern {
	switch b {
	case Auto:
		return binarize.Auto(grey)
	case Otsu:
		return binarize.Otsu(grey)
	case Sauvola:
		return binarize.Sauvola(grey)
	case Dither:
		return binarize.Dither(grey)
	}
	return binarize.Level(grey, uint8(b))
}

// applyToBits turns stored bits, which stand for two tones, into ink and paper.
// Unless a level was given, the darker tone is ink.
func (b Binarizer) applyToBits(p *hopfield.Pattern, tones [2]uint8) {
	level := max(tones[0], tones[1])
	if b > Auto {
		level = uint8(b)
	} else if tones[0] == tones[1] {
		level = binarize.MidGrey
	}
	clearIsInk, setIsInk := tones[0] < level, tones[1] < level
	if clearIsInk == setIsInk {
		clear(p.Words())
	}
	if clearIsInk {
		p.Invert()
	}
}
