package corpus

import (
	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/damage"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

// Dirty returns the i-th 1-bit page, and the same with dirt. Some of the pages have none.
func Dirty(fonts *Fonts, i int) (clean, dirty *hopfield.Pattern) {
	s := newSheet(fonts, bilevelSide, i, dirtyStream)
	var dirtChance float64
	switch kind := s.IntN(100); {
	case kind < 5: // margins
		clean, dirtChance = s.Threshold(0.5), 1
	case kind < 14:
		clean, dirtChance = s.figure(), 0.15
	case kind < 32:
		if s.dotted(); s.Chance(0.2) {
			s.paragraph(s.strip(0.3), s.LogBetween(14, 40), false)
		}
		clean, dirtChance = s.bilevel(s.Chance(0.6) || s.finest()), 0.4
	case kind < 73:
		size := s.LogBetween(19, 66)
		switch script := s.IntN(100); {
		case script < 25:
			s.setLines(s.margins(), s.face(s.fonts.Old, size), size, s.prose)
		case script < 33:
			s.formulae(s.margins(), size)
		case script >= 52 || !s.foreign(s.margins(), 1.2*size):
			s.paragraph(s.margins(), size, false)
		}
		if s.Chance(0.2) { // light print, whose hairlines break
			s.Map(func(_ int, v float32) float32 { return 0.78 * v })
		}
		clean, dirtChance = s.bilevel(s.Chance(0.15)), 0.85
	case kind < 81:
		h := s.newHand(s.LogBetween(10, 38))
		h.pen *= s.Between(1, 1.6)
		if s.handwriting(s.margins(), h); s.Chance(0.45) {
			s.breakUp()
		}
		clean, dirtChance = s.bilevel(false), 0.35
	case kind < 84:
		pick(s, []func(){s.music, s.music, func() { s.drawing(s.LogBetween(1.3, 3)) }})()
		s.breakUp()
		clean, dirtChance = s.bilevel(false), 0.25
	case kind < 86:
		s.legend()
		clean, dirtChance = s.bilevel(false), 0.3
	default:
		clean, dirtChance = s.bilevel(s.content()), 0.55
	}
	if !s.Chance(dirtChance) {
		if s.Chance(0.06) {
			clean.Invert()
		}
		return clean, clean
	}
	if s.Chance(0.22) {
		return clean, noise.Add(clean, noise.Specks, s.LogBetween(0.004, 0.05), s.Uint64())
	}
	return clean, damage.Dirt(s.Sampler, clean)
}

// breakUp pales the ink in patches, so that thin strokes fall into dots and dashes when they are cut to one bit.
func (s sheet) breakUp() {
	patches, grain := s.Clouds(s.Rand, s.LogBetween(40, 200), 1, 0), s.Clouds(s.Rand, s.LogBetween(2.5, 9), 1, 0)
	mean, roughness := s.Amount(0.45, 0.8), s.Amount(0.1, 0.3)
	s.Map(func(i int, v float32) float32 {
		return v * texture.Unit(mean+0.2*patches.Values[i]+roughness*grain.Values[i])
	})
}

// finest reports whether the sheet's marks are so small that a scanner would lose most of them.
func (s sheet) finest() bool {
	var ink, solid float32
	for i, v := range s.Values[:len(s.Values)-s.Width-1] {
		ink, solid = ink+v, solid+v*s.Values[i+1]*s.Values[i+s.Width]
	}
	return solid < ink/5
}

// figure returns a dithered or screened picture, a code or a shaded bar, often with text beside it.
func (s sheet) figure() *hopfield.Pattern {
	switch kind := s.IntN(100); {
	case kind < 18:
		density := s.Amount(0.1, 0.9)
		s.Map(func(int, float32) float32 { return 0.5 + density - s.Float32() })
		s.keepOnly(s.box(0.15, 1))
		return s.Threshold(0.5)
	case kind < 36: // the highlights of a dithered picture
		tones, mean := s.Clouds(s.Rand, s.LogBetween(60, 300), 2, 0.3), s.LogAmount(0.02, 0.2)
		s.add(tones.Map(func(_ int, v float32) float32 { return mean * (1 + 0.6*v) }).Diffuse(1))
	default:
		s.add(texture.FromPattern(texture.Picture(s.Rand, s.Width)))
	}
	if s.Chance(0.4) {
		text := s.strip(s.Between(0.2, 0.6))
		s.Paint(text, 0)
		s.paragraph(text.Inset(4), s.LogBetween(14, 40), false)
	}
	return s.Threshold(0.5)
}
