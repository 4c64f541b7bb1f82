package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/_generate/emit"
)

// middleSwapped is the VPERMQ order that exchanges the two middle quarters of a vector.
const middleSwapped = operand.U8(0b11_01_10_00)

// sumConstants returns vectors with 128, the sum of no input, and 64, the highest state, in every byte.
func sumConstants() (zero, full reg.VecPhysical) {
	splat(0x80808080, reg.Y14)
	splat(0x40404040, reg.Y15)
	return reg.Y14, reg.Y15
}

func split() {
	emit.Begin("splitVector", "func(even, odd, sums *uint32, n int)")
	even, odd, sums := emit.Param("even"), emit.Param("odd"), emit.Param("sums")
	zero, full := sumConstants()
	emit.Repeat("cells", emit.Param("n"), 8, func() {
		for i, v := range []reg.VecPhysical{reg.Y0, reg.Y1} {
			build.VMOVDQU(at(sums, 32*i), v)
			build.VPSUBUSB(zero, v, v)
			build.VPMINUB(full, v, v)
		}
		for i, to := range []reg.Register{even, odd} {
			build.VSHUFPS([]operand.U8{0b10_00_10_00, 0b11_01_11_01}[i], reg.Y1, reg.Y0, reg.Y2)
			build.VPERMQ(middleSwapped, reg.Y2, reg.Y2)
			build.VMOVDQU(reg.Y2, at(to, 0))
		}
		emit.Advance(32, even, odd)
		emit.Advance(64, sums)
	})
	emit.End()
}

func merge() {
	emit.Begin("mergeVector", "func(sums, even, odd *uint32, n int)")
	sums, even, odd := emit.Param("sums"), emit.Param("even"), emit.Param("odd")
	zero, full := sumConstants()
	build.VPXOR(reg.Y13, reg.Y13, reg.Y13)
	emit.Repeat("cells", emit.Param("n"), 8, func() {
		build.VPERMQ(middleSwapped, at(even, 0), reg.Y0)
		build.VPERMQ(middleSwapped, at(odd, 0), reg.Y1)
		build.VPUNPCKLDQ(reg.Y1, reg.Y0, reg.Y2)
		build.VPUNPCKHDQ(reg.Y1, reg.Y0, reg.Y3)
		for i, v := range []reg.VecPhysical{reg.Y2, reg.Y3} {
			build.VPXOR(zero, v, v) // flipping the top bit takes 128 away, and leaves a signed byte
			build.VPXOR(at(sums, 32*i), zero, reg.Y0)
			build.VPADDSB(reg.Y0, v, v)
			build.VPMAXSB(reg.Y13, v, v)
			build.VPMINSB(full, v, v)
			build.VMOVDQU(v, at(sums, 32*i))
		}
		emit.Advance(32, even, odd)
		emit.Advance(64, sums)
	})
	emit.End()
}
