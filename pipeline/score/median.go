package score

import "github.com/hopdenoise/hopdenoise/hopfield"

// Median returns p through a 3×3 median filter, the baseline that a denoiser
// has to beat: each pixel takes the colour of five or more of the nine around
// it. Edge pixels are repeated outwards.
func Median(p *hopfield.Pattern) *hopfield.Pattern {
	filtered := hopfield.NewPattern(p.Width(), p.Height())
	if p.Len() == 0 {
		return filtered
	}
	last, lastBit := p.Stride()-1, uint(p.Width()-1)&63
	// ones and twos are the binary digits of the ink in each column of three.
	ones, twos := make([]uint64, p.Stride()), make([]uint64, p.Stride())
	sumAcross := func(digits []uint64, i int) (sum, carry uint64) {
		word := digits[i]
		left, right := word<<1|word&1, word>>1|word&(1<<lastBit)
		if i > 0 {
			left = word<<1 | digits[i-1]>>63
		}
		if i < last {
			right = word>>1 | digits[i+1]<<63
		}
		return addBits(left, word, right)
	}
	for y := range p.Height() {
		above, below := p.Row(max(y-1, 0)), p.Row(min(y+1, p.Height()-1))
		for i, word := range p.Row(y) {
			ones[i], twos[i] = addBits(above[i], word, below[i])
		}
		dst := filtered.Row(y)
		for i := range dst {
			one, twoA := sumAcross(ones, i)
			twoB, four := sumAcross(twos, i)
			// The count is one + 2·(twoA + twoB) + 4·four. It reaches 5 with four and any other, or with all others.
			dst[i] = four&(one|twoA|twoB) | one&twoA&twoB
		}
	}
	filtered.ClearPadding()
	return filtered
}

// addBits is 64 full adders side by side.
func addBits(a, b, c uint64) (sum, carry uint64) {
	return a ^ b ^ c, a&b | (a^b)&c
}
