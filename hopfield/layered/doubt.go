package layered

import (
	"cmp"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/marks"
)

// Doubts say where a page may have lost writing.
type Doubts struct {
	// Removals are the few that looked most like writing, the most doubtful first.
	Removals []hopfield.Removal
	// Doubt ranks the page among others, from 0 to 1. From [NeedsALook] up, a person should check it.
	Doubt float64
}

// NeedsALook is the doubt from which a page should be checked by eye.
const NeedsALook = 0.5

const mostRemovals = 8

// Join returns the doubts of two steps on one page.
func (d Doubts) Join(other Doubts) Doubts {
	return Doubts{mostDoubtful(slices.Concat(d.Removals, other.Removals)), max(d.Doubt, other.Doubt)}
}

func mostDoubtful(removals []hopfield.Removal) []hopfield.Removal {
	slices.SortStableFunc(removals, func(a, b hopfield.Removal) int { return cmp.Compare(b.Doubt, a.Doubt) })
	return slices.Clone(removals[:min(len(removals), mostRemovals)])
}

// saturate takes an amount to [0, 1), and half to one half.
func saturate(amount, half float64) float64 { return amount / (amount + half) }

// droppedStrokes finds what was nearly ink, apart from the edges of the strokes that were kept. It changes nearlyInk.
func droppedStrokes(ink, nearlyInk *hopfield.Pattern) Doubts {
	const (
		edge, gap  = 2, 3 // pixels around a stroke, and between the pieces of one
		leastArea  = 6
		letterArea = 80
		// Lost writing mostly continues a stroke. What lies further off is more often show-through, and counts for
		// less.
		reach, farWeight = 10, 0.03
		// The page needs a look when close calls come to this share of its ink, and a letter or two.
		worryingShare = 0.02
	)
	dropped := marks.AndNot(nearlyInk, marks.Grow(ink, edge))
	if dropped.InkCount() < leastArea {
		return Doubts{}
	}
	groups := marks.Find(marks.Grow(dropped, gap))
	areas := groups.Overlaps(dropped)
	var removals []hopfield.Removal
	total := 0.0
	for i, near := range groups.Overlaps(marks.And(dropped, marks.Grow(ink, reach))) {
		if areas[i] >= leastArea {
			weight := float64(near) + float64(farWeight*float64(areas[i]-near))
			removals = append(removals, hopfield.Removal{Box: groups.Marks[i].Box, Doubt: saturate(weight, letterArea)})
			total = total + weight
		}
	}
	return Doubts{mostDoubtful(removals), saturate(total, float64(worryingShare*float64(ink.InkCount()))+2*letterArea)}
}

// removedMarks rates each mark that went as dirt by how many of its pixels were close calls.
func removedMarks(removed marks.Set, doubtful *hopfield.Pattern) Doubts {
	const (
		leastArea = 3
		stopArea  = 20 // a full stop at 300 dpi
		// The page needs a look when close calls come to about twenty such stops.
		worryingDoubt = 10
	)
	var removals []hopfield.Removal
	total := 0.0
	for i, area := range removed.Overlaps(doubtful) {
		if area >= leastArea {
			doubt := saturate(float64(area), stopArea)
			removals, total = append(removals, hopfield.Removal{Box: removed.Marks[i].Box, Doubt: doubt}), total+doubt
		}
	}
	return Doubts{mostDoubtful(removals), saturate(total, worryingDoubt)}
}
