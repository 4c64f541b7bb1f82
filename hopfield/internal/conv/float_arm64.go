//go:build !purego

package conv

import "github.com/hopdenoise/hopdenoise/hopfield/internal/isa"

func accumulate(dst []float32, pitch int, src []float32, taps []uint32, weights []float32, n int) {
	if isa.Active.Has(isa.NEON) {
		accumulateNEON(&dst[0], pitch, &src[0], &taps[0], len(taps), &weights[0], n)
	} else {
		accumulateGeneric(dst, pitch, src, taps, weights, n)
	}
}

func correlate(sums, planes []float32, pitch int, src []float32, taps []uint32, n int) {
	if !isa.Active.Has(isa.NEON) {
		correlateGeneric(sums, planes, pitch, src, taps, n)
		return
	}
	for t := 0; t < len(taps); t += 4 {
		correlateNEON(&sums[4*t], &planes[0], pitch, &src[0], &taps[t], n)
	}
}
