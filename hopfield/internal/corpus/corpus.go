// Package corpus generates the pages that the built-in networks learn from.
package corpus

import (
	"math"
	"math/rand/v2"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
)

const side = 256

// A sheet is a page being drawn.
type sheet struct {
	texture.Field
	random *rand.Rand
}

// Page returns the i-th page of an endless, repeatable corpus.
func Page(i int) *hopfield.Pattern {
	s := sheet{texture.NewField(side), rand.New(rand.NewPCG(uint64(i), 0))}
	if s.chance(0.2) { // margins
		return s.Threshold(0.5)
	}
	crisp := s.chance(0.12)
	switch kind := s.random.IntN(100); {
	case kind < 7:
		s.drawing(1)
		crisp = true
	case kind < 27:
		s.paragraph(s.logBetween(11, 32), s.chance(0.85))
		crisp = true
	case kind < 58:
		s.paragraph(s.logBetween(21, 60), false)
	case kind < 61:
		s.paragraph(s.logBetween(60, 200), false)
	case kind < 68:
		s.paragraph(s.logBetween(16, 44), false)
		s.rules()
	case kind < 80:
		s.music()
	case kind < 86:
		s.drawing(s.logBetween(1.3, 6))
	case kind < 90:
		s.handwriting()
	case kind < 94:
		s.ideographs()
	default:
		return texture.Picture(s.random, side)
	}
	var page *hopfield.Pattern
	if crisp {
		page = s.Threshold(s.between(0.42, 0.52))
	} else {
		page = s.scan()
	}
	if !crisp && s.chance(0.1) { // a fax at half the vertical resolution, with its rows doubled
		for y := 1; y < side; y += 2 {
			copy(page.Row(y), page.Row(y-1))
		}
	}
	if s.chance(0.05) {
		page.Invert()
	}
	return page
}

// scan skews and blurs the sheet, adds the grain of paper and sensor, and cuts it at a level.
func (s sheet) scan() *hopfield.Pattern {
	angle := s.logBetween(0.002, 0.02) * s.random.NormFloat64()
	if s.chance(0.06) {
		angle += math.Pi / 2
	}
	sin, cos := math.Sincos(angle)
	skewed := texture.NewField(side).Fill(func(x, y int) float32 {
		u, v := float64(x-side/2), float64(y-side/2)
		return s.Sample(side/2+u*cos-v*sin, side/2+u*sin+v*cos)
	})
	blur, level := s.between(0.4, 1.1), s.between(0.22, 0.48)
	grain := func() float64 { return level * s.logBetween(0.03, 0.2) }
	grey := skewed.Blur(blur).AddGrain(s.random, grain(), s.between(1.5, 4)).AddGrain(s.random, 0.6*grain(), 1)
	if s.chance(0.75) {
		return grey.Threshold(level)
	}
	// A scanner's text-and-photo mode dithers the edges of strokes, which serrates them.
	contrast := float32(s.between(0.8, 2) / level)
	grey.Fill(func(x, y int) float32 { return 0.5 + contrast*(grey.At(x, y)-float32(level)) })
	return grey.Diffuse(float32(s.between(0.6, 1))).Threshold(0.5)
}

func (s sheet) chance(p float64) bool { return s.random.Float64() < p }

func (s sheet) between(low, high float64) float64 { return texture.Between(s.random, low, high) }

func (s sheet) logBetween(low, high float64) float64 { return texture.LogBetween(s.random, low, high) }

func pick[T any](s sheet, from []T) T { return from[s.random.IntN(len(from))] }
