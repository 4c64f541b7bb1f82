package pyramid

import "slices"

// A ring holds the latest rows of a grid, so that a sweep down a page stays in the cache. Its first
// rows are repeated after its last, so the rows of any window lie together.
type ring struct {
	grid Grid
	rows int
}

// repeatedRows is one less than the height of the tallest window.
const repeatedRows = 3

// reset makes room for that many rows, and zeroes row −1.
func (r *ring) reset(rows int) {
	n := r.grid.offset(0, gutter, rows+repeatedRows+3)
	r.grid.cells, r.rows = slices.Grow(r.grid.cells[:0], n)[:n], rows
	r.clear(-1)
}

func (r *ring) slot(y int) int { return int(uint32(y+1) % uint32(r.rows)) }

// row returns the grid from row y on.
func (r *ring) row(y int) Grid { return r.grid.from(0, 0, r.slot(y)) }

func (r *ring) cells(slot int) []uint32 {
	return r.grid.At(0, -gutter, slot)[:r.grid.planes*r.grid.pitch]
}

// publish lets windows read what has been written to row y.
func (r *ring) publish(y int) {
	if slot := r.slot(y); slot < repeatedRows {
		copy(r.cells(r.rows+slot), r.cells(slot))
	}
}

func (r *ring) clear(y int) {
	clear(r.cells(r.slot(y)))
	r.publish(y)
}
