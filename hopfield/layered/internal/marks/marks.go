// Package marks finds and changes the connected marks of a pattern, without unpacking it.
package marks

import (
	"image"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// A Mark is ink pixels that touch at sides or corners.
type Mark struct {
	Box  image.Rectangle
	Area int
}

// A Run is the pixels of a mark from Left to before Right in one row.
type Run struct{ Y, Left, Right, Mark int32 }

// A Set is the marks of a pattern, in the order of their first pixels.
type Set struct {
	Marks []Mark
	Runs  []Run
}

// Find returns the marks of p.
func Find(p *hopfield.Pattern) Set {
	// Until the end, a run's Mark is the index of an earlier run of the same mark, or its own.
	runs, joins := make([]Run, 0, mostRuns(p)), 0
	root := func(i int32) int32 {
		for runs[i].Mark != i {
			runs[i].Mark = runs[runs[i].Mark].Mark
			i = runs[i].Mark
		}
		return i
	}
	for y, above := 0, 0; y < p.Height(); y++ {
		first := len(runs)
		runs = appendRuns(runs, p.Row(y), int32(y))
		for i := first; i < len(runs); i++ {
			for above < first && runs[above].Right < runs[i].Left {
				above++
			}
			for j := above; j < first && runs[j].Left <= runs[i].Right; j++ {
				if a, b := root(int32(i)), root(int32(j)); a != b {
					runs[max(a, b)].Mark, joins = min(a, b), joins+1
				}
			}
		}
		above = first
	}
	marks := make([]Mark, 0, len(runs)-joins)
	for i, r := range runs {
		left, right, y := int(r.Left), int(r.Right), int(r.Y)
		if int(r.Mark) == i {
			runs[i].Mark, marks = int32(len(marks)), append(marks, Mark{image.Rect(left, y, right, y+1), right - left})
			continue
		}
		runs[i].Mark = runs[r.Mark].Mark
		m := &marks[runs[i].Mark]
		m.Box.Min.X, m.Box.Max.X, m.Box.Max.Y = min(m.Box.Min.X, left), max(m.Box.Max.X, right), y+1
		m.Area += right - left
	}
	return Set{marks, runs}
}

// mostRuns counts the runs of p, and one that crosses words once for each.
func mostRuns(p *hopfield.Pattern) (count int) {
	for _, word := range p.Words() {
		count += bits.OnesCount64(word &^ (word << 1))
	}
	return count
}

func appendRuns(runs []Run, row []uint64, y int32) []Run {
	var before uint64 // the pixel to the left of the word
	for i, word := range row {
		for edges := word ^ (word<<1 | before); edges != 0; edges &= edges - 1 {
			bit := bits.TrailingZeros64(edges)
			if x := int32(64*i + bit); word>>bit&1 != 0 {
				runs = append(runs, Run{y, x, int32(64 * len(row)), int32(len(runs))})
			} else {
				runs[len(runs)-1].Right = x
			}
		}
		before = word >> 63
	}
	return runs
}

// words calls visit with the index of each word that the run crosses, and a mask of its pixels there.
func (r Run) words(stride int, visit func(word int, mask uint64)) {
	word, last := int(r.Y)*stride+int(r.Left>>6), int(r.Y)*stride+int((r.Right-1)>>6)
	mask := ^uint64(0) << (r.Left & 63)
	for ; word < last; word, mask = word+1, ^uint64(0) {
		visit(word, mask)
	}
	visit(word, mask&(^uint64(0)>>(-r.Right&63)))
}

// Overlaps returns, for each mark, how many of its pixels are ink in p.
func (s Set) Overlaps(p *hopfield.Pattern) []int {
	counts, words, stride := make([]int, len(s.Marks)), p.Words(), p.Stride()
	for _, r := range s.Runs {
		r.words(stride, func(word int, mask uint64) { counts[r.Mark] += bits.OnesCount64(words[word] & mask) })
	}
	return counts
}

// Flip inverts in p the pixels of each mark that is chosen.
func (s Set) Flip(p *hopfield.Pattern, chosen func(mark int) bool) {
	flips, words, stride := make([]bool, len(s.Marks)), p.Words(), p.Stride()
	for i := range flips {
		flips[i] = chosen(i)
	}
	for _, r := range s.Runs {
		if flips[r.Mark] {
			r.words(stride, func(word int, mask uint64) { words[word] ^= mask })
		}
	}
}

// Paint makes ink of the part of r that lies in p.
func Paint(p *hopfield.Pattern, r image.Rectangle) {
	r = r.Intersect(p.Bounds())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		Run{Y: int32(y), Left: int32(r.Min.X), Right: int32(r.Max.X)}.words(p.Stride(),
			func(word int, mask uint64) { p.Words()[word] |= mask })
	}
}
