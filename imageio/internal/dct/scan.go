package dct

import (
	"image"
	"io"
	"slices"
)

// zeroRun is the symbol for sixteen zeros. Any other without a value ends a block.
const zeroRun = 0xf0

// A scan is one pass over the blocks of some planes.
type scan struct {
	bitReader
	planes   []*Plane
	interval int
	decode   func(p *Plane, x, y int) // decodes the block whose corner is that sample

	// The rest matters in a progressive frame.
	first, last int  // the band of coefficients, in zigzag order
	shift       int  // the lowest bit that the scan sets
	refines     bool // whether the higher bits are known
	emptyBlocks int  // how many blocks to come have no new coefficients
}

func (s *scan) includes(p *Plane) bool { return slices.Contains(s.planes, p) }

// run decodes every unit. A scan of one plane has units of one block, and leaves
// out the blocks that are only padding.
func (s *scan) run(f *Frame) error {
	units, alone := divideUp(f.Size, f.unit), len(s.planes) == 1
	if alone {
		units = divideUp(f.Size, s.planes[0].Step.Mul(8))
	}
	untilRestart, marker := s.interval, -1
	for y := range units.Y {
		for x := range units.X {
			if untilRestart == 0 && s.interval > 0 {
				if err := s.restart(&marker); err != nil {
					return err
				}
				untilRestart = s.interval
			}
			untilRestart--
			if alone {
				s.decode(s.planes[0], 8*x, 8*y)
			} else {
				s.decodeUnit(image.Pt(x, y))
			}
		}
		if err := s.check(); err != nil {
			return err
		}
	}
	return nil
}

func (s *scan) decodeUnit(unit image.Point) {
	for _, p := range s.planes {
		for y := range p.blocks.Y {
			for x := range p.blocks.X {
				s.decode(p, 8*(unit.X*p.blocks.X+x), 8*(unit.Y*p.blocks.Y+y))
			}
		}
	}
}

// check reports whether the blocks so far came from sound data.
func (s *scan) check() error {
	switch {
	case s.invented > s.count:
		return io.ErrUnexpectedEOF
	case s.garbled:
		return errCode
	}
	return nil
}

// restart passes the next restart marker, which must follow on from the last.
// The first may have any number, since a strip of a TIFF page starts midway.
func (s *scan) restart(last *int) error {
	if err := s.check(); err != nil {
		return err
	}
	rest := s.data[s.offset:]
	for len(rest) >= 2 && (rest[0] != 0xff || rest[1] == 0 || rest[1] == 0xff) {
		rest = rest[1:]
	}
	if len(rest) < 2 {
		return io.ErrUnexpectedEOF
	}
	number := int(rest[1]) - firstRestart
	if number < 0 || number > 7 || *last >= 0 && number != (*last+1)%8 {
		return errCode
	}
	*last, s.bitReader, s.emptyBlocks = number, bitReader{data: s.data, offset: len(s.data) - len(rest) + 2}, 0
	for _, p := range s.planes {
		p.predictor = 0
	}
	return nil
}

// sequential decodes all the coefficients of a block, and transforms them. It is
// most of the time that a file takes, so it keeps the bits in local variables and
// calls next only for a long code.
func (s *scan) sequential(p *Plane, x, y int) {
	var b block
	p.predictor += int64(s.next(p.dc).value)
	steps, lookup := p.steps, &p.ac.lookup
	b[0] = p.predictor * steps[0]
	bits, count, k := s.bits, s.count, 1
	for ; k < 64; k++ {
		if count < lookupBits {
			s.bits, s.count = bits, count
			s.fill()
			bits, count = s.bits, s.count
		}
		e := lookup[bits>>(64-lookupBits)]
		if bits, count = bits<<(e.bits&63), count-int(e.bits); e.bits == 0 {
			s.bits, s.count = bits, count
			e = s.next(p.ac)
			bits, count = s.bits, s.count
		}
		if e.value == 0 && e.symbol != zeroRun {
			break
		}
		k += int(e.symbol >> 4)
		b[zigzag[k&63]>>1&31] += int64(e.value) * steps[k&63]
	}
	s.bits, s.count, s.garbled = bits, count, s.garbled || k > 64
	b.transform(p.Pix[y*p.Stride+x:], p.Stride, k == 1)
}
