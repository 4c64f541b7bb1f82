package imageio

import (
	"context"
	"image"
	"reflect"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/imageio/internal/binarize"
	"github.com/hopdenoise/hopdenoise/imageio/internal/colour"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// FromImage turns an image into a new pattern, laying it over white paper unless that hides all of it.
// It does not change img.
func FromImage(img image.Image, options Options) (*hopfield.Pattern, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if v := reflect.ValueOf(img); img == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return nil, errorOf(ErrInvalid, "cannot use a nil image")
	}
	if size := img.Bounds().Size(); size.X <= 0 || size.Y <= 0 {
		return nil, errorOf(ErrInvalid, "cannot use an image of %dx%d", size.X, size.Y)
	} else if err := options.checkSize(size); err != nil {
		return nil, err
	}
	var pixels raster.Pixels
	if p, ok := img.(*hopfield.Pattern); ok {
		pixels = raster.Pixels{Bits: p.Clone(), Tones: [2]uint8{255, 0}}
	} else {
		pixels = raster.FromImage(img)
	}
	page, err := decide(options.convert(pixels, 0))
	return page.Pattern, err
}

// decide sets the pattern of a page that [Auto] has left undecided.
func decide(page Page) (Page, error) {
	if page.Pattern != nil {
		return page, nil
	}
	decided, err := layered.Builtin().Binarize(context.Background(), page.Tones, layered.Options{})
	page.Pattern = decided.Pattern
	return page, err
}

// convert makes a page's Tones and Pattern, resized and upright. It may change
// pixels, but not their chroma.
func (o Options) convert(pixels raster.Pixels, orientation raster.Orientation) Page {
	if o.Invert {
		pixels.Tones = [2]uint8{^pixels.Tones[0], ^pixels.Tones[1]}
		for i := 0; pixels.Grey != nil && i < len(pixels.Grey.Pix); i++ {
			pixels.Grey.Pix[i] ^= 0xff
		}
	}
	page, stored := Page{Pattern: pixels.Bits, Tones: pixels.Grey}, pixels.Size()
	switch {
	case pixels.Bits != nil:
		o.Binarize.applyToBits(pixels.Bits, pixels.Tones)
	case o.Binarize == Auto:
		if page.Pattern = binarize.TwoValued(pixels); page.Pattern == nil && pixels.Chroma != nil {
			colour.Strengthen(page.Tones, pixels.Chroma)
		}
	}
	if size := orientation.Size(o.Size); size != (image.Point{}) && size != stored {
		parts := raster.GreyParts(page.Tones)
		if page.Pattern != nil {
			parts = raster.PatternParts(page.Pattern)
		}
		page = Page{Tones: raster.Resize(size, stored, parts)}
		if o.Binarize == Auto {
			page.Pattern = binarize.TwoValued(raster.Pixels{Grey: page.Tones})
		}
	}
	if page.Pattern == nil && o.Binarize != Auto {
		page.Pattern = o.Binarize.apply(page.Tones)
	}
	if page.Pattern != nil {
		page.Pattern = orientation.Upright(page.Pattern)
	}
	if page.Tones != nil {
		page.Tones = orientation.UprightGrey(page.Tones)
	}
	return page
}

// memory returns the most that convert adds to the memory of a page's pixels.
func (o Options) memory(page *raster.Page) int64 {
	size, tones, total := page.Size, !page.Bilevel, int64(0)
	if tones {
		total += 2 * raster.PackedBytes(size) // the test for two values
	}
	if tones && !page.Colourless && o.Binarize == Auto {
		total += colour.Memory(size)
	}
	if resized := page.Orientation.Size(o.Size); resized != (image.Point{}) && resized != size {
		total += raster.ResizeMemory(resized, size) + raster.PackedBytes(resized)
		size, tones = resized, true
	}
	if tones {
		total += page.Orientation.GreyMemory(size) + binarizerRowBytes*int64(size.X)
	}
	return total + raster.PackedBytes(page.Orientation.Size(size))
}

// binarizerRowBytes is the most that a binarizer holds for each column.
const binarizerRowBytes = 16

// apply decides a page by any binarizer but Auto.
func (b Binarizer) apply(grey *image.Gray) *hopfield.Pattern {
	switch b {
	case Otsu:
		return binarize.Otsu(grey)
	case Sauvola:
		return binarize.Sauvola(grey)
	case Dither:
		return hopfield.Dither(grey)
	}
	return hopfield.Threshold(grey, uint8(b))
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
