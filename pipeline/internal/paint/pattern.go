package paint

import (
	"image"
	"iter"
	"math"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// unchangedInk is pale, so that single coloured pixels show beside it.
const unchangedInk Color = 25

// Pattern draws p with each pixel as a square whose side is scale.
func (c *Canvas) Pattern(at image.Point, p *hopfield.Pattern, scale int) {
	c.enlarged(at, p, p, scale, Ink)
}

// Changes is like [Canvas.Pattern], with the ink that only from has in
// [Removed], the ink that only to has in [Added], and the rest pale.
// The two patterns must have one size.
func (c *Canvas) Changes(at image.Point, from, to *hopfield.Pattern, scale int) {
	c.enlarged(at, from, to, scale, unchangedInk)
}

func (c *Canvas) enlarged(at image.Point, from, to *hopfield.Pattern, scale int, shared Color) {
	colors := [4]Color{Paper, Removed, Added, shared}
	line := make([]uint8, from.Width()*scale)
	for y := range from.Height() {
		clear(line)
		for i, before := range from.Row(y) {
			after := to.Row(y)[i]
			for inked := before | after; inked != 0; inked &= inked - 1 {
				bit := bits.TrailingZeros64(inked)
				fill(line[(64*i+bit)*scale:][:scale], colors[before>>bit&1|after>>bit&1<<1])
			}
		}
		for repeat := range scale {
			c.Paste(at.Add(image.Pt(0, y*scale+repeat)), line, len(line))
		}
	}
}

// Tones draws a grey image at 1:1.
func (c *Canvas) Tones(at image.Point, tones *image.Gray) {
	line := make([]uint8, tones.Rect.Dx())
	for y := range tones.Rect.Dy() {
		for x, grey := range tones.Pix[y*tones.Stride:][:len(line)] {
			line[x] = uint8((int(^grey)*int(Ink) + 127) / 255)
		}
		c.Paste(at.Add(image.Pt(0, y)), line, len(line))
	}
}

// Shrunk returns the size of a thumbnail.
func Shrunk(size image.Point, shrink int) image.Point {
	return image.Pt(packed.CeilDiv(size.X, shrink), packed.CeilDiv(size.Y, shrink))
}

// Thumbnail draws p with one grey pixel for each square whose side is shrink.
func (c *Canvas) Thumbnail(at image.Point, p *hopfield.Pattern, shrink int) {
	c.shrunk(at, p, p, shrink, Ink)
}

// ChangesThumbnail is [Canvas.Changes] shrunk. Any change tints its square,
// however small a share of it.
func (c *Canvas) ChangesThumbnail(at image.Point, from, to *hopfield.Pattern, shrink int) {
	c.shrunk(at, from, to, shrink, 2*unchangedInk)
}

func (c *Canvas) shrunk(at image.Point, from, to *hopfield.Pattern, shrink int, shared Color) {
	line := make([]uint8, Shrunk(from.Size(), shrink).X)
	for y, boxes := range Boxes(from, to, shrink) {
		for x, b := range boxes {
			line[x] = uint8((b.Kept*int(shared) + b.Area/2) / b.Area)
			if changed := b.Removed + b.Added; changed > 0 {
				strength := (1 + 3*math.Sqrt(float64(changed)/float64(b.Area))) / 4
				line[x] = uint8(Diverging(math.Copysign(strength, float64(b.Added-b.Removed))))
			}
		}
		c.Paste(at.Add(image.Pt(0, y)), line, len(line))
	}
}

// A Box counts the pixels behind one pixel of a thumbnail: all of them, and the ink
// that two patterns share, that only the first has, and that only the second has.
type Box struct{ Area, Kept, Removed, Added int }

// Boxes yields each row of the thumbnail of two patterns of one size, in a slice that it reuses.
func Boxes(from, to *hopfield.Pattern, shrink int) iter.Seq2[int, []Box] {
	return func(yield func(int, []Box) bool) {
		size := Shrunk(from.Size(), shrink)
		boxes := make([]Box, size.X)
		kept, removed, added := make([]int, size.X), make([]int, size.X), make([]int, size.X)
		for row := range size.Y {
			top, bottom := row*shrink, min((row+1)*shrink, from.Height())
			for y := top; y < bottom; y++ {
				afters := to.Row(y)
				for i, before := range from.Row(y) {
					countInto(kept, before&afters[i], 64*i, shrink)
					countInto(removed, before&^afters[i], 64*i, shrink)
					countInto(added, afters[i]&^before, 64*i, shrink)
				}
			}
			for x := range boxes {
				boxes[x] = Box{(bottom - top) * min(shrink, from.Width()-x*shrink), kept[x], removed[x], added[x]}
				kept[x], removed[x], added[x] = 0, 0, 0
			}
			if !yield(row, boxes) {
				return
			}
		}
	}
}

// countInto adds the set bits of word, whose first is in column left, to the
// counts of boxes of the given width.
func countInto(counts []int, word uint64, left, width int) {
	if word == 0 {
		return
	}
	box := left / width
	for take := (box+1)*width - left; word != 0; take = width {
		counts[box] += bits.OnesCount64(word & (1<<take - 1))
		word >>= take
		box++
	}
}
