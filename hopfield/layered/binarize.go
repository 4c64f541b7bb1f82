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
	if options.Scale > 1 {
		tones = enlarge(tones, options.Scale)
	} else {
		result.Pattern, result.Cut = cutTwoTones(tones)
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

func (n *Network) decide(ctx context.Context, tones *image.Gray, options Options) (Binarized, error) {
	survey := field.NewSurvey(tones)
	regions, err := n.findRegions(ctx, survey, options)
	if err != nil {
		return Binarized{}, err
	}
	ink, nearlyInk, err := n.findStrokes(ctx, regions.strokes(survey), regions.solid, options)
	if err != nil {
		return Binarized{}, err
	}
	pictures := regions.dither(ink, nearlyInk, tones, survey.Paper)
	return Binarized{Pattern: ink, Pictures: pictures, Doubts: droppedStrokes(ink, nearlyInk)}, nil
}

// findStrokes returns the ink, and the ink together with the close calls.
func (n *Network) findStrokes(
	ctx context.Context, page field.Strokes, solid *hopfield.Pattern, options Options,
) (ink, nearlyInk *hopfield.Pattern, err error) {
	const (
		// Log odds. The built-in weights keep what is a little less than even, because a loss costs more than an
		// excess.
		kept, closeCall = -0.5, -1.75
		faintInk        = 255 / 4
	)
	part := strokePart(options.Fast)
	if options.Scale > 1 && !n.Trained(part) {
		part = EnlargedStrokes
	}
	cuts := []float64{kept, kept + closeCall}
	if n.Trained(part) { // the user's pairs have said what is ink
		cuts = []float64{0, closeCall}
	} else if page.Ink <= faintInk {
		cuts = append(cuts, kept+2*closeCall)
	}
	inSolid := marks.Shrink(solid, 2)
	if inSolid.InkCount() > 0 {
		cuts = append(cuts, -cuts[0])
	}
	likely, err := n.at(part).circuit().Recall(ctx, page.Field(), options.schedule(), cuts...)
	if err != nil {
		return nil, nil, err
	}
	if last := len(likely) - 1; inSolid.InkCount() > 0 { // on a black ground, it is the white that must not be lost
		white := marks.AndNot(pyramid.BlocksToPixels(inSolid, likely[0].Size()), likely[last])
		likely = likely[:last]
		for _, p := range likely {
			marks.AndNot(p, white)
		}
	}
	// Where even the darkest marks are faint, the page is all writing or all show-through.
	// So if most of them are kept, the close calls are writing too.
	if len(likely) > 2 && 2*likely[0].InkCount() > likely[1].InkCount() {
		likely = likely[1:]
	}
	return likely[0], likely[1], nil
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
