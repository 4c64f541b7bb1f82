package local

import (
	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
	"gonum.org/v1/gonum/blas/gonum"
)

func pixelValue(cell uint32, pixel int) float32 { return float32(cell>>(8*pixel)&0xff)/half - 1 }

// energy returns the patch's share of the energy, for the pixels in plane and
// the hidden neurons at their best for those pixels.
func (t *tile) energy(w *weights.Set, plane []uint32) float64 {
	// For each pixel of a cell, the last Window rows of x.
	window := make([]float32, weights.CellPixels*w.Window*pitch)
	row := func(pixel, y int) int { return (pixel*w.Window + (y+w.Window)%w.Window) * pitch }
	filters, input, hidden := make([]float32, len(w.Update.Up)), make([]float32, 4*pitch), make([]float32, pitch)
	for first := 0; first < len(filters); first += 4 * w.Inputs() {
		conv.Interleave(filters[first:], w.Update.Up[first:][:4*w.Inputs()])
	}
	var blas gonum.Implementation
	var energy float64
	n, offsets := packed.RoundUp(t.width, conv.FloatBlock), make([]int, w.Inputs())
	for newest := -w.Before(); newest < t.height+w.After(); newest++ {
		for x, cell := range plane[t.at(-w.Before(), newest):][:t.width+w.Window-1] {
			for pixel := range weights.CellPixels {
				window[row(pixel, newest)+x] = pixelValue(cell, pixel)
			}
		}
		y := newest - w.After()
		if y < 0 {
			continue
		}
		energy += t.pixelEnergy(w, plane, y)
		var outside []int
		for x := range t.width {
			if !t.covers(x, y) {
				outside = append(outside, x)
			}
		}
		for i := range offsets {
			dx, dy := w.Offset(i / weights.CellPixels)
			offsets[i] = row(i%weights.CellPixels, y+dy) + dx + w.Before()
		}
		taps := conv.NewTaps(offsets)
		for k := 0; k < w.Maps; k += 4 {
			for c := range 4 {
				conv.Fill(input[c*pitch:][:n], w.Update.HiddenBias[k+c])
			}
			conv.Accumulate(input, pitch, window, taps, filters[k*w.Inputs():], n)
			for c := range 4 {
				copy(hidden, input[c*pitch:][:n])
				conv.Clamp(hidden[:n], 0, 1)
				for _, x := range outside {
					hidden[x] = 0
				}
				squares := blas.Sdot(t.width, hidden, 1, hidden, 1)
				products := blas.Sdot(t.width, hidden, 1, input[c*pitch:], 1)
				energy += float64(*w.Update.Coupling * (squares/2 - products))
			}
		}
	}
	return energy
}

// pixelEnergy returns the terms of the energy that hold no hidden neuron, for row y.
func (t *tile) pixelEnergy(w *weights.Set, plane []uint32, y int) float64 {
	pixels, noisy := plane[t.at(0, y):][:t.width], t.noisy[t.at(0, y):]
	var energy float64
	stiffness, field := (1-*w.Self)/2, *w.Update.Field
	for i, cell := range pixels {
		if !t.covers(i, y) {
			continue
		}
		var sum float32
		for pixel, bias := range w.Update.PixelBias {
			x := pixelValue(cell, pixel)
			sum += x * (stiffness*x - field*pixelValue(noisy[i], pixel) - bias)
		}
		energy += float64(sum)
	}
	return energy
}
