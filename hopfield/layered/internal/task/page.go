// Package task turns pages and their answers into what the three layered networks learn from.
package task

import (
	"image"
	"math/rand/v2"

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
	// Held is the part of the page that is held back from training.
	Held image.Rectangle
}

func newPage(f pyramid.Field) *Page {
	return &Page{size: f.Size, wanted: make([]int8, f.Size.X*f.Size.Y), fill: func(_ *rand.Rand, dst *pyramid.Grid, area image.Rectangle) {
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
			if at := corner.Mul(2).Add(image.Pt(random.IntN(2*side), random.IntN(2*side))); at.X < p.size.X && at.Y < p.size.Y &&
				p.wanted[at.Y*p.size.X+at.X] > 0 {
				return corner
			}
		}
		if random.IntN(3) == 0 {
			break
		}
	}
	return corner
}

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
