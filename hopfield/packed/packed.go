// Package packed is the arithmetic of pixels that are packed into words, which hopfield, imageio and
// pipeline share. Bit x of a row is bit x%64, counted from the least significant, of its word x/64.
//
// It is exported only because those packages have no internal folder in common, and may change in any release.
package packed

import "slices"

// CeilDiv returns a/b rounded up, for a ≥ 0 and b > 0.
func CeilDiv(a, b int) int { return (a + b - 1) / b }

// RoundUp returns the least multiple of unit that is not below n, for n ≥ 0.
func RoundUp(n, unit int) int { return CeilDiv(n, unit) * unit }

// Words returns the number of words that hold so many bits.
func Words(bits int) int { return CeilDiv(bits, 64) }

// Span returns a word with the bits from first up to end set. Either may lie outside the word.
func Span(first, end int) uint64 { return ^uint64(0) << max(first, 0) &^ (^uint64(0) << max(end, 0)) }

// Word returns the 64 bits of row that start at bit x. Bits before and after the row are zero.
func Word(row []uint64, x int) (word uint64) {
	i, shift := x>>6, uint(x&63)
	if uint(i) < uint(len(row)) {
		word = row[i] >> shift
	}
	if uint(i+1) < uint(len(row)) {
		word |= row[i+1] << (64 - shift) // a shift of 64 gives zero
	}
	return word
}

// Copy fills dst with the bits of src from bit x on.
func Copy(dst, src []uint64, x int) {
	for i := range dst {
		dst[i] = Word(src, x+64*i)
	}
}

// Or sets bit x+i of dst for each bit i that is set in src. Dst must have room for them.
func Or(dst, src []uint64, x int) {
	dst, shift := dst[x>>6:], uint(x&63)
	for i, word := range src {
		dst[i] |= word << shift
		if carry := word >> (64 - shift); carry != 0 {
			dst[i+1] |= carry
		}
	}
}

// Grow sets each bit that is within radius of a set one, across and down, in rows of stride words. It may set
// pad bits.
func Grow(words []uint64, stride, radius int) {
	// A bit that has spread by done covers 2·done+1, so copies up to done+1 away on each side leave no gap,
	// even at an edge.
	for done, by := 0, 0; done < radius && stride > 0; done += by {
		by = min(done+1, radius-done, 32)
		near, far := uint(by)&63, uint(64-by)&63
		for row := range slices.Chunk(words, stride) {
			var fromLeft uint64
			word := row[0]
			for i, right := range row[1:] {
				row[i] = word | word<<near | fromLeft | word>>near | right<<far
				fromLeft, word = word>>far, right
			}
			row[stride-1] = word | word<<near | fromLeft | word>>near
		}
		if offset := by * stride; offset < len(words) {
			lower := words[offset:]
			upper := words[:len(lower)]
			for i, word := range lower {
				upper[i] |= word
			}
			for i := len(upper) - 1; i >= 0; i-- {
				lower[i] |= upper[i]
			}
		}
	}
}

// CountBytes replaces each byte of word by the number of its set bits. It adds neighbouring fields of
// 1, 2 and then 4 bits, and each sum fits in the two fields that it came from.
func CountBytes(word uint64) uint64 {
	word -= word >> 1 & 0x5555555555555555 // a field 2a+b, less a, is a+b
	word = word&0x3333333333333333 + word>>2&0x3333333333333333
	return (word + word>>4) & 0x0f0f0f0f0f0f0f0f
}

// BytesBelow sets bit i of its result if byte i of word is less than limit.
//
// A byte is less than limit when adding limit to its complement, 255 − byte, carries out of the byte.
// The low seven bits are added apart, so that no carry crosses bytes, and the carry out is the majority
// of the two top bits and the carry into them. The multiplication then moves bit 8i to bit 56+i.
func BytesBelow(word uint64, limit uint8) uint64 {
	const everyByte, topBits, gather = 0x0101010101010101, 0x8080808080808080, 0x0102040810204080
	a, b := ^word, uint64(limit)*everyByte
	carryIn := a&^topBits + b&^topBits
	carryOut := (a&b | (a|b)&carryIn) & topBits
	return carryOut >> 7 * gather >> 56
}

// Transpose swaps the rows and columns of a square of 64×64 bits.
//
// The transpose of a square with the quarters A B over C D is Aᵀ Cᵀ over Bᵀ Dᵀ. So B and C change
// places, and then each quarter is transposed where it lies.
func Transpose(square *[64]uint64) {
	for r := range 32 {
		swapQuarters(&square[r], &square[r+32], 32, 1<<32-1)
	}
	TransposeHalves((*[32]uint64)(square[:32]))
	TransposeHalves((*[32]uint64)(square[32:]))
}

// TransposeHalves transposes each of the two squares of 32×32 bits that lie side by side in rows.
//
// It takes the step of [Transpose] for quarters of side 16, 8, 4, 2 and 1, in all squares of a size at
// once. At each size, left has the columns of the left quarters (…00001111, then …00110011, and so on),
// and r visits the rows of the upper quarters, which are those whose number has the bit side clear.
func TransposeHalves(rows *[32]uint64) {
	left := uint64(0x0000ffff0000ffff)
	for side := 16; side > 0; side, left = side/2, left^left<<(side/2) {
		for r := 0; r < 32; r = (r + side + 1) &^ side {
			swapQuarters(&rows[r&31], &rows[(r+side)&31], side&31, left)
		}
	}
}

// swapQuarters exchanges the right quarters of upper with the left quarters of lower, by flipping
// both wherever they differ.
func swapQuarters(upper, lower *uint64, side int, left uint64) {
	differ := (*upper>>side ^ *lower) & left
	*upper ^= differ << side
	*lower ^= differ
}
