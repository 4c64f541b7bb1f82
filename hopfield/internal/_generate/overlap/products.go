package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/_generate/emit"
)

// multiplier returns an emitter that multiplies 62-bit lanes, in place, by
// 32-bit ones. AVX2 has only 32-bit products, so it takes 31 bits at a time.
func (s vectorSet) multiplier() func(wide, narrow reg.VecVirtual) {
	if s == avx512 {
		return func(wide, narrow reg.VecVirtual) { build.VPMULLQ(narrow, wide, wide) }
	}
	low31 := s.constant(1<<31 - 1)
	return func(wide, narrow reg.VecVirtual) {
		high := s.vector()
		build.VPSRLQ(operand.U8(31), wide, high)
		build.VPAND(low31, wide, wide)
		build.VPMULDQ(narrow, high, high)
		build.VPMULDQ(narrow, wide, wide)
		build.VPSLLQ(operand.U8(31), high, high)
		build.VPADDQ(high, wide, wide)
	}
}

// eachVector walks two slices of words together.
func (s vectorSet) eachVector(first, second string, body func(a, b operand.Mem)) {
	a, b := base(first), base(second)
	emit.Repeat("words", length(first), 8, func() {
		for offset := 0; offset < 64; offset += s.bytes {
			body(a.Offset(offset), b.Offset(offset))
		}
		emit.Advance(64, a.Base)
		emit.Advance(64, b.Base)
	})
}

func (s vectorSet) dot() {
	emit.Begin("dot"+s.suffix, "func(wide, narrow []int64) int64")
	sum, multiply := s.zeros(1)[0], s.multiplier()
	s.eachVector("wide", "narrow", func(wide, narrow operand.Mem) {
		v := s.load(wide)
		multiply(v, s.load(narrow))
		build.VPADDQ(v, sum, sum)
	})
	build.Store(s.total(sum), build.ReturnIndex(0))
	emit.End()
}

func (s vectorSet) addScaled() {
	emit.Begin("addScaled"+s.suffix, "func(dst, wide []int64, narrow int64)")
	narrow, multiply := s.broadcast(emit.Param("narrow")), s.multiplier()
	s.eachVector("dst", "wide", func(dst, wide operand.Mem) {
		v := s.load(wide)
		multiply(v, narrow)
		build.VPADDQ(dst, v, v)
		build.VMOVUPS(v, dst)
	})
	emit.End()
}

func (s vectorSet) signs() {
	emit.Begin("signs"+s.suffix, "func(dst []uint64, values []int32) uint32")
	dst, values, least := base("dst"), base("values"), s.constant(1<<64-1)
	lanes := s.bytes / 4
	emit.Repeat("words", length("dst"), 1, func() {
		for i := range 64 / lanes {
			v, negative := s.load(values.Offset(i*s.bytes)), build.GP32()
			if s == avx512 {
				mask := build.K()
				build.VPMOVD2M(v, mask)
				build.KMOVW(mask, negative)
				build.NOTL(negative)
				build.MOVW(negative.As16(), dst.Offset(2*i))
			} else {
				build.VMOVMSKPS(v, negative)
				build.NOTL(negative)
				build.MOVB(negative.As8(), dst.Offset(i))
			}
			build.VPABSD(v, v)
			build.VPMINUD(v, least, least)
		}
		emit.Advance(8, dst.Base)
		emit.Advance(256, values.Base)
	})
	pair, other, result := s.reduce(build.VPMINUD, least), build.XMM(), build.GP32()
	build.VPSRLQ(operand.U8(32), pair, other)
	build.VPMINUD(other, pair, pair)
	build.VMOVD(pair, result)
	build.Store(result, build.ReturnIndex(0))
	emit.End()
}
