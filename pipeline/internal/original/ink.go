// Package original sets a result beside the page that it was made from: it finds
// the ink of a grey page, and the proportions of a page whose pixels are not square.
package original

import (
	"encoding/binary"
	"image"
	"math"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

const (
	// cellSide is the side of the squares that share one grey of paper. A row of
	// a cell is one word of tones, and one byte of a pattern.
	cellSide = 8
	// paperReach is how many cells to each side are searched for paper, so marks
	// up to about 50 pixels wide are told from the paper around them.
	paperReach = 3
	// darkestPaper keeps the noise in a deep shadow from counting as contrast.
	darkestPaper = 96
	// outline is how far, in pixels, the soft edge of a stroke may lie from the
	// edge that the result gave it.
	outline = 2

	// A mark is darker than the paper by the largest of three amounts: this many
	// standard deviations of the paper's grain, this share of the contrast of the
	// ink that was kept, and this many 255ths of the paper's grey.
	grainDeviations, inkShare, leastContrast = 3, 0.2, 12
)

// Ink returns the ink of a grey page, to be compared with the result of cleaning it.
//
// It is the result itself, but for two things. What the result dropped is ink: any mark
// that stands out from the paper around it, be it a faint word or a stain, and any area as
// dark as the ink that was kept. What the result blacked out though it was light is paper.
// The outline of a stroke is neither. No network takes part, so its mistakes show.
//
// It panics if the sizes differ.
func Ink(tones *image.Gray, result *hopfield.Pattern) *hopfield.Pattern {
	if tones.Rect.Size() != result.Size() {
		panic("original: the tones and the result differ in size")
	}
	if result.Len() == 0 {
		return result.Clone()
	}
	paper := paperOf(tones)
	l := measureLevels(tones, result, paper)
	marked, dark := hopfield.NewPattern(result.Width(), result.Height()), paper
	for i, grey := range dark.greys {
		dark.greys[i] = l.darkBelow(grey)
	}
	for y := range result.Height() {
		words, limits := marked.Row(y), dark.row(y/cellSide)
		row := rowOf(tones, y)
		var word uint64 // each cell's byte enters at the top
		for x, limit := range limits {
			word = word>>8 | packed.BytesBelow(eightAt(row, x*cellSide), limit)<<56
			words[x>>3] = word >> (8 * (7 - x&7)) // past the bytes that have yet to enter
		}
	}

	marked.ClearPadding()
	marked = withoutLonePixels(marked) // which are the paper's grain

	resultPaper := result.Clone()
	resultPaper.Invert()
	nearInk, nearPaper := grow(result).Words(), grow(resultPaper).Words()
	for i, word := range result.Words() {
		dropped := marked.Words()[i] &^ nearInk[i]
		light := word &^ nearPaper[i] &^ marked.Words()[i]
		if light != 0 {
			light &^= l.darkHalf(rowOf(tones, i/result.Stride()), i%result.Stride()*64)
		}
		marked.Words()[i] = (word | dropped) &^ light
	}
	return marked
}

// levels describe the paper and the ink of a whole page.
type levels struct {
	// contrast is the least by which a mark is darker than its paper, in 255ths of the paper's grey.
	contrast int
	// Greys below solid are ink whatever lies around them, and those from light on are not.
	solid, light uint8
}

func measureLevels(tones *image.Gray, result *hopfield.Pattern, paper cells) levels {
	const samples = 50_000
	var greys, contrasts [2]histogram // of the result's paper and of its ink
	step := int(math.Sqrt(float64(result.Len())/samples)) | 1
	for y := 0; y < result.Height(); y += step {
		row, papers := rowOf(tones, y), paper.row(y/cellSide)
		for x := 0; x < len(row); x += step {
			kind, around := result.ColorIndexAt(x, y), int(papers[x/cellSide])
			greys[kind][row[x]]++
			contrasts[kind][max(around-int(row[x]), 0)*255/max(around, darkestPaper)]++
		}
	}
	// The grain is measured on the light side of the median, which lost strokes do not reach.
	usual := contrasts[0].quantile(0.5)
	grain, ink := usual-contrasts[0].quantile(0.16), contrasts[1].quantile(0.5)-usual
	paperGrey, inkGrey := greys[0].quantile(0.75), greys[1].quantile(0.5)
	if greys[0] == (histogram{}) {
		paperGrey = 255
	}
	if greys[1] == (histogram{}) {
		inkGrey = paperGrey / 2
	}
	return levels{
		contrast: usual + max(grainDeviations*grain, int(inkShare*float64(ink)), leastContrast),
		solid:    uint8(min(inkGrey+leastContrast, paperGrey/2)),
		light:    uint8((min(inkGrey, paperGrey/2) + paperGrey) / 2),
	}
}

// darkBelow returns the grey below which a pixel on such paper is a mark.
func (l levels) darkBelow(paper uint8) uint8 {
	return uint8(max(int(paper)-l.contrast*max(int(paper), darkestPaper)/255, int(l.solid)))
}

// darkHalf has a bit set for each of the 64 pixels from x on that is nearer to ink than to paper.
func (l levels) darkHalf(row []uint8, x int) (word uint64) {
	for bit := 0; bit < 64 && x+bit < len(row); bit += 8 {
		word |= packed.BytesBelow(eightAt(row, x+bit), l.light) << bit
	}
	return word
}

type histogram [256]int

// quantile returns the least value that the given share of the counts do not exceed.
func (h *histogram) quantile(share float64) int {
	total := 0
	for _, count := range h {
		total += count
	}
	left := share * float64(total)
	for value, count := range h {
		if left -= float64(count); left <= 0 {
			return value
		}
	}
	return len(h) - 1
}

// cells holds a grey for each cell of a page.
type cells struct {
	greys []uint8
	width int
}

func (c cells) row(y int) []uint8 { return c.greys[y*c.width:][:c.width] }

// paperOf estimates the paper under each cell by a morphological closing, which fills in marks and
// keeps shadows. The erosion reaches a cell further, so the edge of a shadow is not taken for a mark.
func paperOf(tones *image.Gray) cells {
	size := image.Pt(packed.CeilDiv(tones.Rect.Dx(), cellSide), packed.CeilDiv(tones.Rect.Dy(), cellSide))
	paper := cells{make([]uint8, size.X*size.Y), size.X}
	for y := 0; y < tones.Rect.Dy(); y += 2 {
		row, lightest := rowOf(tones, y), paper.row(y/cellSide)
		for x := range lightest {
			lightest[x] = lighter(lightest[x], mean(eightAt(row, x*cellSide)))
		}
	}
	paper.dilate(paperReach)
	paper.invert()
	paper.dilate(paperReach + 1)
	paper.invert()
	return paper
}

// dilate gives each cell the lightest grey within reach cells of it, in steps as [packed.Grow] takes them.
func (c cells) dilate(reach int) {
	for done, by := 0, 0; done < reach; done += by {
		by = min(done+1, reach-done)
		for row := range slices.Chunk(c.greys, c.width) {
			spread(row, by)
		}
		spread(c.greys, by*c.width)
	}
}

// spread lightens each grey to those that are offset before and after it.
func spread(greys []uint8, offset int) {
	if offset >= len(greys) {
		return
	}
	later := greys[offset:]
	earlier := greys[:len(later)]
	for i, grey := range later {
		earlier[i] = lighter(earlier[i], grey)
	}
	for i := len(later) - 1; i >= 0; i-- {
		later[i] = lighter(later[i], earlier[i])
	}
}

// lighter compares whole words, for which the compiler needs no branch.
func lighter(a, b uint8) uint8 { return a + uint8(max(int(b)-int(a), 0)) }

func (c cells) invert() {
	for i, grey := range c.greys {
		c.greys[i] = ^grey
	}
}

// grow returns p with ink wherever there is some within [outline] pixels, across and down.
func grow(p *hopfield.Pattern) *hopfield.Pattern {
	grown := p.Clone()
	packed.Grow(grown.Words(), grown.Stride(), outline)
	grown.ClearPadding()
	return grown
}

// withoutLonePixels returns the ink of p that touches other ink, if only at a corner.
func withoutLonePixels(p *hopfield.Pattern) *hopfield.Pattern {
	kept, blank := hopfield.NewPattern(p.Width(), p.Height()), make([]uint64, p.Stride())
	for y := range p.Height() {
		above, row, below := blank, p.Row(y), blank
		if y > 0 {
			above = p.Row(y - 1)
		}
		if y+1 < p.Height() {
			below = p.Row(y + 1)
		}
		var left uint64 // the column of three to the left of the word
		for i, word := range row {
			columns, right := above[i]|word|below[i], uint64(0)
			if i+1 < len(row) {
				right = above[i+1] | row[i+1] | below[i+1]
			}
			kept.Row(y)[i] = word & (above[i] | below[i] | columns<<1 | left | columns>>1 | right<<63)
			left = columns >> 63
		}
	}
	return kept
}

func rowOf(tones *image.Gray, y int) []uint8 { return tones.Pix[y*tones.Stride:][:tones.Rect.Dx()] }

// eightAt returns the eight greys from x on, the first in the lowest byte. The last of the row repeats past its end.
func eightAt(row []uint8, x int) uint64 {
	if x+8 <= len(row) {
		return binary.LittleEndian.Uint64(row[x:])
	}
	var word uint64
	for i := range 8 {
		word |= uint64(row[min(x+i, len(row)-1)]) << (8 * i)
	}
	return word
}

// mean averages eight greys. Neighbours are first added into four 16-bit lanes, and
// the multiplication adds every lane into the top one.
func mean(greys uint64) uint8 {
	const evenBytes, everyLane = 0x00ff00ff00ff00ff, 0x0001000100010001
	return uint8((greys&evenBytes + greys>>8&evenBytes) * everyLane >> 48 / 8)
}
