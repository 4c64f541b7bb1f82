package corpus

import (
	"image"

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
	// Unsure is show-through that differs from faint print only in being mirrored.
	Unsure *hopfield.Pattern
}

// A leaf is a grey page being made.
type leaf struct {
	sheet          // what is truly ink, as 0 or 1
	paper          damage.Paper
	tone           texture.Field // the share of the paper's light that the inks let through
	solid, picture texture.Field
	unsure         texture.Field
	whole          bool    // the leaf stands for a whole page, much reduced, and not for a part of one
	focus          float64 // the blur of the optics and of the ink's spreading, in pixels
}

// Grey returns the i-th damaged grey page.
func Grey(fonts *Fonts, i int) Scan {
	l, enlarged := newLeaf(newSheet(fonts, greySide, i, greyStream)), 1
	switch kind := l.IntN(100); {
	case kind < 39:
		l.manuscript()
	case kind < 53:
		l.oldPrint()
	case kind < 56:
		l.blankLeaf()
	case kind < 66:
		l.poorCopy()
	case kind < 73:
		l.wateryInk()
	case kind < 76:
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
	if l.Chance(0.4) {
		pick(l.sheet, []func(){l.manuscript, l.oldPrint, l.office, l.office, l.poorCopy, l.poorCopy, l.wateryInk})()
		return l.finish(2 + l.IntN(2))
	}
	enlarged := pick(l.sheet, []int{2, 3, 4, 4, 4})
	l.smallPrint(enlarged)
	return l.finish(enlarged)
}

// Layout returns the i-th grey page for learning regions. Such pages have smaller
// writing than those of [Grey], and more panels, shapes, pictures and dark edges. Some are thumbnails.
func Layout(fonts *Fonts, i int) Scan {
	l := newLeaf(newSheet(fonts, greySide, i, layoutStream))
	l.whole = l.Chance(0.7)
	switch kind := l.IntN(100); {
	case kind < 21:
		l.manuscript()
	case kind < 27:
		l.oldPrint()
	case kind < 30:
		l.blankLeaf()
	case kind < 33:
		pick(l.sheet, []func(){l.poorCopy, l.wateryInk})()
	case kind < 39:
		l.closeUp()
	case kind < 55:
		l.plate()
	case kind < 59:
		l.negative()
	default:
		l.office()
	}
	if !l.whole && l.Chance(0.75) {
		return l.finish(1).thumbnail(l.box(0.55, 1), l.LogBetween(0.2, 0.7))
	}
	return l.finish(1)
}

// thumbnail returns a part of s, shrunk by a factor.
func (s Scan) thumbnail(part image.Rectangle, factor float64) Scan {
	width, height := int(factor*float64(part.Dx())), int(factor*float64(part.Dy()))
	shrink := func(p *hopfield.Pattern) *hopfield.Pattern {
		return texture.FromPattern(p.Crop(part)).Resize(width, height, imaging.Box).Threshold(0.5)
	}
	tones := texture.FromGray(s.Tones.SubImage(part).(*image.Gray)).Resize(width, height, imaging.Box).Gray()
	return Scan{tones, shrink(s.Ink), shrink(s.Solid), shrink(s.Picture), shrink(s.Unsure)}
}

func newLeaf(s sheet) *leaf {
	l := &leaf{sheet: s, solid: s.Blank(), picture: s.Blank(), unsure: s.Blank(), tone: s.Blank()}
	l.tone.Paint(s.Bounds(), 1)
	return l
}

func (l *leaf) finish(enlarged int) Scan {
	return Scan{
		l.capture(enlarged), l.Threshold(0.5), l.solid.Threshold(0.5), l.picture.Threshold(0.5), l.unsure.Threshold(0.1),
	}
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

// blankLeaf has a word or two at most, and often the ghost of the other side.
func (l *leaf) blankLeaf() {
	l.focus = l.LogBetween(0.6, 1.2)
	l.newPaper(l.Amount(0.6, 1), l.Amount(0.25, 0.45), l.LogBetween(0.05, 0.8))
	if l.paper.Age(l.Float64() / 2); l.Chance(0.8) {
		back := l.fresh()
		back.paragraph(l.margins(), l.LogBetween(18, 60), false)
		l.printedBack(back, l.Amount(0.07, 0.2), l.LogBetween(1.05, 2.6))
	}
	cover := l.fresh()
	if l.Chance(0.45) {
		cover.paragraph(pick(l.sheet, []image.Rectangle{l.box(0.1, 0.3), l.strip(0.2)}), l.LogBetween(18, 40), false)
	}
	l.edges(0.45, cover)
	l.lay(cover.Field, ink{l.Amount(0.5, 0.95), 0.05, 0.03, printOutline})
}

// negative is a page that is all light marks on a dark ground.
func (l *leaf) negative() {
	l.focus = l.LogBetween(0.4, 1)
	l.newPaper(l.Amount(0.5, 1), 0.7, l.LogBetween(0.1, 1))
	l.panel(l.Bounds(), l.LogBetween(9, 40))
}

// closeUp is a few letters that fill the page, dark or light, and often out of focus.
func (l *leaf) closeUp() {
	size := l.LogBetween(110, 420)
	l.focus = size * l.LogBetween(0.003, 0.016)
	l.newPaper(l.Amount(0.6, 1), l.Amount(0.45, 0.95), l.LogBetween(0.1, 1))
	l.paper.Age(0.3)
	if l.Chance(0.35) {
		l.panel(l.Bounds(), size/2)
		return
	}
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
