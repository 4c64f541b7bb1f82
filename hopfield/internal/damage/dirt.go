package damage

import (
	"math"
	"math/cmplx"

	"github.com/disintegration/imaging"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
)

// Dirt returns a copy of a 1-bit page with one or two kinds of dirt on it.
func Dirt(sampler texture.Sampler, clean *hopfield.Pattern) *hopfield.Pattern {
	d := dirt{sampler, clean.Clone(), texture.FromPattern(clean)}
	kinds := []func(){
		d.stainedPaper, d.stainedPaper, d.stainedPaper, d.stainedPaper, d.stainedPaper, d.dust, d.dust, d.dust,
	}
	kinds[d.IntN(len(kinds))]()
	if d.Chance(0.2) {
		d.dust()
	}
	if d.Chance(0.08) {
		d.hairs()
	}
	return d.page
}

type dirt struct {
	texture.Sampler
	page *hopfield.Pattern
	ink  texture.Field // the clean page
}

// stainedPaper is paper whose darkest blotches fell on the wrong side of a threshold.
func (d dirt) stainedPaper() {
	size := d.LogBetween(1.3, 22)
	paper := d.ink.Blank().AddStreaks(d.Rand, 1, size*d.LogBetween(0.7, 1.4), size*d.LogBetween(0.7, 1.4))
	paper.AddGrain(d.Rand, d.Between(0, 0.6), size/2.5).AddGrain(d.Rand, d.Between(0, 0.6), 3*size)
	paper.AddGrain(d.Rand, d.Between(0.2, 1.2), d.Between(60, 250))
	level := d.Amount(0.7, 3.2)
	if d.Chance(0.5) { // ink darkens the paper around it
		halo, depth := d.ink.Blur(d.LogBetween(1.5, 9)), d.Amount(0.5, 5)
		paper.Map(func(i int, v float32) float32 { return v + depth*halo.Values[i] })
		level += depth / 8
	}
	if d.Chance(0.55) { // the paper went through lossy compression, often at a lower resolution
		unit, shrink := d.Amount(1.5, 6)/255, d.LogBetween(1, 3.5)
		paper.Map(func(_ int, v float32) float32 { return 0.5 + unit*(v-level) })
		small := paper.Resize(int(float64(paper.Width)/shrink)+1, int(float64(paper.Height)/shrink)+1, imaging.Box)
		small = texture.FromGray(Compress(small.Gray(), 30+d.IntN(55)))
		// Enlarging must not round to whole levels.
		small.Map(func(_ int, v float32) float32 { return 0.5 + 10*(v-0.5) })
		paper, level = small.Resize(paper.Width, paper.Height, imaging.CatmullRom), 0.5
	}
	for i, word := range paper.Threshold(float64(level)).Words() {
		d.page.Words()[i] |= word
	}
}

// dust scatters specks of mixed shapes and sizes, evenly or in patches.
func (d dirt) dust() {
	largest, ragged := d.LogBetween(1.6, 13), d.Between(0, 0.6)*float64(d.IntN(2))
	area := float64(d.page.Len())
	count := int(area*d.LogBetween(0.00008, min(0.06/(largest*largest), 0.025))) + 1
	patches, least := d.ink.Clouds(d.Rand, 150, 1, 0), float32(-9)
	if d.Chance(0.35) {
		least = d.Amount(-0.7, 0.7)
	}
	for range count {
		x, y := d.IntN(d.page.Width()), d.IntN(d.page.Height())
		if patches.At(x, y) < least {
			continue
		}
		size := 0.6 + largest*d.Float64()*math.Sqrt(d.Float64()) // small specks are the more common
		width, height := max(int(size*d.LogBetween(0.7, 1.4)+0.5), 1), max(int(size*d.LogBetween(0.7, 1.4)+0.5), 1)
		lean, roundness := 0.4*d.NormFloat64()*float64(d.IntN(2)), d.Between(0.17, 0.3)
		for i := range width * height {
			u, v := (float64(i%width)+0.5)/float64(width)-0.5, (float64(i/width)+0.5)/float64(height)-0.5
			if u*u+v*v+lean*u*v <= roundness+0.25*ragged*d.NormFloat64() {
				d.page.Set(x+i%width, y+i/width, true)
			}
		}
	}
}

// hairs drops a few thin curls.
func (d dirt) hairs() {
	for range 1 + d.IntN(3) {
		at := complex(float64(d.IntN(d.page.Width())), float64(d.IntN(d.page.Height())))
		heading, bend, thick, gaps := d.Between(0, 2*math.Pi), 0.0, d.IntN(2), d.Between(0, 0.15)
		for range int(d.LogBetween(8, 70)) {
			bend = 0.9*bend + 0.04*d.NormFloat64()
			heading += bend
			if at += cmplx.Rect(1, heading); !d.Chance(gaps) {
				d.page.Set(int(real(at)), int(imag(at)), true)
				d.page.Set(int(real(at))+thick, int(imag(at)), true)
			}
		}
	}
}
