//go:build !purego

package overlap

import "github.com/hopdenoise/hopdenoise/hopfield/internal/isa"

func addDistances(dst []int64, rows []uint64, stride int, probe []uint64) {
	if isa.Active.Has(isa.NEON) {
		addDistancesNEON(&dst[0], len(dst), &rows[0], stride, &probe[0], len(probe))
	} else {
		addDistancesGeneric(dst, rows, stride, probe)
	}
}
