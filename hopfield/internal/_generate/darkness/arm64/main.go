// Command arm64 generates the NEON assembly of package darkness. Each cell has a 32-bit lane.
package main

import (
	"math"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/_generate/neon"
)

// The registers.
const (
	cell, state, work neon.V = 0, 1, 2
	pixels            neon.V = 4 // four
	high, low, paper  neon.V = 8, 9, 10
	ground, scales    neon.V = 11, 12
	top, step         neon.V = 13, 14 // the current scale

	zero, lowByte, dimmest, unit, paperState, full neon.V = 26, 27, 28, 29, 30, 31
)

type file struct{ neon.File }

func (f *file) lanes(mnemonic string, dst, a, b neon.V) {
	f.Op("%s %v.S4, %v.S4, %v.S4", mnemonic, b, a, dst)
}

func (f *file) shift(mnemonic string, dst, src neon.V, by int) {
	f.Op("%s $%d, %v.S4, %v.S4", mnemonic, by, src, dst)
}

// newScale sets the current scale. Its unit, in levels, is in work.
func (f *file) newScale(ground neon.V) {
	f.Word(neon.UCVTF, step, work)
	f.Word(neon.FDIV, step, unit, step)
	f.Word(neon.FCVTZU, step, step)
	f.Word(neon.MUL, top, ground, step)
	f.lanes("VADD", top, top, paperState)
}

// addState shifts the state of a level into the top byte of cell.
func (f *file) addState(level neon.V) {
	f.Word(neon.MUL, state, level, step)
	f.lanes("VSUB", state, top, state)
	f.Word(neon.SMAX32, state, state, zero)
	f.shift("VUSHR", state, state, 16)
	f.lanes("VUMIN", state, state, full)
	f.shift("VUSHR", cell, cell, 8)
	f.shift("VSLI", cell, state, 24)
}

func (f *file) storePixels(plane neon.R) {
	for i := range neon.V(4) {
		f.addState(pixels + i)
	}
	f.StoreNext(plane, cell, 1)
}

func (f *file) measure() {
	page, near, around, scalesAt := f.Param("page"), f.Param("near"), f.Param("around"), f.Param("scales")
	rows := []neon.R{f.Param("upper"), f.Param("lower")}
	levels, r := []neon.R{f.Param("high"), f.Param("low"), f.Param("paper"), f.Param("ground")}, f.Register()
	for i, value := range []uint32{0, 255, 48, math.Float32bits(32 << 16), 8<<16 + 1<<15, 64} {
		f.Op("MOVD $%d, %v", value, r)
		f.Op("VDUP %v, %v.S4", r, zero+neon.V(i))
	}
	f.Repeat("cells", f.Param("n"), 4, func() {
		for i, row := range rows {
			left := pixels + neon.V(2*i)
			f.Op("VLD1.P 8(%v), [%v.B8]", row, left)
			f.Op("VUXTL %v.H4, %[1]v.S4", left)
			f.shift("VUSHR", left+1, left, 8)
			f.Bytes("VAND", left, left, lowByte)
		}
		for i, from := range levels {
			v := high + neon.V(i)
			f.Op("VLD1.P 4(%v), %v.S[0]", from, v)
			f.Op("VUXTL %v.B8, %[1]v.H8", v)
			f.Op("VUXTL %v.H4, %[1]v.S4", v)
		}
		f.LoadNext(scales, 1, scalesAt)

		f.lanes("VSUB", state, ground, low)
		f.shift("VUSHR", work, scales, 16)
		f.Word(neon.SMAX32, work, work, state)
		f.newScale(ground)
		f.storePixels(near)

		f.shift("VUSHR", work, scales, 8)
		f.Bytes("VAND", work, work, lowByte)
		f.Bytes("VAND", ground, scales, lowByte)
		f.newScale(ground)
		f.storePixels(page)
		for _, level := range []neon.V{paper, low, high} {
			f.addState(level)
		}

		f.lanes("VUMAX", state, paper, dimmest)
		f.shift("VSHL", work, state, 2)
		f.lanes("VADD", work, work, state)
		f.shift("VUSHR", work, work, 3)
		f.newScale(paper)
		f.addState(low)
		f.StoreNext(around, cell, 1)
	})
}

func main() {
	var f file
	f.Kernel("measure", "func(page, near, around, scales *uint32, upper, lower, high, low, paper, ground *uint8, n int)",
		f.measure)
	f.Save("../darkness")
}
