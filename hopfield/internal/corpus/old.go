package corpus

import (
	"image"
	"math"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
)

// margins returns the part of the sheet that is written on.
func (s sheet) margins() image.Rectangle {
	switch kind := s.IntN(100); {
	case kind < 45:
		return s.Bounds()
	case kind < 80:
		return s.strip(s.Between(0.4, 0.9))
	}
	return s.box(0.3, 0.95)
}

// edges sometimes shows the edges of the sheet, and keeps the ink within them.
func (l *leaf) edges(chance float64, cover sheet) {
	if l.Chance(chance) || l.whole && l.Chance(2.5*chance) {
		on := l.paper.Edges()
		cover.Map(func(i int, v float32) float32 { return v * on.Values[i] })
	}
}

// age damages old paper, whose back is drawn by write.
func (l *leaf) age(write func(back sheet)) {
	if l.paper.Age(1); l.whole && l.Chance(0.5) {
		l.paper.Age(2)
	}
	if l.Chance(0.12) {
		l.paper.Shadow()
	}
	if l.Chance(min(2*float64(l.paper.Ink)-0.15, 0.65)) { // faded ink hardly shows through
		back := l.fresh()
		write(back)
		l.paper.ShowThrough(back.Mirror(), l.focus)
	}
}

// bleed spreads a pale halo around the strokes, as ink does in damp paper.
func (l *leaf) bleed(soft texture.Field) {
	halo, depth := soft.Blur(l.LogBetween(2.6, 9)), l.Amount(0.15, 0.7)*l.paper.Ink
	l.paper.Darken(func(i int) float32 { return depth * halo.Values[i] })
}

func (l *leaf) manuscript() {
	h := l.newHand(l.LogBetween(9, 48))
	l.focus = l.LogBetween(0.55, 1.5)
	if l.Chance(0.15) { // a close-up
		h = l.newHand(l.LogBetween(35, 110))
		h.pen, l.focus = min(l.Between(1.2, 2.2)*h.pen, 46), l.LogBetween(1.2, 4.5)
	} else if l.whole {
		h, l.focus = l.newHand(l.LogBetween(4, 14)), 0.6
	}
	darkness, roughness := l.Amount(0.2, 0.95), 1.0
	if l.Chance(0.14) { // faded almost away
		darkness, roughness = l.Amount(0.1, 0.28), 0.7
	}
	l.newPaper(l.Amount(0.35, 1.05), darkness, roughness)
	cover, area := l.fresh(), l.margins()
	thinPaper := darkness > 0.35 && l.Chance(0.12)
	if l.Chance(0.1) || thinPaper && l.Chance(0.6) {
		area = l.box(0.2, 0.5)
	}
	cover.handwriting(area, h)
	if h.pen > 3 && l.Chance(0.45) { // ink that has crept along the fibres
		ragged := l.LogBetween(0.3, 0.9)
		dx, dy := l.Blank().AddGrain(l.Rand, ragged, l.LogBetween(2, 6)), l.Blank().AddGrain(l.Rand, ragged,
			l.LogBetween(2, 6))
		cover.Field = cover.Warp(func(x, y int) (float32, float32) { return dx.At(x, y), dy.At(x, y) })
	}
	if l.Chance(0.1) {
		cover.Field = cover.Turn(l.Between(-90, 90))
	}
	writeBack := func(back sheet) {
		if back.handwriting(l.margins(), h); l.Chance(0.3) {
			copy(back.Values, back.Turn(pick(l.sheet, []float64{90, -90, l.Between(-90, 90)})).Values)
		}
	}
	switch other := l.fresh(); {
	case thinPaper: // the back is faint, but nearly as sharp as the front
		writeBack(other)
		l.paper.Age(0.4)
		l.paper.Ghost(other.Mirror(), l.Amount(0.12, 0.36)*darkness, math.Hypot(l.focus, l.Between(0.3, 0.9)))
	case darkness > 0.45 && l.Chance(0.08): // a later note in paler ink
		note := l.strip(0.35)
		cover.Paint(note, 0)
		other.handwriting(note, l.newHand(h.height))
		l.lay(other.Field, ink{l.Amount(0.35, 0.7) * darkness, 0.1, 0.1, handOutline(l.focus)})
		fallthrough
	default:
		l.age(writeBack)
	}
	if l.Chance(0.12) { // feint ruling, which is part of the paper
		depth, period := l.Amount(0.03, 0.13)*l.paper.Ink, 2*math.Pi/(h.height*l.Between(2, 5))
		l.paper.Fill(func(x, y int) float32 {
			return l.paper.At(x, y) * (1 - depth*texture.Unit(float32(math.Cos(period*(float64(y)+0.01*float64(x)))-0.99)*100))
		})
	}
	l.edges(0.15, cover)
	soft := l.lay(cover.Field, ink{l.paper.Ink, l.Amount(0, 0.28), l.LogAmount(0.02, 0.25), handOutline(l.focus)})
	if l.Chance(0.2) {
		l.bleed(soft)
	}
	if l.Chance(0.04) {
		l.stamp()
	}
}

func handOutline(focus float64) float32 { return float32(0.4 - 0.08*min(focus, 1)) }

const printOutline, oldPrintOutline = 0.48, 0.37

func (l *leaf) oldPrint() {
	size, fonts := l.LogBetween(20, 110), []Font{
		pick(l.sheet, pick(l.sheet, [][]Font{l.fonts.Old, l.fonts.Old, l.fonts.Book})),
	}
	l.focus = l.LogBetween(0.55, 1.4)
	l.newPaper(l.Amount(0.35, 1.05), l.Amount(0.38, 0.95), 1.2)
	cover, area := l.fresh(), l.margins()
	heading, large := l.fresh(), l.Between(110, 360)
	headed := l.Chance(0.3)
	if headed {
		for x := l.Between(-40, 40); x < l.side(); x += large * l.Between(0.55, 0.9) {
			heading.write(l.face(fonts, large), x, 0.75*large, l.letters(pick(l.sheet, []rune("Aaa")), 26)[:1])
		}
		area.Min.Y = max(area.Min.Y, int(0.9*large))
	}
	cover.setLines(area, l.face(fonts, size), size, l.prose)
	if l.Chance(0.12) {
		cover.rules()
	}
	if !headed && l.Chance(0.22) {
		cover.engraving(l.box(0.45, 1))
	}
	if l.Chance(0.6) { // worn type, and ink that has spread
		ragged, level := l.Clouds(l.Rand, l.LogBetween(2, 5), 1, 0), l.Amount(0.25, 0.5)
		cover.Field = cover.Blur(min(size/45, 1.6)).Map(func(i int, v float32) float32 {
			return texture.Unit(min((v+0.06*ragged.Values[i]-level)*4+0.5, 6*v))
		})
	}
	l.age(func(back sheet) { back.setLines(l.margins(), l.face(fonts, size), size, l.prose) })
	if headed { // often in red, which is paler
		l.lay(heading.Field, ink{l.paper.Ink * l.Amount(0.42, 1.05), 0.05, l.LogAmount(0.02, 0.15), oldPrintOutline})
	} else {
		l.edges(0.2, cover)
	}
	soft := l.lay(cover.Field, ink{l.paper.Ink, l.Amount(0, 0.25), l.LogAmount(0.03, 0.25), oldPrintOutline})
	if l.Chance(0.15) {
		l.bleed(soft)
	}
	if l.Chance(0.1) {
		l.stamp()
	}
}
