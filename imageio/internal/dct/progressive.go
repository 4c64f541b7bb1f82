package dct

import (
	"encoding/binary"
	"errors"
)

// coefficients are the 64 16-bit values of a block, in zigzag order. They are kept
// as bytes so that a plane's pixels can reuse the memory of the plane before.
type coefficients [128]byte

func (c *coefficients) get(k int) int16 { return int16(binary.LittleEndian.Uint16(c[2*(k&63):])) }
func (c *coefficients) set(k int, value int16) {
	binary.LittleEndian.PutUint16(c[2*(k&63):], uint16(value))
}

func (p *Plane) block(x, y int) *coefficients {
	return (*coefficients)(p.coefficients[2*(y*p.Stride+8*x):])
}

// chooseProgressive sets up a scan of so many planes from the end of its header.
func (s *scan) chooseProgressive(fields []byte, planes int) error {
	s.first, s.last, s.refines, s.shift = int(fields[0]), int(fields[1]), fields[2]>>4 != 0, int(fields[2]&15)
	switch {
	case s.first > s.last || s.last > 63 || s.shift > 13 || s.first == 0 && s.last > 0 || s.first > 0 && planes > 1:
		return errors.New("a progressive scan has an invalid band")
	case s.first == 0:
		s.decode = s.dc
	case s.refines:
		s.decode = s.refineAC
	default:
		s.decode = s.firstAC
	}
	return nil
}

func (s *scan) dc(p *Plane, x, y int) {
	if c := p.block(x, y); s.refines {
		c.set(0, c.get(0)|int16(s.take(1)<<s.shift))
	} else {
		p.predictor += int64(s.next(p.dc).value)
		c.set(0, int16(p.predictor<<s.shift))
	}
}

// nextAC reads a run of zeros and the value after it. At a symbol that ends the
// block it sets emptyBlocks instead, counting this block.
func (s *scan) nextAC(p *Plane) (run int, value int16) {
	e := s.next(p.ac)
	if run = int(e.symbol >> 4); e.value == 0 && e.symbol != zeroRun {
		s.emptyBlocks = 1<<run + s.take(run)
	}
	return run, e.value << s.shift
}

func (s *scan) firstAC(p *Plane, x, y int) {
	for k, c := s.first, p.block(x, y); k <= s.last && s.emptyBlocks == 0; k++ {
		run, value := s.nextAC(p)
		if k += run; value != 0 {
			c.set(k, value)
			s.garbled = s.garbled || k > s.last
		}
	}
	s.emptyBlocks = max(s.emptyBlocks-1, 0)
}

// refineAC adds one bit to a band. Runs count only the coefficients that are still
// zero, and each other one that they pass takes a bit of its own.
func (s *scan) refineAC(p *Plane, x, y int) {
	k, c := s.first, p.block(x, y)
	for ; k <= s.last && s.emptyBlocks == 0; k++ {
		run, value := s.nextAC(p)
		if s.emptyBlocks > 0 {
			break
		}
		if k = s.refineRun(c, k, run); value != 0 {
			c.set(k, value)
			s.garbled = s.garbled || k > s.last
		}
	}
	if s.emptyBlocks > 0 {
		s.refineRun(c, k, 64)
		s.emptyBlocks--
	}
}

// refineRun goes from k past so many zeros, and returns the place of the next zero.
func (s *scan) refineRun(c *coefficients, k, zeros int) int {
	for ; k <= s.last; k++ {
		if value := c.get(k); value != 0 {
			sign := value>>15 | 1
			c.set(k, value+sign*int16(s.take(1)<<s.shift))
		} else if zeros--; zeros < 0 {
			break
		}
	}
	return k
}

// transform turns the coefficients of a progressive frame into pixels.
func (m *Image) transform() {
	var spent []byte
	for i := range m.Planes {
		p, size := &m.Planes[i], len(m.Planes[i].coefficients)/2
		if size > len(spent) {
			spent = make([]byte, size)
		}
		p.Pix = spent[:size]
		for y := range size / p.Stride / 8 {
			for x := 0; x < p.Stride; x += 8 {
				p.block(x, 8*y).transform(p.steps, p.Pix[8*y*p.Stride+x:], p.Stride)
			}
		}
		spent, p.coefficients = p.coefficients, nil
	}
}

func (c *coefficients) transform(steps *steps, dst []byte, stride int) {
	b, detail := block{int64(c.get(0)) * steps[0]}, int16(0)
	for k := 1; k < 64; k++ {
		b[zigzag[k]>>1&31] += int64(c.get(k)) * steps[k]
		detail |= c.get(k)
	}
	b.transform(dst, stride, detail == 0)
}
