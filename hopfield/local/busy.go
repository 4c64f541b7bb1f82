package local

import (
	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// In a matrix code or in mid-tone dithering, a flip cannot be told from content. Such pictures are
// found by their edges, the pairs of neighbouring pixels that differ, in blocks of 16×16 pixels.
const (
	busySide  = 16
	busyPairs = 2 * busySide * busySide // of neighbouring pixels in a block
)

// spareBusyBlocks undoes the changes in each block where one pair in seven is still an edge after
// recall, if in such a block at or beside it three pairs in seven were edges before the flips.
// Text stays under that, and a random code has one in two.
func (g *guard) spareBusyBlocks() {
	// Flipping one pixel of a pair makes or unmakes an edge. With q the chance of that, a share e of
	// edges becomes e·(1−q) + (1−e)·q, which for e = 3/7 is (3 + q)/7.
	rate := g.noise.highest()
	limit := uint64(busyPairs * (3 + float64(2*rate*(1-rate))) / 7)
	rows, stride := packed.CeilDiv(len(g.mask), busySide), g.noisy.Stride()
	edges := func(p *hopfield.Pattern, row, word int) uint64 {
		first, end := g.top+row*busySide, g.top+min((row+1)*busySide, len(g.mask))
		return countEdges(p.Words()[first*stride+g.left+word:end*stride], stride)
	}
	// Each word is four blocks, with a block's lane all ones or all zeros. Empty words lie all round.
	var busy, busiest [2*tileHeight/busySide + 2][tileWords + 2]uint64
	for row := range rows {
		for word := range g.words {
			if lanes := lanesAbove(edges(g.restored, row, word), busyPairs/7); lanes != 0 {
				busy[row+1][word+1], busiest[row+1][word+1] = lanes, lanes&lanesAbove(edges(g.noisy, row, word), limit)
			}
		}
	}
	for row := range rows {
		for word := range g.words {
			var near uint64
			for i := range 3 {
				b := busiest[row+i][word:]
				near |= b[0]>>(64-busySide) | b[1]<<busySide | b[1] | b[1]>>busySide | b[2]<<(64-busySide)
			}
			if blocks := near & busy[row+1][word+1]; blocks != 0 {
				g.undo(word, row*busySide, (row+1)*busySide, blocks)
			}
		}
	}
}

// countEdges counts, in each 16-bit lane of a column of words, the pixels that differ from the one
// to their left and those that differ from the one above.
func countEdges(words []uint64, stride int) (counts uint64) {
	for i, above := 0, words[0]; i < len(words); i, above = i+stride, words[i] {
		if word := words[i]; word|above != 0 {
			counts += countLanes(word^word<<1) + countLanes(word^above)
		}
	}
	return counts
}

// eachLane has a one in each 16-bit lane of a word. Multiplying by it repeats a number in all four.
const eachLane = 0x0001000100010001

// lanesAbove returns all ones in each lane that holds more than limit. Adding 2¹⁵ − 1 − limit carries
// into the top bit of just those lanes. That bit is moved to the bottom, and multiplied out to 16.
func lanesAbove(counts, limit uint64) uint64 {
	return (counts + (1<<15-1-limit)*eachLane) >> 15 & eachLane * 0xffff
}

// countLanes counts the set bits of each lane, by adding the counts of its two bytes.
func countLanes(word uint64) uint64 {
	word = packed.CountBytes(word)
	return (word + word>>8) & (0xff * eachLane)
}
