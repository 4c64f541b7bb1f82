package weights

import (
	"slices"
	"testing"
)

// Saved networks depend on the layout and the blend, so these values never change.

func TestLayoutIsFixed(t *testing.T) {
	s := NewSet(Shape{Window: 1, Maps: 4, Steps: 2})
	for i := range s.Values {
		s.Values[i] = float32(i)
	}
	starts := func(t Stage) []float32 {
		return []float32{t.Up[0], t.Down[0], t.HiddenBias[0], t.PixelBias[0], *t.Coupling, *t.Field}
	}
	got := slices.Concat(starts(s.Update), starts(s.First), []float32{*s.Self, *s.Confidence, float32(s.Len())})
	if want := []float32{0, 0, 48, 52, 56, 57, 16, 32, 58, 62, 66, 67, 68, 69, 70}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBlendIsFixed(t *testing.T) {
	// ln(0.2/0.8) + 3 is 25.8 sixteenths, which makes the level 26/40.
	for c, want := range map[Condition][Terms]float32{
		{Rate: 0.2}:            {1, 0.65, 0.1225, 0, 0, 0},
		{Rate: 0.2, Skew: -1}:  {1, 0.65, 0.1225, 0, 0, 1},
		{Rate: 0.2, Skew: 0.5}: {1, 0.65, 0.1225, 0, 0.5, 0},
	} {
		if got := c.Blend(); got != want {
			t.Errorf("%+v: got %v, want %v", c, got, want)
		}
	}
}
