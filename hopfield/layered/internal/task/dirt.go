package task

import (
	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/field"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/marks"
)

// Dirt returns the dirt network's view of a dirty page and its clean copy. Only ink is
// judged. The loss is weighed by marks, or a speck of one pixel would count for nothing.
func Dirt(clean, dirty *hopfield.Pattern) *Page { return dirt(clean, dirty, 1.5) }

// dirt gives the dirt within a pixel of the clean ink the weight besideInk.
func dirt(clean, dirty *hopfield.Pattern, besideInk float64) *Page {
	p := newPage(field.Bits(dirty, nil))
	p.set(dirty, func(m marks.Mark) float64 { return -min(max(120/float64(m.Area), 1.5), 12) })
	p.set(marks.Grow(clean, 1), always(-besideInk))
	// A full stop counts as much as a letter, but one of a halftone's thousand dots does not.
	rarity := min(200/float64(len(marks.Find(clean).Marks)), 1)
	p.set(clean, func(m marks.Mark) float64 { return 2 + rarity*min(200/float64(m.Area), 10) })
	p.set(marks.Not(dirty), always(0))
	return p
}
