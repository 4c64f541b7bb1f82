package layered

import (
	"image"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/marks"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// cutTwoTones cuts g at its midpoint if that loses nothing: if it has two flat tones, and others only
// at the edges between them. Such are an anti-aliased icon, a screenshot, and a 1-bit page saved as JPEG.
// The other arguments are from [toneRange].
func cutTwoTones(g *image.Gray, dark, light int, flat bool) (*hopfield.Pattern, bool) {
	if dark == light {
		const darkestPaper = 80
		return hopfield.Threshold(g, darkestPaper), true
	}
	if !flat {
		return nil, false
	}
	// darkerThan returns the pixels below so many sixteenths of the way from dark to light.
	darkerThan := func(sixteenths int) *hopfield.Pattern {
		return hopfield.Threshold(g, uint8(dark+packed.CeilDiv((light-dark)*sixteenths, 16)))
	}
	ink := darkerThan(8)
	// Anti-aliasing strays far from a tone, but only beside an edge. JPEG's ringing
	// reaches across a block of 8 or 16 pixels, but is faint.
	for _, limit := range [...]struct{ sixteenths, reach int }{{4, 2}, {1, 16}} {
		if marks.AndNot(darkerThan(16-limit.sixteenths), marks.Grow(ink, limit.reach)).InkCount() > 0 ||
			marks.AndNot(marks.Shrink(ink, limit.reach), darkerThan(limit.sixteenths)).InkCount() > 0 {
			return nil, false
		}
	}
	return ink, true
}

// toneRange returns the darkest and the lightest level, and whether the
// page is flat: a third of its pixels have exactly one of the two, or nine tenths nearly.
func toneRange(g *image.Gray) (dark, light int, flat bool) {
	const sampleRows = 64
	var counts [256]int
	width, step := g.Rect.Dx(), g.Rect.Dy()/sampleRows|1
	lows, highs := slices.Clone(g.Pix[:width]), slices.Clone(g.Pix[:width])
	for y := range g.Rect.Dy() {
		row := g.Pix[y*g.Stride:][:width]
		conv.Lowest(lows, lows, row, row)
		conv.Highest(highs, highs, row, row)
		for x := 0; y%step == 0 && x < width; x++ {
			counts[row[x]]++
		}
	}
	dark, light = int(slices.Min(lows)), int(slices.Max(highs))
	sampled, near := width*packed.CeilDiv(g.Rect.Dy(), step), 0
	for offset := range (light-dark)/24 + 1 {
		near += counts[dark+offset] + counts[light-offset]
	}
	return dark, light, 3*(counts[dark]+counts[light]) >= sampled || 10*near >= 9*sampled
}
