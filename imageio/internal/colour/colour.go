// Package colour gives writing that differs from its ground mostly in colour a
// contrast in grey as well: yellow on white, blue on black, red on green. It does so too
// for a coloured stamp over print, whose luma is that of show-through.
//
// No one mix of channels suits a page with cells of several colours, so each
// mark is judged against its own ground, on a reduced copy of the page:
//
//  1. Find the tiles with a sharp change of colour that luma does not show,
//     or to a hue that paper never has.
//     Most pages have none, and are left at that.
//  2. Near those, find the grounds: colours that fill most of a window, with
//     everything of the same colour that joins them. Grounds never change.
//  3. What remains are marks. One that is thin, lies on a single ground and
//     differs strongly from it in colour is made darker or lighter.
//
// All arithmetic is in integers, so every CPU gives the same tones.
package colour

import (
	"image"
	"iter"

	"github.com/hopdenoise/hopdenoise/hopfield/packed"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// Lengths in cells, the pixels of the reduced copy. A cell is about 1/150 inch
// on an A4 page.
const (
	tileSide = 8
	// edgeSpan is the distance within which the colour of writing changes fully.
	// A stain changes more slowly.
	edgeSpan = 3
)

// Distances in tiles.
const (
	windowRadius = 2 // a ground is sought in a window of 5×5 tiles
	groundRadius = 3 // and this far from a sharp change
	cellRadius   = groundRadius + windowRadius
)

// faintest is the least excess that writing has. JPEG's noise, yellowed paper
// and foxing stay below it.
const faintest = 20

// A tint is a colour, in a form that is handy for differences.
type tint struct{ y, cb, cr int }

func abs(v int) int { return max(v, -v) }

func (t tint) minus(u tint) tint { return tint{t.y - u.y, t.cb - u.cb, t.cr - u.cr} }

// distance returns the difference in chroma, within 7% of the Euclidean one.
func (t tint) distance(u tint) int {
	cb, cr := abs(t.cb-u.cb), abs(t.cr-u.cr)
	return max(cb, cr) + 3*min(cb, cr)/8
}

// excess returns how much of the difference in chroma from a ground counts, beside that difference in luma.
// Dark ink and brown stains change both, and need no help. A stamp does too, but has a hue that age never gives.
func (t tint) excess(ground tint, luma int) int {
	excess := t.distance(ground) - abs(luma)/2
	if abs(luma) < inkContrast && ground.isPaper() {
		return max(excess, 3*(t.dye()-ground.dye()/2)/2)
	}
	return excess
}

// dye returns the distance in chroma from the greys, creams and browns, which lie along
// the ray from neutral in the direction (−4, 3)/5.
func (t tint) dye() int {
	cb, cr := t.cb-neutral, t.cr-neutral
	if along := 3*cr - 4*cb; along > 0 {
		return abs(3*cb+4*cr) / 5
	}
	return t.distance(tint{cb: neutral, cr: neutral})
}

const neutral = 128

// isPaper reports whether t is white, grey, cream or brown.
func (t tint) isPaper() bool { return t.dye() <= 6 && t.distance(tint{cb: neutral, cr: neutral}) <= 48 }

// A page is an image and what has been found out about it.
type page struct {
	grey   *image.Gray
	chroma *raster.Chroma
	step   int             // the side of a cell, in pixels
	bounds image.Rectangle // of the cells
	across int             // the tiles in a row
	tiles  []tile
	cells  []cell
	queue  []int32 // of cells
}

type tile struct {
	nearness uint8 // cellRadius+1 at a sharp change, and one less for each tile further off
	ground   tint  // of the cells that are seeded here
}

func (t *tile) within(radius int) bool { return int(t.nearness) > cellRadius-radius }

type cell struct {
	colour   raster.Colour
	depth    uint8 // how far it is from its ground
	seam     bool  // whether it lies where two grounds meet
	seen     bool  // whether its mark has been judged
	searched bool  // whether it is near enough to a sharp change to have a colour
	leftmost bool  // whether it starts a row
	ground   int32 // one more than the tile that holds its ground's colour, or 0
}

func (c *cell) tint() tint { return tint{int(c.colour.Y), int(c.colour.Cb), int(c.colour.Cr)} }

func cellSide(size image.Point) int { return max((min(size.X, size.Y)+900)/1280, 1) }

// Memory returns the most that Strengthen holds for a page of the given size.
func Memory(size image.Point) int64 {
	const cellBytes, tileBytes = 12 + 4, 32 + 160 // with a place in the queue, and room for a mark
	cells := size.Div(cellSide(size))
	return cellBytes*raster.Area(cells) + tileBytes*raster.Area(cells.Div(tileSide).Add(image.Pt(1, 1)))
}

// Strengthen changes the luma of writing that luma alone would lose.
func Strengthen(grey *image.Gray, chroma *raster.Chroma) {
	p := &page{grey: grey, chroma: chroma, step: cellSide(grey.Rect.Max)}
	p.bounds.Max = grey.Rect.Max.Div(p.step)
	p.across = packed.CeilDiv(p.bounds.Max.X, tileSide)
	p.tiles = make([]tile, p.across*packed.CeilDiv(p.bounds.Max.Y, tileSide))
	if !p.findSharpChanges() {
		return
	}
	p.cells, p.queue = make([]cell, raster.Area(p.bounds.Max)), make([]int32, 0, raster.Area(p.bounds.Max))
	p.reduce()
	p.findGrounds()
	p.paintMarks(p.findMarks())
}

func (p *page) index(at image.Point) int32 { return int32(at.Y*p.bounds.Max.X + at.X) }

func (p *page) point(i int32) image.Point {
	return image.Pt(int(i)%p.bounds.Max.X, int(i)/p.bounds.Max.X)
}

func (p *page) tileOf(at image.Point) *tile { return &p.tiles[at.Y/tileSide*p.across+at.X/tileSide] }

// tileBounds returns the cells of tile i and of the tiles within a radius of it.
func (p *page) tileBounds(i, radius int) image.Rectangle {
	corner := image.Pt(i%p.across, i/p.across).Mul(tileSide)
	return image.Rect(0, 0, tileSide, tileSide).Add(corner).Inset(-radius * tileSide).Intersect(p.bounds)
}

// around returns the cells within a radius of cell i.
func (p *page) around(i int32, radius int) image.Rectangle {
	return image.Rect(0, 0, 1, 1).Add(p.point(i)).Inset(-radius).Intersect(p.bounds)
}

// each gives the cells of r.
func (p *page) each(r image.Rectangle) iter.Seq2[int32, *cell] {
	return func(yield func(int32, *cell) bool) {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for i, end := p.index(image.Pt(r.Min.X, y)), p.index(image.Pt(r.Max.X, y)); i < end; i++ {
				if !yield(i, &p.cells[i]) {
					return
				}
			}
		}
	}
}

