package conv

const (
	zeroSum   = 128 // the byte for a sum of zero
	everyByte = 0x01010101
)

// Split turns 2·len(even) cells of sums into states, and deals them to even and
// odd in turn. That lets a layer at half the resolution read them with a stride of one.
func Split(even, odd, sums []uint32) {
	mustDivide(8, len(even))
	split(even, odd[:len(even)], sums[:2*len(even)])
}

// Merge adds further sums, taken from even and odd in turn, to 2·len(even) cells
// of sums, and turns those into states in place.
func Merge(sums, even, odd []uint32) {
	mustDivide(8, len(even))
	merge(sums[:2*len(even)], even, odd[:len(even)])
}

// settle returns the states for the total of two cells of sums.
func settle(a, b uint32) (cell uint32) {
	for shift := 0; shift < 32; shift += 8 {
		cell |= uint32(min(max(int32(a>>shift&255+b>>shift&255)-2*zeroSum, 0), Full)) << shift
	}
	return cell
}

func splitGeneric(even, odd, sums []uint32) {
	for i := range even {
		even[i], odd[i] = settle(sums[2*i], zeroSum*everyByte), settle(sums[2*i+1], zeroSum*everyByte)
	}
}

func mergeGeneric(sums, even, odd []uint32) {
	for i := range even {
		sums[2*i], sums[2*i+1] = settle(sums[2*i], even[i]), settle(sums[2*i+1], odd[i])
	}
}
