// Command darkness generates the AVX2 assembly of package darkness. Each cell has a 32-bit lane.
package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/_generate/emit"
)

// constant declares a vector whose lanes repeat values.
func constant(name string, values ...uint32) operand.Mem {
	data := build.GLOBL(name, build.RODATA|build.NOPTR)
	for lane := range 8 {
		build.DATA(4*lane, operand.U32(values[lane%len(values)]))
	}
	return data
}

// apply returns a new register with the result of an instruction.
func apply(instruction func(...operand.Op), operands ...operand.Op) reg.VecVirtual {
	result := build.YMM()
	instruction(append(operands, result)...)
	return result
}

type scale struct{ top, step reg.VecVirtual }

func main() {
	build.ConstraintExpr("amd64,!purego")
	lowByte, dimmest := constant("lowByte", 255), constant("dimmest", 48)
	unit, paper := constant("unit", math.Float32bits(32<<16)), constant("paper", 8<<16+1<<15)
	full, order := constant("full", 0x40404040), constant("order", 0x0c080400, 0x0d090501, 0x0e0a0602, 0x0f0b0703)
	emit.Begin("measure", "func(page, near, around, scales *uint32, upper, lower, high, low, paper, ground *uint8, n int)")
	pointers, i := map[string]reg.Register{}, build.GP64()
	for _, name := range []string{"page", "near", "around", "scales", "upper", "lower", "high", "low", "paper", "ground"} {
		pointers[name] = emit.Param(name)
	}
	at := func(name string, size uint8) operand.Mem {
		return operand.Mem{Base: pointers[name], Index: i, Scale: size}
	}
	shift := func(instruction func(...operand.Op), v operand.Op, by uint8) reg.VecVirtual {
		return apply(instruction, operand.U8(by), v)
	}
	lowBytes := func(v reg.VecVirtual) reg.VecVirtual { return apply(build.VANDPS, lowByte, v) }
	newScale := func(ground, levels reg.VecVirtual) scale {
		step := apply(build.VCVTTPS2DQ, apply(build.VDIVPS, apply(build.VCVTDQ2PS, levels), apply(build.VMOVUPS, unit)))
		return scale{apply(build.VPADDD, paper, apply(build.VPMULLD, step, ground)), step}
	}
	state := func(s scale, level reg.VecVirtual) reg.VecVirtual {
		return shift(build.VPSRAD, apply(build.VPSUBD, apply(build.VPMULLD, s.step, level), s.top), 16)
	}
	// Packing to bytes limits a state below, and leaves four runs of a channel to be shuffled into cells.
	store := func(plane string, a, b, c, d reg.VecVirtual) {
		bytes := apply(build.VPACKUSWB, apply(build.VPACKSSDW, d, c), apply(build.VPACKSSDW, b, a))
		build.VMOVDQU(apply(build.VPSHUFB, order, apply(build.VPMINUB, full, bytes)), at(plane, 4))
	}
	storePixels := func(plane string, s scale) {
		var states []reg.VecVirtual
		for _, row := range []string{"upper", "lower"} {
			pair := apply(build.VPMOVZXWD, at(row, 2))
			states = append(states, state(s, lowBytes(pair)), state(s, shift(build.VPSRLD, pair, 8)))
		}
		store(plane, states[0], states[1], states[2], states[3])
	}
	load := func(name string) reg.VecVirtual { return apply(build.VPMOVZXBD, at(name, 1)) }

	build.XORQ(i, i)
	emit.Repeat("cells", emit.Param("n"), 8, func() {
		scales, low, ground := apply(build.VMOVUPS, at("scales", 4)), load("low"), load("ground")
		storePixels("near",
			newScale(ground, apply(build.VPMAXSD, apply(build.VPSUBD, low, ground), shift(build.VPSRLD, scales, 16))))
		page := newScale(lowBytes(scales), lowBytes(shift(build.VPSRLD, scales, 8)))
		storePixels("page", page)
		level := load("paper")
		lit := apply(build.VPMAXSD, dimmest, level)
		plain := newScale(level, shift(build.VPSRLD, apply(build.VPADDD, lit, shift(build.VPSLLD, lit, 2)), 3))
		store("around", state(page, level), state(page, low), state(page, load("high")), state(plain, low))
		emit.Advance(8, i)
	})
	emit.End()
	build.Generate()
}
