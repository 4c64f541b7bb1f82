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
