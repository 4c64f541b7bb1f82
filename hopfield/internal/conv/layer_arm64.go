//go:build !purego

package conv

import "github.com/hopdenoise/hopdenoise/hopfield/internal/isa"

func (l *Layer) appendPlane(weights [][]int8, biases []int32, gains []int16) {
	if !l.level.Has(isa.NEONDot) {
		l.appendLanes(weights)
		return
	}
	l.appendHead(biases, gains, 0, 1, 2, 3, 0, 1, 2, 3)
	l.appendTaps(weights, 0, l.taps)
}

func (l *Layer) fire(dst []uint32, pitch int, src, taps []uint32, n int) {
	if l.level.Has(isa.NEONDot) {
		fireDot(&dst[0], pitch, l.planes, &src[0], &taps[0], l.taps, &l.program[0], n, l.ceiling*everyByte)
	} else {
		l.fireGeneric(dst, pitch, src, taps, n)
	}
}
