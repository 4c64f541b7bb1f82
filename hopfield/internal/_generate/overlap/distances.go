package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/_generate/emit"
)

// addDistances takes four rows at a time, which share the loads of the probe
// and one reduction, and then the rest singly.
func (s vectorSet) addDistances() {
	emit.Begin("addDistances"+s.suffix, "func(dst []int64, rows []uint64, stride int, probe []uint64)")
	dst, left, rows, stride := base("dst"), length("dst"), base("rows"), emit.Param("stride")
	build.SHLQ(operand.U8(3), stride)
	addCount := s.populationCounter()
	for _, n := range []int{4, 1} {
		top, done := fmt.Sprintf("rows%d", n), fmt.Sprintf("done%d", n)
		build.Label(top)
		build.CMPQ(left, operand.U8(n))
		build.JL(operand.LabelRef(done))
		starts := make([]operand.Mem, n)
		for i := range starts {
			starts[i] = operand.Mem{Base: emit.Copy(rows.Base)}
			build.ADDQ(stride, rows.Base)
		}
		sums, probe, at := s.zeros(n), base("probe"), build.GP64()
		build.XORQ(at, at)
		emit.Repeat(top+"words", length("probe"), 8, func() {
			var words []reg.VecVirtual
			for offset := 0; offset < 64; offset += s.bytes {
				words = append(words, s.load(probe.Idx(at, 1).Offset(offset)))
			}
			for i, start := range starts {
				addCount(sums[i], start.Idx(at, 1), words)
			}
			build.ADDQ(operand.U8(64), at)
		})
		if n == 1 {
			build.ADDQ(s.total(sums...), dst)
		} else {
			s.addFourTotals(dst, sums)
		}
		emit.Advance(8*n, dst.Base)
		build.SUBQ(operand.U8(n), left)
		build.JMP(operand.LabelRef(top))
		build.Label(done)
	}
	emit.End()
}

// populationCounter returns an emitter that adds to the lanes of sum the bits
// in which 64 bytes of a row differ from the probe. AVX2 looks up each nibble's
// count (Muła, Kurz and Lemire, 2018).
func (s vectorSet) populationCounter() func(sum reg.VecVirtual, row operand.Mem, probe []reg.VecVirtual) {
	if s == avx512 {
		return func(sum reg.VecVirtual, row operand.Mem, probe []reg.VecVirtual) {
			v := s.vector()
			s.xor(row, probe[0], v)
			build.VPOPCNTQ(v, v)
			build.VPADDQ(v, sum, sum)
		}
	}
	counts, nibble, zero := s.constant(0x0302020102010100), s.constant(0x0f0f0f0f0f0f0f0f), s.zeros(1)[0]
	build.VPUNPCKLQDQ(s.constant(0x0403030203020201), counts, counts)
	return func(sum reg.VecVirtual, row operand.Mem, probe []reg.VecVirtual) {
		var bytes reg.VecVirtual
		for i, words := range probe {
			low, high := s.vector(), s.vector()
			s.xor(row.Offset(i*s.bytes), words, low)
			build.VPSRLW(operand.U8(4), low, high)
			for _, half := range []reg.VecVirtual{low, high} {
				build.VPAND(nibble, half, half)
				build.VPSHUFB(half, counts, half)
				if bytes == nil {
					bytes = half
				} else {
					build.VPADDB(half, bytes, bytes)
				}
			}
		}
		build.VPSADBW(zero, bytes, bytes)
		build.VPADDQ(bytes, sum, sum)
	}
}

// addFourTotals adds the total of each of four vectors to its own word of dst.
func (s vectorSet) addFourTotals(dst operand.Mem, sums []reg.VecVirtual) {
	pair := func(a, b reg.VecVirtual) reg.Register {
		low := s.vector()
		build.VPUNPCKLQDQ(b, a, low)
		build.VPUNPCKHQDQ(b, a, a)
		build.VPADDQ(low, a, a)
		s.halve(build.VPADDQ, a)
		return a.AsY()
	}
	first, second, low := pair(sums[0], sums[1]), pair(sums[2], sums[3]), build.YMM()
	build.VPERM2I128(operand.U8(0x20), second, first, low)
	build.VPERM2I128(operand.U8(0x31), second, first, first)
	build.VPADDQ(low, first, first)
	build.VPADDQ(dst, first, first)
	build.VMOVDQU(first, dst)
}
