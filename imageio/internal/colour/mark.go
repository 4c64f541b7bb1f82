package colour

import (
	"image"
	"slices"
)

// bleedRadius is how far, in cells, subsampling and lenses smear the chroma of a stroke.
const bleedRadius = 2

// A mark is a connected set of cells that belong to no ground.
type mark struct {
	cells  []int32
	excess int  // the most that any cell has
	ground tint // of the cell that shows the mark's colour best
	shift  tint // from the ground to that cell
	// overprint says that it crosses black ink, as a stamp does. That ink is left out of its cells.
	overprint bool
}

// A shape is what tells writing from other marks.
type shape struct {
	bounds    image.Rectangle
	depth     int // of its deepest cell
	depthSum  int // of all its cells together
	area      int
	ink       int  // its cells of another, stronger ink
	band      bool // whether its colour lies in one long, level band, as a highlighter's does
	rim, torn int  // its contacts with other cells, and those of them that are with seams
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
		c := &p.cells[i]
		s.bounds, s.depth = s.bounds.Union(p.around(i, 0)), max(s.depth, int(c.depth))
		s.area, s.depthSum = s.area+1, s.depthSum+int(c.depth)
		for j, near := range p.each(p.around(i, 1)) {
			switch {
			case near.ground == 0: // beyond the search, or deep in a picture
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
	black := 0
	for _, i := range m.cells {
		const beyond = 48 // past the mark's own luma, as pencil on a highlight is
		t := p.cells[i].tint()
		if isInk(t, m.ground) || abs(t.y-m.ground.y) > abs(m.shift.y)+beyond {
			s.ink++
		}
		if isInk(t, m.ground) && t.dye() < chromaTolerance {
			black++
		}
	}
	if s.band = p.isBand(m); 2*black > s.ink && m.ground.isPaper() && !s.band {
		m = mark{cells: slices.DeleteFunc(m.cells, p.besideInk), overprint: true}
		p.measure(&m)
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
		if colour.excess(ground, 0) > m.excess {
			m.excess = max(m.excess, colour.excess(ground, p.lumaContrast(i)))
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

func (p *page) isBand(m mark) bool {
	var coloured image.Rectangle
	for _, i := range m.cells {
		if 2*p.cells[i].tint().distance(m.ground) > m.shift.distance(tint{}) {
			coloured = coloured.Union(p.around(i, 0))
		}
	}
	const tallest = 24 // cells, which allows for a skewed page
	return coloured.Dy() <= tallest && coloured.Dx() >= 4*coloured.Dy()
}

// besideInk reports whether a cell is black ink or near it, whose fringes say nothing of a mark's colour.
func (p *page) besideInk(i int32) bool {
	ground := p.groundOf(&p.cells[i])
	for _, near := range p.each(p.around(i, bleedRadius)) {
		if isInk(near.tint(), ground) {
			return true
		}
	}
	return false
}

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
	size := s.bounds.Size()
	stain := s.depth >= broad && m.excess <= faintest
	picture := s.depth == deepest || 4*s.torn > s.rim
	// A stamp over print is broad only where the two cross, and leaves most of its bounds empty.
	lines := !s.band && 2*s.depthSum < 7*s.area && 2*s.area < size.X*size.Y
	highlight := s.depth >= broad && 32*s.ink >= s.area && !lines
	emptyField := s.depth >= broad && size.X >= 2*size.Y && 4*s.area >= 3*size.X*size.Y
	return !stain && !picture && !highlight && !emptyField
}
