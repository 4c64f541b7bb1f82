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
	var runs []Run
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
				a, b := root(int32(i)), root(int32(j))
				runs[max(a, b)].Mark = min(a, b)
			}
		}
		above = first
	}
	var marks []Mark
	for i, r := range runs {
		box := image.Rect(int(r.Left), int(r.Y), int(r.Right), int(r.Y)+1)
		if int(r.Mark) == i {
			runs[i].Mark, marks = int32(len(marks)), append(marks, Mark{box, box.Dx()})
			continue
		}
		runs[i].Mark = runs[r.Mark].Mark
		m := &marks[runs[i].Mark]
		m.Box, m.Area = m.Box.Union(box), m.Area+box.Dx()
	}
	return Set{marks, runs}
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

// words calls visit with each word of p that the run crosses, and a mask of its pixels there.
func (r Run) words(p *hopfield.Pattern, visit func(word *uint64, mask uint64)) {
	row := p.Row(int(r.Y))
	for x := r.Left; x < r.Right; x = x&^63 + 64 {
		visit(&row[x>>6], (1<<min(r.Right-x, 64)-1)<<(x&63))
	}
}

// Overlaps returns, for each mark, how many of its pixels are ink in p.
func (s Set) Overlaps(p *hopfield.Pattern) []int {
	counts := make([]int, len(s.Marks))
	for _, r := range s.Runs {
		r.words(p, func(word *uint64, mask uint64) { counts[r.Mark] += bits.OnesCount64(*word & mask) })
	}
	return counts
}

// Flip inverts in p the pixels of each mark that is chosen.
func (s Set) Flip(p *hopfield.Pattern, chosen func(mark int) bool) {
	for _, r := range s.Runs {
		if chosen(int(r.Mark)) {
			r.words(p, func(word *uint64, mask uint64) { *word ^= mask })
		}
	}
}

// Paint makes ink of the part of r that lies in p.
func Paint(p *hopfield.Pattern, r image.Rectangle) {
	r = r.Intersect(p.Bounds())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		Run{Y: int32(y), Left: int32(r.Min.X), Right: int32(r.Max.X)}.words(p,
			func(word *uint64, mask uint64) { *word |= mask })
	}
}
