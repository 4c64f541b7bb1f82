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

// Grow returns ink for each pixel within radius of ink, across and down. The radius is under 64.
func Grow(p *hopfield.Pattern, radius int) *hopfield.Pattern {
	grown, column := hopfield.NewPattern(p.Width(), p.Height()), make([]uint64, p.Stride()+2)
	for y := range p.Height() {
		clear(column)
		for near := max(y-radius, 0); near < min(y+radius+1, p.Height()); near++ {
			for i, word := range p.Row(near) {
				column[i+1] |= word
			}
		}
		row := grown.Row(y)
		for i := range row {
			left, word, right := column[i], column[i+1], column[i+2]
			row[i] = word
			for by := uint(1); by <= uint(radius) && left|word|right != 0; by++ {
				row[i] |= word<<by | left>>(64-by) | word>>by | right<<(64-by)
			}
		}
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
