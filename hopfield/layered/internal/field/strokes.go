package field

import (
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/darkness"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
)

// The planes of the stroke network's field.
const (
	// Each pixel's darkness against the paper within 36 pixels, in units of the page's ink.
	pagePlane = iota
	// The same against the paper within 8 pixels, in units of the ink there.
	localPlane
	// That near paper, the darkest and the lightest tone there as in pagePlane, and their plain contrast.
	cellPlane
	// Whether the ground is solid ink, how light the paper is, and how dark the ink is nearby and on the page.
	blockPlane
)

// StrokeShape has the planes of [Strokes.Field].
var StrokeShape = pyramid.Shape{Near: 2, Far: 2}

// Strokes is a grey page with its paper and ink measured.
type Strokes struct {
	*Survey
	// Ink is the darkness of the page's writing, in 255ths of its paper's level.
	Ink int

	solid *hopfield.Pattern
	// By block: the paper's level, the darkest tone against it, and the darkest such tone nearby.
	ground, dark, darkNearby plane
	*blockTables
}

// A Shade is pixels of a shaded cell, and their level.
type Shade struct {
	Area  image.Rectangle
	Level int
}

// Strokes measures the page. Solid has ink for the blocks whose ground is ink, and for those beside them.
// Each of shaded is paper of its own, however narrow.
func (s *Survey) Strokes(solid *hopfield.Pattern, shaded ...Shade) Strokes {
	ground := s.blocks.high.filtered(conv.Highest, conv.Lowest)
	for _, shade := range shaded {
		blocks := image.Rectangle{
			shade.Area.Min.Div(BlockPixels), shade.Area.Max.Div(BlockPixels),
		}.Intersect(solid.Bounds())
		for j := range blocks.Dx() * blocks.Dy() {
			i := (blocks.Min.Y+j/blocks.Dx())*ground.width + blocks.Min.X + j%blocks.Dx()
			ground.pix[i] = max(uint8(shade.Level), s.blocks.high.pix[i])
		}
	}
	dark := newPlane(ground.width, ground.height)
	for y := range dark.height {
		row, lows := dark.row(y), s.blocks.low.row(y)
		for x, level := range ground.row(y) {
			if !solid.Ink(x, y) {
				row[x] = uint8(255 * uint32(level-lows[x]) / max(uint32(level), darkness.Dimmest))
			}
		}
	}
	// A block counts by the square of its darkness above the grain, so that a few
	// words outweigh a page of blank paper, and a page of text outweighs a blot.
	// The page's ink is among the darkest of them, so that much show-through does not pass for it.
	weights := dark.histogram()
	grain := quantile(weights, 15)
	for level := range weights {
		weights[level] *= max(level-grain, 0) * max(level-grain, 0)
	}
	const faintest = 26
	measured := Strokes{
		Survey: s, solid: solid, ground: ground, dark: dark, darkNearby: dark.filtered(conv.Highest, conv.Highest),
	}
	return measured.WithInk(max(quantile(weights, 82), faintest))
}

// DarkerThan returns the blocks that are solid, or whose darkest tone is more than so many 255ths below their paper.
func (s Strokes) DarkerThan(least int) *hopfield.Pattern {
	blocks := s.solid.Clone()
	for y := range s.dark.height {
		words := blocks.Row(y)
		for x, dark := range s.dark.row(y) {
			words[x>>6] |= uint64(least-int(dark)) >> 63 << (x & 63) // the sign bit
		}
	}
	return blocks
}

// Darkness returns a view of how far the darkest tone of each block in an area is below its paper, in 255ths.
func (s Strokes) Darkness(blocks image.Rectangle) *image.Gray {
	return &image.Gray{Pix: s.dark.pix[blocks.Min.Y*s.dark.width+blocks.Min.X:], Stride: s.dark.width, Rect: blocks}
}

// Field returns the stroke network's field.
func (s Strokes) Field() pyramid.Field {
	// A block is blank if nothing in it is 4% darker than the paper, nor a seventh as dark as the page's ink.
	active := s.DarkerThan(min(10, s.Ink/7))
	const paper = darkness.Paper * 0x01010101
	return pyramid.Field{
		Size: s.tones.Rect.Size(), Fill: s.Fill, Active: active,
		Blank: []uint32{paper, paper, paper, s.byGround[s.Paper].context | s.byDarkNearby[s.Ink]},
	}
}
