//go:build !purego

package conv

import "github.com/hopdenoise/hopdenoise/hopfield/internal/isa"

func accumulate(dst []float32, pitch int, src []float32, taps []uint32, weights []float32, n int) {
	switch {
	case isa.Active.Has(isa.AVX512):
		accumulateAVX512(&dst[0], pitch, &src[0], &taps[0], len(taps), &weights[0], n)
	case isa.Active.Has(isa.AVX2):
		accumulateAVX2(&dst[0], pitch, &src[0], &taps[0], len(taps), &weights[0], n)
	default:
		accumulateGeneric(dst, pitch, src, taps, weights, n)
	}
}

func correlate(sums, planes []float32, pitch int, src []float32, taps []uint32, n int) {
	switch {
	case isa.Active.Has(isa.AVX512):
		for t := 0; t < len(taps); t += 4 {
			correlateAVX512(&sums[4*t], &planes[0], pitch, &src[0], &taps[t], n)
		}
	case isa.Active.Has(isa.AVX2):
		for t := 0; t < len(taps); t += 2 {
			correlateAVX2(&sums[4*t], &planes[0], pitch, &src[0], &taps[t], n)
		}
	default:
		correlateGeneric(sums, planes, pitch, src, taps, n)
	}
}
