package raster

import (
	"image"
	"math/bits"

	"github.com/disintegration/imaging"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// An Orientation is the value of the TIFF and EXIF tag of that name. Anything
// outside 2 to 8 means upright.
type Orientation int

// Transposes reports whether stored rows are shown as columns.
func (o Orientation) Transposes() bool { return 5 <= o && o <= 8 }

func (o Orientation) mirrorsRows() bool    { return o == 2 || o == 3 || o == 6 || o == 7 }
func (o Orientation) mirrorsColumns() bool { return o == 3 || o == 4 || o == 7 || o == 8 }

// Size converts between the stored size and the upright one.
func (o Orientation) Size(size image.Point) image.Point {
	if o.Transposes() {
		return image.Pt(size.Y, size.X)
	}
	return size
}

var turns = map[Orientation]func(image.Image) *image.NRGBA{
	2: imaging.FlipH, 3: imaging.Rotate180, 4: imaging.FlipV, 5: imaging.Transpose,
	6: imaging.Rotate270, 7: imaging.Transverse, 8: imaging.Rotate90,
}

// turnSide is the side of the tiles in which a grey page is turned. Package
// imaging works at four bytes a pixel, and a tile stays in the cache.
const turnSide = 256

// UprightGrey returns g as it is meant to be seen, which may be g itself.
func (o Orientation) UprightGrey(g *image.Gray) *image.Gray {
	turn := turns[o]
	if turn == nil {
		return g
	}
	out := NewGrey(o.Size(g.Rect.Max))
	for y := 0; y < g.Rect.Max.Y; y += turnSide {
		for x := 0; x < g.Rect.Max.X; x += turnSide {
			tile, at := turn(g.SubImage(image.Rect(x, y, x+turnSide, y+turnSide))), o.Size(image.Pt(x, y))
			if o.mirrorsRows() {
				at.X = out.Rect.Max.X - at.X - tile.Rect.Dx()
			}
			if o.mirrorsColumns() {
				at.Y = out.Rect.Max.Y - at.Y - tile.Rect.Dy()
			}
			paste(out, at, tile)
		}
	}
	return out
}

// GreyMemory returns the most that UprightGrey holds at once, its result included.
func (o Orientation) GreyMemory(size image.Point) int64 {
	if turns[o] == nil {
		return 0
	}
	return Area(size) + 4*turnSide*turnSide
}

// Upright returns p as it is meant to be seen. It may change p.
func (o Orientation) Upright(p *hopfield.Pattern) *hopfield.Pattern {
	if o.Transposes() {
		p = transpose(p)
	}
	if o.mirrorsRows() {
		mirrorRows(p)
	}
	if o.mirrorsColumns() {
		for top, bottom := 0, p.Height()-1; top < bottom; top, bottom = top+1, bottom-1 {
			a, b := p.Row(top), p.Row(bottom)
			for i := range a {
				a[i], b[i] = b[i], a[i]
			}
		}
	}
	return p
}

func mirrorRows(p *hopfield.Pattern) {
	pad := 64*p.Stride() - p.Width() // reversing a row's words moves these bits to its start
	reversed := make([]uint64, p.Stride())
	for y := range p.Height() {
		row := p.Row(y)
		for i, word := range row {
			reversed[len(row)-1-i] = bits.Reverse64(word)
		}
		packed.Copy(row, reversed, pad)
	}
}

func transpose(p *hopfield.Pattern) *hopfield.Pattern {
	out := hopfield.NewPattern(p.Height(), p.Width())
	for j := range out.Stride() {
		for i := range p.Stride() {
			var block [64]uint64
			for y := range min(64, p.Height()-64*j) {
				block[y] = p.Row(64*j + y)[i]
			}
			packed.Transpose(&block)
			for y := range min(64, out.Height()-64*i) {
				out.Row(64*i + y)[j] = block[y]
			}
		}
	}
	return out
}
