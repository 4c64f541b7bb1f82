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

// doubts finds what was nearly ink, apart from the edges of the strokes that were kept. It changes s.nearlyInk.
//
// Lost writing mostly continues a sure stroke, so the page needs a look when such close calls come to a
// hundredth of its ink. What lies further off is more often show-through: it takes five times as much, and ranks lower.
func (s strokes) doubts() Doubts {
	const (
		edge, gap, reach      = 2, 3, 10 // pixels around a stroke, between the pieces of one, and to its continuation
		leastArea, letterArea = 6, 80
		farWeight, mostFar    = 0.2, 0.6
	)
	dropped := marks.AndNot(s.nearlyInk, marks.Grow(s.ink, edge))
	if dropped.InkCount() < leastArea {
		return Doubts{}
	}
	groups := marks.Find(marks.Grow(dropped, gap))
	areas := groups.Overlaps(dropped)
	var removals []hopfield.Removal
	var allNear, allFar float64
	for i, near := range groups.Overlaps(marks.And(dropped, marks.Grow(s.sure, reach))) {
		if near, far := float64(near), float64(areas[i]-near); areas[i] >= leastArea {
			doubt := saturate(near+float64(farWeight*far), letterArea)
			removals = append(removals, hopfield.Removal{Box: groups.Marks[i].Box, Doubt: doubt})
			allNear, allFar = allNear+near, allFar+far
		}
	}
	worrying := float64(s.sure.InkCount())/100 + letterArea
	return Doubts{mostDoubtful(removals), max(saturate(allNear, worrying), mostFar*saturate(allFar, worrying))}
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
