package corpus

import (
	"image"
	"math"

	"github.com/disintegration/imaging"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/damage"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
)

const greySide = 512

// A Scan is a grey page and what is on it.
type Scan struct {
	Tones *image.Gray
	Ink   *hopfield.Pattern
	// Solid is where the ground itself is ink: large shapes, and panels with their light letters.
	Solid *hopfield.Pattern
	// Picture is where the tones are the content.
	Picture *hopfield.Pattern
}

// A leaf is a grey page being made.
type leaf struct {
	sheet          // what is truly ink, as 0 or 1
	paper          damage.Paper
	tone           texture.Field // the share of the paper's light that the inks let through
	solid, picture texture.Field
	whole          bool    // the leaf stands for a whole page, much reduced, and not for a part of one
	focus          float64 // the blur of the optics and of the ink's spreading, in pixels
}

// Grey returns the i-th damaged grey page.
func Grey(fonts *Fonts, i int) Scan {
	l, enlarged := newLeaf(newSheet(fonts, greySide, i, greyStream)), 1
	switch kind := l.IntN(100); {
	case kind < 40:
		l.manuscript()
	case kind < 56:
		l.oldPrint()
	case kind < 63:
		l.blankLeaf()
	case kind < 68:
		enlarged = 2 + l.IntN(3)
		l.smallPrint(enlarged)
	default:
		l.office()
	}
	return l.finish(enlarged)
}

// Enlarged returns the i-th page that was scanned at a low resolution and then enlarged. Most are small print.
func Enlarged(fonts *Fonts, i int) Scan {
	l := newLeaf(newSheet(fonts, greySide, i, enlargedStream))
	if l.Chance(0.3) {
		pick(l.sheet, []func(){l.manuscript, l.oldPrint, l.office, l.office})()
		return l.finish(2 + l.IntN(2))
	}
	enlarged := pick(l.sheet, []int{2, 3, 4, 4, 4})
	l.smallPrint(enlarged)
	return l.finish(enlarged)
}

// Layout returns the i-th grey page for learning regions. Such pages have smaller
// writing than those of [Grey], and more panels, shapes, pictures and dark edges.
func Layout(fonts *Fonts, i int) Scan {
	l := newLeaf(newSheet(fonts, greySide, i, layoutStream))
	l.whole = l.Chance(0.8)
	switch kind := l.IntN(100); {
	case kind < 22:
		l.manuscript()
	case kind < 29:
		l.oldPrint()
	case kind < 33:
		l.blankLeaf()
	case kind < 39:
		l.closeUp()
	default:
		l.office()
	}
	return l.finish(1)
}

func newLeaf(s sheet) *leaf {
	l := &leaf{sheet: s, solid: s.Blank(), picture: s.Blank(), tone: s.Blank()}
	l.tone.Paint(s.Bounds(), 1)
	return l
}

func (l *leaf) finish(enlarged int) Scan {
	return Scan{l.capture(enlarged), l.Threshold(0.5), l.solid.Threshold(0.5), l.picture.Threshold(0.5)}
}

func (l *leaf) newPaper(brightness, ink float32, roughness float64) {
	l.paper = damage.NewPaper(l.Sampler, l.Width, l.Height, brightness, ink, roughness)
}

// capture scans the leaf, at a lower resolution if it is then to be enlarged.
func (l *leaf) capture(enlarged int) *image.Gray {
	black := l.LogAmount(0.01, 0.2) * l.paper.At(l.Width/2, l.Height/2) // stray light
	light := l.tone.Map(func(i int, tone float32) float32 { return black + (1-black)*tone*l.paper.Values[i] })
	if l.Chance(0.15) { // the scanner's sharpening leaves a light fringe
		soft, amount := light.Blur(l.Between(0.8, 2)), l.Amount(0.3, 1.2)
		light.Map(func(i int, v float32) float32 { return v + amount*(v-soft.Values[i]) })
	}
	if enlarged > 1 {
		small := damage.Capture(l.Sampler, light.Resize(l.Width/enlarged, l.Height/enlarged, imaging.Box),
			l.paper.Ink/3)
		return texture.FromGray(small).Resize(l.Width, l.Height, imaging.Lanczos).Gray()
	}
	if l.focus < 0.5 && l.Chance(0.3) {
		return light.Gray()
	}
	return damage.Capture(l.Sampler, light, l.paper.Ink*l.paper.At(l.Width/2, l.Height/2))
}

// An ink says how a cover becomes tones, and where its true outline lies.
type ink struct {
	darkness float32
	fading   float32 // how unevenly it has faded across the page
	grain    float32 // how unevenly it lies within a stroke
	// A pixel is ink if it is at least this share as dark as the darkest near it. Published
	// truth for soft handwriting is bolder than one half, and for crisp print it is not.
	outline float32
}

