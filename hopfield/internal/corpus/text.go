package corpus

import (
	"fmt"
	"image"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
)

var vocabulary = strings.Fields(`the of and to in a is that for it as with was on be by at or this from which an not are have
	but all were when we there can their if has more will would about other into than its only some could these two may first
	such any over also after most through between under should because each people number water before great where just those
	system program question government during without again place around however small every found thought public general
	office report meeting letter figure table section change order value result example following possible important quickly
	information experience development necessary particular condition reference available different signal voltage frequency
	journal majority explain quality analyze building highway kitchen subject object project provide receive require supply
	très déjà été français où naïve über größer schön año señor także příliš (see “quoted” it's and/or e.g. — [12] x² 50% $4 &`)

// paragraph fills the sheet with lines of text, size pixels to the em.
func (s sheet) paragraph(size float64, hinted bool) {
	word := s.prose
	switch kind := s.random.IntN(100); {
	case kind < 7:
		word = func() string { return fmt.Sprintf("%.*f ", s.random.IntN(3), s.logBetween(1, 9999)) }
	case kind < 13:
		word = func() string { return strings.ToUpper(s.prose()) }
	case kind < 16:
		word = func() string { return s.prose() + strings.Repeat(pick(s, []string{".", " ."}), s.random.IntN(12)) }
	case kind < 24:
		// Greek, Cyrillic and joined Arabic; a face that lacks them sets prose.
		first := pick(s, [][2]rune{{'α', 24}, {'а', 32}, {0xfe8f, 100}, {0xfe8f, 100}})
		for range 4 {
			if face := s.face(size, false); hasGlyph(face, first[0]) {
				s.setLines(face, size, func() string { return s.letters(first[0], first[1]) })
				return
			}
		}
	}
	s.setLines(s.face(size, hinted), size, word)
}

func hasGlyph(face font.Face, r rune) bool {
	_, ok := face.GlyphAdvance(r)
	return ok
}

func (s sheet) setLines(face font.Face, size float64, word func() string) {
	leading := size * s.logBetween(1.1, 2)
	for base := s.between(0.3, 1) * size; base < side+size; base += leading {
		var line strings.Builder
		length := pick(s, []int{0, s.random.IntN(side), side, side, side, side})
		for font.MeasureString(face, line.String()).Ceil() < length {
			line.WriteString(word() + " ")
		}
		s.write(face, -s.between(0, size), base, line.String())
	}
}

func (s sheet) prose() string {
	word := []rune(vocabulary[int(s.logBetween(8, float64(len(vocabulary)+8)))-8])
	if s.chance(0.1) {
		word[0] = []rune(strings.ToUpper(string(word[0])))[0]
	}
	if s.chance(0.14) {
		word = append(word, pick(s, []rune(",,,...;:?)-")))
	}
	return string(word)
}

func (s sheet) letters(first, count rune) string {
	word := make([]rune, 2+s.random.IntN(6))
	for i := range word {
		word[i] = first + s.random.Int32N(count)
	}
	return string(word)
}

// write draws text from x along the baseline y.
func (s sheet) write(face font.Face, x, y float64, text string) {
	cover := image.NewAlpha(image.Rect(0, 0, side, side))
	(&font.Drawer{Dst: cover, Src: image.Opaque, Face: face, Dot: fixed.P(int(x), int(y))}).DrawString(text)
	for i, alpha := range cover.Pix {
		if alpha != 0 {
			s.Values[i] = max(s.Values[i], float32(alpha)/255)
		}
	}
}
