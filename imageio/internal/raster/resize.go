package raster

import (
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// Resize gives each new pixel the mean of the area of the old image that it
// covers. It asks for one old row at a time, so a packed page need not
// be unpacked whole, and it works in integers, so every CPU rounds alike.
func Resize(size, old image.Point, oldRow func(y int) []byte) *image.Gray {
	out := NewGrey(size)
	columns, area := make([]uint32, old.X), uint64(Area(old))
	overlaps(size.Y, old.Y, func(y, oldY int, height uint64, last bool) {
		for x, level := range oldRow(oldY)[:len(columns)] {
			columns[x] += uint32(height) * uint32(level)
		}
		if !last {
			return
		}
		row, sum := Row(out, y), area/2
		overlaps(size.X, old.X, func(x, oldX int, width uint64, last bool) {
			if sum += width * uint64(columns[oldX]); last {
				row[x], sum = uint8(sum/area), area/2
			}
		})
		clear(columns)
	})
	return out
}

// overlaps cuts one line into n new cells and old old ones, and visits each
// pair that overlaps, in order. The lengths for one new cell add up to old.
func overlaps(n, old int, visit func(i, oldI int, length uint64, last bool)) {
	for i, oldI, left, oldLeft := 0, 0, old, n; i < n; {
		length := min(left, oldLeft)
		left, oldLeft = left-length, oldLeft-length
		visit(i, oldI, uint64(length), left == 0)
		if left == 0 {
			i, left = i+1, old
		}
		if oldLeft == 0 {
			oldI, oldLeft = oldI+1, n
		}
	}
}

// GreyRows returns a function that gives the rows of p as black and white
// bytes, in a buffer that it reuses.
func GreyRows(p *hopfield.Pattern) func(y int) []byte {
	row := make([]byte, p.Width())
	return func(y int) []byte {
		words := p.Row(y)
		for x := range row {
			row[x] = uint8(words[x>>6]>>(x&63)&1) - 1
		}
		return row
	}
}
