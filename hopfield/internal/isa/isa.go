// Package isa chooses the instruction set that the vector kernels use.
package isa

// A Level is an instruction set that has kernels.
type Level int

// The levels, slowest first.
const (
	Generic Level = iota // plain Go
	AVX2                 // with FMA and BMI2
	AVX512               // with VNNI, VBMI and VPOPCNTDQ: Ice Lake, Zen 4 and later
)

func (l Level) String() string { return [...]string{"generic", "avx2", "avx512"}[l] }

// Active is the level in use. Only [Each] changes it.
var Active = detect()

// Each calls f once for every level that this machine can run, with that level
// active. It is for tests and benchmarks, which must not run in parallel with it.
func Each(f func(Level)) {
	best := Active
	defer func() { Active = best }()
	for level := Generic; level <= best; level++ {
		Active = level
		f(level)
	}
}
