package hotspot

import (
	"image"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

func TestOneChangeOutweighsAnyDetail(t *testing.T) {
	from, size := noise.Add(hopfield.NewPattern(1000, 701), noise.Flip, 0.5, 1), image.Pt(384, 160)
	for _, at := range []image.Point{{0, 0}, {999, 700}, {500, 3}, {640, 352}} {
		to := from.Clone()
		to.Flip(at.X, at.Y)
		m := New(from.Size())
		m.Add(from, to)
		first, second := m.Take(size), m.Take(size)
		if !at.In(first) || first.Size() != size || !first.In(from.Bounds()) || at.In(second) {
			t.Errorf("a change at %v gives %v and then %v", at, first, second)
		}
	}
}
