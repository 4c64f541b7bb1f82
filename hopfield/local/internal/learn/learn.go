// Package learn trains a local network: it adds noise to crops of clean pages,
// runs the network's steps in floating point, and propagates the loss back
// through them.
package learn

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/parallel"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/soap"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
)

const batchCrops = 8

// A Plan says how long and how to train.
type Plan struct {
	Batches  int
	Rate     float64 // the optimizer's step at its largest; it falls to zero by the end
	Seed     uint64
	Workers  int                   // zero means all cores; the result does not depend on it
	Progress func(done, total int) // may be nil
}

// Random returns an untrained network.
func Random(shape weights.Shape, seed uint64) *weights.Family {
	family, random := weights.NewFamily(shape), rand.New(rand.NewPCG(seed, 0))
	w, centre := family.Terms[0], float64(shape.Window-1)/2
	for _, stage := range []weights.Stage{w.First, w.Update} {
		for i := range stage.Up {
			t := i / weights.CellPixels % shape.Cells()
			distance := math.Hypot(float64(t%shape.Window)-centre, float64(t/shape.Window)-centre)
			stage.Up[i] = float32(0.08 * math.Exp(-distance*distance/4) * random.NormFloat64())
		}
		copy(stage.Down, stage.Up)
		*stage.Coupling, *stage.Field = 0.4, 0.5
	}
	*w.Confidence = 1
	return family
}

// A cropGradient is the gradient of the loss on one crop of a batch.
type cropGradient struct {
	gradient *weights.Set
	shares   [weights.Terms]float32 // of the gradient, for each term
}

type worker struct {
	*unrolled
	scratch soap.Scratch
}

func newWorkers(shape weights.Shape, count int) []worker {
	workers := make([]worker, min(parallel.Workers(count), batchCrops))
	for i := range workers {
		workers[i].unrolled = newUnrolled(shape)
	}
	return workers
}

// Fit returns start trained on examples.
func Fit(ctx context.Context, start *weights.Family, examples *Examples, plan Plan) (*weights.Family, error) {
	family, gradient := start.Clone(), weights.NewFamily(start.Shape)
	workers, o := newWorkers(family.Shape, plan.Workers), newOptimizer(family)
	var gradients [batchCrops]cropGradient
	for i := range gradients {
		gradients[i].gradient = weights.NewSet(family.Shape)
	}
	// sum adds the crops' gradients in a fixed order, so that the workers' order cannot matter.
	sum := func(part, term int) []float32 {
		total := o.part(gradient.Terms[term], part)
		clear(total)
		for _, l := range gradients {
			addScaled(total, l.shares[term], o.part(l.gradient, part))
		}
		return total
	}
	for batch := range plan.Batches {
		rate := soap.Rate(plan.Rate, batch, plan.Batches)
		for _, phase := range []struct {
			count int
			do    func(worker, i int)
		}{
			{batchCrops, func(w, i int) {
				random := rand.New(rand.NewPCG(plan.Seed, uint64(1+batch*batchCrops+i)))
				condition := drawCondition(random, (float64(i)+random.Float64())/batchCrops)
				workers[w].differentiate(&gradients[i], family, examples.draw(random), condition, random)
			}},
			{family.Banks(), func(w, bank int) { o.parts[bank].Observe(batch, sum(bank, 0), &workers[w].scratch) }},
			{len(o.parts) * weights.Terms, func(w, i int) {
				part, term := i/weights.Terms, i%weights.Terms
				o.step(part, term, batch, sum(part, term), rate, &workers[w].scratch)
			}},
		} {
			if err := parallel.For(ctx, len(workers), phase.count, phase.do); err != nil {
				return nil, err
			}
		}
		self := family.Terms[0].Self
		*self = min(max(*self, -weights.MostSelf), weights.MostSelf)
		if plan.Progress != nil {
			plan.Progress(batch+1, plan.Batches)
		}
	}
	family.Round()
	return family, nil
}

// try runs the network on an example under some noise.
func (u *unrolled) try(
	family *weights.Family, x example, c weights.Condition, random *rand.Rand,
) (loss float64, wrong, scored int) {
	family.BlendTo(u.weights, c.Blend())
	scored = u.present(x, c, random)
	u.forward()
	loss, wrong = u.loss()
	return loss, wrong, scored
}

// differentiate sets the gradient for one example. Its weight falls with the root of its loss, so
// that crops with heavy noise or random textures do not outweigh those with light noise.
func (u *unrolled) differentiate(
	l *cropGradient, family *weights.Family, x example, c weights.Condition, random *rand.Rand,
) {
	loss, _, _ := u.try(family, x, c, random)
	u.backward(l.gradient)
	ordinaryLoss := cropSide * cropSide / 6 * max(c.Rate, 0.005)
	l.shares = c.Blend()
	for term := range l.shares {
		l.shares[term] /= float32(math.Sqrt(loss + ordinaryLoss))
	}
}

// Errors returns the share of the held-back pixels that the network gets wrong,
// as a geometric mean over 2%, 5%, 10% and 20% flips.
func Errors(ctx context.Context, family *weights.Family, examples *Examples, workerCount int) (float64, error) {
	rates, workers := []float64{0.02, 0.05, 0.1, 0.2}, newWorkers(family.Shape, workerCount)
	// A few squares are tried under several draws of the noise, to steady the figure.
	trials := max(len(examples.held), mostHeld)
	mean := 1.0
	for _, rate := range rates {
		counts := make([]struct{ wrong, scored int }, len(workers))
		err := parallel.For(ctx, len(workers), trials, func(w, i int) {
			s := examples.held[i%len(examples.held)]
			random := rand.New(rand.NewPCG(0, uint64(i)))
			_, wrong, scored := workers[w].try(family, cut(s.page, s.at), weights.Condition{Rate: rate}, random)
			counts[w].wrong, counts[w].scored = counts[w].wrong+wrong, counts[w].scored+scored
		})
		if err != nil {
			return 0, err
		}
		wrong, scored := 0, 0
		for _, c := range counts {
			wrong, scored = wrong+c.wrong, scored+c.scored
		}
		mean *= math.Pow(float64(max(wrong, 1))/float64(scored), 1/float64(len(rates)))
	}
	return mean, nil
}
