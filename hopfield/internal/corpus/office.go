package corpus

import (
	"image"
	"math"
	"math/cmplx"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
)

// office is a modern page: print in several inks, rules, cells, panels, shapes and pictures.
func (l *leaf) office() {
	l.focus = l.LogBetween(0.25, 1.1)
	l.newPaper(l.Amount(0.65, 1.08), pick(l.sheet, []float32{l.Amount(0.2, 0.95), l.Amount(0.75, 0.98)}),
		l.LogBetween(0.05, 0.8))
	size, often := l.LogBetween(9+10*l.focus, 64), 1.0
	if l.whole {
		size, often, l.focus = l.LogBetween(6, 24), 1.7, l.focus/2
	}
	if l.paper.Age(l.Float64()); l.Chance(0.22) {
		l.paper.Shadow()
	}
	if l.Chance(0.25) {
		back := l.fresh()
		back.paragraph(l.margins(), max(size, 18), false)
		l.printedBack(back, l.Amount(0.05, 0.36)*l.paper.Ink, math.Hypot(l.focus, l.LogBetween(0.7, 2.6)))
	}
	text := l.fresh()
	switch kind := l.IntN(100); {
	case kind < 72:
		if text.paragraph(l.margins(), size, false); l.Chance(0.12) {
			text.Field = text.Turn(l.Between(-90, 180))
		}
	case kind < 82:
		text.dotted()
	case kind < 86:
		text.add(texture.FromPattern(texture.Picture(l.Rand, l.Width/2)).Resize(l.Width, l.Height, nearest))
		text.keepOnly(l.box(0.2, 0.6))
	default:
		pick(l.sheet, []func(){text.music, text.ideographs, func() { text.drawing(l.LogBetween(1, 4)) }})()
	}
	l.edges(0.08, text)

	// Each inset clears its own space, and is drawn once the rest is laid.
	var insets []func()
	var taken []image.Rectangle
	take := func(area image.Rectangle) bool {
		free := !slices.ContainsFunc(taken, area.Inset(-2).Overlaps)
		if free {
			taken = append(taken, area)
		}
		return free
	}
	for _, inset := range []struct {
		chance float64
		area   image.Rectangle
		draw   func(area image.Rectangle, size float64)
	}{
		{0.1 * often, l.pictureBox(), l.photograph},
		{0.05 * often, l.box(0.3, 0.8), l.chart},
		{0.2, l.panelBox(size), l.panel},
		{0.18, l.box(0.15, 0.8), l.shapes},
		{0.25, l.strip(l.Between(0.15, 0.4)), l.secondInk},
		{0.12, l.panelBox(size), l.panel},
		{0.08, l.panelBox(size), l.panel},
	} {
		if l.Chance(inset.chance*often) && take(inset.area) {
			text.Paint(inset.area.Inset(-3), 0)
			insets = append(insets, func() { inset.draw(inset.area, size) })
		}
	}
	outlines, pen := l.fresh(), l.IntN(4)
	for range 4 * l.IntN(2) {
		if cell := l.panelBox(size); l.Chance(0.4*often) && take(cell) {
			l.shade(cell, l.Amount(0.3+0.5*float64(1-l.paper.Ink), 0.92))
			outlines.Paint(cell, 1)
			outlines.Paint(cell.Inset(pen), 0)
			if cell.Dy() < 3*int(size) || l.Chance(0.5) {
				text.Paint(cell.Inset(-3), 0)
				text.paragraph(l.labelled(cell), size, false)
			}
		}
	}
	text.add(outlines.Field)
	l.lay(text.Field, ink{l.paper.Ink, l.Amount(0, 0.1), l.LogAmount(0.01, 0.1), printOutline})
	for _, draw := range insets {
		draw()
	}
	if l.Chance(0.3) {
		rules := l.fresh()
		rules.rules()
		for y, step, pen := 0, int(size*l.Between(1.3, 3)), 1+l.IntN(4); y < l.Height && step%2 == 0; y += step {
			rules.Paint(image.Rect(0, y, l.Width, y+pen), 1)
		}
		for _, area := range taken {
			rules.Paint(area, 0)
		}
		l.lay(rules.Field, ink{pick(l.sheet, []float32{0.95, 0.9, l.Amount(0.25, 0.9)}), 0.02, 0.02, printOutline})
	}
	if len(taken) == 0 && l.Chance(0.25) {
		l.stamp()
	}
}

// labelled returns the part of a cell or a panel that has text, which often leaves one end empty.
func (l *leaf) labelled(area image.Rectangle) image.Rectangle {
	area = area.Inset(2)
	if empty := int(float64(area.Dx()) * l.Between(0, 0.5)); l.Chance(0.3) {
		area.Min.X += empty
	} else {
		area.Max.X -= empty
	}
	return area
}

