package inspect

import (
	"fmt"
	"image"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield/packed"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
)

// drawReferences draws some references in a grid, each above its name and stability.
func (g *group) drawReferences(indices []int) []byte {
	const leastCell, widestName = 132, 200
	// Small images are enlarged by a whole factor, and pages shrunk by one.
	longest, room := max(g.Size().X, g.Size().Y), 220
	if len(indices) <= 3 {
		room = 640
	} else if len(indices) <= 12 {
		room = 420
	}
	scale, shrink := max(1, leastCell/longest), packed.CeilDiv(longest, room)
	tile := paint.Shrunk(g.Size(), shrink).Mul(scale)
	cell := max(tile.X, leastCell) + gap
	for _, i := range indices {
		cell = max(cell, min(paint.Small.Width(g.Name(i)), widestName)+gap)
	}
	rows := packed.CeilDiv(len(indices), (fullWidth+gap)/cell)
	columns := packed.CeilDiv(len(indices), rows)

	caption := fmt.Sprintf("%s of %s under the %v rule",
		figure.Counted(g.Len(), "reference"), sizeName(g.Size()), g.Rule())
	if len(indices) < g.Len() {
		caption = figure.Count(len(indices)) + " of " + caption
	}
	if shrink > 1 {
		caption += fmt.Sprintf(", at 1:%d", shrink)
	}
	caption += ", with the flip rate that each survives."
	if slices.ContainsFunc(indices, func(i int) bool { return !g.references[i].stable }) {
		caption += " Those that the network cannot hold have a vermilion frame."
	}
	p := newIllustration(columns*cell-gap, "References", caption)
	for row := range slices.Chunk(indices, columns) {
		names, lines := make([][]string, len(row)), 0
		for column, i := range row {
			names[column] = paint.Small.Wrap(g.Name(i), cell-gap)
			lines = max(lines, len(names[column]))
		}
		at := p.grow(tile.Y + 8 + (lines+1)*paint.Small.Height() + gap)
		for column, i := range row {
			if shrink > 1 {
				p.Thumbnail(at, g.Reference(i), shrink)
			} else {
				p.Pattern(at, g.Reference(i), scale)
			}
			if g.references[i].stable {
				p.frameImage(at, tile, paint.Rule)
			} else {
				p.frameImage(at, tile, paint.Removed)
			}
			pen := at.Add(image.Pt(0, tile.Y+8))
			for _, line := range names[column] {
				p.Text(pen, paint.Small, paint.Ink, line)
				pen.Y += paint.Small.Height()
			}
			p.Text(pen, paint.Small, paint.Muted, g.references[i].stability())
			at.X += cell
		}
	}
	return p.finish()
}
