package learn

import (
	"math"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
	"gonum.org/v1/gonum/blas/gonum"
)

// A crop is held as planes: one value for each of its cells, row by row, between
// two runs of zeros. A window that leaves a row wraps into the next. That costs no
// padding, and the loss ignores the rim where it matters.
const (
	cropCells = cropSide / 2
	area      = cropCells * cropCells
	padding   = 144 // the farthest reach of a window, rounded up to a cache line
	pitch     = padding + area + 16
)

type planes []float32

func newPlanes(count int) planes { return make(planes, count*pitch+padding) }

// from returns the planes from the i-th on, starting at its first cell.
func (p planes) from(i int) []float32 { return p[i*pitch+padding:] }

var blas gonum.Implementation

func addScaled(dst []float32, scale float32, src []float32) {
	blas.Saxpy(len(src), scale, src, 1, dst, 1)
}

func dot(a, b []float32) float32 { return blas.Sdot(len(a), a, 1, b, 1) }

// An unrolled network keeps the states of every step on one crop, so that the
// loss can be propagated back through them. Each worker has its own.
type unrolled struct {
	weights *weights.Set
	gather  conv.Taps // from a hidden neuron to its pixels
	scatter conv.Taps // from a pixel to its hidden neurons
	packed  []float32 // weights or gradients in a kernel's order
	column  []float32

	ones, noisy, clean planes   // clean is zero where the loss is not taken
	hidden, feedback   []planes // of each step; feedback is Downᵀ⋆hidden
	pixels             []planes // before each step, and after the last without its clamp
	// Gradients of the loss.
	dHidden, dPixels, dFeedback planes
}

func newUnrolled(shape weights.Shape) *unrolled {
	const pixels = weights.CellPixels
	u := &unrolled{
		weights: weights.NewSet(shape), packed: make([]float32, shape.Maps*shape.Inputs()),
		ones: slices.Repeat(planes{1}, area), noisy: newPlanes(pixels), clean: newPlanes(pixels),
		dHidden: newPlanes(shape.Maps), dPixels: newPlanes(pixels), dFeedback: newPlanes(pixels),
	}
	u.pixels = []planes{u.noisy}
	for range shape.Steps {
		u.hidden, u.feedback = append(u.hidden, newPlanes(shape.Maps)), append(u.feedback, newPlanes(pixels))
		u.pixels = append(u.pixels, newPlanes(pixels))
	}
	taps := func(channels, direction int) conv.Taps {
		var offsets []int
		for i := range channels * shape.Cells() {
			dx, dy := shape.Offset(i / 4 % shape.Cells())
			offsets = append(offsets, (i/shape.Inputs()*4+i%4)*pitch+padding+direction*(dy*cropCells+dx))
		}
		return conv.NewTaps(offsets)
	}
	u.gather, u.scatter = taps(pixels, 1), taps(shape.Maps, -1)
	return u
}

// forward runs every step on u.noisy.
func (u *unrolled) forward() {
	w := u.weights
	for step := range w.Steps {
		stage, hidden, feedback, pixels := w.Stage(step), u.hidden[step], u.feedback[step], u.pixels[step+1]
		u.setBias(hidden, stage.HiddenBias)
		u.addUp(hidden, stage.Up, u.pixels[step])
		conv.Clamp(hidden, 0, 1)
		clear(feedback)
		u.addDown(feedback, stage.Down, hidden)
		u.setBias(pixels, stage.PixelBias)
		addScaled(pixels, *stage.Coupling, feedback)
		addScaled(pixels, *stage.Field, u.noisy)
		if step > 0 {
			addScaled(pixels, *w.Self, u.pixels[step])
		}
		if step < w.Steps-1 {
			conv.Clamp(pixels, -1, 1)
		}
	}
}

// confidenceScale keeps the learned confidence near one, like the other weights.
const confidenceScale = 4

