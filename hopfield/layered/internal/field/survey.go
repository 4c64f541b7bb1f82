// Package field turns pages into the fixed fields of the layered networks. It
// uses only integers, so a page gives the same field on every CPU.
package field

import (
	"image"
	"math"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/darkness"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// BlockPixels is the side of a block, the unit in which a page's paper is followed.
const BlockPixels = 2 * pyramid.BlockSide

// A Survey is a grey page at lower resolutions.
type Survey struct {
	tones  *image.Gray
	cells  plane
	blocks blocks
	// Paper is the level of the page's lightest paper.
	Paper int
}

// NewSurvey reduces a page, which must have pixels and must not change afterwards.
func NewSurvey(tones *image.Gray) *Survey {
	s := &Survey{tones: tones, cells: halve(tones)}
	s.blocks = blocks{s.cells, s.cells, s.cells}.reduce(pyramid.BlockSide)
	// A page of one dark tone has no paper in view.
	s.Paper = max(quantile(s.blocks.high.histogram(), 96), 80)
	return s
}

// Blocks returns blank paper with a pixel for each block of the page.
func (s *Survey) Blocks() *hopfield.Pattern {
	return hopfield.NewPattern(s.blocks.mean.width, s.blocks.mean.height)
}

// RegionShape has the planes of [Squares.Field].
var RegionShape = pyramid.Shape{Near: 2}

// RegionCrop is the side in cells of the crops that the region network learns from.
const RegionCrop = 128

// The pixels of a cell of the region network's answer.
var (
	SolidPixel   = image.Pt(0, 0)
	PicturePixel = image.Pt(1, 0)
)

// Squares are a page reduced so far that any page is about as large.
type Squares struct {
	blocks
	Side  int // of a square, in pixels
	paper int
}

// Squares reduces the page.
func (s *Survey) Squares() Squares {
	const most, smallPage = 224, 720
	long := max(s.tones.Rect.Dx(), s.tones.Rect.Dy())
	if long <= smallPage {
		return Squares{blocks{s.cells, s.cells, s.cells}.reduce(2), 4, s.Paper}
	}
	factor := packed.CeilDiv(long, BlockPixels*most)
	return Squares{s.blocks.reduce(factor), factor * BlockPixels, s.Paper}
}

// Field returns the field from which the region network tells paper, solid ink and pictures apart. It has a cell
// for each square. A small page is padded with zeros to [RegionCrop], as it is in training.
func (b Squares) Field() pyramid.Field {
	fill := func(dst *pyramid.Grid, area image.Rectangle) {
		for i := range RegionShape.Planes() * area.Dy() {
			clear(dst.At(i/area.Dy(), 0, i%area.Dy())[:area.Dx()])
		}
		area = area.Intersect(image.Rectangle{Max: b.Size()})
		for y := range area.Dy() {
			levels, contrasts := dst.At(0, 0, y), dst.At(1, 0, y)
			for x := range area.Dx() {
				i := (area.Min.Y+y)*b.mean.width + area.Min.X + x
				mean, high, low := int(b.mean.pix[i]), int(b.high.pix[i]), int(b.low.pix[i])
				// Roots spread the small contrasts of grain and faint ink over more states.
				root := func(contrast int) int {
					return int(math.Sqrt(float64(64 * 64 * contrast / max(high, darkness.Dimmest))))
				}
				levels[x] = cell(60*mean/b.paper, 60*high/b.paper, 60*low/b.paper, mean/4)
				contrasts[x] = cell(root(high-mean), root(mean-low), root(high-low), b.paper/4)
			}
		}
	}
	return pyramid.Field{Size: image.Pt(max(b.mean.width, RegionCrop), max(b.mean.height, RegionCrop)).Mul(2), Fill: fill}
}

// Size returns the number of squares across and down.
func (b Squares) Size() image.Point { return image.Pt(b.mean.width, b.mean.height) }

// cell packs four states, limited to the highest.
func cell(a, b, c, d int) uint32 {
	return uint32(min(a, conv.Full) | min(b, conv.Full)<<8 | min(c, conv.Full)<<16 | min(d, conv.Full)<<24)
}
