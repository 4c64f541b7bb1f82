package local

import "github.com/hopdenoise/hopdenoise/hopfield"

// The sieve spares the fast network most of the blank paper. It looks, a word at a
// time, for the least that the network would keep under the page's noise.
type sieve struct {
	// All ones if pairs of pixels, or paths of three, are rare enough in the noise
	// to be content. Squares of 2×2 and paths of five always are.
	pairs, shortPaths uint64
}

func newSieve(noise Noise) (s sieve) {
	if noise.InkAdded < 0.008 {
		s.pairs = ^uint64(0)
	}
	if noise.InkAdded < 0.025 {
		s.shortPaths = ^uint64(0)
	}
	return s
}

// sieveRows is how many rows of cells stay open above and below a mark.
const sieveRows = 3

// closeBlank closes the tile's blocks that have no mark in or near them.
func (t *tile) closeBlank(page *hopfield.Pattern, s sieve) {
	left := 2 * t.origin.X / 64
	t.closeUnlessMarked(sieveRows, func(blocks []uint64) {
		for word := max(left-1, 0); word < min(left+ceilDiv(2*t.width, 64)+1, page.Stride()); word++ {
			s.markColumn(blocks, page, word, 2*(t.origin.Y-sieveRows), 4*(word-left))
		}
	})
}

// markColumn notes the marks in one column of words, from the row top down, in a
// word of blocks for each two rows. The column's first block is firstBlock.
func (s sieve) markColumn(blocks []uint64, page *hopfield.Pattern, word, top, firstBlock int) {
	widen := func(w uint64) uint64 { return w | w<<1 | w>>1 }
	// Beyond the page is ink, so that what its edges cut off stays open.
	words, stride, beyond := page.Words(), page.Stride(), uint64(0)
	if word == stride-1 {
		beyond = ^page.LastWordMask()
	}
	// Each trio is three rows, the lowest last. A pixel is on a path across if it has
	// ink in the columns to either side, and on a path down if in the rows.
	var ink0, ink1, ink2, across0, across1, across2, down0, down1, down2, marks uint64
	for row := -4; row < 2*len(blocks); row++ {
		ink0, ink1, ink2 = ink1, ink2, ^uint64(0)
		if y := top + row + 2; uint(y) < uint(page.Height()) {
			ink2 = words[y*stride+word] | beyond
		}
		columns, twoRows := ink0|ink1|ink2, ink0&ink1
		across0, across1, across2 = across1, across2, ink1&(columns<<1|1)&(columns>>1|1<<63)
		down0, down1, down2 = down1, down2, ink1&widen(ink0)&widen(ink2)
		columns = across0 | across1 | across2
		marks |= across1&(columns<<1)&(columns>>1) | down1&widen(down0)&widen(down2) |
			twoRows&(twoRows>>1|1<<63) | (across1|down1)&s.shortPaths | ink0&(widen(ink1)|ink0>>1)&s.pairs
		if row&1 == 0 {
			continue
		}
		if marks != 0 && row >= 0 {
			blocks[row/2] |= blocksNear(marks, firstBlock)
		}
		marks = 0
	}
}

// blocksNear returns the blocks within five pixels of a word's marks.
func blocksNear(marks uint64, firstBlock int) uint64 {
	const low = 0x7fff * by16
	near := marks | marks<<5 | marks>>5
	inside := (near&low + low | near) >> 15 & by16 * 0x1000200040008000 >> 60
	six := min(marks&31, 1) | inside<<1 | min(marks>>59, 1)<<5
	if firstBlock <= 0 {
		return six >> (1 - firstBlock)
	}
	return six << (firstBlock - 1)
}
