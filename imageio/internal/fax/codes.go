// Package fax decodes the CCITT codings of ITU-T T.4 and T.6 to packed rows,
// and encodes Group 4 from them. A set bit is black.
//
// Both directions hold a row as its edges: the positions where the colour
// changes, starting from white. An edge at an even index starts a black run.
package fax

import (
	"strconv"
	"strings"
	"sync"
)

// The run-length codes of T.4's tables 2 and 3: runs of 0 to 63, then the
// multiples of 64 up to 1728, then those up to 2560, which both colours share.
const (
	whiteCodes = `
		00110101 000111 0111 1000 1011 1100 1110 1111
		10011 10100 00111 01000 001000 000011 110100 110101
		101010 101011 0100111 0001100 0001000 0010111 0000011 0000100
		0101000 0101011 0010011 0100100 0011000 00000010 00000011 00011010
		00011011 00010010 00010011 00010100 00010101 00010110 00010111 00101000
		00101001 00101010 00101011 00101100 00101101 00000100 00000101 00001010
		00001011 01010010 01010011 01010100 01010101 00100100 00100101 01011000
		01011001 01011010 01011011 01001010 01001011 00110010 00110011 00110100
		11011 10010 010111 0110111 00110110 00110111 01100100 01100101
		01101000 01100111 011001100 011001101 011010010 011010011 011010100 011010101
		011010110 011010111 011011000 011011001 011011010 011011011 010011000 010011001
		010011010 011000 010011011`
	blackCodes = `
		0000110111 010 11 10 011 0011 0010 00011
		000101 000100 0000100 0000101 0000111 00000100 00000111 000011000
		0000010111 0000011000 0000001000 00001100111 00001101000 00001101100 00000110111 00000101000
		00000010111 00000011000 000011001010 000011001011 000011001100 000011001101 000001101000 000001101001
		000001101010 000001101011 000011010010 000011010011 000011010100 000011010101 000011010110 000011010111
		000001101100 000001101101 000011011010 000011011011 000001010100 000001010101 000001010110 000001010111
		000001100100 000001100101 000001010010 000001010011 000000100100 000000110111 000000111000 000000100111
		000000101000 000001011000 000001011001 000000101011 000000101100 000001011010 000001100110 000001100111
		0000001111 000011001000 000011001001 000001011011 000000110011 000000110100 000000110101 0000001101100
		0000001101101 0000001001010 0000001001011 0000001001100 0000001001101 0000001110010 0000001110011 0000001110100
		0000001110101 0000001110110 0000001110111 0000001010010 0000001010011 0000001010100 0000001010101 0000001011010
		0000001011011 0000001100100 0000001100101`
	sharedCodes = `
		00000001000 00000001100 00000001101 000000010010 000000010011 000000010100 000000010101 000000010110
		000000010111 000000011100 000000011101 000000011110 000000011111`
)

const (
	longestRun  = 2560
	longestCode = 13
	endOfLine   = 1 // in eolLength bits
	eolLength   = 12
)

// The modes of two-dimensional coding. Modes 0 to 6 put an edge from three left
// to three right of the one above it.
const (
	straightDown = 3
	horizontal   = 7
	pass         = 8
	modeCodes    = "0000010 000010 010 1 011 000011 0000011 001 0001"
	longestMode  = 7
)

// A code is a number and a length in bits. For writing, the number is the bits
// themselves. For reading, it is their meaning, and a length of 0 is no code.
type code struct{ value, length uint16 }

type codeTables struct {
	runCode  [2][64 + longestRun/64]code // by colour, then place in the lists above
	runAt    [2][1 << longestCode]code   // by colour, then the next bits
	modeCode [pass + 1]code
	modeAt   [1 << longestMode]code
}

var tables = sync.OnceValue(func() *codeTables {
	t := new(codeTables)
	for colour, codes := range [...]string{whiteCodes, blackCodes} {
		fillTables(t.runCode[colour][:], t.runAt[colour][:], codes+sharedCodes)
	}
	fillTables(t.modeCode[:], t.modeAt[:], modeCodes)
	return t
})

func fillTables(write, read []code, codes string) {
	for i, text := range strings.Fields(codes) {
		bits, _ := strconv.ParseUint(text, 2, 16)
		write[i] = code{uint16(bits), uint16(len(text))}
		meaning := i
		if i >= 64 {
			meaning = 64 * (i - 63)
		}
		each := len(read) >> len(text)
		for j := range each {
			read[int(bits)*each+j] = code{uint16(meaning), uint16(len(text))}
		}
	}
}

// closeRow adds the edges that a search may find past the end of a row.
func closeRow(edges []int32, width int32) []int32 { return append(edges, width, width, width, width) }

// edgeAbove returns the index in above of what T.4 calls b1: the first edge
// right of x that leaves the given colour. The search starts near index from.
func edgeAbove(above []int32, from int, x int32, colour int) int {
	i := from&^1 | colour
	for i >= 2 && above[i-2] > x {
		i -= 2
	}
	for above[i] <= x {
		i += 2
	}
	return i
}
