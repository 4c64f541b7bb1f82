//go:build (amd64 || arm64) && !purego

package darkness

import "github.com/hopdenoise/hopdenoise/hopfield/internal/isa"

// measureVectors does n cells if the CPU can, and returns how many it did.
func (r Row) measureVectors(page, near, around []uint32, n int) int {
	if isa.Active == isa.Generic || n == 0 {
		return 0
	}
	measure(&page[0], &near[0], &around[0], &r.Scales[0],
		&r.Upper[0], &r.Lower[0], &r.High[0], &r.Low[0], &r.Paper[0], &r.Ground[0], n)
	return n
}
