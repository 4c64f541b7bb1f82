package paint

import (
	"image"
	"math"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// unchangedInk is pale, so that single coloured pixels show beside it.
const unchangedInk Color = 6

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

// Shrunk returns the size of a thumbnail.
func Shrunk(size image.Point, shrink int) image.Point {
	return size.Add(image.Pt(shrink-1, shrink-1)).Div(shrink)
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
	size := Shrunk(from.Size(), shrink)
	line := make([]uint8, size.X)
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
		for x := range line {
			area := (bottom - top) * min(shrink, from.Width()-x*shrink)
			line[x] = uint8((kept[x]*int(shared) + area/2) / area)
			if changed := removed[x] + added[x]; changed > 0 {
				strength := (1 + 3*math.Sqrt(float64(changed)/float64(area))) / 4
				line[x] = uint8(Diverging(math.Copysign(strength, float64(added[x]-removed[x]))))
			}
			kept[x], removed[x], added[x] = 0, 0, 0
		}
		c.Paste(at.Add(image.Pt(0, row)), line, len(line))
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
