package packed

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

func bit(row []uint64, x int) uint64 {
	if x < 0 || x >= 64*len(row) {
		return 0
	}
	return row[x/64] >> (x % 64) & 1
}

func randomWords(n int) []uint64 {
	source, words := rand.NewPCG(1, uint64(n)), make([]uint64, n)
	for i := range words {
		words[i] = source.Uint64()
	}
	return words
}

func TestRounding(t *testing.T) {
	got := []int{CeilDiv(0, 3), CeilDiv(6, 3), CeilDiv(7, 3), RoundUp(7, 3), Words(0), Words(64), Words(65)}
	if want := []int{0, 2, 3, 9, 0, 1, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSpanHasTheBitsBetweenItsEnds(t *testing.T) {
	for first := -2; first < 67; first++ {
		for end := -2; end < 67; end++ {
			for x := range 64 {
				if got := Span(first, end)>>x&1 != 0; got != (first <= x && x < end) {
					t.Fatalf("Span(%d, %d) has bit %d %v", first, end, x, got)
				}
			}
		}
	}
}

func TestCopyReadsFromAnyBit(t *testing.T) {
	src, dst := randomWords(3), make([]uint64, 2)
	for x := -130; x < 200; x++ {
		Copy(dst, src, x)
		for i := range 128 {
			if bit(dst, i) != bit(src, x+i) {
				t.Fatalf("from bit %d, bit %d is wrong", x, i)
			}
		}
	}
}

func TestOrWritesAtAnyBit(t *testing.T) {
	src, before := randomWords(2), randomWords(4)
	for x := range 129 {
		dst := slices.Clone(before)
		Or(dst, src, x)
		for i := range 256 {
			if bit(dst, i) != bit(before, i)|bit(src, i-x) {
				t.Fatalf("at bit %d, bit %d is wrong", x, i)
			}
		}
	}
}

func TestCountBytesCountsEachByte(t *testing.T) {
	for _, word := range append(randomWords(200), 0, 1<<64-1) {
		for i := 0; i < 64; i += 8 {
			if got, want := uint8(CountBytes(word)>>i), bits.OnesCount8(uint8(word>>i)); int(got) != want {
				t.Fatalf("byte %d of %#x: got %d, want %d", i/8, word, got, want)
			}
		}
	}
}

func TestBytesBelowComparesEachByte(t *testing.T) {
	for _, word := range append(randomWords(200), 0, 1<<64-1, 0x00ff7f8001fe817e) {
		for limit := range 256 {
			for i := range 8 {
				if got := BytesBelow(word, uint8(limit))>>i&1 != 0; got != (int(word>>(8*i)&255) < limit) {
					t.Fatalf("byte %d of %#x below %d: %v", i, word, limit, got)
				}
			}
		}
	}
}

func TestTransposeSwapsRowsAndColumns(t *testing.T) {
	before := randomWords(64)
	after := [64]uint64(before)
	Transpose(&after)
	for i := range 64 * 64 {
		if bit(after[:], i) != bit(before, i%64*64+i/64) {
			t.Fatalf("row %d, column %d is wrong", i/64, i%64)
		}
	}
}
