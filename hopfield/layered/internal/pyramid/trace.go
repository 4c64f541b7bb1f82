package pyramid

import (
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// Maps are the values of one layer's neurons, or of the field.
type Maps struct {
	Count, Width, Height int
	Values               []float64 // by row, column and map
}

func newMaps(count, width, height int) Maps {
	return Maps{count, width, height, make([]float64, count*width*height)}
}

// At returns the maps at a position, or nothing beyond the layer.
func (m Maps) At(x, y int) []float64 {
	if x < 0 || y < 0 || x >= m.Width || y >= m.Height {
		return nil
	}
	return m.Values[(y*m.Width+x)*m.Count:][:m.Count]
}

// setRow takes a row from cells of states.
func (m Maps) setRow(y int, cell func(plane, x int) uint32, value func(state float64) float64) {
	for x := range m.Width {
		for i := range m.Count {
			m.At(x, y)[i] = value(float64(cell(i/4, x) >> (i % 4 * 8) & 255))
		}
	}
}

// A State is every neuron of a network, with its field.
type State struct {
	Field, Pixels Maps
	Hidden        []Maps
}

// Trace recalls an area as wide as one tile at most, in one band and with nothing skipped, and returns the
// last state. It calls step at the start and after each update: a layer, or under Async a quarter of its rows.
func (c *Circuit) Trace(field Field, area image.Rectangle, schedule Schedule, step func(State)) State {
	area = area.Intersect(field.Cells()).Intersect(image.Rect(0, 0, coreWidth, coreHeight).Add(area.Min))
	t := newTile(c)
	t.start(field.Fill, area, nil, area.Dy())
	t.fillField(area.Dy())
	s := State{Field: newMaps(4*c.Planes(), area.Dx(), area.Dy()), Pixels: newMaps(4, area.Dx(), area.Dy())}
	for layer, maps := range c.Maps {
		width, height := t.sizeOf(layer)
		s.Hidden = append(s.Hidden, newMaps(maps, width, height))
	}
	for y := range area.Dy() {
		cell := func(plane, x int) uint32 { return t.states[0].row(y).At(c.Maps[0]/4+plane, x, 0)[0] }
		s.Field.setRow(y, cell, func(state float64) float64 { return state / FieldUnit })
	}
	step(s)
	done := 0
	t.order, t.watch = schedule.order(0), func(layer, y int, cell func(plane, x int) uint32) {
		maps, value := s.Pixels, func(state float64) float64 {
			return min(max((state+0.5-Undecided)/(Confidence*OddsUnit), -1), 1)
		}
		if layer >= 0 {
			maps, value = s.Hidden[layer], func(state float64) float64 { return state * Ceiling / conv.Full }
		}
		maps.setRow(y, cell, value)
		if done = (done + 1) % maps.Height; done == 0 || schedule.Async && done%packed.CeilDiv(maps.Height, 4) == 0 {
			step(s)
		}
	}
	t.sweep(image.Rectangle{Max: area.Size()}, func(int, int, []uint32) {})
	return s
}

func dot(weights []float32, values []float64) (sum float64) {
	for i, v := range values {
		sum += float64(weights[i]) * v
	}
	return sum
}

// FromBelow returns the input to one neuron from the layer below it, and from the field.
func (w *Weights) FromBelow(s State, layer, m, x, y int) (sum float64) {
	if layer > 0 {
		for tap := range LayerTaps {
			sum += dot(w.Filter(layer, m, tap), s.Hidden[layer-1].At(2*x+tap%4-1, 2*y+tap/4-1))
		}
		return sum
	}
	for tap := range CellTaps {
		sum += dot(w.Filter(0, m, tap), s.Pixels.At(x+tap%3-1, y+tap/3-1))
	}
	for tap := range w.FieldTaps() {
		plane, dx, dy := w.FieldTap(tap)
		if cell := s.Field.At(x+dx, y+dy); cell != nil {
			sum += dot(w.Input[4*(m*w.FieldTaps()+tap):], cell[4*plane:][:4])
		}
	}
	return sum
}

// Energy returns the energy of a state.
func (w *Weights) Energy(s State) (energy float64) {
	for layer, maps := range s.Hidden {
		for i, h := range maps.Values {
			if m, position := i%maps.Count, i/maps.Count; h != 0 {
				energy += h * ((h/2-float64(w.Bias[layer][m]))/w.Gain(layer, m) - w.FromBelow(s, layer, m,
					position%maps.Width, position/maps.Width))
			}
		}
	}
	for i, x := range s.Pixels.Values {
		field := s.Field.Values[i/4*s.Field.Count:][:s.Field.Count]
		energy += x * (x/2 - dot(w.Direct[i%4*len(field):], field) - float64(w.PixelBias[i%4]))
	}
	return energy
}
