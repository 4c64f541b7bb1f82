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

func clamp(values []float32, low, high float32) {
	if isa.Active == isa.Generic {
		clampGeneric(values, low, high)
	} else {
		clampAVX2(&values[0], len(values), low, high)
	}
}

func gate(gradient, states []float32, low, high float32) {
	if isa.Active == isa.Generic {
		gateGeneric(gradient, states, low, high)
	} else {
		gateAVX2(&gradient[0], &states[0], len(gradient), low, high)
	}
}

func unpack(cells []uint32, upper, lower []uint64) {
	if isa.Active == isa.Generic {
		unpackGeneric(cells, upper, lower)
	} else {
		unpackAVX2(&cells[0], &upper[0], &lower[0], len(upper))
	}
}

func pack(upper, lower []uint64, cells []uint32) {
	if isa.Active == isa.Generic {
		packGeneric(upper, lower, cells)
	} else {
		packAVX2(&upper[0], &lower[0], &cells[0], len(upper))
	}
}

func split(even, odd, sums []uint32) {
	if isa.Active == isa.Generic {
		splitGeneric(even, odd, sums)
	} else {
		splitAVX2(&even[0], &odd[0], &sums[0], len(even))
	}
}

func merge(sums, even, odd []uint32) {
	if isa.Active == isa.Generic {
		mergeGeneric(sums, even, odd)
	} else {
		mergeAVX2(&sums[0], &even[0], &odd[0], len(even))
	}
}

// highest and lowest do the whole vectors, and return how many bytes those were.
func highest(dst, a, b, c []uint8) int { return extremes(highestAVX2, dst, a, b, c) }
func lowest(dst, a, b, c []uint8) int  { return extremes(lowestAVX2, dst, a, b, c) }

func extremes(kernel func(dst, a, b, c *uint8, n int), dst, a, b, c []uint8) int {
	n := len(dst) &^ 31
	if isa.Active == isa.Generic || n == 0 {
		return 0
	}
	kernel(&dst[0], &a[0], &b[0], &c[0], n)
	return n
}
