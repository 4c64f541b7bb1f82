package task

import (
	"image"
	"math"
	"math/rand/v2"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/corpus"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/field"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/marks"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
)

// set gives a weight to the pixels that are ink in where.
func (p *Page) set(where *hopfield.Pattern, weight func(m marks.Mark) float64) {
	found := marks.Find(where)
	for _, r := range found.Runs {
		w := int8(math.Round(weightUnit * weight(found.Marks[r.Mark])))
		for x := r.Left; x < r.Right; x++ {
			p.wanted[int(r.Y)*p.size.X+int(x)] = w
		}
	}
}

func always(weight float64) func(marks.Mark) float64 {
	return func(marks.Mark) float64 { return weight }
}

// Strokes returns the stroke network's view of a page whose true ink is known. Open paper
// weighs that much, where ink and the paper beside it weigh one: less than one makes
// the network keep a doubtful mark, without making its strokes any bolder.
func Strokes(page field.Strokes, ink *hopfield.Pattern, openPaper float64) *Page {
	p := newPage(pyramid.Field{Size: ink.Size()})
	p.fill = func(random *rand.Rand, dst *pyramid.Grid, area image.Rectangle) {
		// The measure of a page's ink is rough, and must not be relied on.
		page.WithInk(min(int(float64(page.Ink)*math.Exp(0.12*random.NormFloat64())), 255)).Fill(dst, area)
	}
	p.set(marks.Not(ink), always(-openPaper))
	p.set(marks.Grow(ink, 2), always(-1))
	p.set(ink, func(m marks.Mark) float64 { return 1 + 8/float64(m.Area+4) })
	return p
}

// GeneratedStrokes is [Strokes] for a page of the corpus. It is told where the ground is solid
// as the region network would tell it: a little widely, and now and then wrongly.
func GeneratedStrokes(scan corpus.Scan, random *rand.Rand) *Page {
	survey := field.NewSurvey(scan.Tones)
	solid := survey.Blocks()
	for i := range solid.Len() {
		x, y := i%solid.Width(), i/solid.Width()
		solid.Set(x, y, covers(scan.Solid, x, y, field.BlockPixels))
	}
	missed := false
	switch chance := random.Float64(); {
	case chance < 0.03:
		marks.Paint(solid, image.Rect(0, 0, 3+random.IntN(15), 3+random.IntN(15)).Add(
			image.Pt(random.IntN(solid.Width()), random.IntN(solid.Height()))))
	case chance < 0.35 && marks.Shrink(solid, 3).InkCount() == 0: // thin enough to be seen as a stroke
		solid, missed = survey.Blocks(), true
	}
	p := Strokes(survey.Strokes(marks.Grow(solid, 1+random.IntN(3))), scan.Ink, 0.625)
	if missed { // a pale panel then looks like a shaded cell, but its letters still need black around them
		pale := marks.AndNot(scan.Solid.Clone(), hopfield.Threshold(scan.Tones, uint8(survey.Paper*3/10)))
		p.set(marks.AndNot(pale, marks.Grow(marks.AndNot(scan.Solid.Clone(), scan.Ink), 4)), always(0))
	}
	// The network learns to keep faint print, and so must not also learn to drop what looks the same.
	p.set(marks.AndNot(scan.Unsure.Clone(), marks.Grow(scan.Ink, 28)), always(0))
	// A picture is dithered, but if it is missed, its dark masses should stay.
	p.set(scan.Picture, always(-0.125))
	p.set(marks.And(scan.Picture.Clone(), scan.Ink), always(0.125))
	return p
}

// covers reports whether a third of the square at (x, y) is ink, where squares have that side.
func covers(p *hopfield.Pattern, x, y, side int) bool {
	return 3*p.Crop(image.Rect(x*side, y*side, (x+1)*side, (y+1)*side)).InkCount() >= side*side
}

// Regions returns the region network's view of a page of the corpus.
func Regions(scan corpus.Scan) *Page {
	squares := field.NewSurvey(scan.Tones).Squares()
	p, size := newPage(squares.Field()), squares.Size()
	p.turns = true
	for pixel, truth := range map[image.Point]*hopfield.Pattern{
		field.SolidPixel: scan.Solid, field.PicturePixel: scan.Picture,
	} {
		for i, blank := 0, truth.InkCount() == 0; i < size.X*size.Y; i++ {
			x, y, weight := i%size.X, i/size.X, int8(-weightUnit)
			if !blank && covers(truth, x, y, squares.Side) {
				weight = 2 * weightUnit // missing a region erases it, and imagining one does not
			}
			p.wanted[(2*y+pixel.Y)*p.size.X+2*x+pixel.X] = weight
		}
	}
	return p
}
