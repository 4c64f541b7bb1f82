package dct

import (
	"encoding/binary"
	"errors"
)

const (
	maxCodeBits = 16
	// lookupBits is how many bits one table lookup covers. It takes in most codes
	// together with the value that follows them.
	lookupBits = 10
)

var (
	errHuffmanTable = errors.New("a Huffman table is invalid")
	errCode         = errors.New("its coded pixels are garbled")
)

// An entry says what the next bits of the data mean. A symbol is a run of zeros
// in its high four bits, and the length of the value after it in the low four.
type entry struct {
	value  int16
	symbol uint8
	bits   uint8 // those of the code and the value; zero if they pass lookupBits
}

// A huffman is a table of canonical codes.
type huffman struct {
	lookup  [1 << lookupBits]entry
	limit   [maxCodeBits + 1]int // the first code past those of each length
	offset  [maxCodeBits + 1]int // from a code of each length to its symbol
	symbols []byte
}

// HuffmanTableBytes returns the length of a stored table: the number of codes
// of each length, which must be there, then their symbols.
func HuffmanTableBytes(table []byte) int {
	length := maxCodeBits
	for _, count := range table[:maxCodeBits] {
		length += int(count)
	}
	return length
}

func newHuffman(table []byte) (*huffman, error) {
	h := &huffman{symbols: table[maxCodeBits:]}
	code, index := 0, 0
	for length := 1; length <= maxCodeBits; length++ {
		count := int(table[length-1])
		if h.offset[length], h.limit[length] = index-code, code+count; code+count > 1<<length {
			return nil, errHuffmanTable
		}
		for i, symbol := range h.symbols[index:][:count] {
			if length+int(symbol&15) > lookupBits {
				continue
			}
			spare := lookupBits - length
			for rest := range 1 << spare {
				h.lookup[(code+i)<<spare|rest] = newEntry(symbol, length, uint64(rest)<<(64-spare))
			}
		}
		code, index = (code+count)<<1, index+count
	}
	return h, nil
}

// newEntry reads the value of a symbol from the top of the bits after its code.
// A value that starts with a zero bit is negative.
func newEntry(symbol byte, codeBits int, after uint64) entry {
	size := int(symbol & 15)
	value := int(after >> (64 - size))
	if after>>63 == 0 {
		value -= 1<<size - 1
	}
	return entry{int16(value), symbol, uint8(codeBits + size)}
}

// search is the slow twin of lookup. Its entry has no bits if there is no such code.
func (h *huffman) search(bits uint64) entry {
	for length := 1; length <= maxCodeBits; length++ {
		if code := int(bits >> (64 - length)); code < h.limit[length] {
			return newEntry(h.symbols[code+h.offset[length]], length, bits<<length)
		}
	}
	return entry{}
}

// A bitReader reads coded data, in which a zero byte follows each 0xff. At a
// marker or the end of the data it gives zeros, and counts them.
type bitReader struct {
	data     []byte
	offset   int
	bits     uint64 // the next bit is the highest
	count    int
	invented int // the zeros among or before those bits
	garbled  bool
}

// fill makes 32 bits ready, which covers a code and its value. It needs count < 32.
func (r *bitReader) fill() {
	if rest := r.data[r.offset:]; len(rest) >= 4 {
		// Adding one carries into the top bit of a byte only if the rest are all set.
		if word := binary.BigEndian.Uint32(rest); (word&0x7f7f7f7f+0x01010101)&word&0x80808080 == 0 {
			r.bits, r.count, r.offset = r.bits|uint64(word)<<((32-r.count)&63), r.count+32, r.offset+4
			return
		}
	}
	for ; r.count < 32; r.count += 8 {
		switch rest := r.data[r.offset:]; {
		case len(rest) > 0 && rest[0] != 0xff:
			r.bits, r.offset = r.bits|uint64(rest[0])<<(56-r.count), r.offset+1
		case len(rest) > 1 && rest[1] == 0:
			r.bits, r.offset = r.bits|0xff<<(56-r.count), r.offset+2
		default:
			r.invented += 8
		}
	}
}

// take returns the next n bits, from 0 to 16.
func (r *bitReader) take(n int) int {
	if r.count < 32 {
		r.fill()
	}
	value := r.bits >> 1 >> ((63 - n) & 63)
	r.bits, r.count = r.bits<<(n&63), r.count-n
	return int(value)
}

// next reads a code and its value. A bad code reads as the end of a block.
func (r *bitReader) next(h *huffman) entry {
	if r.count < 32 {
		r.fill()
	}
	e := h.lookup[r.bits>>(64-lookupBits)]
	if e.bits == 0 {
		e = h.search(r.bits)
		r.garbled = r.garbled || e.bits == 0
	}
	r.bits, r.count = r.bits<<(e.bits&63), r.count-int(e.bits)
	return e
}
