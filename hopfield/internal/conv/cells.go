package conv

// WordCells is the number of 2×2 cells under a 64-bit word of pixels.
const WordCells = 32

// Unpack sets the cells under each word of two rows of pixels. A set bit gives
// Full. A cell holds its two upper pixels and then its two lower ones.
func Unpack(cells []uint32, upper, lower []uint64) {
	if len(upper) > 0 {
		unpack(cells[:WordCells*len(upper)], upper, lower[:len(upper)])
	}
}

// Pack undoes [Unpack]: it sets a bit for each state of level or more. Level is at most Full.
func Pack(upper, lower []uint64, cells []uint32, level uint8) {
	if len(upper) > 0 {
		pack(upper, lower[:len(upper)], cells[:WordCells*len(upper)], uint32(128-level)*everyByte)
	}
}

func unpackGeneric(cells []uint32, upper, lower []uint64) {
	for i := range cells {
		shift := i % WordCells * 2
		pixels := uint32(upper[i/WordCells]>>shift&3 | lower[i/WordCells]>>shift&3<<2)
		cells[i] = pixels * 0x00204081 & 0x01010101 * Full
	}
}

// packGeneric adds lift to each cell, which sets the top bit of each byte that reaches the level. The
// multiplication then moves bit 8i to bit 28+i.
func packGeneric(upper, lower []uint64, cells []uint32, lift uint32) {
	for i := range upper {
		var above, below uint64
		for j, cell := range cells[i*WordCells:][:WordCells] {
			pixels := uint64((cell + lift) >> 7 & everyByte * 0x10204080 >> 28)
			above |= pixels & 3 << (2 * j)
			below |= pixels >> 2 << (2 * j)
		}
		upper[i], lower[i] = above, below
	}
}
