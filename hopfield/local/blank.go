package local

import (
	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// The fast network skips most of the blank paper. A block is blank, and becomes paper without the
// network being run, unless a mark lies near it: a shape that flips seldom make, and that the network
// might keep. A square of 2×2 ink pixels is a mark, and so is a path of five that runs across or down.
// Under light flips, smaller shapes are marks too. Each field is all ones if its shape is one.
type smallMarks struct{ pairs, pathsOfThree uint64 }

func newSmallMarks(noise Noise) (s smallMarks) {
	if noise.InkAdded < 0.008 {
		s.pairs = ^uint64(0)
	}
	if noise.InkAdded < 0.025 {
		s.pathsOfThree = ^uint64(0)
	}
	return s
}

// markRows is how many rows of cells stay open above and below a mark.
const markRows = 3

// closeBlank closes the tile's blocks that have no mark in or near them.
func (t *tile) closeBlank(page *hopfield.Pattern, s smallMarks) {
	left := 2 * t.origin.X / 64
	t.closeUnlessMarked(markRows, func(blocks []uint64) {
		for word := max(left-1, 0); word < min(left+packed.Words(2*t.width)+1, page.Stride()); word++ {
			s.markColumn(blocks, page, word, 2*(t.origin.Y-markRows), 4*(word-left))
		}
	})
}

// markColumn notes the marks in one column of words, from the row top down, in a word of blocks for
// each two rows. The column's first block is firstBlock.
//
// An ink pixel is the middle of a path of three across if there is ink among the three pixels to its
// left and among the three to its right, and of one down if among those above and those below. The
// same rule, applied to those middles in place of ink, gives the middles of paths of five:
//
//	ink        middles of 3   middles of 5
//	# # . . .    . # . . .      . . . . .
//	. . # # .    . . # # .      . . # . .
//	. . . . #    . . . . .      . . . . .
func (s smallMarks) markColumn(blocks []uint64, page *hopfield.Pattern, word, top, firstBlock int) {
	widen := func(w uint64) uint64 { return w | w<<1 | w>>1 }
	// Beyond the page is ink, so that what its edges cut off stays open. So is the pixel beyond each
	// end of the word, which saves reading the next word.
	words, stride, beyond := page.Words(), page.Stride(), uint64(0)
	if word == stride-1 {
		beyond = ^page.LastWordMask()
	}
	// Each trio is three rows, the lowest last: of ink, and of the middles of paths of three.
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
		pathsOfFive := across1&(columns<<1)&(columns>>1) | down1&widen(down0)&widen(down2)
		squares, pairs := twoRows&(twoRows>>1|1<<63), ink0&(widen(ink1)|ink0>>1)
		marks |= pathsOfFive | squares | (across1|down1)&s.pathsOfThree | pairs&s.pairs
		if row&1 == 0 {
			continue
		}
		if marks != 0 && row >= 0 {
			blocks[row/2] |= blocksNear(marks, firstBlock)
		}
		marks = 0
	}
}

// blocksNear returns the blocks within five pixels of a word's marks: its own four, which start at
// firstBlock, and one to each side.
func blocksNear(marks uint64, firstBlock int) uint64 {
	six := min(marks&31, 1) | blocksOf(marks|marks<<5|marks>>5)<<1 | min(marks>>59, 1)<<5
	if firstBlock <= 0 {
		return six >> (1 - firstBlock)
	}
	return six << (firstBlock - 1)
}

// blocksOf returns a bit for each of a word's four blocks of 16 pixels that has any set.
//
// Adding 0x7fff to a lane's low 15 bits carries into its top bit unless they are all zero. That
// leaves the answers at bits 0, 16, 32 and 48, and the multiplication shifts them by 60, 45, 30 and 15
// at once, to bits 60 to 63.
func blocksOf(pixels uint64) uint64 {
	const low = 0x7fff * eachLane
	return (pixels&low + low | pixels) >> 15 & eachLane * (1<<60 | 1<<45 | 1<<30 | 1<<15) >> 60
}

// pixelsOf undoes [blocksOf] for the lowest four blocks. The first multiplication shifts their bits
// by 0, 15, 30 and 45 at once, to the foot of each lane, and the second fills the lanes.
func pixelsOf(blocks uint64) uint64 {
	return blocks & 15 * (1 | 1<<15 | 1<<30 | 1<<45) & eachLane * 0xffff
}
