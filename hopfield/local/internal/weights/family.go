package weights

import "math"

// The range of noise rates that networks are trained on.
const (
	LeastRate = 0.001
	MostRate  = 0.35
)

// A Condition is a kind and level of noise.
type Condition struct {
	Rate float64 // of the commoner direction of flip
	Skew float64 // 1 if flips only add ink, −1 if they only remove it, 0 if they are even
}

// Terms is the number of weight sets in a [Family].
const Terms = 6

// Blend returns how much of each term of a [Family] the condition takes. Saved
// networks depend on this formula.
func (c Condition) Blend() [Terms]float32 {
	rate := min(max(c.Rate, LeastRate), MostRate)
	// The log odds, centred on 5% and rounded so that every CPU gets the same weights.
	level := math.Round((math.Log(rate/(1-rate))+3)*16) / 40
	return [Terms]float32{
		1,
		float32(level),
		float32(float64(level*level) - 0.3),
		0, // the stored form has a term for specks, which flips take none of
		float32(max(c.Skew, 0)),
		float32(max(-c.Skew, 0)),
	}
}

// A Family is a network for every condition. The weights for a page are a blend
// of its terms, so knowing the noise costs nothing for each pixel.
type Family struct {
	Shape
	Terms [Terms]*Set
}

// NewFamily returns a family of zeros.
func NewFamily(shape Shape) *Family {
	f := &Family{Shape: shape}
	for i := range f.Terms {
		f.Terms[i] = NewSet(shape)
	}
	return f
}

// Clone returns a copy that shares nothing with f.
func (f *Family) Clone() *Family {
	clone := NewFamily(f.Shape)
	for i, term := range f.Terms {
		copy(clone.Terms[i].Values, term.Values)
	}
	return clone
}

// BlendTo sets dst to a blend of the terms. It keeps the coupling positive and
// the self weight inside (−1, 1), under which no update raises the energy.
func (f *Family) BlendTo(dst *Set, blend [Terms]float32) {
	clear(dst.Values)
	for i, share := range blend {
		if share == 0 {
			continue
		}
		for j, v := range f.Terms[i].Values[:len(dst.Values)] {
			dst.Values[j] += float32(share * v)
		}
	}
	*dst.Update.Coupling = max(*dst.Update.Coupling, 0.01)
	*dst.Self = min(max(*dst.Self, -MostSelf), MostSelf)
}

// MostSelf bounds the size of a pixel's weight on itself.
const MostSelf = 0.95
