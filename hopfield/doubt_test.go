package hopfield

import (
	"image"
	"testing"
)

func withInk(p *Pattern, areas ...image.Rectangle) *Pattern {
	p = p.Clone()
	for _, r := range areas {
		for i := range r.Dx() * r.Dy() {
			p.Set(r.Min.X+i%r.Dx(), r.Min.Y+i/r.Dx(), true)
		}
	}
	return p
}

func TestScatteredFlipsRaiseNoDoubt(t *testing.T) {
	random := seeded(1)
	for _, c := range []struct {
		side, trials int
		most         float64
	}{{5, 2000, 0.05}, {28, 2000, 0.3}, {105, 200, 0.4}, {600, 10, 0.43}} {
		clean := withInk(NewPattern(c.side, c.side), image.Rect(1, 1, c.side/3, c.side-1))
		for range c.trials {
			rate := c.most * random.Float64()
			if doubt := doubtOf(flipped(random, clean, rate), clean, nil); doubt != NoDoubt {
				t.Fatalf("%d pixels a side, %.3f flips: %v", c.side, rate, doubt)
			}
		}
	}
}

func TestDoubts(t *testing.T) {
	random := seeded(2)
	glyph, page := NewPattern(105, 105), withInk(NewPattern(1000, 1000), image.Rect(50, 50, 900, 60))
	ell := withInk(glyph, image.Rect(20, 10, 24, 95), image.Rect(20, 91, 95, 95))
	tee := withInk(glyph, image.Rect(50, 10, 54, 90), image.Rect(10, 10, 95, 14))
	digit := image.Rect(300, 300, 306, 324)
	for name, c := range map[string]struct {
		input, recalled, unknown *Pattern
		want                     Doubt
	}{
		"another glyph":           {flipped(random, tee, 0.1), ell, nil, Clumps},
		"another, in heavy noise": {flipped(random, tee, 0.33), ell, nil, Clumps},
		"one stroke on a page":    {flipped(random, withInk(page, digit), 0.05), page, nil, Clumps},
		"that stroke masked":      {flipped(random, withInk(page, digit), 0.05), page, withInk(NewPattern(1000, 1000), digit), NoDoubt},
		"pure noise":              {flipped(random, ell, 0.5), ell, nil, NearlyHalf},
		"the inverse":             {flipped(random, ell, 1), ell, nil, NearlyHalf},
	} {
		if got := doubtOf(c.input, c.recalled, c.unknown); got != c.want || (got.Reason() == "") != (got == NoDoubt) {
			t.Errorf("%s: got %v (%q), want %v", name, got, got.Reason(), c.want)
		}
	}
}
