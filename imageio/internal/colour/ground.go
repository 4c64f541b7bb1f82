package colour

import "image"

// How far the cells of one ground may differ from its colour.
const (
	chromaTolerance = 14
	lumaTolerance   = 16
)

const (
	// deepest is the depth, in cells, to which a ground reaches through writing.
	deepest = 24
	// seamRadius is how far two grounds mix, in cells, where they meet.
	seamRadius = 2
	// inkContrast is how much darker than its ground something must be to show that
	// the ground has been written on.
	inkContrast = 96
	// widestGap is the widest stroke, in cells, that counts as lying on a ground.
	widestGap = 6
)

func (t tint) near(u tint) bool {
	return abs(t.y-u.y) <= lumaTolerance && t.distance(u) <= chromaTolerance
}

// same is stricter than near, so that the blur of small writing is not taken for a ground.
func (t tint) same(u tint) bool {
	return abs(t.y-u.y) <= lumaTolerance && t.distance(u) <= chromaTolerance*2/3
}

func (p *page) groundOf(c *cell) tint { return p.tiles[c.ground-1].ground }

// findGrounds gives a ground to every cell that is part of one or lies near one.
func (p *page) findGrounds() {
	for i := range p.tiles {
		// Windows overlap, so every other one will do along a row.
		if p.tiles[i].within(groundRadius) && i%p.across%2 == 0 {
			p.seed(i)
		}
	}
	p.grow(func(from, to *cell) bool { return to.tint().near(p.groundOf(from)) })
	p.grow(func(from, to *cell) bool {
		if from.depth == deepest {
			return false
		}
		if !to.tint().near(p.groundOf(from)) { // else it is inside a letter
			to.depth = from.depth + 1
		}
		return true
	})
	p.findSeams()
}

// seed makes ground of a tile's commonest colour, if that fills the window around it.
func (p *page) seed(i int) {
	own := p.tileBounds(i, 0)
	colour := p.commonest(own)
	if !p.fills(colour, p.tileBounds(i, windowRadius)) {
		return
	}
	p.tiles[i].ground = colour
	for j, c := range p.each(own) {
		if c.tint().near(colour) {
			c.ground, p.queue = int32(i+1), append(p.queue, j)
		}
	}
}

// commonest tries the colours of a few cells of r, and returns the mean of the
// cells that are near the best of them.
func (p *page) commonest(r image.Rectangle) (best tint) {
	most, all := 0, r.Dx()*r.Dy()
	for probe := 0; probe < 4 && 2*most <= all; probe++ {
		at := r.Min.Add(image.Pt((2*probe+1)*r.Dx()/8, (2*(3*probe%4)+1)*r.Dy()/8))
		colour, sum, n := p.cells[p.index(at)].tint(), tint{}, 0
		for _, c := range p.each(r) {
			if t := c.tint(); t.same(colour) {
				sum, n = tint{sum.y + t.y, sum.cb + t.cb, sum.cr + t.cr}, n+1
			}
		}
		if n > most {
			best, most = tint{(sum.y + n/2) / n, (sum.cb + n/2) / n, (sum.cr + n/2) / n}, n
		}
	}
	return best
}

// fills reports whether a colour is the ground of a window. It must have seven
// eighths, more than the bowl of a heavy letter has, but each stroke that lies on
// it counts for three times its area. It must also have nearly half by itself,
// which dense writing lacks. Dark ink on it counts toward that too, so that a
// narrow highlight is a ground.
func (p *page) fills(colour tint, window image.Rectangle) bool {
	own, strokes, all := 0, 0, 0
	for y := window.Min.Y + 1; y < window.Max.Y; y += 3 {
		gap, ink := widestGap+1, 0 // since the last cell of the colour
		gaps, width := 0, 0
		row := p.cells[p.index(image.Pt(window.Min.X, y)):][:window.Dx()]
		for x := range row {
			switch t := row[x].tint(); {
			case t.same(colour):
				if own++; 0 < gap && gap <= widestGap {
					own, gaps, width = own+4*ink, gaps+1, width+gap
				}
				gap, ink = 0, 0
			case isInk(t, colour):
				gap, ink = gap+1, ink+1
			default:
				gap++
			}
		}
		if all += len(row); gaps > 1 { // a single gap may lie between two heavy strokes
			strokes += width
		}
	}
	return all > 0 && 20*own >= 9*all && 8*(own+3*strokes) >= 7*all
}

// grow spreads the grounds of the queued cells, nearest first, to each neighbour
// that has none and that joins accepts. The queue keeps every cell.
func (p *page) grow(joins func(from, to *cell) bool) {
	width, all := int32(p.bounds.Max.X), int32(len(p.cells))
	for next := 0; next < len(p.queue); next++ {
		i := p.queue[next]
		from := &p.cells[i]
		for _, j := range [...]int32{i - 1, i + 1, i - width, i + width} {
			if j < 0 || j >= all || p.cells[j].ground != 0 {
				continue
			}
			to := &p.cells[j]
			wraps := width > 1 && (j == i-1 && from.leftmost || j == i+1 && to.leftmost)
			if to.searched && !wraps && joins(from, to) {
				to.ground, p.queue = from.ground, append(p.queue, j)
			}
		}
	}
}

// findSeams flags the cells near which two unlike grounds meet. Their colour is
// a mixture of the two, and far from either.
func (p *page) findSeams() {
	width := int32(p.bounds.Max.X)
	for i := range int32(len(p.cells)) {
		c := &p.cells[i]
		if c.ground == 0 {
			continue
		}
		for _, j := range [...]int32{i + 1, i + width} {
			if int(j) >= len(p.cells) || p.cells[j].ground == 0 || p.cells[j].ground == c.ground {
				continue
			}
			if (j == i+width || !p.cells[j].leftmost) && p.groundOf(c).distance(p.groundOf(&p.cells[j])) > faintest {
				for _, near := range p.each(p.around(i, seamRadius).Union(p.around(j, seamRadius))) {
					near.seam = true
				}
			}
		}
	}
}
