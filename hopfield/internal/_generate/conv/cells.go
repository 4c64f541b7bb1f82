package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/_generate/emit"
)

// These kernels move eight cells a vector and wait on memory, so AVX2 serves AVX-512 too.

// table declares 32 bytes of constants.
func table(name string, byteAt func(i int) byte) operand.Mem {
	data := build.GLOBL(name, build.RODATA|build.NOPTR)
	for i := 0; i < 32; i += 8 {
		var word uint64
		for j := range 8 {
			word |= uint64(byteAt(i+j)) << (8 * j)
		}
		build.DATA(i, operand.U64(word))
	}
	return data
}

func unpack() {
	// Byte i of a vector is pixel i%4 of cell i/4. It takes its bit from 16 upper and 16 lower ones.
	sources := table("pixelSources", func(i int) byte { return byte(i&2 + i/16) })
	masks := table("pixelMasks", func(i int) byte { return 1 << (i/4%4*2 + i&1) })
	fulls := table("fullStates", func(int) byte { return 64 })
	emit.Begin("unpackVector", "func(cells *uint32, upper, lower *uint64, n int)")
	cells, upper, lower := emit.Param("cells"), emit.Param("upper"), emit.Param("lower")
	source, mask, full, both, v := build.YMM(), build.YMM(), build.YMM(), build.YMM(), build.YMM()
	build.VMOVDQU(sources, source)
	build.VMOVDQU(masks, mask)
	build.VMOVDQU(fulls, full)
	emit.Repeat("words", emit.Param("n"), 1, func() {
		build.VPBROADCASTQ(at(upper, 0), both)
		build.VPBROADCASTQ(at(lower, 0), v)
		build.VPUNPCKLWD(v, both, both)
		for quarter := range 4 {
			build.VPSHUFD(operand.U8(quarter), both, v)
			build.VPSHUFB(source, v, v)
			build.VPAND(mask, v, v)
			build.VPCMPEQB(mask, v, v)
			build.VPAND(full, v, v)
			build.VMOVDQU(v, at(cells, 32*quarter))
		}
		emit.Advance(8, upper, lower)
		emit.Advance(128, cells)
	})
	emit.End()
}

func pack() {
	// Within each half of a vector, the upper pixels first and then the lower ones.
	rows := table("pixelRows", func(i int) byte { return byte(i%8/2*4 + i%16/8*2 + i&1) })
	emit.Begin("packVector", "func(upper, lower *uint64, cells *uint32, n int, lift uint32)")
	upper, lower, cells := emit.Param("upper"), emit.Param("lower"), emit.Param("cells")
	order, lift, v, signs := build.YMM(), build.YMM(), build.YMM(), build.GP32()
	build.VMOVDQU(rows, order)
	build.VMOVD(build.Load(build.Param("lift"), build.GP32()), lift.AsX())
	build.VPBROADCASTD(lift.AsX(), lift)
	emit.Repeat("words", emit.Param("n"), 1, func() {
		for quarter := range 4 {
			build.VPADDB(at(cells, 32*quarter), lift, v)
			build.VPSHUFB(order, v, v)
			build.VPERMQ(operand.U8(0b11_01_10_00), v, v)
			build.VPMOVMSKB(v, signs)
			build.MOVW(signs.As16(), at(upper, 2*quarter))
			build.SHRL(operand.U8(16), signs)
			build.MOVW(signs.As16(), at(lower, 2*quarter))
		}
		emit.Advance(8, upper, lower)
		emit.Advance(128, cells)
	})
	emit.End()
}
