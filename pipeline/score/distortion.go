package score

import (
	"math"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// distortion sums, over the wrong pixels of p, the weights of the clean pixels
// within two of each that differ from it. A weight is the reciprocal of the
// distance, scaled so that the 24 add up to 1. Nothing lies beyond the edges.
func distortion(clean, p *hopfield.Pattern) float64 {
	// Neighbours are counted by squared distance, in integers, so that the sum
	// does not depend on the order of the pixels.
	var differing [9]int
	stride, cleanWords := clean.Stride(), clean.Words()
	for y := range clean.Height() {
		top, bottom := max(y-2, 0), min(y+2, clean.Height()-1)
		for i, word := range p.Row(y) {
			wrong := word ^ cleanWords[y*stride+i]
			if wrong == 0 {
				continue
			}
			// wrong, less the pixels whose neighbour 1 or 2 to that side is outside.
			rest := clean.Width() - 64*i
			left1, left2, right1, right2 := wrong, wrong, wrong&packed.Span(0, rest-1), wrong&packed.Span(0, rest-2)
			if i == 0 {
				left1, left2 = wrong&^1, wrong&^3
			}
			for ny := top; ny <= bottom; ny++ {
				at := ny*stride + i
				here, before, after := cleanWords[at], uint64(0), uint64(0)
				if i > 0 {
					before = cleanWords[at-1]
				}
				if rest > 64 {
					after = cleanWords[at+1]
				}
				dy2 := (ny - y) * (ny - y)
				differing[dy2] += bits.OnesCount64(wrong & (word ^ here))
				differing[dy2+1] += bits.OnesCount64(left1&(word^(here<<1|before>>63))) +
					bits.OnesCount64(right1&(word^(here>>1|after<<63)))
				differing[dy2+4] += bits.OnesCount64(left2&(word^(here<<2|before>>62))) +
					bits.OnesCount64(right2&(word^(here>>2|after<<62)))
			}
		}
	}
	return weigh(differing) / weigh([9]int{1: 4, 2: 4, 4: 4, 5: 8, 8: 4})
}

// weigh sums the reciprocal distances of pixels counted by squared distance.
func weigh(counts [9]int) float64 {
	sum := 0.0
	for squared := 1; squared < len(counts); squared++ {
		sum += float64(counts[squared]) / math.Sqrt(float64(squared))
	}
	return sum
}

// mixedBlocks counts the 8×8 blocks that have both ink and paper, including
// the partial blocks along the right and bottom edges.
func mixedBlocks(p *hopfield.Pattern) int64 {
	count, words := 0, p.Words()
	for top := 0; top < p.Height(); top += 8 {
		for i := range p.Stride() {
			var ink, paper uint64
			for y := top; y < min(top+8, p.Height()); y++ {
				word := words[y*p.Stride()+i]
				ink, paper = ink|word, paper|^word
			}
			count += bits.OnesCount64(nonZeroBytes(ink) & nonZeroBytes(paper&packed.Span(0, p.Width()-64*i)))
		}
	}
	return int64(count)
}

// nonZeroBytes keeps one bit for each byte of word that is not zero. Adding 0x7f to a byte's low
// seven bits carries into its top bit unless they are all zero, and never into the next byte.
func nonZeroBytes(word uint64) uint64 {
	const low7 = 0x7f7f7f7f7f7f7f7f
	return (word&low7 + low7 | word) &^ low7
}