// lay puts a cover of ink on the leaf, and returns it as the scanner sees it.
func (l *leaf) lay(cover texture.Field, k ink) (soft texture.Field) {
	soft = cover.Blur(l.focus)
	peak := soft.Peak(1 + int(1.5*l.focus))
	fading := l.Clouds(l.Rand, l.LogBetween(15, 250), 2, 0.6)
	grain := l.Clouds(l.Rand, l.LogBetween(1.5, 5)*max(l.focus, 1), 1, 0)
	pooling, inside := float32(0), soft // thin ink dries darker at the edges of a stroke
	if k.grain > 0.04 && l.Chance(0.3) {
		pooling, inside = l.Amount(0.1, 0.55), soft.Blur(l.Between(0.8, 2))
		fading.AddGrain(l.Rand, 0.7, l.LogBetween(6, 20))
	}
	weak, patches := float32(0), fading // letters that were struck lightly, or strokes from a dry pen
	if k.darkness > 0.4 && k.fading > 0.03 && l.Chance(0.22) {
		weak, patches = min(l.Amount(0.3, 0.72), 1-0.2/k.darkness), l.Blank().AddStreaks(l.Rand, 1,
			l.LogBetween(12, 60), l.LogBetween(14, 60))
	}
	level, steepness := l.Amount(0.2, 1.2), l.LogAmount(1.5, 12)
	for i, v := range soft.Values {
		if v == 0 {
			continue
		}
		strength := max((1+k.fading*fading.Values[i])*(1-weak*texture.Unit((patches.Values[i]-level)*steepness)), 0.27)
		density := k.darkness * strength * max(1+k.grain*grain.Values[i], 0.2) * (1 - pooling*inside.Values[i]*inside.Values[i])
		l.tone.Values[i] *= 1 - v*min(density, 0.98)
		if v > 0.08 && (v > k.outline*max(peak.Values[i], 3*k.outline-0.7) || cover.Values[i] > 0.95-k.outline) {
			l.Values[i] = 1
		}
	}
	return soft
}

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
}

// blankLeaf has a word or two at most, and often the ghost of the other side.
func (l *leaf) blankLeaf() {
	l.focus = l.LogBetween(0.6, 1.2)
	l.newPaper(l.Amount(0.6, 1), l.Amount(0.25, 0.45), l.LogBetween(0.05, 0.8))
	if l.paper.Age(l.Float64() / 2); l.Chance(0.8) {
		back := l.fresh()
		back.paragraph(l.margins(), l.LogBetween(18, 60), false)
		l.paper.Ghost(back.Mirror(), l.Amount(0.07, 0.2), l.LogBetween(1.05, 2))
	}
	cover := l.fresh()
	if l.Chance(0.45) {
		cover.paragraph(pick(l.sheet, []image.Rectangle{l.box(0.1, 0.3), l.strip(0.2)}), l.LogBetween(18, 40), false)
	}
	l.edges(0.45, cover)
	l.lay(cover.Field, ink{l.Amount(0.5, 0.95), 0.05, 0.03, printOutline})
}

// closeUp is a few letters that fill the page, often out of focus.
func (l *leaf) closeUp() {
	size := l.LogBetween(110, 420)
	l.focus = size * l.LogBetween(0.003, 0.016)
	l.newPaper(l.Amount(0.6, 1), l.Amount(0.45, 0.95), l.LogBetween(0.1, 1))
	l.paper.Age(0.3)
	cover := l.fresh()
	cover.paragraph(l.Bounds(), size, false)
	l.lay(cover.Field, ink{l.paper.Ink, 0.02, 0.03, printOutline})
}

// smallPrint is for a scan of so low a resolution that it is enlarged.
func (l *leaf) smallPrint(enlarged int) {
	l.focus = l.LogBetween(0.5, 1.2)
	l.newPaper(l.Amount(0.75, 1.05), l.Amount(0.55, 0.95), 0.4)
	l.paper.Age(0.2)
	cover := l.fresh()
	if size := float64(enlarged) * l.LogBetween(7.5, 16); l.Chance(0.45) {
		cover.setLines(l.margins(), l.face(pick(l.sheet, [][]Font{l.fonts.Old, l.fonts.Book}), size), size, l.prose)
	} else {
		cover.paragraph(l.margins(), size, false)
	}
	if l.Chance(0.25) {
		pick(l.sheet, []func(){cover.rules, func() { cover.drawing(l.LogBetween(1.5, 4)) }})()
	}
	l.lay(cover.Field, ink{l.paper.Ink, 0.03, 0.03, 0.3}) // bold enough for hairlines to be read
}
