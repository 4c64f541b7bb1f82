// Package conv holds the convolution kernels of the local and layered networks:
// integer ones for recall and float ones for training.
//
// A kernel knows nothing of images. It sees planes, which are flat runs of
// positions, and [Taps], which say where each input lies relative to a
// position. It computes four output channels at a time.
//
// The integer kernels agree bit for bit on every instruction set. The float
// kernels agree up to rounding.
package conv

import "slices"

//go:generate go run -C ../_generate ./conv -pkg conv -out ../conv/kernels_amd64.s -stubs ../conv/kernels_amd64.go
//go:generate go run -C ../_generate ./conv/arm64

// Taps are the offsets, in elements, from a position to each of its inputs.
type Taps struct {
	offsets []uint32 // padded to a multiple of four with repeats of the first
	count   int
	reach   int // the largest offset
}

// NewTaps returns taps for offsets, none of which may be negative.
func NewTaps(offsets []int) Taps {
	if slices.Min(offsets) < 0 {
		panic("conv: negative tap")
	}
	taps := Taps{make([]uint32, padded(len(offsets))), len(offsets), slices.Max(offsets)}
	for i := range taps.offsets {
		taps.offsets[i] = uint32(offsets[0])
		if i < len(offsets) {
			taps.offsets[i] = uint32(offsets[i])
		}
	}
	return taps
}

// Len returns the number of taps.
func (t Taps) Len() int { return t.count }

func padded(taps int) int { return (taps + 3) &^ 3 }

func mustDivide(block, n int) {
	if n <= 0 || n%block != 0 {
		panic("conv: length is not a whole number of blocks")
	}
}
