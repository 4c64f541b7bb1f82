package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/_generate/emit"
)

func accumulate(s vectorSet) {
	emit.Begin("accumulate"+s.suffix, "func(dst *float32, pitch int, src *float32, taps *uint32, count int, weights *float32, n int)")
	dst, src, n := fourPlanes(emit.Param("dst"), emit.Param("pitch")), emit.Param("src"), emit.Param("n")
	eachSum := func(f func(memory operand.Mem, sum reg.VecPhysical)) {
		for u := range s.unroll {
			for c, plane := range dst {
				f(at(plane, u*s.bytes), s.sum(u, c))
			}
		}
	}
	emit.Repeat("positions", n, s.unroll*s.bytes/4, func() {
		eachSum(func(memory operand.Mem, sum reg.VecPhysical) { build.VMOVUPS(memory, sum) })
		taps, weights := emit.Param("taps"), emit.Param("weights")
		emit.Repeat("taps", emit.Param("count"), 1, func() {
			input := tap(src, taps, 0)
			for u := range s.unroll {
				build.VMOVUPS(at(input, u*s.bytes), s.spare(4+u))
			}
			for c := range 4 {
				build.VBROADCASTSS(at(weights, 4*c), s.spare(c))
				for u := range s.unroll {
					build.VFMADD231PS(s.spare(c), s.spare(4+u), s.sum(u, c))
				}
			}
			emit.Advance(4, taps)
			emit.Advance(16, weights)
		})
		eachSum(func(memory operand.Mem, sum reg.VecPhysical) { build.VMOVUPS(sum, memory) })
		emit.Advance(s.unroll*s.bytes, append(dst[:], src)...)
	})
	emit.End()
}

func correlate(s vectorSet) {
	emit.Begin("correlate"+s.suffix, "func(sums, planes *float32, pitch int, src *float32, taps *uint32, n int)")
	planes, src, taps := fourPlanes(emit.Param("planes"), emit.Param("pitch")), emit.Param("src"), emit.Param("taps")
	inputs := make([]reg.Register, s.unroll)
	for u := range inputs {
		inputs[u] = tap(src, taps, u)
		for c := range 4 {
			build.VXORPS(s.sum(u, c).AsX(), s.sum(u, c).AsX(), s.sum(u, c).AsX())
		}
	}
	position := build.GP64()
	build.XORQ(position, position)
	emit.Repeat("positions", emit.Param("n"), s.bytes/4, func() {
		for c, plane := range planes {
			build.VMOVUPS(at(plane, 0).Idx(position, 1), s.spare(c))
		}
		for u, input := range inputs {
			build.VMOVUPS(at(input, 0).Idx(position, 1), s.spare(4+u))
			for c := range 4 {
				build.VFMADD231PS(s.spare(c), s.spare(4+u), s.sum(u, c))
			}
		}
		emit.Advance(s.bytes, position)
	})
	sums := emit.Param("sums")
	for u := range s.unroll {
		var half [4]reg.Register
		for c := range half {
			half[c] = s.sum(u, c).AsY()
			if s.bytes == 64 {
				build.VEXTRACTF32X8(operand.U8(1), s.sum(u, c), s.spare(0).AsY())
				build.VADDPS(s.spare(0).AsY(), half[c], half[c])
			}
		}
		build.VHADDPS(half[1], half[0], half[0])
		build.VHADDPS(half[3], half[2], half[2])
		build.VHADDPS(half[2], half[0], half[0])
		low, high := s.sum(u, 0).AsX(), s.sum(u, 1).AsX()
		build.VEXTRACTF128(operand.U8(1), half[0], high)
		build.VADDPS(high, low, low)
		build.VADDPS(at(sums, 16*u), low, low)
		build.VMOVUPS(low, at(sums, 16*u))
	}
	emit.End()
}

func broadcastParam(name string) reg.VecVirtual {
	v := build.YMM()
	build.VBROADCASTSS(build.Load(build.Param(name), build.XMM()), v)
	return v
}

// The element-wise kernels wait on the cache, so AVX2 serves AVX-512 too.

func clamp() {
	emit.Begin("clampVector", "func(values *float32, n int, low, high float32)")
	values, low, high, v := emit.Param("values"), broadcastParam("low"), broadcastParam("high"), build.YMM()
	emit.Repeat("positions", emit.Param("n"), 8, func() {
		build.VMAXPS(at(values, 0), low, v)
		build.VMINPS(v, high, v)
		build.VMOVUPS(v, at(values, 0))
		emit.Advance(32, values)
	})
	emit.End()
}

func gate() {
	const less, greater = operand.U8(0x11), operand.U8(0x1e)
	emit.Begin("gateVector", "func(gradient, states *float32, n int, low, high float32)")
	gradient, states, low, high := emit.Param("gradient"), emit.Param("states"), broadcastParam("low"), broadcastParam("high")
	above, below := build.YMM(), build.YMM()
	emit.Repeat("positions", emit.Param("n"), 8, func() {
		build.VCMPPS(less, at(states, 0), low, above)
		build.VCMPPS(greater, at(states, 0), high, below)
		build.VANDPS(above, below, below)
		build.VANDPS(at(gradient, 0), below, below)
		build.VMOVUPS(below, at(gradient, 0))
		emit.Advance(32, gradient, states)
	})
	emit.End()
}
