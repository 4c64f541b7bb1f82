package corpus

import (
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
)

// Sides returns the i-th page of faint marks as they come out in one bit, and where the
// writing on its front is. The rest is mirrored print, which is always in the Latin script.
func Sides(fonts *Fonts, i int) (page, front *hopfield.Pattern) {
	s := newSheet(fonts, bilevelSide, i, sideStream)
	size, back := s.LogBetween(16, 56), s.fresh()
	switch kind := s.IntN(100); {
	case kind < 22:
		back.latin(s.margins(), size)
	case kind < 62: // a line or a few on the front, among those of the back
		back.latin(s.Bounds(), size)
		top := s.IntN(s.Height) - int(size)
		lines := image.Rect(0, top, s.Width, top+int(size*s.LogBetween(1.3, 5))).Intersect(s.Bounds())
		if s.Chance(0.8) {
			back.Paint(lines, 0)
		}
		if s.Chance(0.8) {
			s.latin(lines, size*s.LogBetween(0.8, 1.25))
		} else {
			s.handwriting(lines, s.newHand(s.LogBetween(10, 30)))
		}
	default:
		s.anyFront(size)
	}
	back.Field = back.Mirror().Turn(0.7 * s.NormFloat64())
	blur := min(s.LogBetween(0.7, 2.2), size/14)
	front = s.Blur(blur).Threshold(0.12)
	s.add(back.Field)
	soft := s.Blur(blur)
	peak, level, gaps := soft.Peak(6), s.Amount(0.18, 0.68), s.Clouds(s.Rand, s.LogBetween(8, 60), 2, 0.6)
	patchiness := s.LogAmount(0.02, 0.35)
	soft.AddGrain(s.Rand, s.LogBetween(0.005, 0.05), s.Between(1, 3)).Map(func(i int, v float32) float32 {
		return texture.Unit(0.5 + v - max(level*peak.Values[i]*(1+patchiness*gaps.Values[i]), 0.16))
	})
	return soft.Threshold(0.5), front
}

// latin fills area with prose, or with words of random letters, so that shapes are learned and not words.
func (s sheet) latin(area image.Rectangle, size float64) {
	word := s.prose
	if s.Chance(0.4) {
		word = func() string {
			return pick(s, []string{s.letters('a', 26), s.letters('a', 26), s.letters('0', 10), s.prose()})
		}
	}
	s.setLines(area, s.face(pick(s, [][]Font{s.fonts.Body, s.fonts.Body, s.fonts.Book, s.fonts.Old}), size), size, word)
}

// anyFront draws content of any kind, which may lie on its side or upside down.
func (s sheet) anyFront(size float64) {
	switch kind := s.IntN(100); {
	case kind < 45:
		s.latin(s.margins(), size)
	case kind < 62:
		s.handwriting(s.margins(), s.newHand(s.LogBetween(10, 38)))
	case kind < 82 && s.foreign(s.margins(), 1.2*size):
	default:
		s.content()
	}
	copy(s.Values, s.Turn(s.NormFloat64()+pick(s, []float64{0, 0, 0, 0, 90, 180, 270})).Values)
}
