package learn

import (
	"math"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
)

// A model is weights with their banks, for crops of one size.
type model struct {
	*pyramid.Weights
	side          int // of a crop, in cells
	input, direct *bank
	filters       []*bank
}

func newModel(w *pyramid.Weights, side int) *model {
	var field, own, cells, window []tap
	for i := range w.FieldTaps() {
		plane, dx, dy := w.FieldTap(i)
		field = append(field, tap{plane, dx, dy})
	}
	for plane := range w.Planes() {
		own = append(own, tap{phase: plane})
	}
	for i := range pyramid.CellTaps {
		cells = append(cells, tap{0, i%3 - 1, i/3 - 1})
	}
	for i := range pyramid.LayerTaps {
		x, y := i%4-1, i/4-1
		window = append(window, tap{y&1*2 + x&1, x >> 1, y >> 1})
	}
	bottom := newLayout(side)
	m := &model{w, side, newBank(bottom, w.Maps[0], 4, field), newBank(bottom, 4, 4, own), []*bank{
		newBank(bottom, w.Maps[0], 4, cells),
	}}
	for layer := 1; layer < len(w.Maps); layer++ {
		m.filters = append(m.filters, newBank(newLayout(side>>layer), w.Maps[layer], w.Maps[layer-1], window))
	}
	m.refresh()
	return m
}

// refresh brings the banks up to date with the weights.
func (m *model) refresh() {
	m.input.set(m.Input)
	m.direct.set(m.Direct)
	for layer, b := range m.filters {
		b.set(m.Filters[layer])
	}
}

// unpack sets gradient from one whose banks are in the kernels' order.
func (m *model) unpack(gradient, interleaved *pyramid.Weights) {
	copy(gradient.Rest, interleaved.Rest)
	m.input.unpack(gradient.Input, interleaved.Input)
	m.direct.unpack(gradient.Direct, interleaved.Direct)
	for layer, b := range m.filters {
		b.unpack(gradient.Filters[layer], interleaved.Filters[layer])
	}
}

// An unrolled network keeps every state of one sweep over a crop, so that the
// loss can be propagated back through them. Each worker has its own.
type unrolled struct {
	*model
	crop                  *Crop
	field, pixels, dPixel planes // pixels holds their inputs, without the clamp
	layers                []layer
	ones                  []float32
}

type layer struct {
	fromBelow, risen       planes // the input and the state on the way up
	fromBoth, settled      planes // and on the way down
	byParity, splitScratch planes // risen, and any other planes, as the layer above reads them
	dState, dFromBelow     planes // gradients of the loss
}

func newUnrolled(m *model) *unrolled {
	bottom := newLayout(m.side)
	u := &unrolled{
		model: m, crop: NewCrop(m.Planes(), m.side), ones: slices.Repeat([]float32{1}, bottom.length),
		field: bottom.planes(4 * m.Planes()), pixels: bottom.planes(4), dPixel: bottom.planes(4),
	}
	for i, maps := range m.Maps {
		own, above := newLayout(m.side>>i), newLayout(m.side>>(i+1))
		u.layers = append(u.layers, layer{
			own.planes(maps), own.planes(maps), own.planes(maps), own.planes(maps),
			above.planes(4 * maps), above.planes(4 * maps), own.planes(maps), own.planes(maps),
		})
	}
	top := &u.layers[len(u.layers)-1]
	top.fromBoth, top.settled = top.fromBelow, top.risen
	return u
}

// fire sets the states of a layer from its input.
func (u *unrolled) fire(layer int, states, input planes) {
	for m := range states.count {
		plane := states.plane(m)
		conv.Fill(plane, u.Bias[layer][m])
		addScaled(plane, float32(u.Gain(layer, m)), input.plane(m))
		conv.Clamp(plane, 0, pyramid.Ceiling)
		states.clearPadding(m)
	}
}

// fireBackward takes the layer's dState back through fire, and adds the result to its dFromBelow.
func (u *unrolled) fireBackward(gradient *pyramid.Weights, layer int, states, input planes) {
	l := &u.layers[layer]
	for m := range states.count {
		d, gain := l.dState.plane(m), float32(u.Gain(layer, m))
		conv.Gate(d, states.plane(m), 0, pyramid.Ceiling)
		gradient.Bias[layer][m] += dot(d, u.ones)
		gradient.LogGain[layer][m] += dot(d, input.plane(m)) * gain / (1 + u.LogGain[layer][m]/64)
		addScaled(l.dFromBelow.plane(m), gain, d)
	}
}

