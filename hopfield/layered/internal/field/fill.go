package field

import (
	"image"
	"sync"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/darkness"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// windows are the lightest tone, the darkest and the paper near each cell of an area.
type windows struct{ high, low, paper plane }

var spareWindows = sync.Pool{New: func() any { return new(windows) }}

// Fill is the Fill of [Strokes.Field].
func (s Strokes) Fill(dst *pyramid.Grid, area image.Rectangle) {
	const side = pyramid.BlockSide
	w := spareWindows.Get().(*windows)
	defer spareWindows.Put(w)
	s.cells.extend(&w.high, area.Inset(-2*windowRadius))
	s.cells.extend(&w.low, area.Inset(-windowRadius))
	w.high.spread(conv.Highest)
	w.low.spread(conv.Lowest)
	// A closing: what is left dark is too wide to be a stroke.
	w.paper = plane{w.high.width, w.high.height, append(w.paper.pix[:0], w.high.pix...)}
	w.paper.spread(conv.Lowest)

	n, skipped := area.Dx(), area.Min.X%side
	scales, contexts := make([]uint32, packed.RoundUp(skipped+n, side)), make([]uint32, packed.RoundUp(skipped+n, side))
	for i := range area.Dy() {
		y := area.Min.Y + i
		upper, lower := rowPair(s.tones, y)
		papers := w.paper.row(i)
		row := darkness.Row{
			Upper: upper[2*area.Min.X:], Lower: lower[2*area.Min.X:], Scales: scales[skipped:][:n],
			High: w.high.row(i + windowRadius)[windowRadius:], Low: w.low.row(i), Paper: papers, Ground: papers,
		}
		if s.measureBlocks(scales, contexts, area.Min.X/side, y) {
			row.Ground = s.groundsOnSolid(row, area.Min.X, y)
		}
		row.Measure(dst.At(pagePlane, 0, i), dst.At(localPlane, 0, i), dst.At(cellPlane, 0, i))
		copy(dst.At(blockPlane, 0, i)[:n], contexts[skipped:])
	}
}

// groundsOnSolid returns a row's paper from cell (x, y) on. In a solid block, that is whatever is clearly lighter
// than the ground.
func (s *Strokes) groundsOnSolid(row darkness.Row, x, y int) []uint8 {
	const leastContrast = 40
	grounds := make([]uint8, len(row.Scales))
	for i := range grounds {
		if grounds[i] = row.Paper[i]; s.solid.Ink((x+i)/pyramid.BlockSide, y/pyramid.BlockSide) {
			grounds[i] = uint8(max(int(row.High[i]), min(int(row.Low[i])+leastContrast, s.Paper)))
		}
	}
	return grounds
}

// measureBlocks sets the scales and the cells of blockPlane for row y, in whole blocks from the first on.
// It reports whether any of them is solid.
func (s *Strokes) measureBlocks(scales, contexts []uint32, first, y int) (anySolid bool) {
	const side = pyramid.BlockSide
	// The ground is interpolated between the centres of blocks, in eighths of a block.
	down, last := 2*y+1+side, s.ground.width-1
	above, below := s.ground.row(max(down/8-1, 0)), s.ground.row(min(down/8, s.ground.height-1))
	lower := uint32(down % 8)
	column := func(block int) uint32 { return uint32(above[block])*(8-lower) + uint32(below[block])*lower }
	solids, nearby := s.solid.Row(y/side), s.darkNearby.row(y/side)
	middle, right := column(max(first-1, 0)), column(first)
	for block := first; len(scales) >= side && len(contexts) >= side; block++ {
		left := middle
		middle, right = right, column(min(block+1, last))
		ground := &s.byGround[uint8(middle/8)]
		a, b, c, units, context := left, middle, right, ground.units, ground.context|s.byDarkNearby[nearby[block]]
		if solids[block>>6]>>(block&63)&1 != 0 {
			paper := uint32(s.Paper)
			a, b, c, units, anySolid = 8*paper, 8*paper, 8*paper, ground.solidUnits, true
			context |= cell(pyramid.FieldUnit, 0, 0, 0)
		}
		scales[0], scales[1] = units|(3*a+5*b+32)/64, units|(a+7*b+32)/64
		scales[2], scales[3] = units|(7*b+c+32)/64, units|(5*b+3*c+32)/64
		contexts[0], contexts[1], contexts[2], contexts[3] = context, context, context, context
		scales, contexts = scales[side:], contexts[side:]
	}
	return anySolid
}

// blockTables have what a block's ground and its darkest tone nearby give to a [darkness.Row] and to blockPlane.
type blockTables struct {
	byGround     [256]struct{ units, solidUnits, context uint32 }
	byDarkNearby [256]uint32
}

func newBlockTables(paper, ink int) *blockTables {
	t := new(blockTables)
	for level := range 256 {
		unit := max(max(level, darkness.Dimmest)*ink/255, 6)
		t.byGround[level].units = darkness.Scale(0, unit, max(unit/5, 8))
		t.byGround[level].solidUnits = darkness.Scale(0, paper, max(unit/5, 8))
		t.byGround[level].context = cell(0, 48*level/paper, 0, ink/4)
		t.byDarkNearby[level] = cell(0, 0, pyramid.FieldUnit*level/ink, 0)
	}
	return t
}

// WithInk returns the page as it is measured if its writing is that dark.
func (s Strokes) WithInk(ink int) Strokes {
	s.Ink, s.blockTables = ink, newBlockTables(s.Paper, ink)
	return s
}
