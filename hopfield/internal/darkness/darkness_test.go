package darkness

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/isa"
)

func TestMeasureMatchesTheEquationsOnEveryPath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	levels := func(n int) []uint8 {
		row := make([]uint8, n)
		for i := range row {
			row[i] = uint8(random.Uint32())
		}
		return row
	}
	for _, pixels := range []int{1, 2, 15, 16, 17, 31, 32, 50, 4001} {
		n := (pixels + 1) / 2
		r := Row{levels(pixels), levels(pixels), levels(n), levels(n), levels(n), levels(n), make([]uint32, n)}
		for i := range r.Scales {
			r.Scales[i] = random.Uint32N(256) | uint32(1+i%255)<<8 | (1+random.Uint32N(255))<<16
		}
		var first []uint32
		isa.Each(func(level isa.Level) {
			got := make([]uint32, 3*(n+1)) // each plane is followed by a cell that must stay zero
			r.Measure(got, got[n+1:], got[2*(n+1):])
			if first == nil {
				first = got
			}
			if !slices.Equal(got, first) || got[n]|got[2*n+1]|got[3*n+2] != 0 {
				t.Errorf("%v, %d pixels: the states differ from plain Go's", level, pixels)
			}
		})
		for i, scale := range r.Scales {
			check := func(plane, c int, level, ground uint8, unit int) {
				want := min(max(Paper+Unit*(float64(ground)-float64(level))/float64(unit), 0), 64)
				if got := first[plane*(n+1)+i] >> (8 * c) & 255; math.Abs(float64(got)-want) > 0.51 {
					t.Fatalf("state %d of cell %d in plane %d is %d, want %.2f", c, i, plane, got, want)
				}
			}
			ground, unit := uint8(scale), int(scale>>8&255)
			for c := range 4 {
				level := [][]uint8{r.Upper, r.Lower}[c/2][min(2*i+c%2, pixels-1)]
				check(0, c, level, ground, unit)
				check(1, c, level, r.Ground[i], max(int(r.Ground[i])-int(r.Low[i]), int(scale>>16)))
			}
			for c, level := range []uint8{r.Paper[i], r.Low[i], r.High[i]} {
				check(2, c, level, ground, unit)
			}
			check(2, 3, r.Low[i], r.Paper[i], max(int(r.Paper[i]), Dimmest)*5/8)
		}
	}
}
