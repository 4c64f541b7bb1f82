// Package learn trains a layered network: it makes a sweep over crops in floating
// point, and propagates the loss back through it.
package learn

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/parallel"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/soap"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
)

// A Crop is one example: a square of the field, and the answer.
type Crop struct {
	Side  int // in cells
	Field *pyramid.Grid
	// Wanted has the weight of each pixel's loss, row by row: positive for ink, and negative for paper.
	Wanted []float32
}

// NewCrop returns an empty example.
func NewCrop(planes, side int) *Crop {
	return &Crop{side, pyramid.NewGrid(planes, side, side), make([]float32, 4*side*side)}
}

// A Task is what a network is to learn.
type Task struct {
	Side int // of a crop in cells, which the network's stride must divide
	// Draw fills a crop. It is called from many goroutines.
	Draw func(random *rand.Rand, crop *Crop)
	// EasyLoss is the loss, for each pixel, of a crop that is nearly right. A crop's weight falls
	// with the root of its loss above that, so that crops which cannot be learned do not outweigh the rest.
	EasyLoss float64
}

// A Plan says how long and how to train.
type Plan struct {
	Batches int
	Rate    float64 // the optimizer's step at its largest
	Seed    uint64
	Workers int // zero means all cores; the result does not depend on it
	// Progress, if not nil, is called after each batch with its mean loss and the weights so far.
	Progress func(done int, loss float64, weights *pyramid.Weights)
}

const (
	batchCrops   = 6
	observeEvery = 5 // batches, for the optimizer's bases
)

// Random returns an untrained network.
func Random(shape pyramid.Shape, seed uint64) *pyramid.Weights {
	w, random := pyramid.New(shape), rand.New(rand.NewPCG(seed, 0))
	for i, bank := range append([][]float32{w.Input}, w.Filters...) {
		deviation := math.Sqrt(float64(shape.Maps[max(i-1, 0)]) / float64(len(bank)))
		if i == 1 {
			deviation *= 0.3
		}
		for j := range bank {
			bank[j] = float32(deviation * random.NormFloat64())
		}
	}
	for _, biases := range w.Bias {
		for m := range biases {
			biases[m] = 0.1
		}
	}
	return w
}

// A part is weights that the optimizer moves together.
type part struct {
	*soap.Group
	weights, gradient []float32
	rateScale         float64
}

func newParts(w, gradient *pyramid.Weights) []part {
	bank := func(weights, gradient []float32, sides ...int) part {
		inputs := float64(len(weights) / sides[0])
		return part{soap.NewGroup(1, len(weights), sides...), weights, gradient, 3 / math.Sqrt(inputs)}
	}
	parts := []part{
		{soap.NewGroup(1, len(w.Rest)), w.Rest, gradient.Rest, 0.5},
		bank(w.Input, gradient.Input, w.Maps[0], 4*w.FieldTaps()),
		bank(w.Filters[0], gradient.Filters[0], w.Maps[0], 4*pyramid.CellTaps),
	}
	for layer := 1; layer < len(w.Maps); layer++ {
		parts = append(parts,
			bank(w.Filters[layer], gradient.Filters[layer], w.Maps[layer], pyramid.LayerTaps, w.Maps[layer-1]))
	}
	return parts
}

// Fit returns start trained on a task, and rounded as it will be stored.
func Fit(ctx context.Context, start *pyramid.Weights, task Task, plan Plan) (*pyramid.Weights, error) {
	m, gradient, interleaved := newModel(start.Clone(), task.Side), pyramid.New(start.Shape), pyramid.New(start.Shape)
	parts, workers := newParts(m.Weights, gradient), min(parallel.Workers(plan.Workers), batchCrops)
	networks, scratch := make([]*unrolled, workers), make([]soap.Scratch, workers)
	for i := range networks {
		networks[i] = newUnrolled(m)
	}
	var gradients [batchCrops]*pyramid.Weights
	for i := range gradients {
		gradients[i] = pyramid.New(start.Shape)
	}
	for batch := range plan.Batches {
		var losses [batchCrops]float64
		err := parallel.For(ctx, workers, batchCrops, func(worker, i int) {
			u := networks[worker]
			task.Draw(rand.New(rand.NewPCG(plan.Seed, uint64(1+batch*batchCrops+i))), u.crop)
			u.forward()
			losses[i], _ = u.loss()
			u.backward(gradients[i])
		})
		if err != nil {
			return nil, err
		}
		// The crops are added in a fixed order, so that the workers' order cannot matter.
		clear(interleaved.Values)
		mean, pixels := 0.0, float64(4*task.Side*task.Side)
		for i, loss := range losses {
			addScaled(interleaved.Values, float32(1/(pixels*math.Sqrt(loss/pixels+task.EasyLoss))), gradients[i].Values)
			mean += loss / pixels / batchCrops
		}
		m.unpack(gradient, interleaved)
		err = parallel.For(ctx, workers, len(parts), func(worker, i int) {
			p := parts[len(parts)-1-i] // the largest first
			if batch%observeEvery == 0 {
				p.Observe(batch, p.gradient, &scratch[worker])
			}
			p.Step(0, batch, p.weights, p.gradient, p.rateScale*soap.Rate(plan.Rate, batch, plan.Batches),
				&scratch[worker])
		})
		if err != nil {
			return nil, err
		}
		m.refresh()
		if plan.Progress != nil {
			plan.Progress(batch+1, mean, m.Weights)
		}
	}
	m.Round()
	return m.Weights, nil
}

// Errors returns the weight of the wrong pixels, as a share of all pixels, in a fixed draw of that many crops.
func Errors(ctx context.Context, w *pyramid.Weights, task Task, crops, workers int) (float64, error) {
	m, wrong := newModel(w, task.Side), make([]float64, crops)
	networks := make([]*unrolled, parallel.Workers(workers))
	err := parallel.For(ctx, len(networks), crops, func(worker, i int) {
		if networks[worker] == nil {
			networks[worker] = newUnrolled(m)
		}
		u := networks[worker]
		task.Draw(rand.New(rand.NewPCG(0, uint64(i))), u.crop)
		u.forward()
		_, wrong[i] = u.loss()
	})
	var total float64
	for _, w := range wrong {
		total += w
	}
	return total / float64(crops*4*task.Side*task.Side), err
}
