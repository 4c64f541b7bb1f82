package measure

import (
	"image"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// The table of running totals has an entry for each block of one word by eight rows.
const blockWidth, blockHeight = 64, 8

// evidence holds the lone pixels of a page. A pixel is a trial if its eight neighbours have one
// colour, and a hit if it has the other.
type evidence struct {
	page   *hopfield.Pattern
	words  []loneWord // laid out as the page's
	totals []tally    // at y*(stride+1)+x, the sum of the blocks above row y and left of column x of blocks
	// Space for partition: a profile along each axis, and the slices that are added to one.
	profiles [2]profile
	finer    profile
}

type loneWord struct{ trials, hits uint64 }

// read fills e from page, which must be at least two pixels high. A pixel on the edge is judged by the
// neighbours that it has.
func (e *evidence) read(page *hopfield.Pattern) {
	stride, height := page.Stride(), page.Height()
	size := (packed.CeilDiv(height, blockHeight) + 1) * (stride + 1)
	e.page = page
	e.words = slices.Grow(e.words[:0], stride*height)[:stride*height]
	e.totals = slices.Grow(e.totals[:0], size)[:size]
	clear(e.totals)
	for y := range height {
		row, blocks := e.words[y*stride:][:stride], e.totals[(y/blockHeight+1)*(stride+1)+1:][:stride]
		findLone(row, page.Row(max(y-1, 1-y)), page.Row(y), page.Row(min(y+1, 2*height-3-y)), page.LastWordMask())
		for i, word := range row {
			blocks[i].count(word.trials, word.hits)
		}
	}
	for first := stride + 1; first < size; first += stride + 1 {
		var left tally
		for i := first; i <= first+stride; i++ {
			left = left.plus(e.totals[i])
			e.totals[i] = left.plus(e.totals[i-stride-1])
		}
	}
}

// findLone sets dst for the middle of three rows. A pixel's eight neighbours agree when the pixels
// above and below it agree, and the whole column of three to each side agrees with them:
//
//	a a a
//	a ? a
//	a a a
//
// So each word gives the columns that are mixed, and a shift lays those, and the row above, over
// the pixels beside them. The bit that is shifted in comes from the next word.
func findLone(dst []loneWord, above, row, below []uint64, lastMask uint64) {
	above, row, below = above[:len(dst)], row[:len(dst)], below[:len(dst)]
	top, lastTop, lastMixed := above[0], above[0]<<63, uint64(0)
	ends, middle := top^below[0], top^row[0]
	for i := range dst {
		var nextTop, nextEnds, nextMiddle uint64
		if i+1 < len(dst) {
			nextTop = above[i+1]
			nextEnds, nextMiddle = nextTop^below[i+1], nextTop^row[i+1]
		}
		mixed := ends | middle
		left := mixed<<1 | lastMixed>>63 | (top ^ (top<<1 | lastTop>>63))
		right := mixed>>1 | (nextEnds|nextMiddle)<<63 | (top ^ (top>>1 | nextTop<<63))
		if i+1 == len(dst) {
			right, ends = right&(lastMask>>1), ends|^lastMask
		}
		dst[i] = loneWord{trials: ^(ends | left | right), hits: middle}
		lastTop, lastMixed, top, ends, middle = top, mixed, nextTop, nextEnds, nextMiddle
	}
}

// sum returns the tally of an area: its whole blocks from the running totals, and the rest by counting.
func (e *evidence) sum(area image.Rectangle) tally {
	left, top := packed.CeilDiv(area.Min.X, blockWidth), packed.CeilDiv(area.Min.Y, blockHeight)
	right, bottom := area.Max.X/blockWidth, area.Max.Y/blockHeight
	if area.Max.X == e.page.Width() {
		right = e.page.Stride()
	}
	if area.Max.Y == e.page.Height() {
		bottom = packed.CeilDiv(area.Max.Y, blockHeight)
	}
	if left >= right || top >= bottom {
		return e.count(area)
	}
	upper, lower := e.totals[top*(e.page.Stride()+1):], e.totals[bottom*(e.page.Stride()+1):]
	sum := lower[right].minus(lower[left]).minus(upper[right]).plus(upper[left])
	inner := image.Rect(left*blockWidth, top*blockHeight, right*blockWidth, bottom*blockHeight).Intersect(area)
	if inner != area {
		sum = sum.plus(e.count(image.Rect(area.Min.X, area.Min.Y, area.Max.X, inner.Min.Y)))
		sum = sum.plus(e.count(image.Rect(area.Min.X, inner.Max.Y, area.Max.X, area.Max.Y)))
		sum = sum.plus(e.count(image.Rect(area.Min.X, inner.Min.Y, inner.Min.X, inner.Max.Y)))
		sum = sum.plus(e.count(image.Rect(inner.Max.X, inner.Min.Y, area.Max.X, inner.Max.Y)))
	}
	return sum
}

// count returns the tally of an area, a word at a time.
func (e *evidence) count(area image.Rectangle) (sum tally) {
	if area.Empty() {
		return sum
	}
	stride := e.page.Stride()
	for word := area.Min.X / 64; 64*word < area.Max.X; word++ {
		inside := packed.Span(area.Min.X-64*word, area.Max.X-64*word)
		for i, end := area.Min.Y*stride+word, area.Max.Y*stride; i < end; i += stride {
			sum.count(e.words[i].trials&inside, e.words[i].hits)
		}
	}
	return sum
}

// loneIn returns the tally of the trials in an area whose neighbours are of one colour.
func (e *evidence) loneIn(area image.Rectangle, colour int) (sum tally) {
	pixels, stride, invert := e.page.Words(), e.page.Stride(), uint64(colour)-1
	for word := area.Min.X / 64; 64*word < area.Max.X; word++ {
		inside := packed.Span(area.Min.X-64*word, area.Max.X-64*word)
		for i, end := area.Min.Y*stride+word, area.Max.Y*stride; i < end; i += stride {
			// The neighbours have the pixel's colour, unless it is a hit.
			if trials := e.words[i].trials & inside & (pixels[i] ^ e.words[i].hits ^ invert); trials != 0 {
				sum.count(trials, e.words[i].hits)
			}
		}
	}
	return sum
}