// secondInk is a note in pencil, or print that is paler or darker than the rest.
func (l *leaf) secondInk(area image.Rectangle, size float64) {
	note := l.fresh()
	if l.Chance(0.5) {
		note.paragraph(area, size*l.LogBetween(0.8, 1.6), false)
		l.lay(note.Field, ink{l.LogAmount(0.11, 0.95), 0.02, 0.02, printOutline})
		return
	}
	h := l.newHand(l.LogBetween(10, 28))
	h.pen, h.contrast, h.lightness = l.Between(1.6, 3.5), 0.2, 0.2
	note.handwriting(area, h)
	l.lay(note.Field, ink{l.LogAmount(0.14, 0.6), 0.12, l.Amount(0.1, 0.3), handOutline(l.focus)})
}

// panelBox returns a band for a line of text, or a larger area, which may be the whole page.
func (l *leaf) panelBox(size float64) image.Rectangle {
	switch kind := l.IntN(100); {
	case kind < 10:
		return l.Bounds()
	case kind < 40:
		return l.box(0.2, 1)
	}
	band := l.box(0.5, 1)
	band.Max.Y = int(size*l.Between(1.3, 2.2)) + 4
	band.Min.Y = 0
	return band.Add(image.Pt(0, l.IntN(l.Height-band.Dy())))
}

func (l *leaf) pictureBox() image.Rectangle {
	if l.Chance(0.25) {
		return l.Bounds()
	}
	return l.box(0.22, 0.95)
}

// soft returns a rectangle as the scanner sees it.
func (l *leaf) soft(area image.Rectangle) texture.Field {
	edge := func(v, low, high int) float32 {
		return texture.Unit(0.5 + (float32(min(v-low, high-1-v))+0.5)/float32(1+1.5*l.focus))
	}
	return l.Blank().Fill(func(x, y int) float32 {
		return edge(x, area.Min.X, area.Max.X) * edge(y, area.Min.Y, area.Max.Y)
	})
}

// shade tints a cell of a table, which is still paper.
func (l *leaf) shade(cell image.Rectangle, light float32) {
	inside := l.soft(cell)
	l.paper.Darken(func(i int) float32 { return (1 - light) * inside.Values[i] })
}

// panel is light letters on a darker ground, which is ink.
func (l *leaf) panel(area image.Rectangle, size float64) {
	letters := l.fresh()
	letters.paragraph(l.labelled(area), size, false)
	if area.Dy() > 4*int(size) && l.Chance(0.4) {
		letters.Paint(l.strip(l.Between(0.2, 0.5)), 0)
	}
	if area.Dy() > 200 && l.Chance(0.35) { // a blueprint, or a blackboard
		letters.keepOnly(l.strip(0.3))
		letters.drawing(l.LogBetween(1, 3))
		letters.keepOnly(area.Inset(4))
	}
	ground, light := l.Amount(0.03, 0.25), l.Amount(0.97, 1.08)
	if letters.Threshold(0.4).InkCount() > 20 && l.Chance(0.6) { // with no letters, a pale panel is only a shaded cell
		ground = l.Amount(0.2, 0.75)
	}
	if ground < 0.3 && l.Chance(0.45) {
		light = ground + l.LogAmount(0.09, 0.6)
	}
	inside, soft := l.soft(area), letters.Blur(l.focus)
	for i, v := range inside.Values {
		l.tone.Values[i] *= 1 - v*(1-ground-(light-ground)*soft.Values[i])
		if v > 0.5 && soft.Values[i] < 0.42 && letters.Values[i] < 0.45 {
			l.Values[i] = 1
		}
	}
	l.solid.Paint(area, 1)
}

// shapes are logos, bars, discs and huge letters in solid ink.
func (l *leaf) shapes(area image.Rectangle, _ float64) {
	cover, room := l.fresh(), float64(min(area.Dx(), area.Dy()))
	centre := complex(float64(area.Min.X+area.Max.X)/2, float64(area.Min.Y+area.Max.Y)/2)
	switch l.IntN(5) {
	case 0, 1:
		cover.Paint(area, 1)
	case 2:
		pen := room * l.Between(0.2, 0.5)
		cover.oval(centre, complex((room-pen)/2, 0), 1, pen)
	case 3:
		cover.write(l.face(l.fonts.Book, 1.3*room), float64(area.Min.X), float64(area.Max.Y), l.letters('A', 26))
	default:
		for range 3 {
			cover.line(centre, centre+cmplx.Rect(room*0.3, l.Between(0, 2*math.Pi)), room*l.Between(0.15, 0.5))
		}
	}
	cover.keepOnly(area.Intersect(l.Bounds().Inset(8)))
	l.lay(cover.Field, ink{l.Amount(0.72, 0.98), 0.02, l.LogAmount(0.005, 0.05), printOutline})
	l.with(l.solid).add(cover.Field)
}
