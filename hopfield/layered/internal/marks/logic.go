package marks

import "github.com/hopdenoise/hopdenoise/hopfield"

// And keeps the ink of p that q has too, and returns p.
func And(p, q *hopfield.Pattern) *hopfield.Pattern {
	for i, words := 0, p.Words(); i < len(words); i++ {
		words[i] &= q.Words()[i]
	}
	return p
}

// AndNot takes the ink of q out of p, and returns p.
func AndNot(p, q *hopfield.Pattern) *hopfield.Pattern {
	for i, words := 0, p.Words(); i < len(words); i++ {
		words[i] &^= q.Words()[i]
	}
	return p
}

// Or adds the ink of q to p, and returns p.
func Or(p, q *hopfield.Pattern) *hopfield.Pattern {
	for i, words := 0, p.Words(); i < len(words); i++ {
		words[i] |= q.Words()[i]
	}
	return p
}

// Not returns a copy of p with ink and paper swapped.
func Not(p *hopfield.Pattern) *hopfield.Pattern {
	p = p.Clone()
	p.Invert()
	return p
}

// Grow returns ink for each pixel within radius of ink, across and down.
func Grow(p *hopfield.Pattern, radius int) *hopfield.Pattern {
	grown, stride := p.Clone(), p.Stride()
	words := grown.Words()
	// Ink that has spread by done pixels covers 2·done+1, so copies up to done+1 away on each side leave no gap,
	// even at the page's edge.
	for done := 0; done < radius; {
		by := min(done+1, radius-done, 32)
		for y := range p.Height() {
			var left uint64
			row := words[y*stride:][:stride]
			for i, word := range row {
				spread := word | word<<(by&63) | left>>((64-by)&63) | word>>(by&63)
				if i+1 < len(row) {
					spread |= row[i+1] << ((64 - by) & 63)
				}
				row[i], left = spread, word
			}
		}
		if offset := by * stride; offset < len(words) {
			upper, lower := words[:len(words)-offset], words[offset:]
			for i, word := range lower {
				upper[i] |= word
			}
			for i := len(upper) - 1; i >= 0; i-- {
				lower[i] |= upper[i]
			}
		}
		done += by
	}
	grown.ClearPadding()
	return grown
}

// Shrink returns the ink that has no paper within radius. Beyond the page is ink.
func Shrink(p *hopfield.Pattern, radius int) *hopfield.Pattern {
	shrunk := Grow(Not(p), radius)
	shrunk.Invert()
	return shrunk
}
