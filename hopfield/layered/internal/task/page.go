// Package task turns pages and their answers into what the three layered networks learn from.
package task

import (
	"image"
	"math/rand/v2"

	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/field"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/learn"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
)

// CropPixels is the side of a crop of the stroke and dirt networks.
const CropPixels = 160

// weightUnit is the stored number for a weight of one.
const weightUnit = 8

// A Page is a field and its answer.
type Page struct {
	size image.Point
	// fill is the field's Fill. It may vary the field at random.
	fill func(random *rand.Rand, dst *pyramid.Grid, area image.Rectangle)
	// wanted has the weight of each pixel, row by row: positive for ink, and negative for paper.
	wanted []int8
	// turns says that a cell's bytes have no direction, so that a crop may be mirrored and turned.
	turns bool
	// seeksDirt has crops placed where there is something to remove, and not something to keep.
	seeksDirt bool
	// Held is the part of the page that is held back from training.
	Held image.Rectangle
}

func newPage(f pyramid.Field) *Page {
	return &Page{size: f.Size, wanted: make([]int8, f.Size.X*f.Size.Y), fill: func(
		_ *rand.Rand, dst *pyramid.Grid, area image.Rectangle) {
		f.Fill(dst, area)
	}}
}

// place draws the corner of a crop within area, in cells. It prefers crops that have ink.
func (p *Page) place(random *rand.Rand, area image.Rectangle, side int) (corner image.Point) {
	// The edges are drawn more often, since fewer crops reach them.
	along := func(low, high, length int) int {
		return max(min(low/2+random.IntN(max(high-low-2*side, 0)/2+side/2)-side/4, (length+1)/2-side), 0)
	}
	for range 4 {
		corner = image.Pt(along(area.Min.X, area.Max.X, p.size.X), along(area.Min.Y, area.Max.Y, p.size.Y))
		for range 100 {
			if at := corner.Mul(2).Add(image.Pt(random.IntN(2*side), random.IntN(2*side))); at.X < p.size.X &&
				at.Y < p.size.Y &&
				p.seeks(p.wanted[at.Y*p.size.X+at.X]) {
				return corner
			}
		}
		if random.IntN(3) == 0 {
			break
		}
	}
	return corner
}

func (p *Page) seeks(weight int8) bool { return weight != 0 && weight < 0 == p.seeksDirt }

// Draw fills a crop from the part of the page that is held back, or from the rest.
func (p *Page) Draw(random *rand.Rand, crop *learn.Crop, held bool) {
	area := image.Rectangle{Max: p.size}
	if held {
		area = p.Held
	}
	corner := p.place(random, area, crop.Side)
	cells := image.Rect(0, 0, crop.Side, crop.Side).Add(corner).Intersect(pyramid.Field{Size: p.size}.Cells())
	crop.Field.Clear()
	p.fill(random, crop.Field, cells)
	clear(crop.Wanted)
	for y := 2 * corner.Y; y < min(2*cells.Max.Y, p.size.Y); y++ {
		row := crop.Wanted[(y-2*corner.Y)*2*crop.Side:]
		for i, weight := range p.wanted[y*p.size.X:][2*corner.X : min(2*cells.Max.X, p.size.X)] {
			if image.Pt(2*corner.X+i, y).In(p.Held) == held {
				row[i] = float32(weight) * (1.0 / weightUnit)
			}
		}
	}
	if p.turns {
		turn(crop, field.RegionShape.Planes(), random.IntN(8))
	}
}

// turn applies one of the eight symmetries of a square to the cells of a crop.
func turn(crop *learn.Crop, planes, symmetry int) {
	last := crop.Side - 1
	for i, reflect := range []func(x, y int) (int, int){
		func(x, y int) (int, int) { return last - x, y },
		func(x, y int) (int, int) { return x, last - y },
		func(x, y int) (int, int) { return y, x },
	} {
		for cell := 0; symmetry>>i&1 != 0 && cell < crop.Side*crop.Side; cell++ {
			x, y := cell%crop.Side, cell/crop.Side
			u, v := reflect(x, y)
			if v*crop.Side+u <= cell {
				continue
			}
			for plane := range planes {
				a, b := crop.Field.At(plane, x, y), crop.Field.At(plane, u, v)
				a[0], b[0] = b[0], a[0]
			}
			for dy := range 2 {
				a, b := (*[2]float32)(crop.Wanted[2*((2*y+dy)*crop.Side+x):]), (*[2]float32)(
					crop.Wanted[2*((2*v+dy)*crop.Side+u):])
				*a, *b = *b, *a
			}
		}
	}
}

// Pages are drawn from evenly.
type Pages []*Page

// Draw fills a crop to learn from.
func (pages Pages) Draw(random *rand.Rand, crop *learn.Crop) {
	pages[random.IntN(len(pages))].Draw(random, crop, false)
}

// DrawHeld fills a crop from what is held back.
func (pages Pages) DrawHeld(random *rand.Rand, crop *learn.Crop) {
	pages[random.IntN(len(pages))].Draw(random, crop, true)
}
