package marks

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

func eachPattern(f func(p *hopfield.Pattern)) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, width := range []int{1, 63, 64, 65, 128, 150} {
		for _, density := range []float64{0.02, 0.4, 0.97} {
			p := hopfield.NewPattern(width, 20)
			for i := range p.Len() {
				p.Set(i%width, i/width, random.Float64() < density)
			}
			f(p)
		}
	}
}

// flood takes the mark at (x, y) out of p, and adds it to m.
func flood(p *hopfield.Pattern, x, y int, m *Mark) {
	if p.Ink(x, y) {
		p.Flip(x, y)
		m.Box, m.Area = m.Box.Union(image.Rect(x, y, x+1, y+1)), m.Area+1
		for i := range 9 {
			flood(p, x+i%3-1, y+i/3-1, m)
		}
	}
}

func TestFindMatchesFloodFill(t *testing.T) {
	eachPattern(func(p *hopfield.Pattern) {
		var want []Mark
		for i, left := 0, p.Clone(); i < p.Len(); i++ {
			var m Mark
			if flood(left, i%p.Width(), i/p.Width(), &m); m.Area > 0 {
				want = append(want, m)
			}
		}
		found := Find(p)
		if !slices.Equal(found.Marks, want) {
			t.Fatalf("width %d: got %v, want %v", p.Width(), found.Marks, want)
		}
		odd := hopfield.NewPattern(p.Width(), p.Height())
		found.Flip(odd, func(i int) bool { return i%2 == 1 })
		for i, count := range found.Overlaps(odd) {
			if count != i%2*want[i].Area {
				t.Fatalf("width %d: mark %d of %d pixels overlaps the odd marks in %d",
					p.Width(), i, want[i].Area, count)
			}
		}
	})
}

func TestGrowAndShrinkMatchCounting(t *testing.T) {
	eachPattern(func(p *hopfield.Pattern) {
		for _, radius := range []int{0, 1, 2, 5, 12, 40} {
			grown, shrunk := Grow(p, radius), Shrink(p, radius)
			for i := range p.Len() {
				x, y := i%p.Width(), i/p.Width()
				window := p.Crop(image.Rect(x, y, x+1, y+1).Inset(-radius))
				if grown.Ink(x, y) != (window.InkCount() > 0) ||
					shrunk.Ink(x, y) != (window.InkCount() == window.Len()) {
					t.Fatalf("width %d, radius %d: wrong at (%d, %d)", p.Width(), radius, x, y)
				}
			}
		}
	})
}
