package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/_generate/emit"
)

// A plane's program is four biases, sixteen 16-bit gains, and then sixteen
// weights for each tap. Under AVX2, each span of taps follows its length.
const gainsOffset, weightsOffset = 16, 48

// These are the constants of the same names in package conv.
const narrowing, cellBlock = 3, 16

// transposeOrder is the byte shuffle from four runs of a channel to four cells.
func transposeOrder() operand.Mem {
	order := build.GLOBL("transposeOrder", build.RODATA|build.NOPTR)
	for cell := range 4 {
		build.DATA(4*cell, operand.U32(0x0c080400+0x01010101*cell))
	}
	return order
}

type fireKernel struct {
	vectorSet
	order, ceiling  operand.Mem
	totals          operand.Mem // under AVX2, the 32-bit sums of the spans so far
	dst, pitch, src reg.Register
}

func fire(s vectorSet, order operand.Mem) {
	emit.Begin("fire"+s.suffix,
		"func(dst *uint32, pitch, planes int, src, taps *uint32, count int, program *byte, n int, ceiling uint32)")
	k := fireKernel{vectorSet: s, order: order, ceiling: build.AllocLocal(8)}
	build.MOVL(build.Load(build.Param("ceiling"), build.GP32()), k.ceiling)
	if k.inSpans() {
		k.totals = alignedLocal(4*s.unroll*s.bytes, s.bytes)
		splat(0x00010001, k.ones())
	}
	k.dst, k.pitch, k.src = emit.Param("dst"), emit.Param("pitch"), emit.Param("src")
	n, lanes := emit.Param("n"), s.bytes/4
	for vectors := s.unroll; vectors*lanes >= cellBlock; vectors-- {
		cells, name := vectors*lanes, fmt.Sprintf("by%d", vectors)
		done := operand.LabelRef(name + "done")
		build.Label(name)
		build.CMPQ(n, operand.U32(cells))
		build.JL(done)
		if cells%cellBlock != 0 { // never leave half a block alone
			build.CMPQ(n, operand.U32(cells+cellBlock/2))
			build.JE(done)
		}
		k.block(name, vectors)
		emit.Advance(4*cells, k.dst, k.src)
		build.SUBQ(operand.U32(cells), n)
		build.JMP(operand.LabelRef(name))
		build.Label(string(done))
	}
	emit.End()
}

// inSpans reports whether the set has no dot product, and so adds spans of taps in 16 bits.
func (k fireKernel) inSpans() bool { return k.suffix == avx2.suffix }

func (k fireKernel) ones() reg.VecPhysical { return k.all[15] }

func alignedLocal(bytes, alignment int) operand.Mem {
	address := build.GP64()
	build.LEAQ(build.AllocLocal(bytes+alignment).Offset(alignment), address)
	build.ANDQ(operand.I8(-alignment), address)
	return at(address, 0)
}

func splat(value uint32, to reg.VecPhysical) {
	r := build.GP32()
	build.MOVL(operand.U32(value), r)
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
		if k.inSpans() {
			k.addSpans(name, taps, program, vectors)
		} else {
			k.addTaps(name, taps, program, emit.Param("count"), vectors)
		}
		k.saturate(out, head, vectors)
		build.LEAQ(at(out, 0).Idx(k.pitch, 4), out)
	})
}

// addSpans adds each span of taps in 16 bits, and widens the sums only at its end.
func (k fireKernel) addSpans(name string, taps, program reg.Register, vectors int) {
	left, length := emit.Param("count"), build.GP64()
	build.Label(name + "spans")
	for i, sum := range k.all[:4*vectors] {
		build.VMOVDQA(sum, k.totals.Offset(i*k.bytes))
	}
	build.MOVL(at(program, 0), length.As32())
	emit.Advance(4, program)
	build.SUBQ(length, left)
	k.addTaps(name, taps, program, length, vectors)
	for i, sum := range k.all[:4*vectors] {
		build.VPMADDWD(k.ones(), sum, sum)
		build.VPADDD(k.totals.Offset(i*k.bytes), sum, sum)
	}
	build.TESTQ(left, left)
	build.JG(operand.LabelRef(name + "spans"))
}

// addTaps adds count taps to the sums, uses count up, and leaves taps and weights after them.
func (k fireKernel) addTaps(name string, taps, weights, count reg.Register, vectors int) {
	// One index serves both lists: it counts the bytes of taps, up to zero.
	index, offset, weight := count, build.GP64(), k.spare(k.unroll)
	build.SHLQ(operand.U8(2), index)
	build.ADDQ(index, taps)
	build.LEAQ(at(weights, 0).Idx(index, 4), weights)
	build.NEGQ(index)
	oneTap := func(multiply func(weights, states, sum reg.VecPhysical)) {
		build.MOVL(at(taps, 0).Idx(index, 1), offset.As32())
		for u := range vectors {
			build.VMOVUPS(at(k.src, u*k.bytes).Idx(offset, 4), k.spare(u))
		}
		for c := range 4 {
			build.VPBROADCASTD(at(weights, 4*c).Idx(index, 4), weight)
			for u := range vectors {
				multiply(weight, k.spare(u), k.sum(u, c))
			}
		}
		build.ADDQ(operand.U8(4), index)
	}
	if k.inSpans() { // the first tap of a span replaces the sums
		oneTap(func(weights, states, sum reg.VecPhysical) { build.VPMADDUBSW(weights, states, sum) })
		build.JZ(operand.LabelRef(name + "added"))
	}
	build.Label(name + "taps")
	oneTap(k.multiplyAdd)
	build.JNZ(operand.LabelRef(name + "taps"))
	build.Label(name + "added")
}

func (k fireKernel) multiplyAdd(weights, states, sum reg.VecPhysical) {
	switch {
	case k.inSpans():
		product := k.spare(k.unroll + 1)
		build.VPMADDUBSW(weights, states, product)
		build.VPADDW(product, sum, sum)
	case k.bytes == 64:
		build.VPDPBUSD(weights, states, sum)
	default:
		emit.VexVPDPBUSD(weights, states, sum)
	}
}

// saturate scales the sums, clamps them to [0, ceiling] and stores them as cells.
func (k fireKernel) saturate(out, head reg.Register, vectors int) {
	ceiling, order := k.spare(2), k.spare(3)
	k.broadcast128(at(head, gainsOffset), k.spare(0))
	k.broadcast128(at(head, gainsOffset+16), k.spare(1))
	build.VPBROADCASTD(k.ceiling, ceiling)
	k.broadcast128(k.order, order)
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
		build.VPMINUB(ceiling, first, first)
		build.VPSHUFB(order, first, first)
		build.VMOVUPS(first, at(out, u*k.bytes))
	}
}
