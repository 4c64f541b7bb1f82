package local

import (
	"slices"
	"sync"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
)

// A hidden neuron's state is conv.Full·h, and a pixel's is half·(x + 1).
const half = conv.Full / 2

// A quantizedFamily holds the integer forms of a family, made as regions call for them.
// Conditions are rounded, so there are only so many.
type quantizedFamily struct {
	family  *weights.Family
	byBlend sync.Map // [weights.Terms]float32 → *quantized
}

// quantized is the network for one kind and level of noise, in integers.
type quantized struct {
	weights       *weights.Set
	first, update stage
	gather        conv.Taps   // from a hidden neuron to the pixel plane
	scatter       []conv.Taps // from a pixel to the work rows, for each turn of its ring
}

type stage struct{ hidden, pixels *conv.Layer }

func (c *quantizedFamily) forNoise(noise Noise) *quantized {
	blend := noise.condition().Blend()
	found, ok := c.byBlend.Load(blend)
	if !ok {
		w := weights.NewSet(c.family.Shape)
		c.family.BlendTo(w, blend)
		found, _ = c.byBlend.LoadOrStore(blend, quantize(w))
	}
	return found.(*quantized)
}

func quantize(w *weights.Set) *quantized {
	c := &quantized{
		weights: w,
		first:   stage{hiddenLayer(w.Shape, w.First), pixelLayer(w.Shape, w.First, 0)},
		update:  stage{hiddenLayer(w.Shape, w.Update), pixelLayer(w.Shape, w.Update, *w.Self)},
	}
	var gather []int
	for t := range w.Cells() {
		gather = append(gather, t/w.Window*pitch+t%w.Window)
	}
	c.gather = conv.NewTaps(gather)
	for turn := range w.Window {
		var scatter []int
		for i := range w.Maps / 4 * w.Cells() {
			dx, dy := w.Offset(i % w.Cells())
			scatter = append(scatter, ringRow(w.Shape, turn-dy)+i/w.Cells()*pitch-dx)
		}
		own := slices.Repeat([]int{lastRow, noisyRow}, ownRepeats(w.Shape))
		c.scatter = append(c.scatter, conv.NewTaps(append(scatter, own...)))
	}
	return c
}

// hiddenLayer is h = satlin(Up⋆x + HiddenBias) in terms of states. Paper is
// state zero, so rounding the weights does not disturb a blank page.
func hiddenLayer(shape weights.Shape, s weights.Stage) *conv.Layer {
	neurons := make([]conv.Neuron, shape.Maps)
	for k := range neurons {
		n := conv.Neuron{Bias: conv.Full * float64(s.HiddenBias[k])}
		for _, w := range s.Up[k*shape.Inputs():][:shape.Inputs()] {
			n.Weights, n.Bias = append(n.Weights, conv.Full/half*float64(w)), n.Bias-conv.Full*float64(w)
		}
		neurons[k] = n
	}
	return conv.NewLayer(neurons)
}

// ownRepeats is how many taps share a pixel's weight on itself, and that on the
// noisy image. In a wide network these two are far larger than the rest, and would otherwise
// leave them two or three of the eight bits.
func ownRepeats(shape weights.Shape) int { return max(shape.Maps/4*shape.Cells()/64, 1) }

// pixelLayer is x = satlins(Coupling·Downᵀ⋆h + self·x + Field·y + PixelBias) in terms of states.
func pixelLayer(shape weights.Shape, s weights.Stage, self float32) *conv.Layer {
	neurons := make([]conv.Neuron, weights.CellPixels)
	for pixel := range neurons {
		n := conv.Neuron{Bias: half * float64(1+s.PixelBias[pixel]-self-*s.Field)}
		for _, w := range shape.Transposed(nil, s.Down, pixel) {
			n.Weights = append(n.Weights, float64(w**s.Coupling)*half/conv.Full)
		}
		var own [2][weights.CellPixels]float64
		repeats := ownRepeats(shape)
		own[0][pixel], own[1][pixel] = float64(self)/float64(repeats), float64(*s.Field)/float64(repeats)
		n.Weights = append(n.Weights, slices.Repeat(slices.Concat(own[0][:], own[1][:]), repeats)...)
		neurons[pixel] = n
	}
	return conv.NewLayer(neurons)
}
