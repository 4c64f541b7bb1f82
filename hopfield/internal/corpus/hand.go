package corpus

import (
	"image"
	"math"
	"math/cmplx"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
)

// A hand is one writer with one pen.
type hand struct {
	height    float64 // of a small letter, in pixels
	slant     float64 // pixels to the right for each pixel up
	pen       float64 // the width of a full stroke
	contrast  float64 // how much thinner the thinnest stroke is, from 0 to 1
	nibAngle  float64 // the direction of the thinnest stroke
	lightness float64 // how much paler the thinnest stroke is
	fonts     []Font  // if not nil, the letters come from one of these
	foreign   bool
}

func (s sheet) newHand(height float64) hand {
	h := hand{
		height: height, slant: s.Between(-0.1, 0.9), pen: s.LogBetween(1.5, 6) * math.Pow(height/22, 0.6),
		contrast: s.Between(0, 0.85), nibAngle: s.Between(-1.2, 0.1), lightness: s.Between(0, 0.7),
	}
	if s.Chance(0.25) { // a broad nib
		h.pen, h.slant, h.contrast = height*s.Between(0.22, 0.46), s.Between(-0.15, 0.3), s.Between(0.4, 0.85)
	}
	switch kind := s.IntN(100); {
	case kind < 40:
		h.fonts, h.slant = []Font{pick(s, s.fonts.Hand)}, s.Between(-0.1, 0.6)
	case kind < 50:
		h.fonts, h.slant, h.foreign = s.fonts.Hand, s.Between(-0.2, 0.2), true
	}
	return h
}

// handwriting fills area with lines in a hand.
func (s sheet) handwriting(area image.Rectangle, h hand) {
	if h.fonts == nil {
		s.cursive(area, h)
		return
	}
	letters, size := s.fresh(), 2.6*h.height
	if !h.foreign || !letters.foreign(area, size) {
		letters.setLines(area, s.face(h.fonts, size), size, s.prose)
	}
	dx, dy := s.Clouds(s.Rand, 1.3*h.height, 1, 0), s.Clouds(s.Rand, 2*h.height, 1, 0).AddGrain(s.Rand, 3, 12*h.height)
	wobble, slant, middle := float32(0.08*h.height), float32(h.slant), (area.Min.Y+area.Max.Y)/2
	s.add(letters.Warp(func(x, y int) (float32, float32) {
		return wobble*dx.Values[y*s.Width+x] + slant*float32(y-middle), wobble * dy.Values[y*s.Width+x]
	}))
}

// cursive fills area with joined loops, as a pen draws them.
func (s sheet) cursive(area image.Rectangle, h hand) {
	leading, stretch, climb := h.height*s.Between(2.2, 5.5), s.Between(0.5, 1.1), 0.03*s.NormFloat64()
	for base := float64(area.Min.Y) + h.height*s.Between(0.5, 2.5); base < float64(area.Max.Y); base += leading {
		for x := float64(area.Min.X) + h.height*s.Between(-2, 2); x < float64(area.Max.X); {
			// A pen runs drier from one dip to the next.
			end := s.word(complex(x, base+climb*x), h, stretch, s.Between(0.65, 1))
			x = real(end) + h.height*s.Between(0.5, 2.2)
		}
	}
}

// word draws one word of cursive, and returns where the pen left the paper.
func (s sheet) word(start complex128, h hand, stretch, density float64) (at complex128) {
	const steps = 22 // to a loop
	loops := s.Between(2, 12)
	wander := func(period float64) []float32 {
		return texture.NewRect(int(steps*loops), 1).AddStreaks(s.Rand, 1, steps*period, 1).Values
	}
	tall, phase, drift, lean, pressure := wander(0.7), wander(1), wander(0.5), wander(0.7), wander(0.5)
	for i := range tall {
		t := float64(i) / steps
		reach := 1 + 2.6*float64(texture.Unit(tall[i]-0.5))
		down := h.height * (reach*math.Sin(2*math.Pi*t+0.6*float64(phase[i]))/2 + 0.1*float64(drift[i]))
		across := h.height*(stretch*t+0.26*math.Sin(2*math.Pi*t+1.2*float64(lean[i])+1)) - h.slant*down
		next := start + complex(across, down)
		if i > 0 {
			thin := math.Abs(math.Cos(cmplx.Phase(next-at) - h.nibAngle))
			if imag(next) < imag(at) { // an upstroke has little pressure
				thin = max(thin, 0.8)
			}
			thin *= thin
			width := h.pen * (1 - h.contrast*thin) * math.Exp(0.2*float64(pressure[i]))
			s.stroke(at, next, max(width, 1), density*(1-h.lightness*thin))
		}
		if at = next; s.Chance(0.018) { // the dot of an i, the bar of a t, or a flourish
			above := at - complex(0, s.Between(1, 1.7)*h.height)
			length := h.height * pick(s, []float64{0, 0, 0, 0.1, 0.2, 1.5, 4})
			s.stroke(above, above+cmplx.Rect(length, -0.2*s.Float64()), max(h.pen*s.Between(0.7, 1.6), 1.5), density)
		}
	}
	return at
}
