package pdf

import (
	"math"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// A matrix [a b c d e f] takes (x, y) to (ax + cy + e, bx + dy + f).
type matrix [6]float64

var identity = matrix{1, 0, 0, 1, 0, 0}

// matrixOf returns the identity unless there are six numbers.
func matrixOf(numbers []float64) matrix {
	if len(numbers) != len(identity) {
		return identity
	}
	return matrix(numbers)
}

// dot rounds each product, so that no CPU fuses it with the sum and every
// machine gives the same result.
func dot(a, x, b, y float64) float64 { return float64(a*x) + float64(b*y) }

// then returns the matrix that applies m and then n.
func (m matrix) then(n matrix) matrix {
	return matrix{
		dot(m[0], n[0], m[1], n[2]), dot(m[0], n[1], m[1], n[3]),
		dot(m[2], n[0], m[3], n[2]), dot(m[2], n[1], m[3], n[3]),
		dot(m[4], n[0], m[5], n[2]) + n[4], dot(m[4], n[1], m[5], n[3]) + n[5],
	}
}

// point returns the box that is just the image of (x, y).
func (m matrix) point(x, y float64) box {
	x, y = dot(m[0], x, m[2], y)+m[4], dot(m[1], x, m[3], y)+m[5]
	return box{x, y, x, y}
}

// bounds returns the smallest box that holds the image of b.
func (m matrix) bounds(b box) box {
	return m.point(b.x0, b.y0).union(m.point(b.x1, b.y0)).union(m.point(b.x0, b.y1)).union(m.point(b.x1, b.y1))
}

// square reports whether m keeps edges level and plumb, to a part in 10,000.
func (m matrix) square() bool {
	straight, turned := math.Abs(m[0])+math.Abs(m[3]), math.Abs(m[1])+math.Abs(m[2])
	return min(straight, turned) <= max(straight, turned)/10_000
}

// orientation returns the nearest way to turn an image that m places on a page,
// which is itself shown turned clockwise by so many quarters.
func (m matrix) orientation(quarters int) raster.Orientation {
	// The directions of the image's rows and columns, with y running down.
	rowX, rowY, columnX, columnY := m[0], -m[1], -m[2], m[3]
	for range quarters {
		rowX, rowY, columnX, columnY = -rowY, rowX, -columnY, columnX
	}
	first, across, down := raster.Orientation(1), rowX, columnY
	if math.Abs(rowY) > math.Abs(rowX) {
		first, across, down = 5, columnX, rowY
	}
	switch {
	case across < 0 && down < 0:
		return first + 2
	case across < 0:
		return first + 1
	case down < 0:
		return first + 3
	}
	return first
}

// A box is a rectangle on a page, with its edges included.
type box struct{ x0, y0, x1, y1 float64 }

var (
	unitSquare = box{0, 0, 1, 1}
	nowhere    = box{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}
)

// boxOf returns the box between two corners, or fallback.
func boxOf(corners []float64, fallback box) box {
	if len(corners) != 4 {
		return fallback
	}
	return identity.bounds(box{corners[0], corners[1], corners[2], corners[3]})
}

func (b box) empty() bool     { return !(b.x0 <= b.x1 && b.y0 <= b.y1) }
func (b box) width() float64  { return max(b.x1-b.x0, 0) }
func (b box) height() float64 { return max(b.y1-b.y0, 0) }
func (b box) area() float64   { return b.width() * b.height() }

func (b box) union(c box) box {
	return box{min(b.x0, c.x0), min(b.y0, c.y0), max(b.x1, c.x1), max(b.y1, c.y1)}
}

func (b box) intersect(c box) box {
	return box{max(b.x0, c.x0), max(b.y0, c.y0), min(b.x1, c.x1), min(b.y1, c.y1)}
}

// inset moves each edge inwards.
func (b box) inset(across, down float64) box {
	return box{b.x0 + across, b.y0 + down, b.x1 - across, b.y1 - down}
}

// holds reports whether c lies in b, give or take the point by which programs
// round a page's size.
func (b box) holds(c box) bool { return b.inset(-1, -1).intersect(c) == c }
