package dct

import (
	"encoding/binary"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// A block holds 8×8 coefficients in rows, two to a word: low + high<<32. Sums and
// products with a constant then work on both at once. A negative low half borrows
// one from the high half, which is far below the bits that are kept.
type block [32]int64

// zigzag gives the place in a block of each coefficient, in the order of coding.
var zigzag = func() (order [64]uint8) {
	next := order[:0]
	for diagonal := range 15 {
		for i := max(diagonal-7, 0); i <= min(diagonal, 7); i++ {
			x, y := i, diagonal-i
			if diagonal%2 == 1 {
				x, y = y, x
			}
			next = append(next, uint8(8*y+x))
		}
	}
	return order
}()

// steps are a quantization table in zigzag order, each shifted to its half of a word.
type steps [64]int64

func newSteps(table *[64]uint16) *steps {
	var s steps
	for k, step := range table {
		s[k] = int64(step) << (32 * (zigzag[k] & 1))
	}
	return &s
}

const (
	bothHalves   = 1<<32 + 1
	fractionBits = 13 // in the constants of the transform
	keptBits     = 2  // the fraction that the first pass hands to the second
	firstShift   = fractionBits - keptBits
	secondShift  = fractionBits + keptBits + 3 // the two passes together gain a factor of 8
)

// levels clamps a result, taken modulo 1024, to a byte.
var levels = func() (table [1024]uint8) {
	for level := -384; level < 640; level++ {
		table[level&1023] = raster.Clamp(level)
	}
	return table
}()

// transform writes the block's pixels to dst. A flat block has only its first coefficient.
func (b *block) transform(dst []byte, stride int, flat bool) {
	if flat {
		row := uint64(raster.Clamp(int(int32(b[0])+4)>>3+128)) * 0x0101010101010101
		for y := range 8 {
			binary.LittleEndian.PutUint64(dst[y*stride:], row)
		}
		return
	}
	// Each word of rows holds one column of two rows, so the halves change axis.
	var rows [4][8]int64
	for x := range 4 {
		c0, c1, c2, c3, c4, c5, c6, c7 := inverse(1<<(firstShift-1)*bothHalves,
			b[x], b[4+x], b[8+x], b[12+x], b[16+x], b[20+x], b[24+x], b[28+x])
		rows[0][2*x], rows[0][2*x+1] = regroup(c0, c1)
		rows[1][2*x], rows[1][2*x+1] = regroup(c2, c3)
		rows[2][2*x], rows[2][2*x+1] = regroup(c4, c5)
		rows[3][2*x], rows[3][2*x+1] = regroup(c6, c7)
	}
	for y := range rows {
		r := &rows[y]
		c0, c1, c2, c3, c4, c5, c6, c7 := inverse((128<<secondShift+1<<(secondShift-1))*bothHalves,
			r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7])
		upper, lower := (*[8]byte)(dst[2*y*stride:]), (*[8]byte)(dst[(2*y+1)*stride:])
		upper[0], lower[0] = pixels(c0)
		upper[1], lower[1] = pixels(c1)
		upper[2], lower[2] = pixels(c2)
		upper[3], lower[3] = pixels(c3)
		upper[4], lower[4] = pixels(c4)
		upper[5], lower[5] = pixels(c5)
		upper[6], lower[6] = pixels(c6)
		upper[7], lower[7] = pixels(c7)
	}
}

// regroup scales two results of the first pass, and pairs their low halves and their high ones.
func regroup(a, b int64) (lows, highs int64) {
	return int64(int32(a)>>firstShift) + int64(int32(b)>>firstShift)<<32, a>>(32+firstShift) + b>>(32+firstShift)<<32
}

func pixels(pair int64) (low, high uint8) {
	return levels[pair>>secondShift&1023], levels[pair>>(32+secondShift)&1023]
}

// inverse is the 8-point inverse DCT of Loeffler, Ligtenberg and Moschytz (1989),
// in the form with one multiplication on each path. It adds bias to each result.
// With cN = √2·cos(Nπ/16), each constant is the sum beside it times 2¹³.
func inverse(bias, f0, f1, f2, f3, f4, f5, f6, f7 int64) (_, _, _, _, _, _, _, _ int64) {
	sum, difference := (f0+f4)<<fractionBits+bias, (f0-f4)<<fractionBits+bias
	shared := (f2 + f6) * 4433 // c6
	outer := shared + f2*6270  // c2 − c6
	inner := shared - f6*15137 // c2 + c6
	even0, even1, even2, even3 := sum+outer, difference+inner, difference-inner, sum-outer

	shared = (f1 + f3 + f5 + f7) * 9633 // c3
	f17 := (f1 + f7) * -7373            // c7 − c3
	f35 := (f3 + f5) * -20995           // −c1 − c3
	f37 := shared - (f3+f7)*16069       // c3 + c5
	f15 := shared - (f1+f5)*3196        // c3 − c5
	odd0 := f1*12299 + f17 + f15        // c1 + c3 − c5 − c7
	odd1 := f3*25172 + f35 + f37        // c1 + c3 + c5 − c7
	odd2 := f5*16819 + f35 + f15        // c1 + c3 − c5 + c7
	odd3 := f7*2446 + f17 + f37         // c3 + c5 − c1 − c7
	return even0 + odd0, even1 + odd1, even2 + odd2, even3 + odd3,
		even3 - odd3, even2 - odd2, even1 - odd1, even0 - odd0
}
