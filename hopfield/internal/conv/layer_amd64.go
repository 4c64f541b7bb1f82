//go:build !purego

package conv

import (
	"encoding/binary"
	"math"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/isa"
)

// appendPlane packs four neurons for the kernel that fire will choose. Without VNNI the taps come
// in spans, each after its length.
func (l *Layer) appendPlane(weights [][]int8, biases []int32, gains []int16) {
	if l.level == isa.Generic {
		l.appendLanes(weights)
		return
	}
	l.appendHead(biases, gains, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3)
	if l.level.Has(isa.AVX512VNNI) || l.level.Has(isa.AVXVNNI) {
		l.appendTaps(weights, 0, l.taps)
		return
	}
	for first := 0; first < l.taps; {
		end := spanEnd(weights, first, l.taps)
		l.program = binary.LittleEndian.AppendUint32(l.program, uint32(end-first))
		l.appendTaps(weights, first, end)
		first = end
	}
}

// spanEnd returns the end of the longest span of taps from first whose sums fit in 16 bits, whatever
// the states. AVX2 keeps two sums for each neuron, one for each pair of bytes in a cell.
func spanEnd(weights [][]int8, first, taps int) int {
	var highest, lowest [4][2]int
	for i := 4 * first; i < 4*taps; i++ {
		for c, neuron := range weights {
			high, low := &highest[c][i>>1&1], &lowest[c][i>>1&1]
			*high += Full * max(int(neuron[i]), 0)
			*low += Full * min(int(neuron[i]), 0)
			if *high > math.MaxInt16 || *low < math.MinInt16 {
				return i / 4
			}
		}
	}
	return taps
}

func (l *Layer) fire(dst []uint32, pitch int, src, taps []uint32, n int) {
	ceiling := l.ceiling * everyByte
	switch {
	case l.level.Has(isa.AVX512VNNI):
		fireAVX512(&dst[0], pitch, l.planes, &src[0], &taps[0], l.taps, &l.program[0], n, ceiling)
	case l.level.Has(isa.AVXVNNI):
		fireAVXVNNI(&dst[0], pitch, l.planes, &src[0], &taps[0], l.taps, &l.program[0], n, ceiling)
	case l.level.Has(isa.AVX2):
		fireAVX2(&dst[0], pitch, l.planes, &src[0], &taps[0], l.taps, &l.program[0], n, ceiling)
	default:
		l.fireGeneric(dst, pitch, src, taps, n)
	}
}
