package hopfield

import "fmt"

// Number is a type that can hold the value of a neuron.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~float32 | ~float64
}

// FromValues returns the pattern with ink wherever a value is positive, so it
// takes both 0/1 and ±1 values. They are in reading order.
func FromValues[T Number](width, height int, values []T) (*Pattern, error) {
	if width <= 0 || len(values)%width != 0 || len(values)/width != height {
		return nil, fmt.Errorf("hopfield: %d values do not fill a pattern of %dx%d", len(values), width, height)
	}
	p := NewPattern(width, height)
	for i, value := range values {
		p.Set(i%width, i/width, value > 0)
	}
	return p, nil
}

// Binary returns the pixels in reading order, as 1 for ink and 0 for paper.
func (p *Pattern) Binary() []uint8 { return valuesOf[uint8](p, 0) }

// Bipolar returns the pixels in reading order, as +1 for ink and −1 for paper.
func (p *Pattern) Bipolar() []float64 { return valuesOf[float64](p, -1) }

func valuesOf[T Number](p *Pattern, paper T) []T {
	values := make([]T, p.Len())
	for i := range values {
		values[i] = paper
		if p.Ink(i%p.width, i/p.width) {
			values[i] = 1
		}
	}
	return values
}
