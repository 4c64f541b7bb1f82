package neon

import (
	"fmt"
	"strings"
)

// A V is a vector register, from 0 to 31.
type V int

func (v V) String() string { return fmt.Sprintf("V%d", v) }

// List names n registers from v on, with lanes such as "B16".
func (v V) List(n int, lanes string) string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf("%v.%s", v+V(i), lanes)
	}
	return "[" + strings.Join(names, ", ") + "]"
}

// Load fills n registers from first on.
func (f *File) Load(first V, n int, from R) { f.Op("VLD1 (%v), %s", from, first.List(n, "B16")) }

// LoadNext is Load, and moves the pointer past what it read.
func (f *File) LoadNext(first V, n int, from R) {
	f.Op("VLD1.P %d(%v), %s", 16*n, from, first.List(n, "B16"))
}

// StoreNext writes n registers from first on, and moves the pointer past them.
func (f *File) StoreNext(to R, first V, n int) {
	f.Op("VST1.P %s, %d(%v)", first.List(n, "B16"), 16*n, to)
}

// Bytes applies an instruction of Go's assembler to the bytes of a and b.
func (f *File) Bytes(mnemonic string, dst, a, b V) {
	f.Op("%s %v.B16, %v.B16, %v.B16", mnemonic, b, a, dst)
}

// Splat sets every byte of dst.
func (f *File) Splat(dst V, value byte) { f.Op("VMOVI $%d, %v.B16", value, dst) }

// An Instruction is one that Go's assembler lacks. Its encoding is from the Arm Architecture Reference
// Manual, with the register fields zero. Its syntax is GNU's, which a test compares with a disassembly.
type Instruction struct {
	encoding uint32
	syntax   string
}

// Instructions of two registers. Those that end in 2 fill the upper half of their destination.
var (
	FCVTZU  = Instruction{0x6ea1b800, "fcvtzu v%d.4s, v%d.4s"}
	SQSHRN  = Instruction{0x0f1d9400, "sqshrn v%d.4h, v%d.4s, #3"}
	SQSHRN2 = Instruction{SQSHRN.encoding | 1<<30, "sqshrn2 v%d.8h, v%d.4s, #3"}
	SQXTUN  = Instruction{0x2e212800, "sqxtun v%d.8b, v%d.8h"}
	SQXTUN2 = Instruction{SQXTUN.encoding | 1<<30, "sqxtun2 v%d.16b, v%d.8h"}
	UCVTF   = Instruction{0x6e21d800, "ucvtf v%d.4s, v%d.4s"}
	UADDLP  = Instruction{0x6e202800, "uaddlp v%d.8h, v%d.16b"}
	UADALP  = Instruction{0x6e606800, "uadalp v%d.4s, v%d.8h"}
)

// Instructions of three registers.
var (
	FADD     = Instruction{0x4e20d400, "fadd v%d.4s, v%d.4s, v%d.4s"}
	FADDP    = Instruction{0x6e20d400, "faddp v%d.4s, v%d.4s, v%d.4s"}
	FCMGT    = Instruction{0x6ea0e400, "fcmgt v%d.4s, v%d.4s, v%d.4s"}
	FDIV     = Instruction{0x6e20fc00, "fdiv v%d.4s, v%d.4s, v%d.4s"}
	FMAX     = Instruction{0x4e20f400, "fmax v%d.4s, v%d.4s, v%d.4s"}
	FMIN     = Instruction{0x4ea0f400, "fmin v%d.4s, v%d.4s, v%d.4s"}
	MUL      = Instruction{0x4ea09c00, "mul v%d.4s, v%d.4s, v%d.4s"}
	SMAX     = Instruction{0x4e206400, "smax v%d.16b, v%d.16b, v%d.16b"}
	SMAX32   = Instruction{0x4ea06400, "smax v%d.4s, v%d.4s, v%d.4s"}
	SQADD    = Instruction{0x4e200c00, "sqadd v%d.16b, v%d.16b, v%d.16b"}
	SQRDMULH = Instruction{0x6e60b400, "sqrdmulh v%d.8h, v%d.8h, v%d.8h"}
	UQSUB    = Instruction{0x6e202c00, "uqsub v%d.16b, v%d.16b, v%d.16b"}
)

// Instructions of three registers that take one 32-bit lane of the last.
var (
	fmlaByLane = Instruction{0x4f801000, "fmla v%d.4s, v%d.4s, v%d.s[%d]"}
	sdotByLane = Instruction{0x4f80e000, "sdot v%d.4s, v%d.16b, v%d.4b[%d]"}
)

// FMLA adds to sum the product of a with one lane of b.
func (f *File) FMLA(sum, a, b V, lane int) { f.byLane(fmlaByLane, sum, a, b, lane) }

// SDOT adds to each lane of sum the dot product of four signed bytes: that lane of a, and one lane of b.
func (f *File) SDOT(sum, a, b V, lane int) { f.byLane(sdotByLane, sum, a, b, lane) }

func (f *File) byLane(op Instruction, sum, a, b V, lane int) {
	op.encoding |= uint32(lane&1<<21 | lane>>1<<11)
	op.syntax = strings.Replace(op.syntax, "[%d]", fmt.Sprintf("[%d]", lane), 1)
	f.Word(op, sum, a, b)
}

// Word writes an instruction as its encoding. The destination is the first register.
func (f *File) Word(op Instruction, registers ...V) {
	operands := make([]any, len(registers))
	for i, v := range registers {
		op.encoding |= uint32(v) << [...]int{0, 5, 16}[i]
		operands[i] = v
	}
	f.Op("WORD $0x%08x // %s", op.encoding, fmt.Sprintf(op.syntax, operands...))
}
