package layered

import (
	"context"
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/field"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/marks"
)

// regions are the parts of a grey page whose ground is not paper.
type regions struct {
	solid    *hopfield.Pattern // by block
	pictures *hopfield.Pattern // by square
	side     int               // of a square, in pixels
}

func (n *Network) findRegions(ctx context.Context, survey *field.Survey, options Options) (regions, error) {
	const sure = 3 // log odds
	f, side := survey.Regions()
	answers, err := n.at(Regions).circuit().Recall(ctx, f, options.schedule(), 0, sure)
	if err != nil {
		return regions{}, err
	}
	size := f.Cells().Size()
	channel := func(answer *hopfield.Pattern, pixel image.Point) *hopfield.Pattern {
		return sample(size, func(x, y int) bool { return answer.Ink(2*x+pixel.X, 2*y+pixel.Y) })
	}
	solid := marks.Grow(channel(answers[0], field.SolidPixel), ceilDiv(field.BlockPixels, side))
	return regions{
		solid:    sample(survey.Blocks().Size(), func(x, y int) bool { return solid.Ink(x*field.BlockPixels/side, y*field.BlockPixels/side) }),
		pictures: wholePictures(channel(answers[0], field.PicturePixel), channel(answers[1], field.PicturePixel)),
		side:     side,
	}, nil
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

// wholePictures returns the likely areas of which a good part is sure. One that nearly fills
// its bounds is taken for a rectangle, so that a pale sky is not left out.
func wholePictures(likely, sure *hopfield.Pattern) *hopfield.Pattern {
	const leastSure = 40 // squares
	found, pictures := marks.Find(likely), hopfield.NewPattern(likely.Width(), likely.Height())
	sureArea := found.Overlaps(sure)
	isPicture := func(i int) bool { return sureArea[i] >= max(leastSure, found.Marks[i].Area/4) }
	found.Flip(pictures, isPicture)
	for i, m := range found.Marks {
		if isPicture(i) && 5*m.Area >= 3*m.Box.Dx()*m.Box.Dy() {
			marks.Paint(pictures, m.Box)
		}
	}
	return marks.Grow(pictures, 1)
}

// dither redraws the pictures in ink with their tones, takes them out of nearlyInk, and returns their bounds.
func (r regions) dither(ink, nearlyInk *hopfield.Pattern, tones *image.Gray, paper int) (bounds []image.Rectangle) {
	var brightened [256]uint8
	for level := range brightened { // the paper, with its grain, becomes white
		brightened[level] = uint8(min(level*255*100/(paper*96), 255))
	}
	for _, m := range marks.Find(r.pictures).Marks {
		box := image.Rectangle{m.Box.Min.Mul(r.side), m.Box.Max.Mul(r.side)}.Intersect(tones.Rect)
		picture := image.NewGray(image.Rectangle{Max: box.Size()})
		for y := range box.Dy() {
			for x, level := range tones.Pix[tones.PixOffset(box.Min.X, box.Min.Y+y):][:box.Dx()] {
				picture.Pix[y*picture.Stride+x] = brightened[level]
			}
		}
		dots := hopfield.Dither(picture)
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for left := box.Min.X; left < box.Max.X; left += r.side {
				for x, inside := left, r.pictures.Ink(left/r.side, y/r.side); inside && x < min(left+r.side, box.Max.X); x++ {
					ink.Set(x, y, dots.Ink(x-box.Min.X, y-box.Min.Y))
					nearlyInk.Set(x, y, false)
				}
			}
		}
		bounds = append(bounds, box)
	}
	return bounds
}