// loss returns the logistic loss of the last step and its count of wrong
// pixels, and starts the gradient.
func (u *unrolled) loss() (loss float64, wrong int) {
	const certain = 14 // log odds past which the loss is under a millionth
	confidence := confidenceScale * *u.weights.Confidence
	clear(u.dPixels)
	likelihood := 1.0
	for i, input := range u.pixels[u.weights.Steps] {
		margin := confidence * input * u.clean[i]
		if u.clean[i] == 0 || margin > certain {
			continue
		}
		if (input >= 0) != (u.clean[i] > 0) {
			wrong++
		}
		right := 1 / (1 + math.Exp(-float64(max(margin, -100))))
		u.dPixels[i] = float32(right-1) * confidence * u.clean[i]
		if likelihood *= right; likelihood < 1e-200 {
			loss, likelihood = loss-math.Log(likelihood), 1
		}
	}
	return loss - math.Log(likelihood), wrong
}

// backward sets gradient to that of the loss by u.weights.
func (u *unrolled) backward(gradient *weights.Set) {
	w := u.weights
	clear(gradient.Values)
	*gradient.Confidence = dot(u.dPixels, u.pixels[w.Steps]) / *w.Confidence
	for step := w.Steps - 1; ; step-- {
		stage, d, hidden, before := w.Stage(step), gradient.Stage(step), u.hidden[step], u.pixels[step]
		u.addBiasGradient(d.PixelBias, u.dPixels)
		*d.Coupling += dot(u.dPixels, u.feedback[step])
		*d.Field += dot(u.dPixels, u.noisy)
		clear(u.dFeedback)
		addScaled(u.dFeedback, *stage.Coupling, u.dPixels)
		u.addFilterGradient(d.Down, hidden, u.dFeedback)

		clear(u.dHidden)
		u.addUp(u.dHidden, stage.Down, u.dFeedback)
		conv.Gate(u.dHidden, hidden, 0, 1)
		u.addBiasGradient(d.HiddenBias, u.dHidden)
		u.addFilterGradient(d.Up, u.dHidden, before)
		if step == 0 {
			return
		}

		*gradient.Self += dot(u.dPixels, before)
		blas.Sscal(len(u.dPixels), *w.Self, u.dPixels, 1)
		u.addDown(u.dPixels, stage.Up, u.dHidden)
		conv.Gate(u.dPixels, before, -1, 1)
	}
}

// addUp adds filters⋆pixels to hidden.
func (u *unrolled) addUp(hidden planes, filters []float32, pixels planes) {
	inputs := u.gather.Len()
	for k := 0; k < u.weights.Maps; k += 4 {
		conv.Interleave(u.packed, filters[k*inputs:][:4*inputs])
		conv.Accumulate(hidden.from(k), pitch, pixels, u.gather, u.packed, area)
	}
}

// addDown adds filtersᵀ⋆hidden to pixels.
func (u *unrolled) addDown(pixels planes, filters []float32, hidden planes) {
	u.column = u.column[:0]
	for pixel := range weights.CellPixels {
		u.column = u.weights.Transposed(u.column, filters, pixel)
	}
	conv.Interleave(u.packed, u.column)
	conv.Accumulate(pixels.from(0), pitch, hidden, u.scatter, u.packed, area)
}

// addFilterGradient adds the correlation of hidden with pixels to filters.
func (u *unrolled) addFilterGradient(filters []float32, hidden, pixels planes) {
	inputs := u.gather.Len()
	sums := u.packed[:4*inputs]
	for k := 0; k < u.weights.Maps; k += 4 {
		clear(sums)
		conv.Correlate(sums, hidden.from(k), pitch, pixels, u.gather, area)
		for i, sum := range sums {
			filters[(k+i%4)*inputs+i/4] += sum
		}
	}
}

func (u *unrolled) setBias(p planes, biases []float32) {
	for k, bias := range biases {
		conv.Fill(p.from(k)[:area], bias)
	}
}

func (u *unrolled) addBiasGradient(biases []float32, p planes) {
	for k := range biases {
		biases[k] += dot(u.ones, p.from(k))
	}
}
