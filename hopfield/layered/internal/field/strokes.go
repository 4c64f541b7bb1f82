package field

import (
	"image"
	"sync"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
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

// paperState is the state for no darkness. It leaves room for what is lighter than the paper.
const paperState = 8

// darkness[unit][255−ground+level] is the state of a level against its ground, where unit levels make a field of one.
var darkness = sync.OnceValue(func() *[256][512]uint8 {
	table := new([256][512]uint8)
	for unit := 1; unit < len(table); unit++ {
		step := pyramid.FieldUnit << 16 / unit
		for i := range table[unit] {
			table[unit][i] = uint8(min(max(paperState+((255-i)*step+1<<15)>>16, 0), conv.Full))
		}
	}
	return table
})

// Strokes is a grey page with its paper and ink measured.
type Strokes struct {
	*Survey
	// Ink is the darkness of the page's writing, in 255ths of its paper's level.
	Ink int

	solid *hopfield.Pattern
	// By block: the paper's level, the darkest tone against it, and the darkest such tone nearby.
	ground, dark, darkNearby plane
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
	for i, level := range ground.pix {
		if !solid.Ink(i%dark.width, i/dark.width) {
			dark.pix[i] = uint8(255 * int(level-s.blocks.low.pix[i]) / max(int(level), dimmest))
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
	return Strokes{
		s, max(quantile(weights, 82), faintest), solid, ground, dark, dark.filtered(conv.Highest, conv.Highest),
	}
}

// Field returns the stroke network's field.
func (s Strokes) Field() pyramid.Field {
	// A block is blank if nothing in it is 4% darker than the paper, nor a seventh as dark as the page's ink.
	active, least := s.solid.Clone(), min(10, s.Ink/7)
	for y := range s.dark.height {
		words := active.Row(y)
		for x, dark := range s.dark.row(y) {
			words[x>>6] |= uint64(least-int(dark)) >> 63 << (x & 63)
		}
	}
	const paper = paperState * 0x01010101
	return pyramid.Field{
		Size: s.tones.Rect.Size(), Fill: s.Fill, Active: active,
		Blank: []uint32{paper, paper, paper, s.blockCell(0, s.Paper, s.Ink)},
	}
}

func (s Strokes) blockCell(solid, ground, darkNearby int) uint32 {
	return cell(solid*pyramid.FieldUnit, 48*ground/s.Paper, pyramid.FieldUnit*darkNearby/s.Ink, s.Ink/4)
}

// windows are the lightest tone, the darkest and the paper near each cell of an area.
type windows struct{ high, low, paper plane }

var spareWindows = sync.Pool{New: func() any { return new(windows) }}

// Fill is the Fill of [Strokes.Field].
func (s Strokes) Fill(dst *pyramid.Grid, area image.Rectangle) {
	w := spareWindows.Get().(*windows)
	defer spareWindows.Put(w)
	s.cells.extend(&w.high, area.Inset(-2*windowRadius))
	s.cells.extend(&w.low, area.Inset(-windowRadius))
	w.high.spread(conv.Highest)
	w.low.spread(conv.Lowest)
	// A closing: what is left dark is too wide to be a stroke.
	w.paper = plane{w.high.width, w.high.height, append(w.paper.pix[:0], w.high.pix...)}
	w.paper.spread(conv.Lowest)
	for y := range area.Dy() {
		s.fillRow(dst, area, y, w.high.row(y + windowRadius)[windowRadius:], w.low.row(y), w.paper.row(y))
	}
}

func (s Strokes) fillRow(dst *pyramid.Grid, area image.Rectangle, row int, highs, lows, papers []uint8) {
	const side = pyramid.BlockSide
	y, table := area.Min.Y+row, darkness()
	against := func(unit, ground int) *[256]uint8 { return (*[256]uint8)(table[uint8(unit)][255-uint8(ground):]) }
	upper, lower := rowPair(s.tones, y)
	page, local := dst.At(pagePlane, 0, row), dst.At(localPlane, 0, row)
	cells, blocks := dst.At(cellPlane, 0, row), dst.At(blockPlane, 0, row)
	// The ground is interpolated between the centres of blocks, in eighths of a block.
	down, last := 2*y+1+side, s.ground.width-1
	above, below := s.ground.row(max(down/8-1, 0)), s.ground.row(min(down/8, s.ground.height-1))
	column := func(block int) int { return int(above[block])*(8-down%8) + int(below[block])*(down%8) }
	for block := area.Min.X / side; block*side < area.Max.X; block++ {
		grounds := [3]int{column(max(block-1, 0)), column(block), column(min(block+1, last))}
		solid := int(s.solid.ColorIndexAt(block, y/side))
		unit := max(max(grounds[1]/8, dimmest)*s.Ink/255, 6)
		leastUnit := max(unit/5, 8)
		context := s.blockCell(solid, grounds[1]/8, int(s.darkNearby.pix[y/side*s.dark.width+block]))
		if solid != 0 {
			grounds, unit = [3]int{8 * s.Paper, 8 * s.Paper, 8 * s.Paper}, s.Paper
		}
		for x := max(block*side, area.Min.X); x < min((block+1)*side, area.Max.X); x++ {
			i, across := x-area.Min.X, 2*(x&(side-1))+1+side
			ground := (grounds[across>>3]*(8-across&7) + grounds[across>>3+1]*(across&7) + 32) >> 6
			high, low, paper := highs[i], lows[i], int(papers[i])
			nearPaper := paper
			if solid != 0 { // paper is whatever is clearly lighter than the ground
				const leastContrast = 40
				nearPaper = max(int(high), min(int(low)+leastContrast, s.Paper))
			}
			right := min(2*x+1, len(upper)-1)
			a, b, c, d := upper[2*x], upper[right], lower[2*x], lower[right]
			p, l := against(unit, ground), against(max(nearPaper-int(low), leastUnit), nearPaper)
			page[i] = uint32(p[a]) | uint32(p[b])<<8 | uint32(p[c])<<16 | uint32(p[d])<<24
			local[i] = uint32(l[a]) | uint32(l[b])<<8 | uint32(l[c])<<16 | uint32(l[d])<<24
			cells[i] = uint32(p[paper]) | uint32(p[low])<<8 | uint32(p[high])<<16 |
				uint32(against(max(paper, dimmest)*5/8, paper)[low])<<24
			blocks[i] = context
		}
	}
}
