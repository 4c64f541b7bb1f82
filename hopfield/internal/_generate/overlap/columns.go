package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/_generate/emit"
)

// The layout of overlap.Columns.
const (
	groupRows = 32
	tileBytes = 64 * 4
)

// eachRow walks a slice of 64-bit values beside the bits of a column. It gives
// body each vector of values with its bits: a mask register under AVX-512, and
// under AVX2 a vector with each bit at the top of its lane.
func (s vectorSet) eachRow(slice string, body func(i int, values operand.Mem, bits reg.Register)) {
	values, column := base(slice), base("column")
	var toTop reg.VecVirtual
	if s == avx2 {
		toTop = s.vector()
		packed := s.constant(0x3c3d3e3f) // the shifts for bits 0 to 3
		build.VPMOVZXBQ(packed.AsX(), toTop)
	}
	emit.Repeat("groups", length(slice), groupRows, func() {
		word := s.vector()
		if s == avx2 {
			build.VPBROADCASTD(column, word)
		}
		for i := range groupRows * 8 / s.bytes {
			if s == avx512 {
				mask := build.K()
				build.KMOVB(column.Offset(i), mask)
				body(i, values.Offset(i*s.bytes), mask)
				continue
			}
			bits := s.vector()
			build.VPSLLVQ(toTop, word, bits)
			build.VPSRLQ(operand.U8(4), word, word)
			body(i, values.Offset(i*s.bytes), bits)
		}
		emit.Advance(groupRows*8, values.Base)
		emit.Advance(tileBytes, column.Base)
	})
}

func (s vectorSet) signedSum() {
	emit.Begin("signedSum"+s.suffix, "func(values []int64, column []uint32) int64")
	all, chosen, zero := s.zeros(4), s.zeros(4), s.zeros(1)[0]
	s.eachRow("values", func(i int, values operand.Mem, bits reg.Register) {
		v := s.load(values)
		i %= len(all)
		build.VPADDQ(v, all[i], all[i])
		if s == avx512 {
			build.VPADDQ(v, chosen[i], bits, chosen[i])
		} else {
			build.VBLENDVPD(bits, v, zero, v)
			build.VPADDQ(v, chosen[i], chosen[i])
		}
	})
	for i, v := range chosen {
		build.VPADDQ(v, v, v)
		build.VPSUBQ(all[i], v, v)
	}
	build.Store(s.total(chosen...), build.ReturnIndex(0))
	emit.End()
}

func (s vectorSet) addSigned() {
	emit.Begin("addSigned"+s.suffix, "func(dst []int64, column []uint32, scale int64)")
	plus, minus := s.broadcast(emit.Param("scale")), s.zeros(1)[0]
	build.VPSUBQ(plus, minus, minus)
	s.eachRow("dst", func(_ int, dst operand.Mem, bits reg.Register) {
		v := s.vector()
		if s == avx512 {
			build.VPBLENDMQ(plus, minus, bits, v)
		} else {
			build.VBLENDVPD(bits, plus, minus, v)
		}
		build.VPADDQ(dst, v, v)
		build.VMOVUPS(v, dst)
	})
	emit.End()
}

// combine looks sums up with VPERMD, whose table is one register: 16 sums for
// four rows under AVX-512, and 8 for three under AVX2. It ignores the higher
// bits of an index, so shifting is all that a column's word needs.
func (s vectorSet) combine() {
	const vectors = 4 // of columns at a time
	span := map[vectorSet]int{avx2: 3, avx512: 4}[s]
	emit.Begin("combine"+s.suffix, "func(dst []int32, words []uint32, sums []int32)")
	dst, tile := base("dst"), base("words")
	emit.Repeat("tiles", length("dst"), tileBytes/4, func() {
		var words operand.Mem
		for part := 0; part < tileBytes; part += vectors * s.bytes {
			totals, sums := s.zeros(vectors), base("sums")
			words = operand.Mem{Base: emit.Copy(tile.Base)}
			lookups := (groupRows + span - 1) / span
			emit.Repeat(fmt.Sprint("groups", part), length("sums"), lookups<<span, func() {
				indices := make([]reg.VecVirtual, vectors)
				for i := range indices {
					indices[i] = s.load(words.Offset(part + i*s.bytes))
				}
				for lookup := range lookups {
					table := s.load(sums.Offset(lookup * s.bytes))
					for i, index := range indices {
						if lookup > 0 {
							build.VPSRLD(operand.U8(span), index, index)
						}
						v := s.vector()
						build.VPERMD(table, index, v)
						build.VPADDD(v, totals[i], totals[i])
					}
				}
				emit.Advance(lookups*s.bytes, sums.Base)
				emit.Advance(tileBytes, words.Base)
			})
			for i, total := range totals {
				build.VMOVUPS(total, dst.Offset(part+i*s.bytes))
			}
		}
		build.MOVQ(words.Base, tile.Base)
		emit.Advance(tileBytes, dst.Base)
	})
	emit.End()
}
