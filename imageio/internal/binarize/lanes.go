package binarize

import "encoding/binary"

// lanes holds eight grey levels, the first in the lowest byte, so that plain
// integer instructions work on eight pixels at once.
type lanes uint64

const (
	lowBits  lanes = 0x0101010101010101
	highBits lanes = 0x8080808080808080
)

func load(pixels []byte) lanes { return lanes(binary.LittleEndian.Uint64(pixels)) }

func repeat(level uint8) lanes { return lanes(level) * lowBits }

// below sets the high bit of each lane in which a < b.
func (a lanes) below(b lanes) lanes {
	noBorrow := (a | highBits) - b&^highBits
	return (^a&b | ^(a^b)&^noBorrow) & highBits
}

// gather moves the high bit of lane i to bit i.
func (a lanes) gather() uint64 { return uint64(a * 0x0002040810204081 >> 56) }

// sorted returns the lesser and the greater of each pair of lanes.
func (a lanes) sorted(b lanes) (lesser, greater lanes) {
	swap := (a ^ b) & (b.below(a) >> 7 * 0xff)
	return a ^ swap, b ^ swap
}

// sum adds up the lanes.
func (a lanes) sum() int {
	const even = 0x00ff00ff00ff00ff
	return int((a&even + a>>8&even) * 0x0001000100010001 >> 48)
}