// findSharpChanges sets the nearness of the tiles, and reports whether any has a
// sharp change. It compares one pixel of every other cell with two further on.
func (p *page) findSharpChanges() (found bool) {
	c, size := p.chroma, p.bounds.Max
	columns := make([]int, size.X)
	for x := range columns {
		columns[x] = x * p.step / c.Step.X
	}
	for y := 0; y+edgeSpan < size.Y; y += 2 {
		row, below := y*p.step/c.Step.Y*c.Stride, (y+edgeSpan)*p.step/c.Step.Y*c.Stride
		at := func(i int) tint { return tint{cb: int(c.Cb[i]), cr: int(c.Cr[i])} }
		for x := 0; x+edgeSpan < size.X; x += 2 {
			here, across, down := at(row+columns[x]), at(row+columns[x+edgeSpan]), at(below+columns[x])
			if max(here.distance(across), here.distance(down)) < chromaTolerance || p.tileOf(image.Pt(x, y)).within(0) {
				continue
			}
			// Chroma is smeared, so the luma that goes with a change may lie beside it.
			luma := p.lumaRange(image.Rect(x, y, x+edgeSpan+1, y+edgeSpan+1).Inset(-1))
			if isSharp(here, across, luma) || isSharp(here, down, luma) {
				p.tileOf(image.Pt(x, y)).nearness, found = cellRadius+1, true
			}
		}
	}
	for i := range p.tiles {
		if p.tiles[i].within(0) {
			p.spreadNearness(i)
		}
	}
	return found
}

// isSharp reports whether either colour would be writing on the other, beside that difference in luma.
func isSharp(t, u tint, luma int) bool { return max(t.excess(u, luma), u.excess(t, luma)) >= faintest }

// lumaRange returns how far luma varies over some cells, by one pixel of each.
func (p *page) lumaRange(cells image.Rectangle) int {
	cells = cells.Intersect(p.bounds)
	low, high := 255, 0
	for y := cells.Min.Y; y < cells.Max.Y; y++ {
		for x, row := cells.Min.X, raster.Row(p.grey, y*p.step); x < cells.Max.X; x++ {
			low, high = min(low, int(row[x*p.step])), max(high, int(row[x*p.step]))
		}
	}
	return high - low
}

func (p *page) spreadNearness(i int) {
	centre, r := p.tileBounds(i, 0).Min, p.tileBounds(i, cellRadius)
	for y := r.Min.Y; y < r.Max.Y; y += tileSide {
		for x := r.Min.X; x < r.Max.X; x += tileSide {
			t := p.tileOf(image.Pt(x, y))
			t.nearness = max(t.nearness, uint8(cellRadius+1-max(abs(x-centre.X), abs(y-centre.Y))/tileSide))
		}
	}
}

// reduce gives each cell that is needed the mean colour of its pixels.
func (p *page) reduce() {
	c := p.chroma
	mean := func(pix []byte, stride int, corner, size image.Point) uint8 {
		sum, n := 0, size.X*size.Y
		for y := range size.Y {
			for _, value := range pix[(corner.Y+y)*stride+corner.X:][:size.X] {
				sum += int(value)
			}
		}
		return uint8(uint32(sum+n/2) / uint32(n))
	}
	pixels, samples := image.Pt(p.step, p.step), image.Pt(max(p.step/c.Step.X, 1), max(p.step/c.Step.Y, 1))
	for t := range p.tiles {
		if !p.tiles[t].within(cellRadius) {
			continue
		}
		r := p.tileBounds(t, 0)
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x, row := r.Min.X, p.cells[y*p.bounds.Max.X:]; x < r.Max.X; x++ {
				corner := image.Pt(x, y).Mul(p.step)
				sample := image.Pt(int(uint32(corner.X)/uint32(c.Step.X)), int(uint32(corner.Y)/uint32(c.Step.Y)))
				row[x] = cell{searched: true, leftmost: x == 0, colour: raster.Colour{
					Y:  mean(p.grey.Pix, p.grey.Stride, corner, pixels),
					Cb: mean(c.Cb, c.Stride, sample, samples), Cr: mean(c.Cr, c.Stride, sample, samples),
				}}
			}
		}
	}
}
