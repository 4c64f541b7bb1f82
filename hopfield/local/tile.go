package local

import (
	"image"
	"slices"
	"sync"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/mirror"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
)

// A tile is worked on with a margin as wide as its steps can reach, so the
// result does not depend on where tiles meet. Lengths here are in cells.
const (
	tileWidth  = 64 * blockCells
	tileHeight = 128
	blockCells = 8 // the unit of skipping, in a row; a tile's row has a word of them
	mostMargin = 4 * conv.WordCells
	pitch      = mostMargin + tileWidth + mostMargin + conv.CellBlock
)

// The workbench is the rows that a row of pixels is computed from: its own last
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
	bench         []uint32
	open          []uint64                          // for each row, the blocks whose pixels are to be decided
	marked        []uint64                          // scratch space for closing blocks
	rows          [2][pitch / conv.WordCells]uint64 // a row of cells as two of pixels
}

var tiles = sync.Pool{New: func() any { return new(tile) }}

// at returns the index of a cell in a plane.
func (t *tile) at(x, y int) int { return (t.margin+y)*pitch + mostMargin + x }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// load fills the tile from page, mirrored at its edges, and opens every block.
func (t *tile) load(page *hopfield.Pattern, origin image.Point, margin int) {
	t.origin, t.margin = origin, margin
	t.width, t.height = min(ceilDiv(page.Width(), 2)-origin.X, tileWidth), min(ceilDiv(page.Height(), 2)-origin.Y, tileHeight)
	t.noisy = resize(t.noisy, (t.height+2*margin)*pitch)
	t.pixels = resize(t.pixels, len(t.noisy))
	left, first, end := origin.X/conv.WordCells, -ceilDiv(margin, conv.WordCells), ceilDiv(ceilDiv(t.width, blockCells)*blockCells+margin, conv.WordCells)
	for y := -margin; y < t.height+margin; y++ {
		for dy := range t.rows {
			mirror.Words(t.rows[dy][:end-first], page, left+first, 2*(origin.Y+y)+dy)
		}
		conv.Unpack(t.noisy[t.at(first*conv.WordCells, y):], t.rows[0][:end-first], t.rows[1][:])
	}
	t.open = resize(t.open, t.height)
	for y := range t.open {
		t.open[y] = ^uint64(0) >> (64 - ceilDiv(t.width, blockCells))
	}
}

// store writes the signs of the pixels in the given blocks to page.
func (t *tile) store(page *hopfield.Pattern, blocks []uint64) {
	const wordBlocks = conv.WordCells / blockCells
	left, words := t.origin.X/conv.WordCells, ceilDiv(t.width, conv.WordCells)
	for y, open := range blocks {
		if open == 0 {
			continue
		}
		conv.Pack(t.rows[0][:words], t.rows[1][:], t.pixels[t.at(0, y):])
		top := 2 * (t.origin.Y + y)
		for dy := range min(2, page.Height()-top) {
			row := page.Row(top + dy)
			for i, signs := range t.rows[dy][:words] {
				// Each of four bits is widened to the 16 pixels of its block.
				mask := open >> (i * wordBlocks) & 15 * 0x0000200040008001 & by16 * 0xffff
				row[left+i] ^= (row[left+i] ^ signs) & mask
			}
			if left+words == len(row) {
				row[len(row)-1] &= page.LastWordMask()
			}
		}
	}
}
