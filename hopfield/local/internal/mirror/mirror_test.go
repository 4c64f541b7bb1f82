package mirror

import (
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

func bounce(i, n int) int {
	if n == 1 {
		return 0
	}
	for i < 0 || i >= n {
		if i < 0 {
			i = -i
		} else {
			i = 2*n - 2 - i
		}
	}
	return i
}

func TestWordsReflectAtEveryEdge(t *testing.T) {
	for _, width := range []int{1, 2, 5, 63, 64, 65, 130} {
		p, words := noise.Add(hopfield.NewPattern(width, 3), noise.Flip, 0.5, 1), make([]uint64, 7)
		for y := -7; y < 10; y++ {
			Words(words, p, -2, y)
			for x := -128; x < 5*64; x++ {
				want := uint64(p.ColorIndexAt(bounce(x, width), bounce(y, 3)))
				if words[(x+128)/64]>>(x&63)&1 != want || Word(p, x-40, y)>>40&1 != want {
					t.Fatalf("width %d: (%d, %d) is not %d", width, x, y, want)
				}
			}
		}
	}
}
