package main

import "github.com/hopdenoise/hopdenoise/hopfield/internal/_generate/neon"

// fullState and zeroSum are conv.Full and the byte for a sum of zero.
const fullState, zeroSum = 64, 128

func (f *file) limits() (low, high neon.V) {
	low, high = 30, 31
	f.Op("VDUP %v, %v.S4", f.Param("low"), low)
	f.Op("VDUP %v, %v.S4", f.Param("high"), high)
	return low, high
}

func (f *file) clamp() {
	f.Kernel("clampVector", "func(values *float32, n int, low, high float32)", func() {
		values := f.Param("values")
		low, high := f.limits()
		f.Repeat("positions", f.Param("n"), 8, func() {
			f.Load(0, 2, values)
			for v := range neon.V(2) {
				f.Word(neon.FMAX, v, v, low)
				f.Word(neon.FMIN, v, v, high)
			}
			f.StoreNext(values, 0, 2)
		})
	})
}

func (f *file) gate() {
	const state, inside neon.V = 2, 4
	f.Kernel("gateVector", "func(gradient, states *float32, n int, low, high float32)", func() {
		gradient, states := f.Param("gradient"), f.Param("states")
		low, high := f.limits()
		f.Repeat("positions", f.Param("n"), 8, func() {
			f.Load(0, 2, gradient)
			f.LoadNext(state, 2, states)
			for v := range neon.V(2) {
				f.Word(neon.FCMGT, inside, state+v, low)
				f.Bytes("VAND", v, v, inside)
				f.Word(neon.FCMGT, inside, high, state+v)
				f.Bytes("VAND", v, v, inside)
			}
			f.StoreNext(gradient, 0, 2)
		})
	})
}

// unpack gives each vector of four cells one byte of each row, as upper, upper, lower, lower in every
// cell, and then tests each pixel's own bit.
func (f *file) unpack() {
	const cell, above, below, spread, masks, full neon.V = 0, 4, 5, 6, 30, 31
	f.Kernel("unpackVector", "func(cells *uint32, upper, lower *uint64, n int)", func() {
		cells, upper, lower := f.Param("cells"), f.Param("upper"), f.Param("lower")
		f.Op("VMOVQ $0x0804080402010201, $0x8040804020102010, %v", masks)
		f.Splat(full, fullState)
		f.Repeat("words", f.Param("n"), 1, func() {
			f.Op("VLD1.P 8(%v), [%v.B8]", upper, above)
			f.Op("VLD1.P 8(%v), [%v.B8]", lower, below)
			f.Bytes("VZIP1", above, above, below)
			for _, zip := range []string{"VZIP1", "VZIP2"} {
				f.Bytes(zip, spread, above, above)
				for i := range neon.V(4) {
					f.Op("VDUP %v.S[%d], %v.S4", spread, i, cell+i)
					f.Bytes("VCMTST", cell+i, cell+i, masks)
					f.Bytes("VAND", cell+i, cell+i, full)
				}
				f.StoreNext(cells, cell, 4)
			}
		})
	})
}

// pack loads the upper pixels into even registers and the lower ones into odd registers, turns each
// into its bit of a byte, and adds neighbours three times over.
func (f *file) pack() {
	const lift, masks, topBit neon.V = 29, 30, 31
	f.Kernel("packVector", "func(upper, lower *uint64, cells *uint32, n int, lift uint32)", func() {
		rows, cells := []neon.R{f.Param("upper"), f.Param("lower")}, f.Param("cells")
		f.Op("VMOVQ $0x8040201008040201, $0x8040201008040201, %v", masks)
		f.Op("VDUP %v, %v.S4", f.Param("lift"), lift)
		f.Splat(topBit, 128)
		f.Repeat("words", f.Param("n"), 1, func() {
			for v := neon.V(0); v < 8; v += 2 {
				f.Op("VLD2.P 32(%v), %s", cells, v.List(2, "H8"))
			}
			for v := range neon.V(8) {
				f.Bytes("VADD", v, v, lift)
				f.Bytes("VCMTST", v, v, topBit)
				f.Bytes("VAND", v, v, masks)
			}
			for i, row := range rows {
				v := neon.V(i)
				f.Bytes("VADDP", v, v, v+2)
				f.Bytes("VADDP", v+4, v+4, v+6)
				f.Bytes("VADDP", v, v, v+4)
				f.Bytes("VADDP", v, v, v)
				f.Op("VST1.P [%v.B8], 8(%v)", v, row)
			}
		})
	})
}

func (f *file) split() {
	const zero, full neon.V = 30, 31
	f.Kernel("splitVector", "func(even, odd, sums *uint32, n int)", func() {
		halves, sums := []neon.R{f.Param("even"), f.Param("odd")}, f.Param("sums")
		f.Splat(zero, zeroSum)
		f.Splat(full, fullState)
		f.Repeat("cells", f.Param("n"), 4, func() {
			f.Op("VLD2.P 32(%v), [V0.S4, V1.S4]", sums)
			for i, half := range halves {
				v := neon.V(i)
				f.Word(neon.UQSUB, v, v, zero)
				f.Bytes("VUMIN", v, v, full)
				f.StoreNext(half, v, 1)
			}
		})
	})
}

func (f *file) merge() {
	const more, none, zero, full neon.V = 2, 29, 30, 31
	f.Kernel("mergeVector", "func(sums, even, odd *uint32, n int)", func() {
		sums, halves := f.Param("sums"), []neon.R{f.Param("even"), f.Param("odd")}
		f.Splat(none, 0)
		f.Splat(zero, zeroSum)
		f.Splat(full, fullState)
		f.Repeat("cells", f.Param("n"), 4, func() {
			f.Op("VLD2 (%v), [V0.S4, V1.S4]", sums)
			for i, half := range halves {
				v := neon.V(i)
				f.LoadNext(more, 1, half)
				f.Bytes("VEOR", v, v, zero) // flipping the top bit takes 128 away, and leaves a signed byte
				f.Bytes("VEOR", more, more, zero)
				f.Word(neon.SQADD, v, v, more)
				f.Word(neon.SMAX, v, v, none)
				f.Bytes("VUMIN", v, v, full)
			}
			f.Op("VST2.P [V0.S4, V1.S4], 32(%v)", sums)
		})
	})
}

func (f *file) extremes(name, mnemonic string) {
	f.Kernel(name+"Vector", "func(dst, a, b, c *uint8, n int)", func() {
		dst, sources := f.Param("dst"), []neon.R{f.Param("a"), f.Param("b"), f.Param("c")}
		f.Repeat("bytes", f.Param("n"), 32, func() {
			for i, source := range sources {
				f.LoadNext(neon.V(2*i), 2, source)
			}
			for v := range neon.V(2) {
				f.Bytes(mnemonic, v, v, v+2)
				f.Bytes(mnemonic, v, v, v+4)
			}
			f.StoreNext(dst, 0, 2)
		})
	})
}
