package marks

import (
	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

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
	grown := p.Clone()
	packed.Grow(grown.Words(), grown.Stride(), radius)
	grown.ClearPadding()
	return grown
}

// Shrink returns the ink that has no paper within radius. Beyond the page is ink.
func Shrink(p *hopfield.Pattern, radius int) *hopfield.Pattern {
	shrunk := Grow(Not(p), radius)
	shrunk.Invert()
	return shrunk
}
