package paint

import (
	"fmt"
	"image"
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
)

// A Style is a size and weight of text.
//
// A letter that the font lacks, an invisible one, or a byte that is not UTF-8
// is drawn as its number in a box, so that different names look different.
type Style int

// The styles.
const (
	Body Style = iota
	Bold
	Small
	Title
	boxed // the digits that stand in for a letter
	styleCount
)

func (s Style) size() int { return [styleCount]int{14, 14, 13, 20, 10}[s] }

// Height returns the distance from one line to the next.
func (s Style) Height() int { return s.size()*4/3 + 1 }

func (s Style) baseline() int { return s.size() }

// Width returns the width of a line of text.
func (s Style) Width(text string) int {
	width := 0
	for _, g := range s.glyphs(norm.NFC.String(text)) {
		width += g.advance
	}
	return width
}

// Wrap breaks text into lines no wider than width, after a space or a slash
// where it can. It leaves nothing out.
func (s Style) Wrap(text string, width int) []string {
	text = norm.NFC.String(text)
	var lines []string
	for text != "" {
		end, x, gap := len(text), 0, 0
		for i, g := range s.glyphs(text) {
			if x += g.advance; x > width && i > 0 {
				end = i
				if gap > 0 {
					end = gap
				}
				break
			}
			if strings.IndexByte(" /", text[i]) >= 0 && x > width/2 {
				gap = i + 1
			}
		}
		lines, text = append(lines, text[:end]), text[end:]
	}
	return lines
}

// Text draws one line in a grey, with its top left corner at the given point.
func (c *Canvas) Text(at image.Point, style Style, grey Color, text string) {
	for _, g := range style.glyphs(norm.NFC.String(text)) {
		r := g.shape.Rect.Add(at).Intersect(c.Rect)
		for y := r.Min.Y; y < r.Max.Y; y++ {
			line := c.Pix[c.PixOffset(r.Min.X, y):][:r.Dx()]
			for x, cover := range g.shape.Pix[g.shape.PixOffset(r.Min.X-at.X, y-at.Y):][:r.Dx()] {
				shade := uint8((int(cover)*int(grey) + 127) / 255)
				if shade > 0 && (shade > line[x] || line[x] > uint8(Ink)) {
					line[x] = shade
				}
			}
		}
		at.X += g.advance
	}
}

// A glyph is a drawn letter, placed from the top left corner of its line.
type glyph struct {
	shape   *image.Alpha
	advance int
}

// A glyphKey holds a rune, or minus a byte that is not UTF-8.
type glyphKey struct {
	style Style
	r     rune
}

var (
	glyphCache sync.Map // of glyphKey to *glyph
	regular    = sync.OnceValue(func() *opentype.Font { return must(opentype.Parse(liberationsansregular.TTF)) })
	heading    = sync.OnceValue(func() *opentype.Font { return must(opentype.Parse(liberationsansbold.TTF)) })
	// Bold is for names, so it has a font that tells l from I and 0 from O.
	names = sync.OnceValue(func() *opentype.Font { return must(opentype.Parse(gobold.TTF)) })
)

// must is for the embedded fonts, which cannot fail to load.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// glyphs yields each letter of text with its byte offset.
func (s Style) glyphs(text string) iter.Seq2[int, *glyph] {
	return func(yield func(int, *glyph) bool) {
		for i, r := range text {
			if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(r)) {
				r = -rune(text[i])
			}
			g, ok := glyphCache.Load(glyphKey{s, r})
			if !ok {
				g, _ = glyphCache.LoadOrStore(glyphKey{s, r}, s.render(r))
			}
			if !yield(i, g.(*glyph)) {
				return
			}
		}
	}
}

// face returns a new face, since one cannot be shared between goroutines.
func (s Style) face() font.Face {
	typeface := regular
	switch s {
	case Bold:
		typeface = names
	case Title:
		typeface = heading
	}
	return must(opentype.NewFace(typeface(),
		&opentype.FaceOptions{Size: float64(s.size()), DPI: 72, Hinting: font.HintingFull}))
}

func (s Style) render(r rune) *glyph {
	face := s.face()
	switch width, known := face.GlyphAdvance(r); {
	case r < 0:
		return s.renderBox(fmt.Sprintf("x%02X", -r))
	case !known || width == 0 || !unicode.IsPrint(r) || r == utf8.RuneError:
		return s.renderBox(fmt.Sprintf("%04X", r))
	}
	advance := font.MeasureString(face, string(r)).Round()
	const overhang = 3
	shape := image.NewAlpha(image.Rect(-overhang, -overhang, advance+overhang, s.Height()))
	(&font.Drawer{Dst: shape, Src: image.Opaque, Face: face, Dot: fixed.P(0, s.baseline())}).DrawString(string(r))
	return &glyph{shape, advance}
}

func (s Style) renderBox(digits string) *glyph {
	face := boxed.face()
	box := image.Rect(1, s.baseline()-11, font.MeasureString(face, digits).Round()+5, s.baseline()+2)
	shape := image.NewAlpha(box)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if !image.Pt(x, y).In(box.Inset(1)) {
				shape.Pix[shape.PixOffset(x, y)] = 128
			}
		}
	}
	(&font.Drawer{Dst: shape, Src: image.Opaque, Face: face, Dot: fixed.P(3, s.baseline()-1)}).DrawString(digits)
	return &glyph{shape, box.Max.X + 1}
}
