// Command arm64 generates the NEON assembly of package overlap.
package main

import "github.com/hopdenoise/hopdenoise/hopfield/internal/_generate/neon"

func main() {
	var f neon.File
	addDistances(&f)
	prefetch(&f)
	f.Save("../overlap")
}

func prefetch(f *neon.File) {
	f.Kernel("prefetch", "func(first *byte, n int)", func() {
		line := f.Param("first")
		f.Repeat("lines", f.Param("n"), 64, func() {
			f.Op("PRFM (%v), PLDL1KEEP", line)
			f.Op("ADD $64, %v", line)
		})
	})
}

// addDistances counts the bits of each byte, 64 bytes at a time, and adds the counts in 32-bit lanes.
func addDistances(f *neon.File) {
	const differing, wanted, sum neon.V = 0, 4, 8
	const signature = "func(dst *int64, count int, rows *uint64, stride int, probe *uint64, words int)"
	f.Kernel("addDistancesNEON", signature, func() {
		dst, rows, stride := f.Param("dst"), f.Param("rows"), f.Param("stride")
		f.Repeat("rows", f.Param("count"), 1, func() {
			row, probe := f.Copy(rows), f.Param("probe")
			f.Splat(sum, 0)
			f.Repeat("words", f.Param("words"), 8, func() {
				f.LoadNext(differing, 4, row)
				f.LoadNext(wanted, 4, probe)
				for i := range neon.V(4) {
					f.Bytes("VEOR", differing+i, differing+i, wanted+i)
					f.Op("VCNT %v.B16, %[1]v.B16", differing+i)
				}
				f.Bytes("VADD", differing, differing, differing+1)
				f.Bytes("VADD", differing+2, differing+2, differing+3)
				f.Bytes("VADD", differing, differing, differing+2)
				f.Word(neon.UADDLP, differing, differing)
				f.Word(neon.UADALP, sum, differing)
			})
			distance, total := f.Register(), f.Register()
			f.Op("VUADDLV %v.S4, %[1]v", sum)
			f.Op("VMOV %v.D[0], %v", sum, distance)
			f.Op("MOVD (%v), %v", dst, total)
			f.Op("ADD %v, %v", distance, total)
			f.Op("MOVD.P %v, 8(%v)", total, dst)
			f.Op("ADD %v<<3, %v", stride, rows)
		})
	})
}
