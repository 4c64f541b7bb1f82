package local

import (
	"image"
	"slices"
	"sync"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/mirror"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// A tile is worked on with a margin as wide as its steps can reach, so the
// result does not depend on where tiles meet. Lengths here are in cells.
const (
	tileWidth  = 64 * blockCells
	tileHeight = 128
	tileWords  = tileWidth / conv.WordCells
	blockCells = 8 // the unit of skipping, in a row; a tile's row has a word of them
	wordBlocks = conv.WordCells / blockCells
	mostMargin = 4 * conv.WordCells
	pitch      = mostMargin + tileWidth + mostMargin + conv.CellBlock
)

// The work rows are those that a row of pixels is computed from: its own last
// state, the noisy image, and a ring of the latest rows of hidden neurons. The
// hidden layer, which is most of the network, thus never leaves the cache.
const (
	lastRow = iota * pitch
	noisyRow
	ringStart
)

// ringTurn returns which row of the ring holds the hidden neurons of row y.
func ringTurn(shape weights.Shape, y int) int { return (y%shape.Window + shape.Window) % shape.Window }

func ringRow(shape weights.Shape, y int) int {
	return ringStart + ringTurn(shape, y)*shape.Maps/4*pitch
}

// A tile is one worker's space.
type tile struct {
	origin        image.Point // in the page, of the first cell inside the margin
	width, height int
	margin        int
	noisy, pixels []uint32 // planes of cells
	work          []uint32
	mask          [][tileWords]uint64               // for each row of pixels, those that the patch covers
	inPatch       []uint64                          // for each row, the blocks that have any of those
	open          []uint64                          // for each row, the blocks whose pixels are to be decided
	marked        []uint64                          // scratch space for closing blocks
	rows          [2][pitch / conv.WordCells]uint64 // a row of cells as two of pixels
}

var tiles = sync.Pool{New: func() any { return new(tile) }}

// at returns the index of a cell in a plane.
func (t *tile) at(x, y int) int { return (t.margin+y)*pitch + mostMargin + x }

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// load fills the tile with a patch of page, mirrored at the page's edges, and opens the patch's blocks.
func (t *tile) load(page *hopfield.Pattern, p patch, margin int) {
	origin := p.bounds.Min.Div(2)
	t.origin, t.margin = origin, margin
	t.width, t.height = packed.CeilDiv(p.bounds.Dx(), 2), packed.CeilDiv(p.bounds.Dy(), 2)
	t.noisy = resize(t.noisy, (t.height+2*margin)*pitch)
	t.pixels = resize(t.pixels, len(t.noisy))
	left, first := origin.X/conv.WordCells, -packed.CeilDiv(margin, conv.WordCells)
	end := packed.CeilDiv(packed.RoundUp(t.width, blockCells)+margin, conv.WordCells)
	for y := -margin; y < t.height+margin; y++ {
		for dy := range t.rows {
			mirror.Words(t.rows[dy][:end-first], page, left+first, 2*(origin.Y+y)+dy)
		}
		conv.Unpack(t.noisy[t.at(first*conv.WordCells, y):], t.rows[0][:end-first], t.rows[1][:])
	}
	t.mask, t.inPatch = resize(t.mask, p.bounds.Dy()), resize(t.inPatch, t.height)
	clear(t.mask)
	clear(t.inPatch)
	for _, area := range p.areas {
		area = area.Sub(p.bounds.Min)
		for word := area.Min.X / 64; 64*word < area.Max.X; word++ {
			pixels := packed.Span(area.Min.X-64*word, area.Max.X-64*word)
			blocks := blocksOf(pixels) << (word * wordBlocks)
			for y := area.Min.Y; y < area.Max.Y; y++ {
				t.mask[y][word] |= pixels
				t.inPatch[y/2] |= blocks
			}
		}
	}
	t.open = append(t.open[:0], t.inPatch...)
}

// covers reports whether the patch has the first pixel of a cell.
func (t *tile) covers(x, y int) bool {
	return t.mask[2*y][x/conv.WordCells]>>(x%conv.WordCells*2)&1 != 0
}

// erase makes the patch's pixels paper in page.
func (t *tile) erase(page *hopfield.Pattern) {
	for y := range t.mask {
		row := page.Row(2*t.origin.Y + y)[t.origin.X/conv.WordCells:]
		for i, pixels := range t.mask[y][:packed.CeilDiv(t.width, conv.WordCells)] {
			row[i] &^= pixels
		}
	}
}

// store writes to page the signs of the patch's pixels in the given blocks.
func (t *tile) store(page *hopfield.Pattern, blocks []uint64) {
	left, words := t.origin.X/conv.WordCells, packed.CeilDiv(t.width, conv.WordCells)
	for y, open := range blocks {
		if open == 0 {
			continue
		}
		conv.Pack(t.rows[0][:words], t.rows[1][:], t.pixels[t.at(0, y):], half)
		for dy := range min(2, len(t.mask)-2*y) {
			row, mask := page.Row(2*(t.origin.Y+y) + dy)[left:], &t.mask[2*y+dy]
			for i, signs := range t.rows[dy][:words] {
				row[i] ^= (row[i] ^ signs) & mask[i] & pixelsOf(open>>(i*wordBlocks))
			}
		}
	}
}

// guard returns the guard of the tile's patch.
func (t *tile) guard(restored, noisy *hopfield.Pattern, noise Noise) *guard {
	return &guard{
		restored: restored, noisy: noisy, noise: noise, mask: t.mask,
		top: 2 * t.origin.Y, left: t.origin.X / conv.WordCells, words: packed.CeilDiv(t.width, conv.WordCells),
	}
}
