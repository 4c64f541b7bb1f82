package local

import (
	"iter"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// closeUnlessMarked closes the blocks that have no mark within that many rows
// above or below. Mark sets a bit for each marked block; its words are the
// tile's rows, with that many more at each end.
func (t *tile) closeUnlessMarked(rows int, mark func(blocks []uint64)) {
	t.marked = resize(t.marked, t.height+2*rows)
	clear(t.marked)
	mark(t.marked)
	for y := range t.open {
		var near uint64
		for _, blocks := range t.marked[y:][:2*rows+1] {
			near |= blocks
		}
		t.open[y] &= near
	}
}

// closeSettled closes the blocks that are certainly all paper or all ink, unless
// they touch a row that is in doubt.
func (t *tile) closeSettled() {
	t.closeUnlessMarked(1, func(doubtful []uint64) {
		for y := range t.height {
			for block := range packed.CeilDiv(t.width, blockCells) {
				if !settled((*[blockCells]uint32)(t.pixels[t.at(block*blockCells, y):])) {
					doubtful[y+1] |= 1 << block
				}
			}
		}
	})
}

// settled reports whether a block's pixels are all paper, or all ink, by a margin.
// The margin is the least that costs no accuracy on scans; a wider one skips less.
func settled(block *[blockCells]uint32) bool {
	const paperBelow, inkFrom = half - 4, half + 4
	// States run from 0 to conv.Full, a power of two, and each has a byte. So state + conv.Full − level
	// has the bit of conv.Full set just if the state is at least level, and eight are tested at once.
	const eachOfTwo = 0x0101010101010101
	notPaper, ink := uint64(0), ^uint64(0)
	for i := 0; i < blockCells; i += 2 {
		two := uint64(block[i]) | uint64(block[i+1])<<32
		notPaper |= two + (conv.Full-paperBelow)*eachOfTwo
		ink &= two + (conv.Full-inkFrom)*eachOfTwo
	}
	return notPaper&(conv.Full*eachOfTwo) == 0 || ^ink&(conv.Full*eachOfTwo) == 0
}

// openWithin returns the blocks that are open in any row from first to last.
func (t *tile) openWithin(first, last int) (blocks uint64) {
	for y := max(first, 0); y <= min(last, t.height-1); y++ {
		blocks |= t.open[y]
	}
	return blocks
}

// runs yields the start and length of stretches of cells, in whole vectors,
// that cover blocks and that many cells to their left and right.
func runs(blocks uint64, left, right int) iter.Seq2[int, int] {
	return func(yield func(start, n int) bool) {
		start, end := -mostMargin, -mostMargin
		for blocks != 0 {
			first := bits.TrailingZeros64(blocks)
			last := first + bits.TrailingZeros64(^(blocks >> first))
			blocks &= blocks + 1<<first // the carry clears the lowest run of ones
			if from := first*blockCells - left; from > end {
				if end > start && !yield(start, end-start) {
					return
				}
				start = from
			}
			end = start + packed.RoundUp(last*blockCells+right-start, conv.CellBlock)
		}
		if end > start {
			yield(start, end-start)
		}
	}
}
