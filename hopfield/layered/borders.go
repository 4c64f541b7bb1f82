package layered

import (
	"image"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/marks"
)

// ClearBorders returns page without the black margins that a scanner leaves around a sheet. Text and
// rules that touch a margin stay, and so does the black around any white writing in it.
func ClearBorders(page *hopfield.Pattern) *hopfield.Pattern {
	const (
		letterSide  = 200 // a white mark that is larger than a speck and shorter than this may be writing
		writingRoom = 12  // pixels of black that are kept around it
		raggedEdge  = 2
	)
	black, writing := page.Clone(), hopfield.NewPattern(page.Width(), page.Height())
	white := marks.Find(marks.Not(page))
	enclosed := func(i int) bool { return max(white.Marks[i].Box.Dx(), white.Marks[i].Box.Dy()) < letterSide }
	white.Flip(black, enclosed)
	// The eye of a letter that touches the margin has paper close by. White writing has none.
	nearPaper := white.Overlaps(marks.Grow(marks.Not(black), writingRoom))
	white.Flip(writing, func(i int) bool { return enclosed(i) && white.Marks[i].Area > speckArea && nearPaper[i] == 0 })

	margins, w, h := hopfield.NewPattern(page.Width(), page.Height()), page.Width(), page.Height()
	for _, s := range []side{
		{image.Pt(0, 0), image.Pt(0, 1), image.Pt(1, 0), h, w},
		{image.Pt(w-1, 0), image.Pt(0, 1), image.Pt(-1, 0), h, w},
		{image.Pt(0, 0), image.Pt(1, 0), image.Pt(0, 1), w, h},
		{image.Pt(0, h-1), image.Pt(1, 0), image.Pt(0, -1), w, h},
	} {
		for along, depth := range s.depths(black) {
			if depth > 0 {
				r := image.Rectangle{s.at(along, 0), s.at(along, depth-1)}.Canon()
				marks.Paint(margins, image.Rectangle{r.Min, r.Max.Add(image.Pt(1, 1))})
			}
		}
	}
	cleared := marks.AndNot(page.Clone(), marks.AndNot(margins, marks.Grow(writing, writingRoom)))
	// What is left of a ragged edge lies wholly beside the margin.
	fragments := marks.Find(cleared)
	beside := fragments.Overlaps(marks.Grow(margins, raggedEdge))
	touching := fragments.Overlaps(marks.Grow(margins, 1))
	fragments.Flip(cleared, func(i int) bool { return touching[i] > 0 && beside[i] == fragments.Marks[i].Area })
	return cleared
}

// A side is one edge of a page.
type side struct {
	corner, along, inward image.Point
	length, room          int // along the edge, and to the opposite one
}

func (s side) at(along, depth int) image.Point {
	return s.corner.Add(s.along.Mul(along)).Add(s.inward.Mul(depth))
}

// depths returns how far the margin reaches in from each point of the side.
func (s side) depths(black *hopfield.Pattern) []int {
	const leastBehindGap = 8 // a thinner line that does not touch the edge is a printed rule
	isBlack := func(along, depth int) bool { p := s.at(along, depth); return black.Ink(p.X, p.Y) }
	depths, deepest := make([]int, s.length), 2*s.room/5
	for along := range depths {
		gap := 0 // straightening a scan leaves a white sliver outside its margin
		for gap < s.room/80 && !isBlack(along, gap) {
			gap++
		}
		depth := gap
		for depth <= deepest && isBlack(along, depth) {
			depth++
		}
		if gap == 0 || depth-gap >= leastBehindGap {
			depths[along] = depth
		}
	}
	// A letter or a rule that touches the margin makes it deeper only over a short stretch. An opening takes that off.
	reach := max(s.length/40, 24)
	depths = slide(slide(depths, reach, slices.Min), reach, slices.Max)
	// Black that runs on across the page is the next side's margin, or content. It is cleared as deep as the rest.
	usual := 0
	for _, depth := range depths {
		if depth <= deepest {
			usual = max(usual, depth)
		}
	}
	for i := range depths {
		depths[i] = min(depths[i], usual)
	}
	return depths
}

func slide(values []int, reach int, extreme func([]int) int) []int {
	result := make([]int, len(values))
	for i := range result {
		result[i] = extreme(values[max(i-reach, 0):min(i+reach+1, len(values))])
	}
	return result
}
