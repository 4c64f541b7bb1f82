package raster

import (
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// Resize gives each new pixel the mean of the area of the old image that it
// covers. It reads the old rows in order, once each, so a packed page need not
// be unpacked whole, and it works in integers, so every CPU rounds alike.
func Resize(size, old image.Point, oldRow func(y int) []byte) *image.Gray {
	out := NewGrey(size)
	across, sums := make([]uint64, size.X), make([]uint64, size.X)
	area, loaded := uint64(Area(old)), -1
	overlaps(size.Y, old.Y, func(y, oldY int, height uint64, last bool) {
		if oldY != loaded {
			row := oldRow(oldY)
			clear(across)
			overlaps(size.X, old.X, func(x, oldX int, width uint64, _ bool) { across[x] += width * uint64(row[oldX]) })
			loaded = oldY
		}
		for x, sum := range across {
			sums[x] += height * sum
		}
		if last {
			row := Row(out, y)
			for x, sum := range sums {
				row[x] = uint8((sum + area/2) / area)
			}
			clear(sums)
		}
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
