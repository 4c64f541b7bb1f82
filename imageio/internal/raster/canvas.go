package raster

import (
	"bytes"
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// A Canvas gathers a page from stored rows, in any order. It keeps luma, and
// chroma from the first pixel that has colour.
type Canvas struct {
	converter
	pixels    Pixels
	y, cb, cr []byte // one row
	unpacked  []byte
	// low holds the luma of the low bytes of 16-bit samples for as long as the
	// high bytes all give the level high. A mask of 0 and 1 differs only there.
	low  *image.Gray
	high []byte
	// alpha holds the alpha for as long as the page is all white. White marks on a clear ground show only there.
	alpha *image.Gray
}

// NewCanvas returns a black canvas for rows of the given layout.
func NewCanvas(size image.Point, layout Layout) *Canvas {
	c := &Canvas{converter: newConverter(layout), pixels: Pixels{Grey: NewGrey(size)}}
	rows := make([]byte, size.X*(3+layout.Samples))
	c.y, c.cb, c.cr, c.unpacked = rows[:size.X], rows[size.X:2*size.X], rows[2*size.X:3*size.X], rows[3*size.X:]
	if c.translucent() {
		c.alpha = NewGrey(size)
	} else if layout.Depth == 16 {
		c.low = NewGrey(size)
	}
	return c
}

// Memory returns the most that a Canvas for this layout holds, with a few
// stored rows for its decoder.
func (l Layout) Memory(size image.Point) int64 {
	planes := int64(1)
	if !l.Colourless() {
		planes += 2
	}
	if c := newConverter(l); l.Depth == 16 || c.translucent() {
		planes++
	}
	return planes*Area(size) + int64(size.X)*int64(3+8*l.Samples)
}

// SetRow puts the pixels of row at (x, y) and onward, as far as the page reaches.
// Pad bits count as pixels, so set the parts of a row from left to right.
func (c *Canvas) SetRow(x, y int, row []byte) { c.SetEvery(1, x, y, row) }

// SetEvery is SetRow for pixels that lie step apart.
func (c *Canvas) SetEvery(step, x, y int, row []byte) {
	grey := c.pixels.Grey
	n := min(packed.CeilDiv(grey.Rect.Max.X-x, step), 8*len(row)/(c.Samples*c.depth()))
	at, luma, unpacked := y*grey.Stride+x, c.y[:n], c.unpacked[:n*c.Samples]
	samples := c.Unpack(unpacked, row)
	coloured := c.convert(luma, c.cb, c.cr, samples)
	spread(grey.Pix[at:], luma, step)
	if c.alpha != nil && bytes.Count(luma, []byte{255}) < n {
		c.alpha = nil
	}
	for i := 0; c.alpha != nil && i < n; i++ {
		c.alpha.Pix[at+i*step] = c.alphaAt(samples, i)
	}
	if coloured {
		if c.pixels.Chroma == nil {
			planes := bytes.Repeat([]byte{Neutral}, 2*len(grey.Pix))
			c.pixels.Chroma = &Chroma{planes[:len(grey.Pix)], planes[len(grey.Pix):], grey.Stride, image.Pt(1, 1)}
		}
		spread(c.pixels.Chroma.Cb[at:], c.cb[:n], step)
		spread(c.pixels.Chroma.Cr[at:], c.cr[:n], step)
	}
	if c.low == nil || n == 0 {
		return
	}
	if c.high == nil {
		c.high = []byte{luma[0]}
	}
	if coloured || bytes.Count(luma, c.high) < n {
		c.low = nil
		return
	}
	c.convert(luma, c.cb, c.cr, c.Unpack(unpacked, row[1:]))
	spread(c.low.Pix[at:], luma, step)
}

func spread(dst, src []byte, step int) {
	if step == 1 {
		copy(dst, src)
		return
	}
	for i, value := range src {
		dst[i*step] = value
	}
}

// Pixels returns the page. If it has two 16-bit values that are one at eight
// bits, they come out one level apart. If it shows nothing over white, it is laid over black.
func (c *Canvas) Pixels() Pixels {
	if c.alpha != nil && hasClearGround(bytes.Count(c.alpha.Pix, []byte{0}), len(c.alpha.Pix)) {
		return Pixels{Grey: c.alpha}
	}
	if c.low == nil {
		return c.pixels
	}
	if dark, light, ok := TwoLevels(c.low); ok && dark != light {
		for i, level := range c.low.Pix {
			c.pixels.Grey.Pix[i] = min(c.high[0], 254) + level/light
		}
	}
	return c.pixels
}

// hasClearGround reports whether a white page with so many clear pixels is marks on a clear ground,
// and not a blank sheet with clear corners.
func hasClearGround(unseen, all int) bool { return all <= 8*unseen && unseen < all }

// Bilevel returns the pixels of a page of one 1-bit sample.
func (l Layout) Bilevel(bits *hopfield.Pattern) Pixels {
	l.Depth = 1
	c := newConverter(l)
	unset, set := c.table[0], c.table[255]
	if unset.Y == 255 && set.Y == 255 && c.clear[0] != c.clear[255] {
		unseen := bits.InkCount()
		if c.clear[0] > c.clear[255] {
			unseen = bits.Len() - unseen
		}
		if hasClearGround(unseen, bits.Len()) { // over black, as in [Canvas.Pixels]
			unset.Y, set.Y = ^c.clear[0], ^c.clear[255]
		}
	}
	return TwoColours(bits, unset, set)
}

// TwoColours returns the pixels of a page whose clear and set bits have the
// given colours. Of two colours with one luma, the rarer is made the darker.
func TwoColours(bits *hopfield.Pattern, unset, set Colour) Pixels {
	tones := [2]uint8{unset.Y, set.Y}
	if unset != set && unset.Y == set.Y {
		dark := min(set.Y, 254)
		if tones = [2]uint8{dark + 1, dark}; 2*bits.InkCount() > bits.Len() {
			tones = [2]uint8{dark, dark + 1}
		}
	}
	return Pixels{Bits: bits, Tones: tones}
}

// TwoLevels reports whether g has at most two grey levels, and which.
func TwoLevels(g *image.Gray) (dark, light uint8, ok bool) {
	first, second := g.Pix[:1], g.Pix[:1]
	for y := range g.Rect.Dy() {
		row := Row(g, y)
		others := len(row) - bytes.Count(row, first)
		if others == 0 {
			continue
		}
		for x := 0; second[0] == first[0]; x++ {
			second = row[x : x+1]
		}
		if bytes.Count(row, second) != others {
			return 0, 0, false
		}
	}
	return min(first[0], second[0]), max(first[0], second[0]), true
}
