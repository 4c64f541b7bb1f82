//go:build (amd64 || arm64) && !purego

package conv

import "github.com/hopdenoise/hopdenoise/hopfield/internal/isa"

// The element-wise kernels have one form on each architecture: AVX2 or NEON.

func clamp(values []float32, low, high float32) {
	if isa.Active == isa.Generic {
		clampGeneric(values, low, high)
	} else {
		clampVector(&values[0], len(values), low, high)
	}
}

func gate(gradient, states []float32, low, high float32) {
	if isa.Active == isa.Generic {
		gateGeneric(gradient, states, low, high)
	} else {
		gateVector(&gradient[0], &states[0], len(gradient), low, high)
	}
}

func unpack(cells []uint32, upper, lower []uint64) {
	if isa.Active == isa.Generic {
		unpackGeneric(cells, upper, lower)
	} else {
		unpackVector(&cells[0], &upper[0], &lower[0], len(upper))
	}
}

func pack(upper, lower []uint64, cells []uint32, lift uint32) {
	if isa.Active == isa.Generic {
		packGeneric(upper, lower, cells, lift)
	} else {
		packVector(&upper[0], &lower[0], &cells[0], len(upper), lift)
	}
}

func split(even, odd, sums []uint32) {
	if isa.Active == isa.Generic {
		splitGeneric(even, odd, sums)
	} else {
		splitVector(&even[0], &odd[0], &sums[0], len(even))
	}
}

func merge(sums, even, odd []uint32) {
	if isa.Active == isa.Generic {
		mergeGeneric(sums, even, odd)
	} else {
		mergeVector(&sums[0], &even[0], &odd[0], len(even))
	}
}

// highest and lowest do the whole vectors, and return how many bytes those were.
func highest(dst, a, b, c []uint8) int { return extremes(highestVector, dst, a, b, c) }
func lowest(dst, a, b, c []uint8) int  { return extremes(lowestVector, dst, a, b, c) }

func extremes(kernel func(dst, a, b, c *uint8, n int), dst, a, b, c []uint8) int {
	n := len(dst) &^ 31
	if isa.Active == isa.Generic || n == 0 {
		return 0
	}
	kernel(&dst[0], &a[0], &b[0], &c[0], n)
	return n
}
