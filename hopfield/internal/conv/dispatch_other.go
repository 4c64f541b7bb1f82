//go:build !(amd64 || arm64) || purego

package conv

func (l *Layer) appendPlane(weights [][]int8, _ []int32, _ []int16) { l.appendLanes(weights) }

func (l *Layer) fire(dst []uint32, pitch int, src, taps []uint32, n int) {
	l.fireGeneric(dst, pitch, src, taps, n)
}

var (
	accumulate = accumulateGeneric
	correlate  = correlateGeneric
	clamp      = clampGeneric
	gate       = gateGeneric
	unpack     = unpackGeneric
	pack       = packGeneric
	split      = splitGeneric
	merge      = mergeGeneric
)

func highest(_, _, _, _ []uint8) int { return 0 }
func lowest(_, _, _, _ []uint8) int  { return 0 }
