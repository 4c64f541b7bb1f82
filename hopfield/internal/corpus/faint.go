package corpus

import (
	"math"
	"math/cmplx"
	"strings"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
)

// poorCopy is print that has faded, is out of focus, or came through carbon paper or a worn ribbon.
func (l *leaf) poorCopy() {
	size, darkness := l.LogBetween(16, 100), l.LogAmount(0.08, 0.6)
	l.focus = max(size*l.LogBetween(0.014, 0.058), 0.5)
	worn := l.Chance(0.35)
	if worn {
		darkness, l.focus = l.Amount(0.6, 0.95), min(l.focus, 1.1)
	}
	l.newPaper(l.Amount(0.55, 1.03), darkness, l.LogBetween(0.05, 0.6)*min(4*float64(darkness), 1))
	l.paper.Age(min(float64(darkness), 0.3))
	fading := l.LogAmount(0.02, 0.3)
	if !worn && l.Chance(0.35) { // a carbon copy is soft and uneven, and the carbon smudges the paper
		l.focus, fading = max(l.focus, size*l.Between(0.035, 0.058)), l.Amount(0.15, 0.35)
		smudges, depth := l.Clouds(l.Rand, l.LogBetween(6, 25), 1, 0), l.Amount(0.03, 0.16)*darkness
		l.paper.Darken(func(i int) float32 { return depth * max(smudges.Values[i], 0) })
	}
	cover, area := l.fresh(), l.margins()
	if l.Chance(0.15) {
		area = l.box(0.15, 0.6)
	}
	if cover.paragraph(area, size, false); l.Chance(0.15) {
		cover.rules()
	}
	l.edges(0.1, cover)
	if worn {
		l.layWorn(cover.Field, size)
		return
	}
	l.lay(cover.Field, ink{darkness, fading, l.LogAmount(0.01, 0.15), printOutline - 0.04})
}

// layWorn lays print of which some letters, or the upper or lower halves of letters, are far paler than the rest.
func (l *leaf) layWorn(cover texture.Field, size float64) {
	wide := pick(l.sheet, []float64{size, 3 * size, 10 * size})
	patches, clean := l.Blank().AddStreaks(l.Rand, 1, wide, size*l.LogBetween(0.4, 2)), l.tone.Clone()
	l.lay(cover, ink{l.paper.Ink, 0.02, l.LogAmount(0.01, 0.12), printOutline - 0.04})
	level, steepness, weakest := l.Amount(-0.3, 1), l.LogAmount(2, 20), l.Amount(0.18, 0.45)
	l.tone.Map(func(i int, tone float32) float32 {
		return tone + (clean.Values[i]-tone)*(1-weakest)*texture.Unit((patches.Values[i]-level)*steepness)
	})
}

// wateryInk is broad, pale strokes that have dried with a thin, broken rim, as a stain does: a
// book hand, or a heading in red.
func (l *leaf) wateryInk() {
	l.focus = l.LogBetween(0.55, 1.3)
	darkness, cover, area := l.LogAmount(0.11, 0.55), l.fresh(), l.margins()
	l.newPaper(l.Amount(0.55, 1.03), darkness, l.LogBetween(0.15, 1))
	l.paper.Age(0.35)
	if size := l.LogBetween(50, 340); l.Chance(0.4) {
		word := func() string { return l.letters(pick(l.sheet, []rune("Aaa")), 26) }
		cover.setLines(area, l.face(l.fonts.Old, size), size, word)
	} else {
		h := l.newHand(l.LogBetween(14, 50))
		h.pen, h.slant, h.lightness = h.height*l.Between(0.25, 0.55), l.Between(-0.15, 0.3), 0.1
		cover.handwriting(area, h)
	}
	ragged := l.Clouds(l.Rand, l.LogBetween(2, 6), 1, 0)
	spread, roughness := l.Amount(0.18, 0.45), l.LogAmount(0.015, 0.09)
	cover.Field = cover.Blur(l.Between(0.8, 2)).Map(func(i int, v float32) float32 {
		return texture.Unit(min((v+roughness*ragged.Values[i]-spread)*5+0.5, 8*v))
	})
	black := l.fresh()
	if below := l.strip(0.35); l.Chance(0.3) {
		cover.Paint(below, 0)
		black.setLines(below, l.face(l.fonts.Old, 50), 50, l.prose)
	}
	l.lay(black.Field, ink{l.Amount(0.65, 0.9), 0.02, 0.05, oldPrintOutline})
	l.lay(cover.Field, ink{darkness, l.LogAmount(0.02, 0.2), l.LogAmount(0.02, 0.14), oldPrintOutline})
	inside, patches := cover.Blur(l.Between(0.9, 2)), l.Clouds(l.Rand, l.LogBetween(6, 70), 2, 0.7)
	rim := cover.Blank().Map(func(i int, _ float32) float32 {
		return cover.Values[i] * texture.Unit(2.5*(1-inside.Values[i])) * texture.Unit(0.3+0.5*patches.Values[i])
	}).Blur(0.8 * l.focus)
	depth := min(l.Amount(0, 2.5)*darkness, 0.8)
	l.tone.Map(func(i int, tone float32) float32 { return tone * (1 - depth*rim.Values[i]) })
}

// stamp presses a pale, unevenly inked ring or frame of capitals over whatever is on the leaf.
func (l *leaf) stamp() {
	cover, size, pen := l.fresh(), l.LogBetween(20, 56), l.LogBetween(2.5, 9)
	centre, radius := complex(l.side()/2, l.side()/2), l.Between(110, 220)
	if l.Chance(0.6) {
		cover.oval(centre, complex(radius, 0), l.Between(0.6, 1), pen)
	} else {
		corner := cmplx.Rect(radius, 0.55)
		corners := [...]complex128{corner, -cmplx.Conj(corner), -corner, cmplx.Conj(corner)}
		for i, from := range corners {
			cover.line(centre+from, centre+corners[(i+1)%4], pen)
		}
	}
	face := l.face(l.fonts.Book, size)
	for _, line := range [...]float64{-0.3, 1} {
		word := drawable(face, l.prose()+" "+l.prose())
		if l.Chance(0.7) {
			word = strings.ToUpper(word)
		}
		cover.write(face, real(centre)-0.7*radius, imag(centre)+line*size, word)
	}
	darkness := max(l.Amount(0.25, 0.6)*l.paper.Ink, 0.15)
	l.lay(cover.Turn(math.Mod(20*l.NormFloat64(), 90)), ink{darkness, 0.25, l.LogAmount(0.03, 0.2), printOutline})
}

// printedBack lets print on the back of the leaf show, spread by that blur.
func (l *leaf) printedBack(back sheet, darkness float32, spread float64) {
	mirrored := back.Mirror()
	l.paper.Ghost(mirrored, darkness, spread)
	if spread < 1.6 {
		l.unsure = mirrored.Blur(spread)
	}
}
