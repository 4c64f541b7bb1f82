package corpus

import (
	"fmt"
	"image"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
)

var vocabulary = strings.Fields(`
the of and to in a is that for it as with was on be by at or this from which an not are have but all were when we
there can their if has more will would about other into than its only some could these two may first such any over
also after most through between under should because each people number water before great where just those system
program question government during without again place around however small every found thought public general
office report meeting letter figure table section change order value result example following possible important
quickly information experience development necessary particular condition reference available different signal
voltage frequency journal majority explain quality analyze building highway kitchen subject object project provide
receive require supply très déjà été français où naïve über größer schön año señor także příliš (see “quoted” it's
and/or e.g. — [12] x² 50% $4 &`)

// alphabets are runs of letters: Greek, Cyrillic, joined Arabic, Hebrew, Devanagari, kana and kanji.
// Some have a run of vowel points, which take no room of their own.
var alphabets = []struct{ first, count, firstPoint, points rune }{
	{first: 'α', count: 24}, {first: 'а', count: 32}, {first: 0xfe8f, count: 100}, {0xfe8f, 100, 0x64b, 8},
	{'א', 27, 0x5b0, 13}, {'א', 27, 0x5b0, 9}, {first: 0x905, count: 72}, {first: 'あ', count: 80},
	{first: 0x4e00, count: 2000},
}

// Signs, and those of them that are nothing but dots.
var (
	signs       = []rune("=+−÷×′″≐≈<>±∞∑Σ∫∂√°;!*^~ẋẏÿäżṡ¹²³₁₂ᵢ")
	dottedSigns = []rune("·:∴∵∷…⋯⋮⋱")
)

// paragraph fills area with lines of print, size pixels to the em.
func (s sheet) paragraph(area image.Rectangle, size float64, hinted bool) {
	word := s.prose
	switch kind := s.IntN(100); {
	case kind < 9:
		gap := strings.Repeat(" ", s.IntN(5))
		word = func() string { return fmt.Sprintf("%.*f%s", s.IntN(3), s.LogBetween(1, 9999), gap) }
	case kind < 14:
		word = func() string { return strings.ToUpper(s.prose()) }
	case kind < 19:
		dot, most := pick(s, []string{".", " .", " .", "  ."}), pick(s, []int{12, 40, 80})
		word = func() string { return s.prose() + strings.Repeat(dot, s.IntN(most)) }
	case kind < 30:
		if s.foreign(area, size) {
			return
		}
	}
	if hinted {
		s.setLines(area, s.hintedFace(size), size, word)
	} else {
		s.setLines(area, s.face(pick(s, [][]Font{s.fonts.Body, s.fonts.Book, s.fonts.Book}), size), size, word)
	}
}

// foreign fills area with a script other than Latin, if it finds a face for one.
func (s sheet) foreign(area image.Rectangle, size float64) bool {
	alphabet := pick(s, alphabets)
	for range 12 {
		face := s.face(pick(s, [][]Font{s.fonts.World, s.fonts.World, s.fonts.Body}), size)
		if hasGlyph(face, alphabet.first) {
			pointed := s.Between(-0.3, 1.3)
			s.setLines(area, face, size, func() string {
				var word []rune
				for _, letter := range s.letters(alphabet.first, alphabet.count) {
					if alphabet.points > 0 && s.Chance(pointed) { // these scripts run leftward, so the point is set first
						word = append(word, alphabet.firstPoint+s.Int32N(alphabet.points))
					}
					word = append(word, letter)
				}
				return string(word) + s.stop()
			})
			return true
		}
	}
	return false
}

// stop is now and then a full stop or a colon, which some printers set off by a space.
func (s sheet) stop() string {
	if s.Chance(0.85) {
		return ""
	}
	return pick(s, []string{".", " . ", " .  ", " : "})
}

// formulae fills area with lone letters, figures and signs, many of which are made of dots.
func (s sheet) formulae(area image.Rectangle, size float64) {
	s.setLines(area, s.face(s.fonts.Body, size), size, func() string {
		sign := string(pick(s, pick(s, [][]rune{signs, dottedSigns})))
		return pick(s, []string{sign, sign, s.letters('a', 26)[:1] + sign, fmt.Sprintf("%.2g", s.LogBetween(0.1, 99))})
	})
}

func hasGlyph(face font.Face, r rune) bool {
	_, ok := face.GlyphAdvance(r)
	return ok
}

// setLines sets whole lines within area, but lets them run over the edges of the sheet.
func (s sheet) setLines(area image.Rectangle, face font.Face, size float64, word func() string) {
	leading, cover := size*s.LogBetween(1.05, 2.1), image.NewAlpha(s.Bounds())
	first, last := float64(area.Min.Y)+size*s.Between(0.75, 1), float64(area.Max.Y)-size/5
	if area.Min.Y == 0 {
		first -= size * s.Float64() / 2
	}
	if area.Max.Y == s.Height {
		last += size
	}
	for base := first; base < last; base += leading {
		left, right := float64(area.Min.X), area.Min.X+pick(s,
			[]int{s.IntN(area.Dx() + 1), area.Dx(), area.Dx(), area.Dx()})
		if area.Min.X == 0 {
			left -= size * s.Float64()
		}
		pen := font.Drawer{Dst: cover, Src: image.Opaque, Face: face, Dot: fixed.P(int(left), int(base))}
		for pen.Dot.X.Ceil() < right {
			next := drawable(face, word())
			if area.Max.X < s.Width && (pen.Dot.X+pen.MeasureString(next)).Ceil() > area.Max.X {
				break
			}
			pen.DrawString(next)
			pen.Dot.X += fixed.Int26_6(64 * 0.3 * size)
		}
		if s.Chance(0.12) {
			base += leading
		}
	}
	s.addAlpha(cover)
}

// drawable leaves out the letters that face would draw as boxes.
func drawable(face font.Face, text string) string {
	return strings.Map(func(r rune) rune {
		if !hasGlyph(face, r) {
			return -1
		}
		return r
	}, text)
}

func (s sheet) prose() string {
	word := []rune(vocabulary[int(s.LogBetween(8, float64(len(vocabulary)+8)))-8])
	if s.Chance(0.1) {
		word[0] = []rune(strings.ToUpper(string(word[0])))[0]
	}
	if s.Chance(0.14) {
		word = append(word, pick(s, []rune(",,,...;:?)-")))
	}
	return string(word)
}

func (s sheet) letters(first, count rune) string {
	word := make([]rune, 2+s.IntN(6))
	for i := range word {
		word[i] = first + s.Int32N(count)
	}
	return string(word)
}

// write draws text from x along the baseline y.
func (s sheet) write(face font.Face, x, y float64, text string) {
	pen := font.Drawer{Src: image.Opaque, Face: face, Dot: fixed.P(int(x), int(y))}
	box, _ := pen.BoundString(text)
	cover := image.NewAlpha(
		image.Rect(box.Min.X.Floor(), box.Min.Y.Floor(), box.Max.X.Ceil(), box.Max.Y.Ceil()).Intersect(s.Bounds()))
	pen.Dst = cover
	pen.DrawString(text)
	s.addAlpha(cover)
}

func (s sheet) addAlpha(cover *image.Alpha) {
	for y := cover.Rect.Min.Y; y < cover.Rect.Max.Y; y++ {
		row := s.Row(y)[cover.Rect.Min.X:]
		for x, alpha := range cover.Pix[cover.PixOffset(cover.Rect.Min.X, y):][:cover.Rect.Dx()] {
			if alpha != 0 {
				row[x] = max(row[x], float32(alpha)/255)
			}
		}
	}
}
