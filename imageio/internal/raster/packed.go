package raster

import (
	"encoding/binary"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// RowBytes returns the length of a stored row of so many bits.
func RowBytes(bitCount int) int { return packed.CeilDiv(bitCount, 8) }

// reverseInBytes converts between a pattern's bit order and that of the file
// formats, which put the first pixel in each byte's highest bit.
func reverseInBytes(word uint64) uint64 { return bits.ReverseBytes64(bits.Reverse64(word)) }

// PackRow fills words from a stored 1-bit row. It does not clear the pad bits.
func PackRow(words []uint64, row []byte) {
	whole := len(row) / 8
	for i := range words[:whole] {
		words[i] = bits.Reverse64(binary.BigEndian.Uint64(row[8*i:]))
	}
	if whole < len(words) {
		var tail uint64
		for i, b := range row[8*whole:] {
			tail |= uint64(bits.Reverse8(b)) << (8 * i)
		}
		words[whole] = tail
	}
}

// UnpackRow is the inverse of PackRow. It first XORs each word with flip.
func UnpackRow(row []byte, words []uint64, flip uint64) {
	whole := len(row) / 8
	for i, word := range words[:whole] {
		binary.BigEndian.PutUint64(row[8*i:], bits.Reverse64(word^flip))
	}
	if whole < len(words) {
		tail := reverseInBytes(words[whole] ^ flip)
		for i := 8 * whole; i < len(row); i++ {
			row[i] = byte(tail)
			tail >>= 8
		}
	}
}

// AppendEdges appends to edges each x below width whose pixel differs from the
// one before it, taking the pixel before the first as paper.
func AppendEdges(edges []int32, words []uint64, width int) []int32 {
	var before uint64
	for i, word := range words {
		for changed := word ^ (word<<1 | before); changed != 0; changed &= changed - 1 {
			edges = append(edges, int32(64*i+bits.TrailingZeros64(changed)))
		}
		before = word >> 63
	}
	if n := len(edges); n > 0 && int(edges[n-1]) == width {
		return edges[:n-1]
	}
	return edges
}
