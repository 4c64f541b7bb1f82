package corpus

import (
	"image"
	"math"
	"math/cmplx"

	"github.com/disintegration/imaging"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
)

var nearest = imaging.NearestNeighbor

// show puts the tones of a picture in area, from 0 for black to 1 for paper.
func (l *leaf) show(area image.Rectangle, tones texture.Field) {
	for i, inside := range l.soft(area).Values {
		l.tone.Values[i] *= 1 - inside*(1-texture.Unit(tones.Values[i]))
		if inside > 0.5 && tones.Values[i] < 0.4 {
			l.Values[i] = 1
		}
	}
	l.picture.Paint(area, 1)
}

// photograph has the statistics of a real one: shaded, textured objects of all
// sizes that hide one another, over a smooth background.
func (l *leaf) photograph(area image.Rectangle, _ float64) {
	scale := float64(area.Dx()+area.Dy()) / 2
	tones := l.Clouds(l.Rand, scale*l.LogBetween(0.15, 0.6), 6, l.Between(0.4, 0.72))
	if l.Chance(0.5) { // a smooth sky or wall behind a skyline
		skyline, level := l.Clouds(l.Rand, scale/3, 3, 0.4), float64(area.Min.Y)+float64(area.Dy())*l.Between(0.15, 0.7)
		sky := l.Blank().AddStreaks(l.Rand, l.LogBetween(0.05, 0.6), scale/3, scale/l.LogBetween(3, 20))
		light := l.Amount(-0.5, 2)
		tones.Fill(func(x, y int) float32 {
			if above := float32((level-float64(y))/scale) + 0.08*skyline.At(x, y); above > 0 {
				return light + sky.At(x, y) - above
			}
			return tones.At(x, y) - 0.3
		})
	}
	streaks := l.LogBetween(0.25, 4)
	tones.AddStreaks(l.Rand, l.LogBetween(0.03, 0.4), 10*streaks, 10/streaks)
	shading, detail := l.Clouds(l.Rand, scale/5, 2, 0.5), l.Clouds(l.Rand, l.LogBetween(3, 14), 3, 0.8)
	for range l.IntN(4) * l.IntN(30) {
		x0, y0 := area.Min.X+l.IntN(area.Dx()), area.Min.Y+l.IntN(area.Dy())
		radius, turn := scale*l.LogBetween(0.02, 0.35), cmplx.Rect(1,
			pick(l.sheet, []float64{0, l.Between(0, math.Pi)}))
		flatness, square := l.LogBetween(1, 5), l.Chance(0.4)
		tone, shade, rough := float32(1.2*l.NormFloat64()), l.Amount(-0.6, 0.6), l.LogAmount(0.02, 0.7)
		box := image.Rect(x0, y0, x0, y0).Inset(-int(1.5 * radius)).Intersect(l.Bounds())
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				i, at := y*l.Width+x, turn*complex(float64(x-x0)/radius, float64(y-y0)/radius)
				u, v := real(at)*flatness, imag(at)
				if square && u*u < 1 && v*v < 1 || u*u+v*v < 1+0.3*float64(shading.Values[i]) {
					tones.Values[i] = tone + shade*(shading.Values[i]+float32(v)) + rough*detail.Values[i]
				}
			}
		}
	}
	mean, contrast := l.Amount(0.15, 0.66), l.Amount(0.12, 0.36)
	tones.Map(func(_ int, v float32) float32 { return max(mean+contrast*v, 0.06+0.02*v) })
	if l.Chance(0.3) { // lettering, or other fine bright or dark detail
		detail, tone := l.fresh(), pick(l.sheet, []float32{0.05, 1})
		detail.paragraph(l.box(0.1, 0.4), l.LogBetween(14, 50), false)
		tones.Map(func(i int, v float32) float32 { return v + (tone-v)*detail.Values[i] })
	}
	l.show(area, tones.Blur(l.LogBetween(0.4, 2)))
}

// engraving draws a picture in lines: hatching that follows the forms, and closes up to black in the shadows.
func (s sheet) engraving(area image.Rectangle) {
	tones, forms := s.Clouds(s.Rand, s.LogBetween(25, 120), 4, 0.6), s.Clouds(s.Rand, s.LogBetween(40, 150), 2, 0.3)
	rough := s.Clouds(s.Rand, s.LogBetween(2, 6), 1, 0)
	mean, frequency := s.Amount(0.15, 0.55), 2*math.Pi/s.LogBetween(2.6, 9)
	sin, cos := math.Sincos(s.Between(0, math.Pi))
	lines, roughness := s.fresh(), s.Amount(0.04, 0.25)
	lines.Fill(func(x, y int) float32 {
		u, v, i := float64(x)*cos+float64(y)*sin, float64(y)*cos-float64(x)*sin, y*s.Width+x
		if forms.Values[i] > 0 {
			u = v
		}
		tone, wave := mean+0.35*tones.Values[i], float32(0.5+0.45*math.Sin(frequency*(u+10*float64(forms.Values[i]))))
		return texture.Unit(0.5 + 3*(min(tone, 4*tone-0.4)-wave+roughness*rough.Values[i]))
	})
	lines.keepOnly(area)
	s.Paint(area.Inset(-4), 0)
	s.add(lines.Field)
}

// chart is a tinted figure: bars, the slices of a pie, or the areas of a map.
func (l *leaf) chart(area image.Rectangle, _ float64) {
	tints := make([]float32, 3+l.IntN(8))
	for i := range tints {
		tints[i] = l.Amount(0.2, 0.85)
	}
	tones, n := l.Blank(), len(tints)
	tones.Paint(l.Bounds(), 1)
	switch l.IntN(4) {
	case 0, 1:
		series, fill, level := 1+l.IntN(n), l.Between(0.55, 1), l.Chance(0.3)
		for i := range n {
			from, to, length := float64(i)/float64(n), (float64(i)+fill)/float64(n), l.Between(0.2, 1)
			w, h := float64(area.Dx()), float64(area.Dy())
			bar := image.Rect(int(from*w), int((1-length)*h), int(to*w), area.Dy())
			if level {
				bar = image.Rect(0, int(from*h), int(length*w), int(to*h))
			}
			tones.Paint(bar.Add(area.Min), tints[i%series])
		}
	case 2:
		centre, radius := area.Min.Add(area.Max).Div(2), float64(min(area.Dx(), area.Dy()))/2
		tones.Fill(func(x, y int) float32 {
			r, angle := cmplx.Polar(complex(float64(x-centre.X), float64(y-centre.Y)))
			if r > radius {
				return 1
			}
			return tints[int(math.Pow(angle/2/math.Pi+0.5, 1.5)*float64(n))%n]
		})
	default:
		height := l.Clouds(l.Rand, float64(area.Dx())/2, 4, 0.4)
		tones.Map(func(i int, _ float32) float32 { return tints[int(1.5*height.Values[i]+100)%n] })
	}
	l.show(area, tones.Blur(l.focus))
	// The paper between the bars belongs to the figure only near them.
	near := tones.Map(func(_ int, v float32) float32 { return 1 - v }).Peak(6)
	l.picture.Map(func(i int, v float32) float32 { return v * texture.Unit(20*near.Values[i]) })
}
