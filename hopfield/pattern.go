package hopfield

import (
	"fmt"
	"image"
	"image/color"
	"math/bits"
	"slices"
	"strings"

	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// A Pattern is a rectangle of ±1 values. Ink is +1 and paper is −1.
//
// Each row starts on a 64-bit word. The pixel at (x, y) is bit x%64, counted
// from the least significant, of Words()[y*Stride()+x/64]; a set bit is ink.
// The pad bits past the end of a row are always zero, and code that writes
// through Words or Row must keep them so.
//
// A Pattern is an [image.PalettedImage] of black ink on white paper. It may be
// read from many goroutines, and distinct rows may be written concurrently.
type Pattern struct {
	width, height, stride int
	words                 []uint64
}

// NewPattern returns blank paper. It panics if a side is negative.
func NewPattern(width, height int) *Pattern {
	if width < 0 || height < 0 {
		panic(fmt.Sprintf("hopfield: negative pattern size %dx%d", width, height))
	}
	stride := packed.Words(width)
	return &Pattern{width, height, stride, make([]uint64, stride*height)}
}

// ParsePattern reads rows of '#' for ink and '.' for paper, separated by
// slashes or white space, as in "#.#/.#./#.#".
func ParsePattern(text string) (*Pattern, error) {
	rows := strings.Fields(strings.ReplaceAll(text, "/", " "))
	if len(rows) == 0 {
		return nil, fmt.Errorf("hopfield: pattern %q has no rows", text)
	}
	p := NewPattern(len(rows[0]), len(rows))
	for y, row := range rows {
		if len(row) != p.width || strings.Trim(row, "#.") != "" {
			return nil, fmt.Errorf("hopfield: pattern row %q is not %d of '#' and '.'", row, p.width)
		}
		for x := range len(row) {
			p.Set(x, y, row[x] == '#')
		}
	}
	return p, nil
}

// MustParsePattern is [ParsePattern] for literals: it panics on an error.
func MustParsePattern(text string) *Pattern {
	p, err := ParsePattern(text)
	if err != nil {
		panic(err)
	}
	return p
}

// String returns the form that [ParsePattern] reads, a line for each row.
func (p *Pattern) String() string {
	var text strings.Builder
	for y := range p.height {
		if y > 0 {
			text.WriteByte('\n')
		}
		for x := range p.width {
			text.WriteByte(".#"[p.ColorIndexAt(x, y)])
		}
	}
	return text.String()
}

// Width returns the number of pixels in a row.
func (p *Pattern) Width() int { return p.width }

// Height returns the number of rows.
func (p *Pattern) Height() int { return p.height }

// Size returns the width and height.
func (p *Pattern) Size() image.Point { return image.Pt(p.width, p.height) }

// Len returns the number of pixels, which is the number of neurons.
func (p *Pattern) Len() int { return p.width * p.height }

// Stride returns the number of words in a row.
func (p *Pattern) Stride() int { return p.stride }

// Words returns the pattern's own storage.
func (p *Pattern) Words() []uint64 { return p.words }

// Row returns the storage of row y.
func (p *Pattern) Row(y int) []uint64 { return p.words[y*p.stride : (y+1)*p.stride] }

// LastWordMask has a bit set for each pixel in the last word of a row.
func (p *Pattern) LastWordMask() uint64 { return ^uint64(0) >> (-p.width & 63) }

// Ink reports whether (x, y) is ink. Everything outside the pattern is paper.
func (p *Pattern) Ink(x, y int) bool {
	return p.contains(x, y) && p.words[y*p.stride+x>>6]>>(x&63)&1 != 0
}

// Set makes (x, y) ink or paper. Outside the pattern it does nothing.
func (p *Pattern) Set(x, y int, ink bool) {
	if p.Ink(x, y) != ink {
		p.Flip(x, y)
	}
}

// Flip inverts (x, y). Outside the pattern it does nothing.
func (p *Pattern) Flip(x, y int) {
	if p.contains(x, y) {
		p.words[y*p.stride+x>>6] ^= 1 << (x & 63)
	}
}

func (p *Pattern) contains(x, y int) bool {
	return uint(x) < uint(p.width) && uint(y) < uint(p.height)
}

// Clone returns a copy that shares no storage with p.
func (p *Pattern) Clone() *Pattern {
	return &Pattern{p.width, p.height, p.stride, slices.Clone(p.words)}
}

// Crop returns a copy of the part of p that lies in r.
func (p *Pattern) Crop(r image.Rectangle) *Pattern {
	r = r.Intersect(p.Bounds())
	crop := NewPattern(r.Dx(), r.Dy())
	for y := range crop.height {
		packed.Copy(crop.Row(y), p.Row(r.Min.Y+y), r.Min.X)
	}
	crop.ClearPadding()
	return crop
}

// Invert swaps ink and paper in place.
func (p *Pattern) Invert() {
	for i := range p.words {
		p.words[i] = ^p.words[i]
	}
	p.ClearPadding()
}

// ClearPadding zeroes the pad bits, for use after writing whole words.
func (p *Pattern) ClearPadding() {
	mask := p.LastWordMask()
	for end := p.stride; 0 < end && end <= len(p.words); end += p.stride {
		p.words[end-1] &= mask
	}
}

// Equal reports whether p and q have the same size and pixels.
func (p *Pattern) Equal(q *Pattern) bool {
	return p.Size() == q.Size() && slices.Equal(p.words, q.words)
}

// InkCount returns the number of ink pixels.
func (p *Pattern) InkCount() int { return vector(p.words).count() }

// Distance returns the number of pixels in which p and q differ.
// It panics if their sizes differ.
func (p *Pattern) Distance(q *Pattern) int {
	if p.Size() != q.Size() {
		panic(fmt.Sprintf("hopfield: distance between %dx%d and %dx%d", p.width, p.height, q.width, q.height))
	}
	count := 0
	for i, word := range p.words {
		count += bits.OnesCount64(word ^ q.words[i])
	}
	return count
}

var paperAndInk = color.Palette{color.Gray{Y: 255}, color.Gray{Y: 0}}

// ColorModel returns a palette of white paper and black ink.
func (p *Pattern) ColorModel() color.Model { return paperAndInk }

// Bounds returns the pattern's rectangle, whose corner is (0, 0).
func (p *Pattern) Bounds() image.Rectangle { return image.Rectangle{Max: p.Size()} }

// At returns black for ink and white for paper.
func (p *Pattern) At(x, y int) color.Color { return paperAndInk[p.ColorIndexAt(x, y)] }

// ColorIndexAt returns 1 for ink and 0 for paper.
func (p *Pattern) ColorIndexAt(x, y int) uint8 {
	if p.Ink(x, y) {
		return 1
	}
	return 0
}
