package binarize

import (
	"image"
	"iter"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// A tile sums up a small square of the image.
type tile struct {
	darkest, brightest, mean uint8
	// The extremes of the tile and its eight neighbours.
	darkestNear, brightestNear uint8
}

// light returns the level of the paper in t. A tile of white on black may hold
// only the dim fringe of a stroke, so it asks its neighbours.
func (t tile) light() uint8 {
	if t.brightest-t.mean > (t.brightestNear-t.darkestNear)/2 {
		return t.brightestNear
	}
	return t.brightest
}

// A grid covers an image with tiles, row by row.
type grid struct {
	side, across, down int
	tiles              []tile
}

func newGrid(g *image.Gray) *grid {
	// A tile should be wider than a blurred edge, and narrower than a shadow's.
	side := 16
	if min(g.Rect.Dx(), g.Rect.Dy()) > 3000 {
		side = 32
	}
	d := &grid{side: side, across: (g.Rect.Dx() + side - 1) / side, down: (g.Rect.Dy() + side - 1) / side}
	d.tiles = make([]tile, d.across*d.down)
	if g.Rect.Dx() < 8 {
		g = widen(g)
	}
	for i := range d.tiles {
		corner := image.Pt(i%d.across, i/d.across).Mul(side)
		d.tiles[i] = measure(g, image.Rectangle{corner, corner.Add(image.Pt(side, side))}.Intersect(g.Rect))
	}
	for i := range d.tiles {
		t := &d.tiles[i]
		t.darkestNear, t.brightestNear = t.darkest, t.brightest
		for j := range d.near(i) {
			t.darkestNear = min(t.darkestNear, d.tiles[j].darkest)
			t.brightestNear = max(t.brightestNear, d.tiles[j].brightest)
		}
	}
	return d
}

// widen repeats the columns of a narrow image until they fill the lanes.
func widen(g *image.Gray) *image.Gray {
	wide := raster.NewGrey(image.Pt(8, g.Rect.Dy()))
	for i := range wide.Pix {
		wide.Pix[i] = raster.Row(g, i/8)[i%8%g.Rect.Dx()]
	}
	return wide
}

// measure sums up r. At the right edge it reaches left to fill the lanes.
func measure(g *image.Gray, r image.Rectangle) tile {
	darkest, brightest, sum, count := ^lanes(0), lanes(0), 0, 0
	for x := r.Min.X; x < r.Max.X; x += 8 {
		at, last := g.PixOffset(min(x, r.Max.X-8), r.Min.Y), g.PixOffset(min(x, r.Max.X-8), r.Max.Y-1)
		for ; at <= last; at += 2 * g.Stride {
			upper := load(g.Pix[at:])
			lesser, greater := upper.sorted(load(g.Pix[min(at+g.Stride, last):]))
			darkest, _ = darkest.sorted(lesser)
			_, brightest = brightest.sorted(greater)
			sum += upper.sum()
			count += 8
		}
	}
	for shift := 32; shift >= 8; shift /= 2 {
		darkest, _ = darkest.sorted(darkest >> shift)
		_, brightest = brightest.sorted(brightest >> shift)
	}
	return tile{darkest: uint8(darkest), brightest: uint8(brightest), mean: uint8(sum / count)}
}

// near yields tile i and its eight neighbours.
func (d *grid) near(i int) iter.Seq[int] {
	return func(yield func(int) bool) {
		x, y := i%d.across, i/d.across
		for row := max(y-1, 0); row <= min(y+1, d.down-1); row++ {
			for column := max(x-1, 0); column <= min(x+1, d.across-1); column++ {
				if !yield(row*d.across + column) {
					return
				}
			}
		}
	}
}
