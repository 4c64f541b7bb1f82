// Package emit writes the scalar code around a kernel: its entry and exit, its
// arguments and its loops.
package emit

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Begin starts a kernel that keeps none of its pointers.
func Begin(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

// End returns from a kernel that has used vector registers.
func End() {
	build.VZEROUPPER()
	build.RET()
}

// Param loads a pointer or integer argument.
func Param(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// Copy returns a new register with the value of r.
func Copy(r reg.Register) reg.Register {
	c := build.GP64()
	build.MOVQ(r, c)
	return c
}

// Advance moves each pointer on by that many bytes.
func Advance(bytes int, pointers ...reg.Register) {
	for _, p := range pointers {
		build.ADDQ(operand.U32(bytes), p)
	}
}

// Repeat runs body, and takes step from count, until count is used up.
// The body runs at least once.
func Repeat(label string, count reg.Register, step int, body func()) {
	build.Label(label)
	body()
	build.SUBQ(operand.U32(step), count)
	build.JG(operand.LabelRef(label))
}
