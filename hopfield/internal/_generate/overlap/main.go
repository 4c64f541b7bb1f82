// Command overlap generates the x86-64 assembly of package overlap. The plain Go
// twin of each kernel, in that package, is its specification.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/_generate/emit"
)

func main() {
	build.ConstraintExpr("amd64,!purego")
	for _, set := range []vectorSet{avx2, avx512} {
		set.addDistances()
		set.dot()
		set.addScaled()
		set.signs()
		set.signedSum()
		set.addSigned()
		set.combine()
	}
	prefetch()
	build.Generate()
}

func prefetch() {
	emit.Begin("prefetch", "func(first *byte, n int)")
	line := emit.Param("first")
	emit.Repeat("lines", emit.Param("n"), 64, func() {
		build.PREFETCHT0(operand.Mem{Base: line})
		emit.Advance(64, line)
	})
	build.RET()
}

// A vectorSet is an instruction set. Its methods emit code.
type vectorSet struct {
	suffix string
	bytes  int // in a register
}

var (
	avx2   = vectorSet{"AVX2", 32}
	avx512 = vectorSet{"AVX512", 64}
)

func (s vectorSet) vector() reg.VecVirtual {
	if s == avx512 {
		return build.ZMM()
	}
	return build.YMM()
}

// zeros returns n cleared vectors.
func (s vectorSet) zeros(n int) []reg.VecVirtual {
	vectors := make([]reg.VecVirtual, n)
	for i := range vectors {
		vectors[i] = s.vector()
		s.xor(vectors[i], vectors[i], vectors[i])
	}
	return vectors
}

func (s vectorSet) load(from operand.Op) reg.VecVirtual {
	v := s.vector()
	build.VMOVUPS(from, v)
	return v
}

// broadcast returns a vector with the register's value in each 64-bit lane.
func (s vectorSet) broadcast(from reg.Register) reg.VecVirtual {
	v := s.vector()
	build.VMOVQ(from, v.AsX())
	build.VPBROADCASTQ(v.AsX(), v)
	return v
}

func (s vectorSet) constant(value uint64) reg.VecVirtual {
	r := build.GP64()
	build.MOVQ(operand.U64(value), r)
	return s.broadcast(r)
}

func (s vectorSet) xor(a, b, dst operand.Op) {
	if s == avx512 {
		build.VPXORQ(a, b, dst)
	} else {
		build.VPXOR(a, b, dst)
	}
}

// An operation is a three-operand instruction.
type operation func(...operand.Op)

// halve folds v into its low 256 bits.
func (s vectorSet) halve(op operation, v reg.VecVirtual) {
	if s == avx512 {
		upper := build.YMM()
		build.VEXTRACTI64X4(operand.U8(1), v, upper)
		op(upper, v.AsY(), v.AsY())
	}
}

// reduce folds the vectors into the low 64 bits of the first, and returns it.
func (s vectorSet) reduce(op operation, vectors ...reg.VecVirtual) reg.Register {
	v, other := vectors[0], build.XMM()
	for _, rest := range vectors[1:] {
		op(rest, v, v)
	}
	s.halve(op, v)
	build.VEXTRACTI128(operand.U8(1), v.AsY(), other)
	op(other, v.AsX(), v.AsX())
	build.VPSHUFD(operand.U8(0x4e), v.AsX(), other)
	op(other, v.AsX(), v.AsX())
	return v.AsX()
}

// total returns the sum of the vectors' 64-bit lanes.
func (s vectorSet) total(vectors ...reg.VecVirtual) reg.Register {
	sum := build.GP64()
	build.VMOVQ(s.reduce(build.VPADDQ, vectors...), sum)
	return sum
}

func base(slice string) operand.Mem {
	return operand.Mem{Base: build.Load(build.Param(slice).Base(), build.GP64())}
}

func length(slice string) reg.Register { return build.Load(build.Param(slice).Len(), build.GP64()) }
