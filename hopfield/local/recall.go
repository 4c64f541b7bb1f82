package local

import (
	"context"
	"fmt"
	"image"
	"slices"
	"sync/atomic"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/parallel"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
)

// Options say how to recall. The zero value is right for most pages.
type Options struct {
	Effort Effort
	// Update is [hopfield.Sync], or [hopfield.Async], under which a step updates
	// a seeded half of the pixels, the hidden neurons, and then the other half.
	Update hopfield.Update
	// Noise is what corrupted the image. If it is nil, [Measure] finds out.
	Noise *Noise
	Seed  uint64
	// MaxSteps, if not zero, stops recall early. It never takes more steps than
	// the network was trained for: they would lower the energy but add errors.
	MaxSteps int
	// Workers is the number of goroutines that share the image; zero means one for each core.
	Workers int
	// RecordEnergy fills [Result.Energy]. It costs several times what recall does.
	RecordEnergy bool
	// Observe, if set, is shown the noisy image as step 0 and the state after each step.
	Observe func(step int, state *hopfield.Pattern)
}

// A Result is a restored image and how it came about.
type Result struct {
	Pattern *hopfield.Pattern
	Noise   Noise     // as given or measured
	Steps   int       // zero if there was no noise
	Energy  []float64 // of the state that the steps start from, and after each; its last digits vary by CPU
	// Spared counts the regions (squares, rows and columns) that were left
	// as they came, because the network would have changed more there than the noise explains.
	Spared int
}

// Recall restores noisy, which it does not change.
func (n *Network) Recall(ctx context.Context, noisy *hopfield.Pattern, options Options) (Result, error) {
	if err := options.check(); err != nil {
		return Result{}, err
	}
	var noise Noise
	if options.Noise != nil {
		noise = *options.Noise
	} else {
		noise = Measure(noisy)
	}
	if options.Observe != nil {
		options.Observe(0, noisy)
	}
	if noise == (Noise{}) || noisy.Len() == 0 {
		return Result{Pattern: noisy.Clone(), Noise: noise}, ctx.Err()
	}
	return n.newRecall(noisy, noise, options).finish(ctx)
}

func (o Options) check() error {
	switch {
	case o.Update != hopfield.Sync && o.Update != hopfield.Async:
		return fmt.Errorf("local: the local network updates sync or async, not %v", o.Update)
	case o.MaxSteps < 0:
		return fmt.Errorf("local: cannot take %d steps", o.MaxSteps)
	case o.Noise != nil && !o.Noise.valid():
		return fmt.Errorf("local: noise rates must be at least 0 and under 0.5, not %+v", [...]float64{o.Noise.InkAdded, o.Noise.InkLost, o.Noise.Specks})
	}
	return o.Effort.check()
}

// A recall is the work on one image.
type recall struct {
	Options
	noisy   *hopfield.Pattern
	noise   Noise
	circuit *circuit
	passes  []pass
	// The scout is the fast network. Where it is certain of a blank, the larger
	// network has nothing to decide, and is not run.
	scout    *circuit
	states   []*hopfield.Pattern // after each step; nil where nobody will look
	energies [][]float64         // by tile and step
}

func (n *Network) newRecall(noisy *hopfield.Pattern, noise Noise, options Options) *recall {
	if options.Effort == Fast && noise.Specks > 0 {
		options.Effort = Default // the fast network cannot tell specks from small print
	}
	r := &recall{Options: options, noisy: noisy, noise: noise, circuit: n.at(options.Effort).circuit(noise)}
	r.passes = r.circuit.schedule(options.MaxSteps, options.Update, options.Seed)
	steps := r.passes[len(r.passes)-1].step
	if options.Effort != Fast {
		r.scout = builtin[Fast]().circuit(noise)
	}
	r.states = make([]*hopfield.Pattern, steps)
	for step := range r.states {
		if step == steps-1 || options.Observe != nil {
			r.states[step] = hopfield.NewPattern(noisy.Width(), noisy.Height())
			// Fresh memory that is read before it is written faults twice.
			clear(r.states[step].Words())
		}
	}
	return r
}

func (r *recall) finish(ctx context.Context) (Result, error) {
	across, down := ceilDiv(r.noisy.Width(), 2*tileWidth), ceilDiv(r.noisy.Height(), 2*tileHeight)
	result := Result{Pattern: r.states[len(r.states)-1], Noise: r.noise, Steps: len(r.states)}
	r.energies = make([][]float64, across*down)
	var spared atomic.Int64
	err := parallel.For(ctx, r.Workers, across*down, func(_, i int) {
		t, origin := tiles.Get().(*tile), image.Pt(i%across*tileWidth, i/across*tileHeight)
		defer tiles.Put(t)
		r.energies[i] = r.settle(t, origin)
		area := image.Rectangle{origin, origin.Add(image.Pt(tileWidth, tileHeight))}
		spared.Add(int64(restrain(result.Pattern, r.noisy, r.noise, image.Rectangle{area.Min.Mul(2), area.Max.Mul(2)})))
	})
	if err != nil {
		return Result{}, err
	}
	result.Spared, result.Energy = int(spared.Load()), r.energies[0]
	for _, energies := range r.energies[1:] {
		for step, energy := range energies {
			result.Energy[step] += energy
		}
	}
	if r.Observe != nil {
		for step, state := range r.states {
			r.Observe(step+1, state)
		}
	}
	return result, nil
}

// settle runs every step on one tile, and returns its energies if they are wanted.
func (r *recall) settle(t *tile, origin image.Point) (energies []float64) {
	around := len(r.passes) * r.circuit.reach()
	if r.RecordEnergy {
		around += r.circuit.weights.After()
	}
	t.load(r.noisy, origin, max(around, weights.MostWindow/2))
	everywhere := slices.Clone(t.open)
	if r.scout != nil {
		t.run(r.scout, pass{stage: r.scout.first}, t.noisy, 0)
		for _, state := range r.states {
			if state != nil {
				t.store(state, everywhere)
			}
		}
		t.closeSettled()
	} else {
		t.closeBlank(r.noisy, newSieve(r.noise))
	}
	decide, src := t.open, t.noisy
	if r.RecordEnergy {
		t.open = everywhere // the energy counts every neuron, decided or not
		if r.passes[0].step > 0 {
			energies = append(energies, t.energy(r.circuit.weights, src))
		}
	}
	for _, p := range r.passes {
		around -= r.circuit.reach()
		t.run(r.circuit, p, src, around)
		src = t.pixels
		if !p.endsStep() {
			continue
		}
		if p.step > 0 && r.states[p.step-1] != nil {
			t.store(r.states[p.step-1], decide)
		}
		if r.RecordEnergy {
			energies = append(energies, t.energy(r.circuit.weights, src))
		}
	}
	return energies
}
