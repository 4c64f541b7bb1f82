package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/_generate/emit"
)

func extremes(name string, extreme func(...operand.Op)) {
	emit.Begin(name+"Vector", "func(dst, a, b, c *uint8, n int)")
	dst, a, b, c, v := emit.Param("dst"), emit.Param("a"), emit.Param("b"), emit.Param("c"), build.YMM()
	emit.Repeat("bytes", emit.Param("n"), 32, func() {
		build.VMOVDQU(at(a, 0), v)
		extreme(at(b, 0), v, v)
		extreme(at(c, 0), v, v)
		build.VMOVDQU(v, at(dst, 0))
		emit.Advance(32, dst, a, b, c)
	})
	emit.End()
}
