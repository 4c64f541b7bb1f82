package local

import (
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// A maze is a matrix code or mid-tone dithering, where a flip cannot be told from
// content. It is looked for in blocks of 16×16 pixels, four to a word.
const (
	mazeSide  = 16
	mazePairs = 2 * mazeSide * mazeSide // of neighbouring pixels in a block
)

// spareMazes undoes the changes in the mazes of area, which is at most a tile. A
// block is in a maze if it is still busy after recall, and if it or one beside it had
// neighbours that differ three times in seven before the noise.
func spareMazes(restored, noisy *hopfield.Pattern, noise Noise, area image.Rectangle) {
	rate := max(noise.InkAdded, noise.InkLost)
	oneFlipped := float64(2 * rate * (1 - rate)) // of a pair
	limit := uint64(mazePairs * (3 + oneFlipped) / 7)
	rows, words, stride := ceilDiv(area.Dy(), mazeSide), ceilDiv(area.Dx(), 64), noisy.Stride()
	column := func(p *hopfield.Pattern, row, word int) []uint64 {
		top, left := area.Min.Y+row*mazeSide, area.Min.X/64+word
		return p.Words()[top*stride+left : min(top+mazeSide, area.Max.Y)*stride]
	}
	// Masks of blocks, with a border of empty words.
	var busy, core [2*tileHeight/mazeSide + 2][2*tileWidth/64 + 2]uint64
	for row := range rows {
		for word := range words {
			if busy[row+1][word+1] = lanesAbove(edges(column(restored, row, word), stride), mazePairs/7); busy[row+1][word+1] != 0 {
				core[row+1][word+1] = busy[row+1][word+1] & lanesAbove(edges(column(noisy, row, word), stride), limit)
			}
		}
	}
	for row := range rows {
		for word := range words {
			var near uint64
			for i := range 3 {
				c := core[row+i][word:]
				near |= c[0]>>(64-mazeSide) | c[1]<<mazeSide | c[1] | c[1]>>mazeSide | c[2]<<(64-mazeSide)
			}
			maze, after, before := near&busy[row+1][word+1], column(restored, row, word), column(noisy, row, word)
			for i := 0; maze != 0 && i < len(after); i += stride {
				after[i] ^= (after[i] ^ before[i]) & maze
			}
		}
	}
}

// edges counts, in each 16-bit lane of a column of words, the pixels that differ
// from the one to their left and those that differ from the one above.
func edges(words []uint64, stride int) (counts uint64) {
	for i, above := 0, words[0]; i < len(words); i, above = i+stride, words[i] {
		if word := words[i]; word|above != 0 {
			counts += countBy16(word^word<<1) + countBy16(word^above)
		}
	}
	return counts
}

// lanesAbove returns all ones in each 16-bit lane that holds more than limit.
func lanesAbove(counts, limit uint64) uint64 {
	return (counts + (1<<15-1-limit)*by16) >> 15 & by16 * 0xffff
}

// by16 has a one in each 16-bit lane of a word.
const by16 = 0x0001000100010001

// countBy16 counts the set bits of each 16-bit lane.
func countBy16(word uint64) uint64 {
	word -= word >> 1 & (0x5555 * by16)
	word = word&(0x3333*by16) + word>>2&(0x3333*by16)
	word = (word + word>>4) & (0x0f0f * by16)
	return (word + word>>8) & (0xff * by16)
}
