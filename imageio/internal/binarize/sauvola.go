package binarize

import (
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// sauvolaRadius makes the window about two lines of text high on a whole page.
func sauvolaRadius(size image.Point) int { return min(max(min(size.X, size.Y)/80, 12), 100) }

// Sauvola makes ink of each pixel at or below m·(1 + k·(s/R − 1)), where m and
// s are the mean and standard deviation of a window around it, cut off at the
// image's edges, k is 0.2 and R is 128 (Sauvola and Pietikäinen, 2000).
func Sauvola(g *image.Gray) *hopfield.Pattern {
	width, height, radius := g.Rect.Dx(), g.Rect.Dy(), sauvolaRadius(g.Rect.Max)
	p := hopfield.NewPattern(width, height)
	// Each column's sum is in the low half of a word, and its sum of squares in
	// the high half, where a whole window's also fits.
	var moments [256]uint64
	for level := range uint64(len(moments)) {
		moments[level] = level*level<<32 | level
	}
	padded := make([]uint64, width+2*radius+1)
	columns, black := padded[radius+1:][:width], make([]byte, width)
	rowOrBlack := func(y int) []byte {
		if y < 0 || y >= height {
			return black
		}
		return raster.Row(g, y)
	}
	for y := -radius; y < height; y++ {
		entering, leaving := rowOrBlack(y + radius)[:width], rowOrBlack(y - radius - 1)[:width]
		for x := range columns {
			columns[x] += moments[entering[x]] - moments[leaving[x]]
		}
		if y >= 0 {
			sauvolaRow(p.Row(y), raster.Row(g, y), padded, radius, span(y, radius, height))
		}
	}
	return p
}

// span returns how many of 0 to n-1 lie within radius of i.
func span(i, radius, n int) int { return min(i+radius+1, n) - max(i-radius, 0) }

func sauvolaRow(words []uint64, row []byte, padded []uint64, radius, rows int) {
	var window uint64
	for _, column := range padded[:2*radius+1] {
		window += column
	}
	leaving, entering := padded[:len(row)], padded[2*radius+1:][:len(row)]
	for x, level := range row {
		window += entering[x] - leaving[x]
		n, sum, squares := int64(rows*span(x, radius, len(row))), int64(uint32(window)), int64(window>>32)
		// Multiplied by 5n, the test is excess ≤ sum·s/R. As s < R, most paper
		// fails it before s is needed.
		excess := 5*n*int64(level) - 4*sum
		if 2*excess > sum && 4*(n*squares-sum*sum) < 128*128*n*n {
			continue
		}
		scaled := float64(128 * n * excess)
		if excess <= 0 || scaled*scaled <= float64(sum*sum)*float64(n*squares-sum*sum) {
			words[x>>6] |= 1 << (x & 63)
		}
	}
}
