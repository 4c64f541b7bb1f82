package corpus

import (
	"image"
	"math"
	"math/cmplx"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
)

// This file draws the content that is made of small separate marks, and so looks most like dirt.

// dotted draws one kind of it.
func (s sheet) dotted() {
	pick(s, []func(){
		s.dottedLines, s.dottedLines, s.dottedLines, s.dottedLines, s.scatterPlot, s.braille, s.stipple,
		s.dotMatrix, s.dotGrid, s.dotGrid, s.dotMap, s.dotMap,
	})()
}

// marker returns a function that draws the same small mark wherever it is told.
func (s sheet) marker(size float64) func(at complex128) {
	if n := int(math.Round(size)); n <= 4 && s.Chance(0.6) { // a program's square of whole pixels
		return func(at complex128) {
			x, y := int(real(at)), int(imag(at))
			s.Paint(image.Rect(x, y, x+n, y+n), 1)
		}
	}
	return func(at complex128) { s.line(at, at, max(size, 1.6)) }
}

// dottedLines draws dotted and dashed lines and arcs at any slant.
func (s sheet) dottedLines() {
	size := s.LogBetween(1, 5.5)
	dot, period, dash := s.marker(size), 1+size*s.LogBetween(1.8, 6), 0.0
	if s.Chance(0.25) {
		dash = s.LogBetween(3, 16)
	}
	for range int(s.LogBetween(1, 9) * s.side() / bilevelSide) {
		at, heading, bend := s.anywhere(), s.Between(0, 2*math.Pi), 0.0
		if s.Chance(0.2) {
			heading = float64(s.IntN(4)) * math.Pi / 2
		} else if s.Chance(0.25) {
			bend = 0.006 * s.NormFloat64()
		}
		at -= cmplx.Rect(s.side()*s.Float64(), heading)
		for range int(s.side() * s.Between(0.7, 3) / (period + dash)) {
			if dash > 0 {
				s.line(at, at+cmplx.Rect(dash, heading), size)
			} else {
				dot(at)
			}
			at, heading = at+cmplx.Rect(period+dash, heading), heading+bend*(period+dash)
		}
	}
}

// scatterPlot draws a cloud of identical markers, often beside its axes.
func (s sheet) scatterPlot() {
	size := s.LogBetween(2.6, 10)
	mark, arm := s.marker(size), complex(size/2+1, 0)*pick(s, []complex128{1, 0.8 + 0.8i})
	switch s.IntN(5) {
	case 0:
		mark = func(at complex128) { s.line(at-arm, at+arm, 1.2); s.line(at-arm*1i, at+arm*1i, 1.2) }
	case 1:
		mark = func(at complex128) { s.oval(at, arm, 1, 1.2) }
	}
	centre, axis := s.anywhere(), cmplx.Rect(s.side()*s.Between(0.2, 0.8), s.Between(0, math.Pi))
	flatness := s.LogBetween(0.1, 1)
	for range int(s.LogBetween(60, 500)) {
		mark(centre + axis*complex(s.NormFloat64(), flatness*s.NormFloat64()))
	}
	if s.Chance(0.5) {
		origin, pen := complex(s.Between(0, 0.2), s.Between(0.8, 1))*complex(s.side(), 0), s.LogBetween(1, 3)
		s.line(origin, origin+complex(s.side(), 0), pen)
		s.line(origin, origin-complex(0, s.side()), pen)
	}
}

// dotMap draws towns or stars: a few discs of two to four sizes, some with a name.
func (s sheet) dotMap() {
	sizes := make([]float64, 2+s.IntN(3))
	for i := range sizes {
		sizes[i] = s.LogBetween(4.5, 13)
	}
	face, named := s.face(s.fonts.Body, s.LogBetween(14, 28)), s.Between(-0.1, 0.3)
	for range int(s.LogBetween(5, 50)) {
		at, size := s.anywhere(), pick(s, sizes)
		if s.line(at, at, size); s.Chance(named) {
			s.write(face, real(at)+size, imag(at), s.prose())
		}
	}
}

// legend draws bullets, or the keys of a chart: a column of solid shapes, most with a few words beside them.
func (s sheet) legend() {
	size, left := s.LogBetween(18, 50), s.Between(10, 0.7*s.side())
	face := s.face(s.fonts.Body, size)
	for y := size * s.Float64(); y < s.side(); y += size * s.Between(1.3, 3) {
		width := size * s.Between(0.25, 0.8)
		if at := complex(left, y); s.Chance(0.5) {
			s.line(at, at, width)
		} else {
			s.Paint(image.Rect(int(left-width/2), int(y-width/2), int(left+width/2), int(y+width/2)), 1)
		}
		if s.Chance(0.6) {
			s.write(face, left+size*s.Between(0.7, 2), y+size/3, s.prose()+" "+s.prose())
		}
	}
}

func (s sheet) braille() {
	space := s.LogBetween(6, 30)
	dot := s.marker(space * s.Between(0.35, 0.62))
	for top := space * s.Float64(); top < s.side(); top += 4.1 * space {
		for left := 0.0; left < s.side(); left += 2.45 * space {
			for i, blank := 0, s.Chance(0.15); i < 6 && !blank; i++ {
				if s.Chance(0.5) {
					dot(complex(left+space*float64(i%2), top+space*float64(i/2)))
				}
			}
		}
	}
}

// stipple draws a shaded figure: dots that keep their distance, often within an outline.
func (s sheet) stipple() {
	size := s.LogBetween(1.3, 4)
	space, shape, dot := 1+size*s.Between(1.3, 3), s.Clouds(s.Rand, s.LogBetween(80, 300), 2, 0.3), s.marker(size)
	if s.Chance(0.7) {
		pen := s.Amount(0.008, 0.03)
		s.Map(func(i int, old float32) float32 {
			return max(old, texture.Unit(1.5-max(shape.Values[i], -shape.Values[i])/pen))
		})
	}
	for y := 0.0; y < s.side(); y += space {
		for x := space * s.Float64(); x < s.side(); x += space * s.Between(0.8, 1.3) {
			if depth := shape.At(int(x), int(y)); depth > 0 && s.Chance(0.6+float64(depth)) {
				dot(complex(x, y+space*s.Between(-0.25, 0.25)))
			}
		}
	}
}

// dotMatrix draws the letters of a needle printer.
func (s sheet) dotMatrix() {
	space := s.Between(3, 6)
	small := s.with(texture.NewField(int(s.side()/space) + 1))
	small.paragraph(small.Bounds(), s.Between(9, 12), true)
	dot := s.marker(space * s.Between(0.55, 0.9))
	for i, cover := range small.Values {
		if cover > 0.45 {
			dot(complex(space*float64(i%small.Width), space*float64(i/small.Width)))
		}
	}
}

// dotGrid draws a regular lattice: a light screen, which may be worn and printed over, or dotted paper.
func (s sheet) dotGrid() {
	size := s.LogBetween(1, 4)
	dot, area := s.marker(size), s.box(0.3, 1)
	step := cmplx.Rect(1+size*s.LogBetween(1.8, 8), pick(s, []float64{0, math.Pi / 4, s.Float64()}))
	count, worn := int(1.5*s.side()/cmplx.Abs(step)), s.Between(-0.3, 0.4)
	if s.Chance(0.35) {
		s.paragraph(s.Bounds(), s.LogBetween(18, 40), false)
	}
	for i := range 4 * count * count {
		at := step * complex(float64(i%(2*count)-count), float64(i/(2*count)-count))
		if image.Pt(int(real(at)), int(imag(at))).In(area) && !s.Chance(worn) {
			dot(at)
		}
	}
}
