package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/_generate/emit"
)

// A plane's program is four biases, sixteen 16-bit gains, and then sixteen
// weights for each tap.
const gainsOffset, weightsOffset = 16, 48

// narrowing is the constant of that name in package conv.
const narrowing = 3

// transposeOrder is the byte shuffle from four runs of a channel to four cells.
func transposeOrder() operand.Mem {
	order := build.GLOBL("transposeOrder", build.RODATA|build.NOPTR)
	for cell := range 4 {
		build.DATA(4*cell, operand.U32(0x0c080400+0x01010101*cell))
	}
	return order
}

func fire(s vectorSet, orderTable operand.Mem) {
	emit.Begin("fire"+s.suffix, "func(dst *uint32, pitch, planes int, src, taps *uint32, count int, program *int8, n int, ceiling uint32)")
	k := fireKernel{vectorSet: s, order: s.all[15], full: s.all[14]}
	widest := 1
	if s.bytes == 64 {
		k.order, k.full, widest = s.all[31], s.all[30], s.unroll
	} else {
		splat(0x00010001, k.spare(5))
	}
	k.broadcast128(orderTable, k.order)
	splatRegister(build.Load(build.Param("ceiling"), build.GP32()), k.full)
	k.dst, k.pitch, k.src = emit.Param("dst"), emit.Param("pitch"), emit.Param("src")
	n := emit.Param("n")
	for vectors := widest; vectors >= 1; vectors-- {
		cells, name := vectors*s.bytes/4, fmt.Sprintf("by%d", vectors)
		build.Label(name)
		build.CMPQ(n, operand.U32(cells))
		build.JL(operand.LabelRef(name + "done"))
		k.block(name, vectors)
		emit.Advance(4*cells, k.dst, k.src)
		build.SUBQ(operand.U32(cells), n)
		build.JMP(operand.LabelRef(name))
		build.Label(name + "done")
	}
	emit.End()
}

type fireKernel struct {
	vectorSet
	order, full     reg.VecPhysical
	dst, pitch, src reg.Register
}

func splat(value uint32, to reg.VecPhysical) {
	r := build.GP32()
	build.MOVL(operand.U32(value), r)
	splatRegister(r, to)
}

func splatRegister(r reg.Register, to reg.VecPhysical) {
	build.VMOVD(r, reg.X0)
	build.VPBROADCASTD(reg.X0, to)
}

func (k fireKernel) broadcast128(from operand.Mem, to reg.VecPhysical) {
	if k.bytes == 64 {
		build.VBROADCASTI32X4(from, to)
	} else {
		build.VBROADCASTI128(from, to)
	}
}

// block computes every plane for that many vectors of cells.
func (k fireKernel) block(name string, vectors int) {
	out, program := emit.Copy(k.dst), emit.Param("program")
	emit.Repeat(name+"planes", emit.Param("planes"), 1, func() {
		for u := range vectors {
			for c := range 4 {
				build.VPBROADCASTD(at(program, 4*c), k.sum(u, c))
			}
		}
		head, taps := emit.Copy(program), emit.Param("taps")
		emit.Advance(weightsOffset, program)
		if k.bytes == 64 {
			emit.Repeat(name+"taps", emit.Param("count"), 1, func() { k.oneTap(taps, program, vectors) })
		} else {
			emit.Repeat(name+"taps", emit.Param("count"), 4, func() { k.fourTaps(taps, program) })
		}
		k.saturate(out, head, vectors)
		build.LEAQ(at(out, 0).Idx(k.pitch, 4), out)
	})
}

func (k fireKernel) oneTap(taps, weights reg.Register, vectors int) {
	input := tap(k.src, taps, 0)
	for u := range vectors {
		build.VMOVDQU32(at(input, u*k.bytes), k.spare(4+u))
	}
	for c := range 4 {
		build.VPBROADCASTD(at(weights, 4*c), k.spare(c))
		for u := range vectors {
			build.VPDPBUSD(k.spare(c), k.spare(4+u), k.sum(u, c))
		}
	}
	emit.Advance(4, taps)
	emit.Advance(16, weights)
}

// fourTaps adds four taps in 16 bits before it widens them, which saves three
// multiplications in eight. The weights are scaled so that this cannot overflow.
func (k fireKernel) fourTaps(taps, weights reg.Register) {
	ones := k.spare(5)
	for t := range 4 {
		build.VMOVDQU(at(tap(k.src, taps, t), 0), k.sum(1, t))
	}
	for c := range 4 {
		for t := range 4 {
			build.VPBROADCASTD(at(weights, 16*t+4*c), k.spare(t))
			build.VPMADDUBSW(k.spare(t), k.sum(1, t), k.spare(t))
		}
		build.VPADDW(k.spare(1), k.spare(0), k.spare(0))
		build.VPADDW(k.spare(3), k.spare(2), k.spare(2))
		build.VPADDW(k.spare(2), k.spare(0), k.spare(0))
		build.VPMADDWD(ones, k.spare(0), k.spare(0))
		build.VPADDD(k.spare(0), k.sum(0, c), k.sum(0, c))
	}
	emit.Advance(16, taps)
	emit.Advance(64, weights)
}

// saturate scales the sums, clamps them to [0, ceiling] and stores them as cells.
func (k fireKernel) saturate(out, head reg.Register, vectors int) {
	k.broadcast128(at(head, gainsOffset), k.spare(0))
	k.broadcast128(at(head, gainsOffset+16), k.spare(1))
	for u := range vectors {
		for c := range 4 {
			build.VPSRAD(operand.U8(narrowing), k.sum(u, c), k.sum(u, c))
		}
		first, second := k.sum(u, 0), k.sum(u, 2)
		build.VPACKSSDW(k.sum(u, 1), first, first)
		build.VPACKSSDW(k.sum(u, 3), second, second)
		build.VPMULHRSW(k.spare(0), first, first)
		build.VPMULHRSW(k.spare(1), second, second)
		build.VPACKUSWB(second, first, first)
		build.VPMINUB(k.full, first, first)
		build.VPSHUFB(k.order, first, first)
		build.VMOVUPS(first, at(out, u*k.bytes))
	}
}
