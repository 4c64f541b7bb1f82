package layered

import (
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/marks"
)

// The log odds of content below which a pixel is dirt, at three levels of confidence.
const likelyDirt, clearlyDirt, certainlyDirt = 1, -1.75, -4

// oddsShift is what each strength adds to them.
var oddsShift = [...]float64{Gentle: -1.5, Normal: 0, Strong: 2}

// Areas in pixels.
const (
	dustArea        = 3  // smaller than the dot of an i at 150 dpi
	fineArea        = 12 // smaller than a full stop at 300 dpi
	speckArea       = 24
	leastLetterArea = 40
	blotArea        = 150 // the largest that is removed from otherwise clean paper
)

// lettersPerDot is more than the area of a letter over that of its dot.
const lettersPerDot = 28

// So many marks of clear dirt around a place make it dirty; so many that are more than dust, coarsely
// dirty; and so many of up to 3×3 pixels, thick with specks.
const dirtyPlace, coarsePlace, speckledPlace = 4, 3, 120

// A verdict is the ink that the network does not take for dirt, at each level of confidence.
type verdict struct{ notLikely, notClear, notCertain *hopfield.Pattern }

// dirt returns the ink to remove from page, and the part of it that may have been content.
//
// A mark goes whole or not at all, since deciding pixel by pixel erodes strokes and leaves
// fragments. How sure the network must be depends on what a mistake would cost. Beside a letter,
// a dot may be part of it. And where there is no other dirt, a mark is far more often meant.
func (v verdict) dirt(page *hopfield.Pattern, mostArea int, cutsBlots bool) (dirt, doubtful *hopfield.Pattern) {
	const besideLetter, nearLetter = 10, 24 // pixels
	all := marks.Find(page)
	nineTenths := func(spared []int) func(int) bool {
		return func(i int) bool { return 10*spared[i] <= all.Marks[i].Area }
	}
	kept := all.Overlaps(v.notLikely)
	likely, clearly := nineTenths(kept), nineTenths(all.Overlaps(v.notClear))
	certain, content := nineTenths(all.Overlaps(v.notCertain)), hopfield.NewPattern(page.Width(), page.Height())
	isLetter := func(i int) bool {
		return kept[i] >= min(leastLetterArea, all.Marks[i].Area) && all.Marks[i].Area > fineArea
	}
	all.Flip(content, isLetter)
	besideContent := marks.Grow(marks.And(content, v.notLikely), besideLetter)
	beside, near := all.Overlaps(besideContent), all.Overlaps(marks.Grow(besideContent, nearLetter-besideLetter))
	around, letters := tally(page.Size(), all.Marks, clearly), tally(page.Size(), all.Marks, isLetter)
	coarse := tally(page.Size(), all.Marks, func(i int) bool { return all.Marks[i].Area > dustArea && clearly(i) })

	dirt = hopfield.NewPattern(page.Width(), page.Height())
	all.Flip(dirt, func(i int) bool {
		switch m := all.Marks[i]; {
		case m.Area > mostArea:
			return false
		// Dust says nothing against a dot many times its size.
		case around(m.Box).marks >= dirtyPlace && (m.Area <= fineArea || coarse(m.Box).marks >= coarsePlace):
			text := letters(m.Box)
			dust := m.Area == 1 || m.Area <= dustArea && m.Area*lettersPerDot*text.marks <= text.area
			return clearly(i) || likely(i) && (beside[i] == 0 && m.Area <= around(m.Box).area || dust)
		case m.Area <= fineArea:
			return clearly(i) && near[i] == 0 || certain(i) && beside[i] == 0
		default:
			return certain(i) && near[i] == 0 && m.Area <= blotArea
		}
	})
	if cutsBlots && mostArea > blotArea {
		specks := tally(page.Size(), all.Marks, func(i int) bool { return all.Marks[i].Area <= 9 && clearly(i) })
		marks.Or(dirt, v.attachedDirt(marks.AndNot(page.Clone(), dirt), around, specks))
	}
	return dirt, marks.And(besideContent, v.notCertain)
}

// A count is of some marks, and of their pixels.
type count struct{ marks, area int }

// tally returns a function that counts the chosen marks around a box.
func tally(size image.Point, all []marks.Mark, chosen func(int) bool) func(image.Rectangle) count {
	const side = 96 // they are counted in the 3×3 squares around the box's middle
	pitch := size.X/side + 3
	counts := make([]count, pitch*(size.Y/side+3))
	square := func(box image.Rectangle) int {
		return (box.Min.Y+box.Max.Y)/2/side*pitch + (box.Min.X+box.Max.X)/2/side
	}
	for i, m := range all {
		if chosen(i) {
			for j, first := 0, square(m.Box); j < 9; j++ {
				c := &counts[first+j/3*pitch+j%3]
				c.marks, c.area = c.marks+1, c.area+m.Area
			}
		}
	}
	return func(box image.Rectangle) count { return counts[square(box)+pitch+1] }
}

// attachedDirt returns the blots on the remaining marks that can be cut off safely: those that are
// certainly dirt, lie among other dirt, keep a distance from all that may be content, and are too large to be a serif.
// Where specks are so thick that many must have landed on letters, those that are clearly dirt are cut off too.
// It changes remaining.
func (v verdict) attachedDirt(remaining *hopfield.Pattern, around, specksAround func(image.Rectangle) count) *hopfield.Pattern {
	const distance = 2
	content, possible := v.notClear, v.notCertain
	blots := marks.Find(marks.AndNot(marks.AndNot(remaining.Clone(), possible), marks.Grow(content, distance)))
	dirt := hopfield.NewPattern(remaining.Width(), remaining.Height())
	blots.Flip(dirt, func(i int) bool {
		return blots.Marks[i].Area > speckArea && around(blots.Marks[i].Box).marks >= dirtyPlace
	})
	specks, cut := marks.Find(marks.AndNot(remaining.Clone(), content)), dirt.Clone()
	specks.Flip(cut, func(i int) bool {
		return specks.Marks[i].Area <= speckArea && specksAround(specks.Marks[i].Box).marks >= speckledPlace
	})
	marks.Or(dirt, cut)
	if dirt.InkCount() == 0 {
		return dirt
	}
	// A piece that the cut would set loose goes with the blot if it holds no content. Otherwise it
	// may be a fragment or a dot, so the cut is not made.
	pieces := marks.Find(marks.AndNot(remaining, dirt))
	kept, beside := pieces.Overlaps(content), pieces.Overlaps(marks.Grow(dirt, 1))
	loose := hopfield.NewPattern(remaining.Width(), remaining.Height())
	pieces.Flip(dirt, func(i int) bool { return beside[i] > 0 && kept[i] == 0 })
	pieces.Flip(loose, func(i int) bool { return beside[i] > 0 && kept[i] > 0 && kept[i] < leastLetterArea })
	cuts := marks.Find(dirt)
	frees := cuts.Overlaps(marks.Grow(loose, 1))
	cuts.Flip(dirt, func(i int) bool { return frees[i] > 0 })
	return dirt
}
