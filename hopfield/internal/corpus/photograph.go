package corpus

import (
	"image"
	"math"
	"math/cmplx"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
)

// plate is a page that is nothing but a photograph.
func (l *leaf) plate() {
	l.focus = 0.4
	l.newPaper(l.Amount(0.85, 1.05), 0.6, 0.05)
	l.photograph(l.Bounds(), 0)
}

// photograph has the statistics of a real one: shaded, textured objects of all
// sizes that hide one another, over a smooth background.
func (l *leaf) photograph(area image.Rectangle, _ float64) {
	scale := float64(area.Dx()+area.Dy()) / 2
	tones := l.backdrop(area, scale)
	if l.Chance(0.4) { // fur, grass or foliage
		length := l.LogBetween(5, 40)
		strands := l.Blank().AddStreaks(l.Rand, l.LogBetween(0.15, 0.6), length, l.LogBetween(1.5, 5))
		for i, v := range l.bend(strands, scale/3, 0.25).Values {
			tones.Values[i] += v
		}
	}
	l.addObjects(tones, area, scale)
	if l.Chance(0.3) { // one texture over everything, as on a face or a cloth
		tones.AddStreaks(l.Rand, l.LogBetween(0.1, 0.4), l.LogBetween(2, 14), l.LogBetween(2, 14))
	}
	if l.Chance(0.5) {
		tones = l.bend(tones, scale*l.LogBetween(0.1, 0.4), l.Between(0.03, 0.2))
	}
	mean, contrast, gamma := l.Amount(0.15, 0.66), l.LogAmount(0.07, 0.36), l.Amount(-0.4, 0.7)
	tones.Map(func(_ int, v float32) float32 {
		v = texture.Unit(max(mean+contrast*v, 0.06+0.02*v))
		return v - gamma*v*(1-v)
	})
	for range l.IntN(3) { // lettering, twigs, wires or other fine bright or dark detail
		detail, tone := l.fresh(), pick(l.sheet, []float32{0.05, 0.2, 0.8, 1})
		if l.Chance(0.35) {
			detail.paragraph(l.box(0.1, 0.4), l.LogBetween(14, 50), false)
		} else {
			for range 1 + l.IntN(12) {
				from := l.anywhere()
				detail.bow(from, from+cmplx.Rect(scale*l.LogBetween(0.05, 0.7), l.Between(0, 2*math.Pi)),
					l.Between(-0.2, 0.2)*float64(l.IntN(2)), l.LogBetween(1, 7))
			}
		}
		tones.Map(func(i int, v float32) float32 { return v + (tone-v)*detail.Values[i] })
	}
	l.show(area, tones.Blur(l.LogBetween(0.4, 2)))
}

// backdrop returns the ground of a photograph, with a mean near zero and a deviation near one.
func (s sheet) backdrop(area image.Rectangle, scale float64) texture.Field {
	tones := s.Clouds(s.Rand, scale*s.LogBetween(0.15, 0.6), 6, s.Between(0.35, 0.72))
	if s.Chance(0.2) { // a studio's dark cloth or plain wall
		depth, level := s.LogAmount(0.08, 0.4), pick(s, []float32{-2, -1.2, 0.5})
		return tones.Map(func(_ int, v float32) float32 { return level + depth*v })
	}
	if s.Chance(0.4) { // a smooth sky or wall behind a skyline
		skyline, level := s.Clouds(s.Rand, scale/3, 3, 0.4), float64(area.Min.Y)+float64(area.Dy())*s.Between(0.15, 0.85)
		sky := s.Blank().AddStreaks(s.Rand, s.LogBetween(0.05, 0.6), scale/3, scale/s.LogBetween(3, 20))
		light := s.Amount(-1, 2)
		tones.Fill(func(x, y int) float32 {
			if above := float32((level-float64(y))/scale) + 0.08*skyline.At(x, y); above > 0 {
				return light + sky.At(x, y) - above
			}
			return tones.At(x, y) - 0.3
		})
	}
	streaks := s.LogBetween(0.25, 4)
	return tones.AddStreaks(s.Rand, s.LogBetween(0.03, 0.4), 10*streaks, 10/streaks)
}

// addObjects draws ovals and boxes, each with its own light, texture and shadow.
func (s sheet) addObjects(tones texture.Field, area image.Rectangle, scale float64) {
	shading, detail := s.Clouds(s.Rand, scale/5, 2, 0.5), s.Clouds(s.Rand, s.LogBetween(3, 14), 3, 0.8)
	count := int(s.LogBetween(4, 250))
	for n := range count {
		x0, y0 := area.Min.X+s.IntN(area.Dx()), area.Min.Y+s.IntN(area.Dy())
		radius := scale * s.LogBetween(0.015, 0.04+0.36/(1+float64(n)/12)) // the small ones lie on top
		turn := cmplx.Rect(1, pick(s, []float64{0, math.Pi / 2, s.Between(0, math.Pi), s.Between(0, math.Pi)}))
		flatness, square, shadow := s.LogBetween(1, 5), s.Chance(0.35), s.Amount(-0.3, 0.8)
		tone, shade, rough := float32(1.2*s.NormFloat64()), s.Amount(-0.7, 0.7), s.LogAmount(0.02, 0.7)
		box := image.Rect(x0, y0, x0, y0).Inset(-int(1.5 * radius)).Intersect(s.Bounds())
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				i, at := y*s.Width+x, turn*complex(float64(x-x0)/radius, float64(y-y0)/radius)
				u, v := real(at)*flatness, imag(at)
				out := float32(u*u+v*v) - 0.3*shading.Values[i]
				if square {
					out = float32(max(u*u, v*v))
				}
				if out < 1 {
					tones.Values[i] = tone + shade*(shading.Values[i]+float32(v)-out) + rough*detail.Values[i]
				} else {
					tones.Values[i] -= max(shadow, 0) * texture.Unit(1.9-out)
				}
			}
		}
	}
}

// bend warps f smoothly, over distances of size, and by about that share of it.
func (s sheet) bend(f texture.Field, size, share float64) texture.Field {
	dx, dy := s.Blank().AddGrain(s.Rand, share*size, size), s.Blank().AddGrain(s.Rand, share*size, size)
	return f.Warp(func(x, y int) (float32, float32) { return dx.At(x, y), dy.At(x, y) })
}
