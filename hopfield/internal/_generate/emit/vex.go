package emit

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// VexVPDPBUSD writes VPDPBUSD on 256 bits in the encoding of AVX-VNNI: VEX.256.66.0F38.W0 50 /r.
// Go's assembler knows only the EVEX encoding, which faults without AVX-512. The comment is in GNU syntax.
func VexVPDPBUSD(signed, unsigned, sum reg.VecPhysical) {
	m, v, r := uint32(signed.PhysicalIndex()), uint32(unsigned.PhysicalIndex()), uint32(sum.PhysicalIndex())
	const escape, noIndex, map0F38, wide, prefix66, opcode, registers = 0xc4, 0x40, 2, 4, 1, 0x50, 0xc0
	first := ^r&8<<4 | noIndex | ^m&8<<2 | map0F38 // VEX stores the bits of registers inverted
	second := ^v&15<<3 | wide | prefix66
	build.Commentf("{vex} vpdpbusd %%ymm%d,%%ymm%d,%%ymm%d", m, v, r)
	data("LONG", operand.U32(escape|first<<8|second<<16|opcode<<24))
	data("BYTE", operand.U8(registers|r&7<<3|m&7))
}

func data(directive string, value operand.Op) {
	build.Instruction(&ir.Instruction{Opcode: directive, Operands: []operand.Op{value}})
}
