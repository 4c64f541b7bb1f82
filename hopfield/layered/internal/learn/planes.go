package learn

import (
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// A layout places a square of positions in a flat plane. Each row ends in a zero, and zeros
// lie before and after the rows, so a window that leaves the square reads zero.
type layout struct {
	side           int
	length         int // of the run that kernels work on
	padding, pitch int
}

func newLayout(side int) layout {
	l := layout{side: side, padding: packed.RoundUp(side+2, 16)}
	l.length = packed.RoundUp(side*(side+1), conv.FloatBlock)
	l.pitch = (l.padding + l.length) | 16 // an odd number of cache lines, to spread planes over the cache
	return l
}

// offset returns how far a position in a plane is from the start of all planes.
func (l layout) offset(plane, x, y int) int { return plane*l.pitch + l.padding + y*(l.side+1) + x }

type planes struct {
	layout
	count  int
	values []float32
}

func (l layout) planes(count int) planes {
	return planes{l, count, make([]float32, count*l.pitch+l.padding)}
}

// from returns all values from the start of a plane on.
func (p planes) from(plane int) []float32 { return p.values[p.offset(plane, 0, 0):] }

func (p planes) plane(plane int) []float32 { return p.from(plane)[:p.length] }

func (p planes) row(plane, y int) []float32 { return p.values[p.offset(plane, 0, y):][:p.side] }

// clearPadding zeroes what a kernel wrote outside the square.
func (p planes) clearPadding(plane int) {
	values := p.plane(plane)
	for i := p.side; i < len(values); i += p.side + 1 {
		values[i] = 0
	}
	clear(values[p.side*(p.side+1):])
}

// splitByParity copies p to four times as many planes of half the side: one for each parity of row and column.
func (p planes) splitByParity(byParity planes) {
	for plane := range p.count {
		for y := range p.side {
			row := p.row(plane, y)
			even, odd := byParity.row(y%2*2*p.count+plane, y/2), byParity.row((y%2*2+1)*p.count+plane, y/2)
			for x := range even {
				pair := row[2*x:][:2]
				even[x], odd[x] = pair[0], pair[1]
			}
		}
	}
}

// gather undoes splitByParity.
func (p planes) gather(byParity planes) {
	for plane := range p.count {
		for y := range p.side {
			row := p.row(plane, y)
			even, odd := byParity.row(y%2*2*p.count+plane, y/2), byParity.row((y%2*2+1)*p.count+plane, y/2)
			for x := range even {
				pair := row[2*x:][:2]
				pair[0], pair[1] = even[x], odd[x]
			}
		}
	}
}

var blas gonum.Implementation

func addScaled(dst []float32, scale float32, src []float32) {
	blas.Saxpy(len(dst), scale, src, 1, dst, 1)
}

func dot(a, b []float32) float32 { return blas.Sdot(len(a), a, 1, b, 1) }