// forward makes a sweep over u.crop.
func (u *unrolled) forward() {
	for plane := range u.Planes() {
		for y := range u.side {
			a, b := u.field.row(4*plane, y), u.field.row(4*plane+1, y)
			c, d := u.field.row(4*plane+2, y), u.field.row(4*plane+3, y)
			for x, cell := range u.crop.Field.At(plane, 0, y)[:u.side] {
				const unit = 1.0 / pyramid.FieldUnit
				a[x], b[x] = float32(cell&255)*unit, float32(cell>>8&255)*unit
				c[x], d[x] = float32(cell>>16&255)*unit, float32(cell>>24)*unit
			}
		}
	}
	for i := range u.layers {
		l := &u.layers[i]
		clear(l.fromBelow.values)
		if i == 0 {
			u.input.addUp(l.fromBelow, u.field)
		} else {
			u.layers[i-1].risen.splitByParity(u.layers[i-1].byParity)
			u.filters[i].addUp(l.fromBelow, u.layers[i-1].byParity)
		}
		u.fire(i, l.risen, l.fromBelow)
	}
	for i := len(u.layers) - 2; i >= 0; i-- {
		l := &u.layers[i]
		u.setDown(i, l.fromBoth, u.layers[i+1].settled)
		for m := range l.fromBoth.count {
			l.fromBoth.clearPadding(m)
			addScaled(l.fromBoth.plane(m), 1, l.fromBelow.plane(m))
		}
		u.fire(i, l.settled, l.fromBoth)
	}
	for i, bias := range u.PixelBias {
		conv.Fill(u.pixels.plane(i), bias)
	}
	u.filters[0].addDown(u.pixels, u.layers[0].settled)
	u.direct.addUp(u.pixels, u.field)
}

// setDown sets planes of a layer from planes of the layer above.
func (u *unrolled) setDown(layer int, dst, above planes) {
	scratch := u.layers[layer].splitScratch
	clear(scratch.values)
	u.filters[layer+1].addDown(scratch, above)
	dst.gather(scratch)
	for plane := range scratch.count {
		scratch.clearPadding(plane)
	}
}

// loss returns the weighted logistic loss and the weight of the wrong pixels, and starts the gradient.
func (u *unrolled) loss() (loss, wrong float64) {
	const certain = 12 // log odds past which the loss is too small to matter
	for pixel := range 4 {
		for y := range u.side {
			inputs, d := u.pixels.row(pixel, y), u.dPixel.row(pixel, y)
			wanted := u.crop.Wanted[(2*y+pixel/2)*2*u.side+pixel%2:]
			for x, input := range inputs {
				weight, sign := wanted[2*x], float32(pyramid.Confidence)
				if weight < 0 {
					weight, sign = -weight, -sign
				}
				margin := float64(sign * input)
				if d[x] = 0; weight == 0 || margin > certain {
					continue
				}
				odds := math.Exp(-max(margin, -50)) // against the truth
				d[x] = -float32(odds/(1+odds)) * weight * sign
				if odds > 1 {
					wrong += float64(weight)
				}
				if odds < 1e-3 {
					loss += float64(weight) * odds
				} else {
					loss += float64(weight) * math.Log(1+odds)
				}
			}
		}
	}
	return loss, wrong
}

// backward sets gradient to that of the loss, with its banks in the kernels' order.
func (u *unrolled) backward(gradient *pyramid.Weights) {
	clear(gradient.Values)
	for i := range gradient.PixelBias {
		gradient.PixelBias[i] = dot(u.dPixel.plane(i), u.ones)
	}
	u.direct.addGradient(gradient.Direct, u.dPixel, u.field)
	below := u.dPixel
	for i := range u.layers { // back along the way down
		l := &u.layers[i]
		if i > 0 {
			below = u.layers[i-1].splitScratch
			u.layers[i-1].dFromBelow.splitByParity(below)
		}
		u.filters[i].addGradient(gradient.Filters[i], l.settled, below)
		clear(l.dState.values)
		clear(l.dFromBelow.values)
		u.filters[i].addUp(l.dState, below)
		u.fireBackward(gradient, i, l.settled, l.fromBoth)
	}
	for i := len(u.layers) - 2; i >= 0; i-- { // back along the way up
		l, above := &u.layers[i], u.layers[i+1].dFromBelow
		u.filters[i+1].addGradient(gradient.Filters[i+1], above, l.byParity)
		u.setDown(i, l.dState, above)
		u.fireBackward(gradient, i, l.risen, l.fromBelow)
	}
	u.input.addGradient(gradient.Input, u.layers[0].dFromBelow, u.field)
}
