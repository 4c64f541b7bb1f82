// Package hotspot finds the parts of a page that are most worth a close look.
package hotspot

import (
	"image"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// Pages are weighed in cells half a word wide.
const cellWidth, cellHeight = 32, 16

// A Map holds how much changed in each part of a page.
//
// Even noise changes every part alike, so changes that lie on an outline or
// form a clump or line, as damage does, weigh more than lone ones. Where
// nothing changed, the part with the most edges wins.
type Map struct {
	page, cells image.Point
	weights     []int64
}

// New returns an empty map for pages of one size.
func New(page image.Point) *Map {
	cells := image.Pt(2*packed.Words(page.X), packed.CeilDiv(page.Y, cellHeight))
	return &Map{page, cells, make([]int64, cells.X*cells.Y)}
}

// Add weighs the changes between two patterns of the map's size.
func (m *Map) Add(from, to *hopfield.Pattern) {
	const perChange = 1 << 16 // more than the edges in a crop
	blank := make([]uint64, from.Stride())
	row := func(p *hopfield.Pattern, y int) []uint64 {
		if y < 0 || y >= m.page.Y {
			return blank
		}
		return p.Row(y)
	}
	for y := range m.page.Y {
		weights, afters := m.weights[y/cellHeight*m.cells.X:], to.Row(y)
		fromAbove, fromBelow, toAbove, toBelow := row(from, y-1), row(from, y+1), row(to, y-1), row(to, y+1)
		for i, before := range from.Row(y) {
			after := afters[i]
			if before|after == 0 {
				continue
			}
			changed, above, below := before^after, fromAbove[i]^toAbove[i], fromBelow[i]^toBelow[i]
			ink := before&after | fromAbove[i]&toAbove[i] | fromBelow[i]&toBelow[i]
			paper := ^((before | after) & (fromAbove[i] | toAbove[i]) & (fromBelow[i] | toBelow[i]))
			onOutline := changed & (ink<<1 | ink | ink>>1) & (paper<<1 | paper | paper>>1)
			// A clumped change is the middle of three in a row or column, or the corner of a square of four.
			clumped := changed & (changed<<1&(changed>>1) | above&below | changed>>1&below&(below>>1))
			edges := after ^ toAbove[i]
			for half := range 2 {
				count := func(word uint64) int64 { return int64(bits.OnesCount32(uint32(word >> (32 * half)))) }
				weights[2*i+half] += perChange*(count(changed)+2*count(onOutline)+4*count(clumped)) + count(edges)
			}
		}
	}
}

// Take returns the heaviest rectangle of the given size, or of the page's where
// that is less, and forgets what lies in it so that the next call finds another.
func (m *Map) Take(size image.Point) image.Rectangle {
	size = image.Pt(min(size.X, m.page.X), min(size.Y, m.page.Y))
	window := m.heaviest(image.Pt(max(size.X/cellWidth, 1), max(size.Y/cellHeight, 1)))

	// Many windows hold a small change equally well: centre on it.
	var total, sumX, sumY int64
	for y := window.Min.Y; y < window.Max.Y; y++ {
		for x := window.Min.X; x < window.Max.X; x++ {
			weight := m.weights[y*m.cells.X+x]
			total, sumX, sumY = total+weight, sumX+weight*int64(2*x+1), sumY+weight*int64(2*y+1)
		}
	}
	total = max(total, 1)
	return m.TakeAt(image.Pt(int(sumX*(cellWidth/2)/total), int(sumY*(cellHeight/2)/total)), size)
}

// TakeAt is like [Map.Take] for the rectangle around a given point.
func (m *Map) TakeAt(centre, size image.Point) image.Rectangle {
	crop := Around(centre, size, m.page)
	for y := crop.Min.Y / cellHeight; y*cellHeight < crop.Max.Y; y++ {
		clear(m.weights[y*m.cells.X:][crop.Min.X/cellWidth : packed.CeilDiv(crop.Max.X, cellWidth)])
	}
	return crop
}

// Around returns a rectangle of the given size, or of the page's where that is
// less, that lies on the page with its middle as near to centre as can be.
func Around(centre, size, page image.Point) image.Rectangle {
	size = image.Pt(min(size.X, page.X), min(size.Y, page.Y))
	corner := centre.Sub(size.Div(2))
	corner = image.Pt(min(max(corner.X, 0), page.X-size.X), min(max(corner.Y, 0), page.Y-size.Y))
	return image.Rectangle{corner, corner.Add(size)}
}

// Middle returns the middle of r.
func Middle(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

// heaviest slides a window of so many cells over the map.
func (m *Map) heaviest(window image.Point) image.Rectangle {
	columns := make([]int64, m.cells.X)
	best, end := int64(-1), image.Point{}
	for y := range m.cells.Y {
		sum := int64(0)
		for x := range columns {
			columns[x] += m.weights[y*m.cells.X+x]
			if y >= window.Y {
				columns[x] -= m.weights[(y-window.Y)*m.cells.X+x]
			}
			sum += columns[x]
			if x >= window.X {
				sum -= columns[x-window.X]
			}
			if sum > best && x+1 >= window.X && y+1 >= window.Y {
				best, end = sum, image.Pt(x+1, y+1)
			}
		}
	}
	return image.Rectangle{end.Sub(window), end}
}
