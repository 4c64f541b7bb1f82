package layered

import (
	"context"
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/field"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/marks"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// regions are the parts of a grey page whose ground is not paper.
type regions struct {
	solid    *hopfield.Pattern // by block
	pictures *hopfield.Pattern // by square
	shaded   []field.Shade
	side     int // of a square, in pixels
}

func (n *Network) findRegions(ctx context.Context, survey *field.Survey, options Options) (regions, error) {
	// Log odds. A picture spreads further from where it is sure, since a part left out would lose its tones.
	const possible, likely, probable, sure = -2.5, -0.5, 0.5, 2.5
	squares := survey.Squares()
	f, side := squares.Field(), squares.Side
	answers, err := n.at(Regions).circuit().Recall(ctx, f, options.schedule(), possible, likely, sure, probable)
	if err != nil {
		return regions{}, err
	}
	channel := func(answer *hopfield.Pattern, pixel image.Point) *hopfield.Pattern {
		return sample(squares.Size(), func(x, y int) bool { return answer.Ink(2*x+pixel.X, 2*y+pixel.Y) })
	}
	solid := confirmed(channel(answers[1], field.SolidPixel), channel(answers[2], field.SolidPixel), 1)
	extent, proof := channel(answers[0], field.PicturePixel), answers[2]
	if 4*extent.InkCount() >= 3*extent.Len() { // a photograph with no paper around it has less to show what it is
		proof = answers[3]
	}
	pictures := wholePictures(extent, channel(proof, field.PicturePixel))
	var shaded []field.Shade
	for _, tint := range squares.Tints() {
		decideTint(tint, solid, pictures)
		for i := 0; tint.Shape && tint.Writing == field.Darker && i < len(tint.Squares); i++ {
			corner := tint.Squares[i].Mul(side)
			shaded = append(shaded,
				field.Shade{Area: image.Rectangle{corner, corner.Add(image.Pt(side, side))}, Level: tint.Level})
		}
	}
	solid = marks.Grow(solid, packed.CeilDiv(field.BlockPixels, side))
	return regions{
		solid: sample(survey.Blocks().Size(), func(x, y int) bool {
			return solid.Ink(x*field.BlockPixels/side, y*field.BlockPixels/side)
		}),
		pictures: marks.Grow(pictures, 1),
		shaded:   shaded,
		side:     side,
	}, nil
}

// strokes measures the page against each region's own ground.
func (r regions) strokes(survey *field.Survey) field.Strokes {
	return survey.Strokes(r.solid, r.shaded...)
}

// decideTint makes all of a tint one kind of region. The network sees only so far, and would
// treat the empty end of a long cell differently from the end that has its text.
func decideTint(tint field.Tint, solid, pictures *hopfield.Pattern) {
	share := func(p *hopfield.Pattern) (share float64) {
		for _, at := range tint.Squares {
			share += float64(p.ColorIndexAt(at.X, at.Y))
		}
		return share / float64(len(tint.Squares))
	}
	set := func(p *hopfield.Pattern, ink bool) {
		for _, at := range tint.Squares {
			p.Set(at.X, at.Y, ink)
		}
	}
	switch {
	case share(pictures) > 0.5:
		set(pictures, true)
	case tint.Writing == field.Darker: // a shaded cell
		for _, at := range tint.Squares { // with the squares that its outline crosses
			for i := range 9 {
				solid.Set(at.X+i%3-1, at.Y+i/3-1, false)
			}
		}
	case tint.Writing == field.Lighter && (tint.Shape || share(solid) > 0.4): // a panel
		set(solid, true)
	case tint.Shape && !tint.Dark: // a bar of a chart, or a coloured disc
		set(pictures, true)
	default:
		set(solid, tint.Shape || share(solid) > 0.5)
	}
}

func sample(size image.Point, ink func(x, y int) bool) *hopfield.Pattern {
	p := hopfield.NewPattern(size.X, size.Y)
	for y := range size.Y {
		for x := range size.X {
			if ink(x, y) {
				p.Flip(x, y)
			}
		}
	}
	return p
}

// confirmed returns the likely areas of which a fifth is sure, and at least so many squares.
func confirmed(likely, sure *hopfield.Pattern, least int) *hopfield.Pattern {
	found, areas := marks.Find(likely), hopfield.NewPattern(likely.Width(), likely.Height())
	sureArea := found.Overlaps(sure)
	found.Flip(areas, func(i int) bool { return sureArea[i] >= max(least, found.Marks[i].Area/5) })
	return areas
}

// wholePictures takes a picture that nearly fills its bounds for a rectangle, so that a pale sky is not left out.
func wholePictures(likely, sure *hopfield.Pattern) *hopfield.Pattern {
	const leastSquares = 30
	pictures := confirmed(likely, sure, leastSquares)
	for _, m := range marks.Find(pictures).Marks {
		if 5*m.Area >= 3*m.Box.Dx()*m.Box.Dy() {
			marks.Paint(pictures, m.Box)
		}
	}
	return pictures
}

// dither redraws the pictures in ink with their tones, takes them out of nearlyInk, and returns their bounds.
func (r regions) dither(ink, nearlyInk *hopfield.Pattern, tones *image.Gray, paper int) (bounds []image.Rectangle) {
	for _, m := range marks.Find(r.pictures).Marks {
		box := image.Rectangle{m.Box.Min.Mul(r.side), m.Box.Max.Mul(r.side)}.Intersect(tones.Rect)
		dots := hopfield.Dither(brighten(tones.SubImage(box).(*image.Gray), paper*96/100)) // the paper, with its grain
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for left := box.Min.X; left < box.Max.X; left += r.side {
				inside := r.pictures.Ink(left/r.side, y/r.side)
				for x := left; inside && x < min(left+r.side, box.Max.X); x++ {
					ink.Set(x, y, dots.Ink(x-box.Min.X, y-box.Min.Y))
					nearlyInk.Set(x, y, false)
				}
			}
		}
		bounds = append(bounds, box)
	}
	return bounds
}
