package pyramid

import "github.com/hopdenoise/hopdenoise/hopfield/packed"

// A Grid is planes of cells. The planes' rows are interleaved, so that what one row of
// neurons reads lies together. There is room for a row above, two below and some columns on each side.
type Grid struct {
	planes, pitch int
	cells         []uint32
}

// gutter is the room on the left of a row: a cache line.
const gutter = 16

// NewGrid returns zeros.
func NewGrid(planes, width, height int) *Grid {
	g := layOut(planes, width)
	g.cells = make([]uint32, g.offset(0, gutter, height+4))
	return &g
}

// layOut leaves room on the right for a run that is rounded up to whole blocks.
func layOut(planes, width int) Grid {
	return Grid{planes: planes, pitch: gutter + packed.RoundUp(width, 32) + 32}
}

// states lays out a layer's sums, which become its states on the way down. Layer 0 has the field's planes after
// its own.
func (s Shape) states(layer int) Grid {
	if layer == 0 {
		return layOut(s.Maps[0]/4+s.Planes(), mostWidth)
	}
	return layOut(s.Maps[layer]/4, mostWidth>>layer)
}

// byParity lays out a layer's states on the way up: for each of its planes, the even columns and then the odd ones.
func (s Shape) byParity(layer int) Grid { return layOut(s.Maps[layer]/2, mostWidth>>(layer+1)) }

func (g Grid) offset(plane, dx, dy int) int { return (dy*g.planes+plane)*g.pitch + dx }

// At returns the cells of a plane from (x, y) on.
func (g Grid) At(plane, x, y int) []uint32 { return g.cells[gutter+g.offset(plane, x, y+1):] }

// from returns the grid from a plane and a position on.
func (g Grid) from(plane, x, y int) Grid {
	return Grid{g.planes, g.pitch, g.cells[g.offset(plane, x, y):]}
}

// clearEnds zeroes, in the first row of one plane, the cell before width cells and the two after them.
func (g Grid) clearEnds(plane, width int) {
	row := g.At(plane, -1, 0)
	row[0], row[width+1], row[width+2] = 0, 0, 0
}

// Clear zeroes every cell.
func (g Grid) Clear() { clear(g.cells) }
