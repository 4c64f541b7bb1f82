package pyramid

import (
	"sync"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
)

// A Circuit is a network rounded to integers. It may be used from many goroutines.
type Circuit struct {
	*Weights
	up     []connection       // into each layer from below, with its bias
	down   [][2][2]connection // into each layer but the top from above, by the parity of row and column
	pixels connection
	tiles  sync.Pool
}

// A connection is neurons, and where their inputs lie from the upper left of their window.
type connection struct {
	*conv.Layer
	taps conv.Taps
}

// NewCircuit rounds w, which must not change afterwards.
func NewCircuit(w *Weights) *Circuit {
	c := &Circuit{Weights: w, down: make([][2][2]connection, len(w.Maps)-1), pixels: w.toPixels()}
	for layer := range w.Maps {
		c.up = append(c.up, w.upward(layer))
	}
	for layer := range c.down {
		for parity := range 4 {
			c.down[layer][parity/2][parity%2] = w.downward(layer, parity%2, parity/2)
		}
	}
	c.tiles.New = func() any { return newTile(c) }
	return c
}

func appendScaled(dst []float64, scale float64, weights ...float32) []float64 {
	for _, w := range weights {
		dst = append(dst, scale*float64(w))
	}
	return dst
}

func (w *Weights) upward(layer int) connection {
	var offsets []int
	bank, scale := w.Filters[layer], 1.0
	if layer == 0 { // x starts from zero, so only the field counts
		bank, scale = w.Input, float64(HiddenUnit)/FieldUnit
		for tap := range w.FieldTaps() {
			plane, dx, dy := w.FieldTap(tap)
			offsets = append(offsets, w.states(0).offset(w.Maps[0]/4+plane, dx+1, dy+1))
		}
	} else {
		// The window's columns 2x−1 to 2x+2 are odd x−1, even x, odd x and even x+1.
		for tap := range LayerTaps {
			for plane := range w.Maps[layer-1] / 4 {
				offsets = append(offsets, w.byParity(layer-1).offset(2*plane+(tap+1)%2, (tap%4+1)/2, tap/4))
			}
		}
	}
	neurons := make([]conv.Neuron, w.Maps[layer])
	for m := range neurons {
		neurons[m].Weights = appendScaled(nil, scale*w.Gain(layer, m), bank[m*4*len(offsets):][:4*len(offsets)]...)
		neurons[m].Bias = HiddenUnit * float64(w.Bias[layer][m])
	}
	if layer == len(w.Maps)-1 {
		return connection{conv.NewLayer(neurons), conv.NewTaps(offsets)}
	}
	return connection{conv.NewSums(neurons), conv.NewTaps(offsets)}
}

// downward joins the neurons at (2x+oddX, 2y+oddY) to the 2×2 above them, from (x+oddX−1, y+oddY−1).
func (w *Weights) downward(layer, oddX, oddY int) connection {
	var offsets []int
	neurons := make([]conv.Neuron, w.Maps[layer])
	for corner := range 4 {
		dx, dy := corner%2, corner/2
		tap := (3-oddY-2*dy)*4 + 3 - oddX - 2*dx
		for plane := range w.Maps[layer+1] / 4 {
			offsets = append(offsets, w.states(layer+1).offset(plane, dx+oddX, dy))
		}
		for m := range neurons {
			gain := w.Gain(layer, m)
			for above := range w.Maps[layer+1] {
				neurons[m].Weights = appendScaled(neurons[m].Weights, gain, w.Filter(layer+1, above, tap)[m])
			}
		}
	}
	return connection{conv.NewSums(neurons), conv.NewTaps(offsets)}
}

func (w *Weights) toPixels() connection {
	const scale = Confidence * OddsUnit
	var offsets []int
	neurons, hidden := make([]conv.Neuron, 4), w.Maps[0]/4
	for tap := range CellTaps {
		for plane := range hidden {
			offsets = append(offsets, w.states(0).offset(plane, 2-tap%3, 2-tap/3))
		}
		for i := range 4 * w.Maps[0] {
			neurons[i%4].Weights = appendScaled(neurons[i%4].Weights, scale/HiddenUnit, w.Filter(0, i/4, tap)[i%4])
		}
	}
	for plane := range w.Planes() {
		offsets = append(offsets, w.states(0).offset(hidden+plane, 1, 1))
	}
	for i := range neurons {
		neurons[i].Weights = appendScaled(neurons[i].Weights, float64(scale)/FieldUnit,
			w.Direct[i*4*w.Planes():][:4*w.Planes()]...)
		neurons[i].Bias = Undecided - 0.5 + scale*float64(w.PixelBias[i]) // less a half, so that rounding goes down
	}
	return connection{conv.NewLayer(neurons), conv.NewTaps(offsets)}
}
