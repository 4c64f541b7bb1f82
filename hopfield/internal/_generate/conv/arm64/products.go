package main

import "github.com/hopdenoise/hopdenoise/hopfield/internal/_generate/neon"

// These kernels keep sixteen sums in V0 to V15.
const (
	inputs  neon.V = 16 // four registers: sixteen positions of one tap
	weights neon.V = 20
)

// tap returns the address in src of the next tap, and moves taps on.
func (f *file) tap(src, taps neon.R) neon.R {
	address := f.Register()
	f.Op("MOVWU.P 4(%v), %v", taps, address)
	f.Op("ADD %v<<2, %v, %[1]v", address, src)
	return address
}

// eachTap loads each tap's inputs and weights, and calls product for each of the sixteen sums.
func (f *file) eachTap(src, program neon.R, product func(sum neon.V)) {
	taps := f.Param("taps")
	f.Repeat("taps", f.Param("count"), 1, func() {
		f.Load(inputs, 4, f.tap(src, taps))
		f.LoadNext(weights, 1, program)
		for sum := range neon.V(16) {
			product(sum)
		}
	})
}

// fourPlanes returns the addresses of four planes of floats.
func (f *file) fourPlanes(first, pitch neon.R) [4]neon.R {
	planes := [4]neon.R{first}
	for c := 1; c < 4; c++ {
		planes[c] = f.Register()
		f.Op("ADD %v<<2, %v, %v", pitch, planes[c-1], planes[c])
	}
	return planes
}

// fire keeps the four sums of a cell in one register, so that narrowing alone puts them in order.
// States are at most 64, so they may be taken as signed. A plane's program is four biases, its
// four 16-bit gains twice, and then sixteen weights for each tap.
func (f *file) fire() {
	const bias, gains, ceiling neon.V = 21, 22, 23
	const signature = "func(dst *uint32, pitch, planes int, src, taps *uint32, count int, " +
		"program *byte, n int, ceiling uint32)"
	f.Kernel("fireDot", signature, func() {
		dst, pitch, src := f.Param("dst"), f.Param("pitch"), f.Param("src")
		f.Op("LSL $2, %v", pitch)
		f.Op("VDUP %v, %v.S4", f.Param("ceiling"), ceiling)
		f.Repeat("cells", f.Param("n"), 16, func() {
			out, program := f.Copy(dst), f.Param("program")
			f.Repeat("planes", f.Param("planes"), 1, func() {
				f.LoadNext(bias, 2, program)
				for sum := range neon.V(16) {
					f.Op("VMOV %v.B16, %v.B16", bias, sum)
				}
				f.eachTap(src, program, func(sum neon.V) { f.SDOT(sum, weights, inputs+sum/4, int(sum%4)) })
				for pair := neon.V(0); pair < 16; pair += 2 {
					f.Word(neon.SQSHRN, pair, pair)
					f.Word(neon.SQSHRN2, pair, pair+1)
					f.Word(neon.SQRDMULH, pair, pair, gains)
				}
				for four := range neon.V(4) {
					f.Word(neon.SQXTUN, inputs+four, 4*four)
					f.Word(neon.SQXTUN2, inputs+four, 4*four+2)
					f.Bytes("VUMIN", inputs+four, inputs+four, ceiling)
				}
				f.Op("VST1.P %s, (%v)(%v)", inputs.List(4, "B16"), out, pitch)
			})
			f.Op("ADD $64, %v", dst)
			f.Op("ADD $64, %v", src)
		})
	})
}

func (f *file) accumulate() {
	const signature = "func(dst *float32, pitch int, src *float32, taps *uint32, count int, weights *float32, n int)"
	f.Kernel("accumulateNEON", signature, func() {
		planes, src := f.fourPlanes(f.Param("dst"), f.Param("pitch")), f.Param("src")
		f.Repeat("positions", f.Param("n"), 16, func() {
			for c, plane := range planes {
				f.Load(neon.V(4*c), 4, plane)
			}
			f.eachTap(src, f.Param("weights"), func(sum neon.V) { f.FMLA(sum, inputs+sum%4, weights, int(sum/4)) })
			for c, plane := range planes {
				f.StoreNext(plane, neon.V(4*c), 4)
			}
			f.Op("ADD $64, %v", src)
		})
	})
}

// correlate takes four taps and four planes, eight positions at a time.
func (f *file) correlate() {
	const fromTaps, fromPlanes neon.V = 16, 24 // two registers for each
	f.Kernel("correlateNEON", "func(sums, planes *float32, pitch int, src *float32, taps *uint32, n int)", func() {
		planes, src, taps := f.fourPlanes(f.Param("planes"), f.Param("pitch")), f.Param("src"), f.Param("taps")
		sources := append([]neon.R{f.tap(src, taps), f.tap(src, taps), f.tap(src, taps), f.tap(src, taps)}, planes[:]...)
		for sum := range neon.V(16) {
			f.Splat(sum, 0)
		}
		f.Repeat("positions", f.Param("n"), 8, func() {
			for i, source := range sources {
				f.LoadNext(fromTaps+neon.V(2*i), 2, source)
			}
			for half := range neon.V(2) {
				for sum := range neon.V(16) {
					f.Op("VFMLA %v.S4, %v.S4, %v.S4", fromTaps+sum/4*2+half, fromPlanes+sum%4*2+half, sum)
				}
			}
		})
		sums := f.Param("sums")
		f.Load(inputs, 4, sums)
		for t := range neon.V(4) {
			f.Word(neon.FADDP, 4*t, 4*t, 4*t+1)
			f.Word(neon.FADDP, 4*t+2, 4*t+2, 4*t+3)
			f.Word(neon.FADDP, 4*t, 4*t, 4*t+2)
			f.Word(neon.FADD, inputs+t, inputs+t, 4*t)
		}
		f.StoreNext(sums, inputs, 4)
	})
}
