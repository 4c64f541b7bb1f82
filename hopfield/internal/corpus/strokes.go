package corpus

import (
	"math"
	"math/cmplx"
)

// Points are complex numbers here, which makes turning and scaling a product.

func (s sheet) anywhere() complex128 { return complex(s.Between(0, s.side()), s.Between(0, s.side())) }

// line draws a stroke with round ends.
func (s sheet) line(from, to complex128, width float64) { s.stroke(from, to, width, 1) }

// stroke is a line whose ink has that density.
func (s sheet) stroke(from, to complex128, width, density float64) {
	if cmplx.Abs(to-from) > 24+width { // halves have less empty space in their boxes
		s.stroke(from, (from+to)/2, width, density)
		s.stroke((from+to)/2, to, width, density)
		return
	}
	along, reach := to-from, width/2+1
	length2 := max(real(along)*real(along)+imag(along)*imag(along), 1e-9)
	span := func(a, b float64) (int, int) {
		return max(int(min(a, b)-reach), 0), min(int(max(a, b)+reach)+1, s.Width)
	}
	left, right := span(real(from), real(to))
	top, bottom := span(imag(from), imag(to))
	for y := top; y < bottom; y++ {
		for x := left; x < right; x++ {
			offset := complex(float64(x), float64(y)) - from
			t := min(max(real(offset*cmplx.Conj(along))/length2, 0), 1)
			away := offset - complex(t, 0)*along
			cover := min(width/2+0.5-math.Sqrt(real(away)*real(away)+imag(away)*imag(away)), 1)
			s.Values[y*s.Width+x] = max(s.Values[y*s.Width+x], float32(cover*density))
		}
	}
}

// curve draws at(t) for t from 0 to 1.
func (s sheet) curve(width float64, at func(t float64) complex128) {
	const pieces = 48
	for i := range pieces {
		s.line(at(float64(i)/pieces), at(float64(i+1)/pieces), width)
	}
}

func (s sheet) bow(from, to complex128, bend, width float64) {
	s.curve(width, func(t float64) complex128 { return from + (to-from)*complex(t, 4*bend*t*(1-t)) })
}

func (s sheet) oval(centre, axis complex128, flatness, width float64) {
	s.curve(width, func(t float64) complex128 {
		sin, cos := math.Sincos(2 * math.Pi * t)
		return centre + axis*complex(cos, flatness*sin)
	})
}

// rules draws the grid of a table or a form, some of it dotted or dashed.
func (s sheet) rules() {
	width := s.LogBetween(1, 5)
	for range 2 + s.IntN(6) {
		through, direction := s.anywhere(), pick(s, []complex128{1, 1i})
		dash, period := 2.0*s.side(), 2.0*s.side()
		if s.Chance(0.2) {
			dash = pick(s, []float64{0, 0, 6})
			period = dash + width + s.Between(2, 10)
		}
		for t := -s.side(); t < s.side(); t += period {
			s.line(through+direction*complex(t, 0), through+direction*complex(t+dash, 0), width)
		}
	}
}

// drawing draws lines at all angles, arcs, hatching and solid shapes.
func (s sheet) drawing(pen float64) {
	for range 6 + s.IntN(14) {
		from, to, width := s.anywhere(), s.anywhere(), max(pen*s.LogBetween(0.6, 1.5), 0.75)
		switch s.IntN(10) {
		case 0, 1:
			s.line(from, to, width)
		case 8, 9: // through the centres of pixels, at 45°
			from = complex(math.Round(real(from)), math.Round(imag(from)))
			along := pick(s, []complex128{1 + 1i, 1 - 1i}) * complex(s.Between(10, 100), 0)
			s.line(from-along, from+along, width)
		case 2:
			corner := complex(real(to), imag(from))
			s.line(from, corner, max(width, 1))
			s.line(corner, to, max(width, 1))
		case 3, 4:
			s.bow(from, to, s.Between(-0.4, 0.4), width)
		case 5:
			s.oval(from, cmplx.Rect(s.LogBetween(4, 70), s.Between(0, 3)), s.Between(0.5, 1), width)
		case 6:
			hatch := cmplx.Rect(s.Between(20, 70), pick(s, []float64{0.79, 2.36}))
			gap := complex(2*width+s.Between(2, 8), 0)
			for range 8 {
				s.line(from, from+hatch, width)
				from += gap
			}
		case 7:
			s.line(from, from+(to-from)/4, s.LogBetween(5, 70))
		}
	}
}

// scribble draws rows of loops that wander like a pen.
func (s sheet) scribble() {
	size := s.LogBetween(7, 22)
	width := max(size*s.Between(0.12, 0.35), 1.7)
	for base := size; base < s.side(); base += 3.5 * size {
		at, heading := complex(0, base), 0.0
		for real(at) < s.side() {
			turn, down := s.NormFloat64()*4/size, s.Chance(0.88)
			for range int(size) {
				heading += turn
				next := at + cmplx.Rect(1, heading) + complex(0.3, 0.4*(base-imag(at))/size)
				if down {
					s.line(at, next, width)
				}
				at = next
			}
		}
	}
}

// ideographs draws squares of packed strokes, like Chinese or Japanese print.
func (s sheet) ideographs() {
	size := s.LogBetween(22, 48)
	width := size * s.Between(0.06, 0.1)
	for top := 0.0; top < s.side(); top += 1.6 * size {
		for left := 0.0; left < s.side(); left += 1.15 * size {
			place := func() float64 { return size * float64(s.IntN(6)) / 5 }
			for range 4 + s.IntN(9) {
				from := complex(left+place(), top+place())
				switch to := complex(left+place(), top+place()); s.IntN(5) {
				case 0, 1:
					s.line(from, complex(real(to), imag(from)), 0.75*width)
				case 2, 3:
					s.line(from, complex(real(from), imag(to)), 1.2*width)
				default:
					s.bow(from, (from+to)/2, 0.12, width)
				}
			}
		}
	}
}

// music draws staves with notes, stems, beams and slurs.
func (s sheet) music() {
	space := s.LogBetween(9, 26)
	thin, unit := max(space*s.Between(0.1, 0.25), 1.6), complex(space, 0)
	for top := s.Between(0, 3*space); top < s.side(); top += space * s.Between(7, 11) {
		for i := range 5 {
			y := top + float64(i)*space
			s.line(complex(0, y), complex(s.side(), y), thin)
		}
		for x := s.Between(0, 3*space); x < s.side(); x += space * s.Between(2, 6) {
			head := complex(x, top+space*float64(s.IntN(13)-2)/2)
			tilt, up := unit*(0.2-0.1i), pick(s, []complex128{1, -1})
			root := head + unit*up*0.58
			tip := root - unit*up*3.4i
			if s.Chance(0.25) {
				s.oval(head, 3*tilt, 0.65, 1.4*thin)
			} else {
				s.line(head-tilt, head+tilt, 0.92*space)
			}
			s.line(root, tip, thin)
			switch s.IntN(7) {
			case 0, 1:
				s.line(tip, tip+unit*complex(4, s.Between(-1, 1)), space/2)
			case 2:
				s.bow(head+unit*1i, head+unit*(6+1i), 0.15, 1.2*thin)
			case 3:
				s.line(head+unit*1.3, head+unit*1.3, 0.4*space)
			case 4:
				s.write(s.face(s.fonts.Body, 2.2*space), x-2*space, imag(head)+space,
					pick(s, []string{"#", "b", "6", "f"}))
			}
		}
	}
}
