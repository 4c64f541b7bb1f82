// Command conv generates the x86-64 assembly of package conv.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	build.ConstraintExpr("amd64,!purego")
	order := transposeOrder()
	for _, set := range []vectorSet{avx2, avxVNNI, avx512} {
		fire(set, order)
	}
	for _, set := range []vectorSet{avx2, avx512} {
		accumulate(set)
		correlate(set)
	}
	clamp()
	gate()
	unpack()
	pack()
	split()
	merge()
	extremes("highest", build.VPMAXUB)
	extremes("lowest", build.VPMINUB)
	build.Generate()
}

// A vectorSet is what the generators need to know of an instruction set.
type vectorSet struct {
	suffix string
	bytes  int // in a register
	unroll int // vectors of positions, or taps, that fit in registers beside four outputs
	all    []reg.VecPhysical
}

var (
	avx2    = vectorSet{"AVX2", 32, 2, registers(32)}
	avxVNNI = vectorSet{"AVXVNNI", 32, 3, registers(32)}
	avx512  = vectorSet{"AVX512", 64, 4, registers(64)}
)

func registers(bytes uint) []reg.VecPhysical {
	var all []reg.VecPhysical
	for _, r := range reg.Vector.Registers() {
		if r.Size() == bytes {
			all = append(all, r.(reg.VecPhysical))
		}
	}
	return all
}

// sum is the accumulator of output c for the u-th unrolled vector or tap.
func (s vectorSet) sum(u, c int) reg.VecPhysical { return s.all[4*u+c] }

// spare is the i-th register that no accumulator uses.
func (s vectorSet) spare(i int) reg.VecPhysical { return s.all[4*s.unroll+i] }

func at(base reg.Register, offset int) operand.Mem { return operand.Mem{Base: base, Disp: offset} }

// tap returns the address that the i-th entry at taps points to in src.
func tap(src, taps reg.Register, i int) reg.Register {
	address := build.GP64()
	build.MOVL(at(taps, 4*i), address.As32())
	build.LEAQ(operand.Mem{Base: src, Index: address, Scale: 4}, address)
	return address
}

// fourPlanes returns the addresses of four planes, pitch elements apart.
func fourPlanes(first, pitch reg.Register) [4]reg.Register {
	planes := [4]reg.Register{first}
	for c := 1; c < 4; c++ {
		planes[c] = build.GP64()
		build.LEAQ(operand.Mem{Base: planes[c-1], Index: pitch, Scale: 4}, planes[c])
	}
	return planes
}
