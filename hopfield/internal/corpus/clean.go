package corpus

import (
	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
)

const bilevelSide = 256

// Clean returns the i-th clean 1-bit page.
func Clean(fonts *Fonts, i int) *hopfield.Pattern {
	s := newSheet(fonts, bilevelSide, i, cleanStream)
	if s.Chance(0.2) { // margins
		return s.Threshold(0.5)
	}
	if s.Chance(0.06) {
		return texture.Picture(s.Rand, s.Width)
	}
	page := s.bilevel(s.content())
	if s.Chance(0.05) {
		page.Invert()
	}
	return page
}

// content draws one kind of content, and reports whether it is too fine to survive a scanner.
func (s sheet) content() (fine bool) {
	switch kind := s.IntN(94); {
	case kind < 7:
		s.drawing(1)
		return true
	case kind < 27:
		s.paragraph(s.Bounds(), s.LogBetween(11, 32), s.Chance(0.85))
		return true
	case kind < 58:
		s.paragraph(s.Bounds(), s.LogBetween(21, 60), false)
	case kind < 61:
		s.paragraph(s.Bounds(), s.LogBetween(60, 200), false)
	case kind < 68:
		s.paragraph(s.Bounds(), s.LogBetween(16, 44), false)
		s.rules()
	case kind < 80:
		s.music()
	case kind < 86:
		s.drawing(s.LogBetween(1.3, 6))
	case kind < 90:
		s.scribble()
	default:
		s.ideographs()
	}
	return false
}

// bilevel cuts the sheet to one bit: crisply, as a program would, or as a scanner or a fax would.
func (s sheet) bilevel(crisp bool) *hopfield.Pattern {
	if crisp || s.Chance(0.12) {
		return s.Threshold(s.Between(0.42, 0.52))
	}
	page := s.scan()
	if s.Chance(0.1) { // a fax at half the vertical resolution, with its rows doubled
		for y := 1; y < s.Height; y += 2 {
			copy(page.Row(y), page.Row(y-1))
		}
	}
	return page
}

// scan skews and blurs the sheet, adds the grain of paper and sensor, and cuts it at a level.
func (s sheet) scan() *hopfield.Pattern {
	degrees := s.LogBetween(0.1, 1.2) * s.NormFloat64()
	if s.Chance(0.06) {
		degrees += 90
	}
	blur, level := s.Between(0.4, 1.1), s.Between(0.22, 0.48)
	grain := func() float64 { return level * s.LogBetween(0.03, 0.18) }
	grey := s.Turn(degrees).Blur(blur).AddGrain(s.Rand, 0.7*grain(), s.Between(1.5, 4)).AddGrain(s.Rand, 0.6*grain(), 1)
	if s.Chance(0.75) {
		return grey.Threshold(level)
	}
	// A scanner's text-and-photo mode dithers the edges of strokes, which serrates them.
	contrast := float32(s.Between(0.8, 2) / level)
	grey.Map(func(_ int, v float32) float32 { return 0.5 + contrast*(v-float32(level)) })
	return grey.Diffuse(s.Amount(0.6, 1)).Threshold(0.5)
}
