package overlap

import (
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// Group is the number of rows whose bits share a 32-bit word of a column.
const Group = 32

// tile is the number of columns that are stored side by side.
const tile = 64

// Columns is a matrix of ±1 values stored by columns; a set bit is +1. Rows of
// −1 pad it to a multiple of [Group]. Row r of column c is bit r%32 of
// words[(c/64*groups + r/32)*64 + c%64], so a vector load takes the same 32
// rows of neighbouring columns.
type Columns struct {
	words  []uint32
	groups int
}

// Transpose returns the matrix with the given rows, which have equal lengths.
func Transpose(rows [][]uint64) Columns {
	groups := packed.CeilDiv(len(rows), Group)
	c := Columns{make([]uint32, len(rows[0])*groups*tile), groups}
	for g := range groups {
		members := rows[g*Group : min(len(rows), (g+1)*Group)]
		for w := range rows[0] {
			var square [Group]uint64
			for r, row := range members {
				square[r] = row[w]
			}
			packed.TransposeHalves(&square)
			dst := c.words[(w*groups+g)*tile:][:tile]
			for i, pair := range square {
				dst[i], dst[i+Group] = uint32(pair), uint32(pair>>32)
			}
		}
	}
	return c
}

// Rows returns the number of rows, with the padding.
func (c Columns) Rows() int { return c.groups * Group }

// column returns the words from the first of column i to its last; its own are
// a tile apart.
func (c Columns) column(i int) []uint32 {
	return c.words[i/tile*c.groups*tile+i%tile:][:(c.groups-1)*tile+1]
}

// Pack sets the bits of dst, which must be clear, from column i.
func (c Columns) Pack(dst []uint64, i int) {
	column := c.column(i)
	for g := range c.groups {
		dst[g/2] |= uint64(column[g*tile]) << (g % 2 * Group)
	}
}

// Equal reports whether columns i and j are the same.
func (c Columns) Equal(i, j int) bool {
	a, b := c.column(i), c.column(j)
	for at := 0; at < len(a); at += tile {
		if a[at] != b[at] {
			return false
		}
	}
	return true
}

// Dot returns the product of column i with values, which has one for each row.
func (c Columns) Dot(i int, values []int64) int64 {
	require(len(values) == c.Rows())
	return signedSum(values, c.column(i))
}

func signedSumGeneric(values []int64, column []uint32) int64 {
	var all, chosen int64
	for g := range len(values) / Group {
		word := column[g*tile]
		for _, value := range values[g*Group:][:Group] {
			all += value
			chosen += value & -int64(word&1)
			word >>= 1
		}
	}
	return 2*chosen - all
}

// AddTo adds scale times column i to dst, which has a value for each row.
func (c Columns) AddTo(dst []int64, i int, scale int64) {
	require(len(dst) == c.Rows())
	addSigned(dst, c.column(i), scale)
}

func addSignedGeneric(dst []int64, column []uint32, scale int64) {
	for r := range dst {
		dst[r] += scale * (int64(column[r/Group*tile]>>(r%Group)&1)*2 - 1)
	}
}

// A Table holds a weight for each row in the form that [Columns.Combine]
// needs: for every few rows, the signed sum of their weights under each choice
// of signs. One lookup then stands for several additions.
type Table struct {
	sums []int32
}

// Fill sets the weights to weights[r]>>shift. Their number is a multiple of
// [Group], and their magnitudes must add up to less than 2³¹.
func (t *Table) Fill(weights []int64, shift int) {
	span := lookupBits()
	t.sums = slices.Grow(t.sums[:0], len(weights)/Group*tableLen(span))
	for group := range slices.Chunk(weights, Group) {
		for few := range slices.Chunk(group, span) {
			start := len(t.sums)
			t.sums = t.sums[:start+1<<span]
			sums := t.sums[start:]
			sums[0] = 0
			for _, weight := range few {
				sums[0] -= int32(weight >> shift)
			}
			for r, weight := range few {
				twice, upper := 2*int32(weight>>shift), sums[1<<r:]
				for i, sum := range sums[:1<<r] {
					upper[i] = sum + twice
				}
			}
		}
	}
}

// tableLen is the number of sums for a group when a lookup takes span rows.
func tableLen(span int) int { return packed.CeilDiv(Group, span) << span }

// Combine sets dst[i] to the product of column first+i with the table's
// weights. Both first and len(dst) are multiples of 64.
func (c Columns) Combine(dst []int32, first int, t *Table) {
	require(first%tile == 0 && len(dst)%tile == 0 && len(dst) > 0 && len(t.sums) == c.groups*tableLen(lookupBits()))
	combine(dst, c.words[first*c.groups:][:len(dst)*c.groups], t.sums)
}

const genericLookupBits = 8

func combineGeneric(dst []int32, words []uint32, sums []int32) {
	clear(dst)
	for ; len(dst) > 0; dst = dst[tile:] {
		out := (*[tile]int32)(dst)
		for rest := sums; len(rest) > 0; rest, words = rest[4*256:], words[tile:] {
			table := (*[4 * 256]int32)(rest)
			for i, word := range (*[tile]uint32)(words) {
				out[i] += table[word&255] + table[256+word>>8&255] + table[512+word>>16&255] + table[768+word>>24]
			}
		}
	}
}
