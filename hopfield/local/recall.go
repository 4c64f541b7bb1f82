package local

import (
	"context"
	"fmt"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/parallel"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
	"gonum.org/v1/gonum/floats"
)

// Options say how to recall. The zero value is right for most pages.
type Options struct {
	Effort Effort
	// Update is [hopfield.Sync], or [hopfield.Async], under which a step updates
	// a seeded half of the pixels, the hidden neurons, and then the other half.
	Update hopfield.Update
	// Noise is what corrupted the whole image. If it is nil, [Measure] finds out, region by region.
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
	// Regions are where the flips were, as given or measured. No pixel outside them has changed.
	Regions []Region
	Noise   Noise   // the mean over the regions
	Share   float64 // of the image that the regions cover, from 0 to 1
	Steps   int     // zero if there was no noise
	// Energy is that of the regions, in the state that the steps start from and after each. Its last
	// digits vary by CPU.
	Energy []float64
	// Spared counts the squares, rows and columns of the regions that were left as they came,
	// because the network would have changed more there than the noise explains.
	Spared int
}

// Recall restores noisy, which it does not change.
func (n *Network) Recall(ctx context.Context, noisy *hopfield.Pattern, options Options) (Result, error) {
	if err := options.check(); err != nil {
		return Result{}, err
	}
	switch {
	case n == nil:
		return Result{}, errNoNetwork
	case noisy == nil:
		return Result{}, errNoPage
	}
	var regions []Region
	if options.Noise == nil {
		regions = findRegions(noisy)
	} else if *options.Noise != (Noise{}) && noisy.Len() > 0 {
		regions = []Region{{noisy.Bounds(), *options.Noise}}
	}
	if options.Observe != nil {
		options.Observe(0, noisy)
	}
	if regions == nil {
		return Result{Pattern: noisy.Clone()}, ctx.Err()
	}
	return n.newRecall(noisy, regions, options).finish(ctx)
}

func (o Options) check() error {
	switch {
	case o.Update != hopfield.Sync && o.Update != hopfield.Async:
		return fmt.Errorf("local: the local network updates sync or async, not %v", o.Update)
	case o.MaxSteps < 0:
		return fmt.Errorf("local: cannot take %d steps", o.MaxSteps)
	case o.Noise != nil && !o.Noise.valid():
		return fmt.Errorf("local: noise rates must be at least 0 and under 0.5, not %v and %v",
			o.Noise.InkAdded, o.Noise.InkLost)
	}
	return o.Effort.check()
}

// A recall is the work on one image.
type recall struct {
	Options
	noisy   *hopfield.Pattern
	regions []Region
	network *quantizedFamily
	states  []*hopfield.Pattern // after each step; nil where nobody will look
}

func (n *Network) newRecall(noisy *hopfield.Pattern, regions []Region, options Options) *recall {
	r := &recall{Options: options, noisy: noisy, regions: regions, network: n.at(options.Effort)}
	steps := r.network.family.Updates()
	if options.MaxSteps > 0 {
		steps = min(steps, options.MaxSteps)
	}
	r.states = make([]*hopfield.Pattern, steps)
	for step := range r.states {
		if step == steps-1 || options.Observe != nil {
			r.states[step] = noisy.Clone()
		}
	}
	return r
}

func (r *recall) finish(ctx context.Context) (Result, error) {
	noise, pixels := meanNoise(r.regions)
	result := Result{
		Pattern: r.states[len(r.states)-1], Steps: len(r.states),
		Regions: r.regions, Noise: noise, Share: float64(pixels) / float64(r.noisy.Len()),
	}
	// Patches of one tile can share a word, so one worker takes them all.
	patches := cutIntoPatches(r.regions)
	energies, spared := make([][][]float64, len(patches)), make([]int, len(patches))
	err := parallel.For(ctx, r.Workers, len(patches), func(_, i int) {
		t := tiles.Get().(*tile)
		defer tiles.Put(t)
		for _, p := range patches[i] {
			energies[i] = append(energies[i], r.settle(t, p))
			spared[i] += t.guard(result.Pattern, r.noisy, p.noise).apply()
		}
	})
	if err != nil {
		return Result{}, err
	}
	for _, count := range spared {
		result.Spared += count
	}
	if r.RecordEnergy {
		result.Energy = make([]float64, len(r.states)+1)
		for _, byStep := range slices.Concat(energies...) {
			floats.Add(result.Energy, byStep)
		}
	}
	if r.Observe != nil {
		for step, state := range r.states {
			r.Observe(step+1, state)
		}
	}
	return result, nil
}

// settle runs every step on one patch, and returns its energies if they are wanted.
func (r *recall) settle(t *tile, p patch) (energies []float64) {
	c := r.network.forNoise(p.noise)
	passes := c.schedule(len(r.states), r.Update, r.Seed)
	around := len(passes) * c.reach()
	if r.RecordEnergy {
		around += c.weights.After()
	}
	t.load(r.noisy, p, max(around, weights.MostWindow/2))
	r.skip(t, p.noise)
	decide, src := t.open, t.noisy
	if r.RecordEnergy {
		t.open = t.inPatch // the energy counts every neuron, decided or not
		if passes[0].step > 0 {
			energies = append(energies, t.energy(c.weights, src))
		}
	}
	for _, p := range passes {
		around -= c.reach()
		t.run(c, p, src, around)
		src = t.pixels
		if !p.endsStep() {
			continue
		}
		if p.step > 0 && r.states[p.step-1] != nil {
			t.store(r.states[p.step-1], decide)
		}
		if r.RecordEnergy {
			energies = append(energies, t.energy(c.weights, src))
		}
	}
	t.open = decide
	return energies
}

// skip decides the blocks that are plainly all paper or all ink, and closes them. For a larger
// network, those are the blocks that the fast one is certain of.
func (r *recall) skip(t *tile, noise Noise) {
	decide := t.erase
	if r.Effort == Fast {
		t.closeBlank(r.noisy, newSmallMarks(noise))
	} else {
		fast := builtin[Fast]().forNoise(noise)
		t.run(fast, pass{stage: fast.first}, t.noisy, 0)
		t.closeSettled()
		decide = func(state *hopfield.Pattern) { t.store(state, t.inPatch) }
	}
	for _, state := range r.states {
		if state != nil {
			decide(state)
		}
	}
}
