package layered

import (
	"context"
	"image"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/field"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/marks"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// Binarized is a grey page in black and white, and how that came about.
type Binarized struct {
	Pattern *hopfield.Pattern
	// Cut says that the page had only two tones and the edges between them, and so
	// was cut at their midpoint, without the network.
	Cut bool
	// Pictures are the bounds of the areas that were dithered.
	Pictures []image.Rectangle
	// BetterScale, unless zero, says that the print is too small to survive one
	// bit, and by how much the original should be enlarged.
	BetterScale int
	Doubts
}

// Binarize decides which pixels of a grey page are ink. It does not change tones.
func (n *Network) Binarize(ctx context.Context, tones *image.Gray, options Options) (Binarized, error) {
	if err := options.Validate(); err != nil {
		return Binarized{}, err
	}
	switch {
	case tones == nil:
		return Binarized{}, errNoPage
	case tones.Rect.Empty():
		return Binarized{Pattern: hopfield.NewPattern(0, 0), Cut: true}, nil
	}
	tones = &image.Gray{Pix: tones.Pix, Stride: tones.Stride, Rect: image.Rectangle{Max: tones.Rect.Size()}}
	result := Binarized{}
	dark, light, flat := toneRange(tones)
	if options.Scale <= 1 {
		result.Pattern, result.Cut = cutTwoTones(tones, dark, light, flat)
	}
	if !result.Cut && dark < light && light < darkestPage {
		tones = brighten(tones, light)
	}
	if options.Scale > 1 {
		tones = enlarge(tones, options.Scale)
	}
	if !result.Cut {
		var err error
		if result, err = n.decide(ctx, tones, options); err != nil {
			return Binarized{}, err
		}
	}
	if options.Scale <= 1 && len(result.Pictures) == 0 {
		result.BetterScale = betterScale(result.Pattern)
	}
	return result, ctx.Err()
}

// darkestPage is the lightest level of a page that is brightened: one that was far underexposed, or whose
// samples of 10 or 12 bits were stored in 16.
const darkestPage = 40

// brighten returns a copy of tones in which level becomes white.
func brighten(tones *image.Gray, level int) *image.Gray {
	var brightened [256]uint8
	for i := range brightened {
		brightened[i] = uint8(min(i*255/level, 255))
	}
	bright := image.NewGray(image.Rectangle{Max: tones.Rect.Size()})
	for y := range tones.Rect.Dy() {
		for x, v := range tones.Pix[y*tones.Stride:][:bright.Stride] {
			bright.Pix[y*bright.Stride+x] = brightened[v]
		}
	}
	return bright
}

func (n *Network) decide(ctx context.Context, tones *image.Gray, options Options) (Binarized, error) {
	survey := field.NewSurvey(tones)
	regions, err := n.findRegions(ctx, survey, options)
	if err != nil {
		return Binarized{}, err
	}
	page := regions.strokes(survey)
	found, err := n.findStrokes(ctx, page, regions.solid, options)
	if err != nil {
		return Binarized{}, err
	}
	mirrored, err := n.dropMirrored(ctx, found, page, options)
	if err != nil {
		return Binarized{}, err
	}
	pictures := regions.dither(found.ink, found.nearlyInk, tones, survey.Paper)
	return Binarized{Pattern: found.ink, Pictures: pictures, Doubts: found.doubts().Join(mirrored)}, nil
}

// strokes are what is surely ink, what is kept as ink, and that together with the close calls.
type strokes struct{ sure, ink, nearlyInk *hopfield.Pattern }

func (n *Network) findStrokes(
	ctx context.Context, page field.Strokes, solid *hopfield.Pattern, options Options,
) (strokes, error) {
	const sure, closeCall = 1.5, -1.75 // log odds; the second is relative to what is kept
	// The built-in weights keep what is a little less than even, because a loss costs more than an excess.
	part, kept := strokePart(options.Fast), -0.5
	if n.Trained(part) { // the user's pairs have said what is ink
		kept = 0
	} else if options.Scale > 1 {
		part = EnlargedStrokes
	}
	cuts := []float64{sure, kept, kept + closeCall}
	inSolid := marks.Shrink(solid, 2)
	if inSolid.InkCount() > 0 {
		cuts = append(cuts, -kept)
	}
	likely, err := n.at(part).circuit().Recall(ctx, page.Field(), options.schedule(), cuts...)
	if err != nil {
		return strokes{}, err
	}
	if last := len(likely) - 1; inSolid.InkCount() > 0 { // on a black ground, it is the white that must not be lost
		white := marks.AndNot(pyramid.BlocksToPixels(inSolid, likely[0].Size()), likely[last])
		for _, p := range likely[:last] {
			marks.AndNot(p, white)
		}
	}
	return strokes{likely[0], likely[1], likely[2]}, nil
}

// betterScale returns the enlargement that a page of tiny print needs, or zero. It looks at a
// band across the middle, where the median mark is a small letter.
func betterScale(page *hopfield.Pattern) int {
	const (
		band, leastLetters = 400, 60
		tooLow, wanted     = 8, 20 // heights in pixels; ten-point type has small letters of 7 at 100 dpi
	)
	var heights []int
	middle := page.Crop(image.Rect(0, (page.Height()-band)/2, page.Width(), (page.Height()+band)/2))
	for _, m := range marks.Find(middle).Marks {
		if m.Box.Dy() >= 4 {
			heights = append(heights, m.Box.Dy())
		}
	}
	if len(heights) < leastLetters {
		return 0
	}
	slices.Sort(heights)
	if median := heights[len(heights)/2]; median <= tooLow {
		return min(packed.CeilDiv(wanted, median), 4)
	}
	return 0
}
