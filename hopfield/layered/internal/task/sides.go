package task

import (
	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/field"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/marks"
)

// Sides returns the side network's view of a page whose ink is mirrored print, except within front.
func Sides(page, front *hopfield.Pattern) *Page {
	p := newPage(field.Bits(page, nil))
	p.set(page, always(-3))
	p.set(marks.And(front.Clone(), page), always(4))
	return p
}
