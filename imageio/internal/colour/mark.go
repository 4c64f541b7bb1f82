package colour

import "image"

// bleedRadius is how far, in cells, subsampling and lenses smear the chroma of a stroke.
const bleedRadius = 2

// A mark is a connected set of cells that belong to no ground.
type mark struct {
	cells  []int32
	excess int  // the most that any cell has
	ground tint // of the cell that shows the mark's colour best
	shift  tint // from the ground to that cell
}

// A shape is what tells writing from other marks.
type shape struct {
	bounds    image.Rectangle
	depth     int // of its deepest cell; past deepest if some cell has no ground
	ink       int // its cells of another, stronger ink
	rim, torn int // its contacts with other cells, and those of them that are with seams
}

// findMarks returns the marks that have some colour and the shape of writing.
// Their cells are kept in the queue.
func (p *page) findMarks() (marks []mark) {
	free := p.queue[:0]
	for t := range p.tiles {
		if !p.tiles[t].within(groundRadius) {
			continue
		}
		for i, c := range p.each(p.tileBounds(t, 0)) {
			if c.depth == 0 || c.seam || c.seen || len(marks) == len(p.tiles) {
				continue
			}
			if m, s := p.gather(free, i); m.shift != (tint{}) && s.isWriting(m) {
				marks, free = append(marks, m), m.cells[len(m.cells):]
			}
		}
	}
	return marks
}

// gather returns the mark that holds cell i, with its cells appended to free.
func (p *page) gather(free []int32, i int32) (m mark, s shape) {
	m.cells = free
	m.cells, p.cells[i].seen = append(m.cells, i), true
	for next := 0; next < len(m.cells); next++ {
		i := m.cells[next]
		s.bounds, s.depth = s.bounds.Union(p.around(i, 0)), max(s.depth, int(p.cells[i].depth))
		for j, near := range p.each(p.around(i, 1)) {
			switch {
			case near.ground == 0:
				s.depth = deepest + 1
			case near.depth == 0:
				s.rim++
			case near.seam:
				s.rim, s.torn = s.rim+1, s.torn+1
			case !near.seen:
				near.seen, m.cells = true, append(m.cells, j)
			}
		}
	}
	p.measure(&m)
	for _, i := range m.cells {
		const beyond = 48 // past the mark's own luma, as pencil on a highlight is
		if t := p.cells[i].tint(); isInk(t, m.ground) || abs(t.y-m.ground.y) > abs(m.shift.y)+beyond {
			s.ink++
		}
	}
	return m, s
}

// measure finds the colour of a mark. It has no shift if it differs only in luma.
func (p *page) measure(m *mark) {
	var best, luma, weights int
	for _, i := range m.cells {
		colour, ground := p.cells[i].tint(), p.groundOf(&p.cells[i])
		chroma, shift := colour.distance(ground), colour.minus(ground)
		if chroma <= chromaTolerance {
			continue
		}
		if chroma > m.excess {
			m.excess = max(m.excess, excess(chroma, p.lumaContrast(i)))
		}
		// Smeared chroma has no luma to go with it, and crossing ink has little chroma.
		if score := chroma * chroma * (abs(shift.y) + plainLuma); score > best {
			best, m.ground, m.shift = score, ground, shift
		}
		luma, weights = luma+chroma*shift.y, weights+chroma
	}
	// The luma of even a thin stroke averages a quarter of its peak. Noise averages nothing.
	most := 4 * abs(luma) / max(weights, 1)
	m.shift.y = min(max(m.shift.y, -most), most)
}

// isInk reports whether t is black or nearly so, on a much lighter ground.
func isInk(t, ground tint) bool { return ground.y-t.y >= inkContrast && 2*t.y < ground.y }

// lumaContrast returns how far luma departs from the ground of cell i, at most,
// within the reach of smeared chroma.
func (p *page) lumaContrast(i int32) (most int) {
	level := p.groundOf(&p.cells[i]).y
	for _, near := range p.each(p.around(i, bleedRadius)) {
		most = max(most, abs(int(near.colour.Y)-level))
	}
	return most
}

// isWriting reports whether a mark of this shape may be writing.
func (s shape) isWriting(m mark) bool {
	const broad = 5 // the depth of a stroke that could itself be written on
	size, area := s.bounds.Size(), len(m.cells)
	stain := s.depth >= broad && m.excess <= faintest
	picture := s.depth > deepest || 4*s.torn > s.rim
	highlight := s.depth >= broad && 32*s.ink >= area
	emptyField := s.depth >= broad && size.X >= 2*size.Y && 4*area >= 3*size.X*size.Y
	return !stain && !picture && !highlight && !emptyField
}
