package hopfield

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/parallel"
)

// Options configures a recall. The zero value updates synchronously, on all
// cores, until the state settles.
type Options struct {
	// Update is the schedule.
	Update Update
	// Fraction is the chance that a step of [Partial] updates a neuron.
	// The default is 0.2, and 1 is the same as [Sync].
	Fraction float64
	// Annealing, unless it is zero, makes the first steps stochastic.
	Annealing Annealing
	// Beta, unless zero, replaces the [Dense] rule's β of 1 + ln P. The lower it is,
	// the more references blend. Recall is then slower, and in floating point.
	Beta float64
	// Seed fixes every random choice.
	Seed uint64
	// MaxSteps limits the steps. Zero sets no limit.
	MaxSteps int
	// Workers limits the cores used; zero means all. It never changes a result.
	Workers int

	// Unknown has ink at the pixels whose values are missing. They count as 0
	// until they are first updated.
	Unknown *Pattern
	// Clamped has ink at the pixels that must keep the input's values.
	// No pixel may be both unknown and clamped.
	Clamped *Pattern

	// RecordEnergy fills Result.Energy.
	RecordEnergy bool
	// Observe is called with the start as step 0 and with the state after each
	// step. It may keep the pattern, in which unknown pixels are paper.
	Observe func(step int, state *Pattern)
}

// Annealing is a run of Boltzmann updates: at temperature T, a neuron with
// field h becomes +1 with probability 1/(1 + exp(−2h/T)). T moves in a straight
// line from Start to End, and is zero from then on. With End equal to Start,
// and a schedule that updates neurons in turn, the states are samples from the
// distribution exp(−E/T).
type Annealing struct {
	Start, End float64
	// Steps is the number of such updates. The default is 100.
	Steps int
}

// temperature returns T for the step that follows the given number of steps.
func (a Annealing) temperature(done int) float64 {
	steps := cmp.Or(a.Steps, 100)
	if done >= steps {
		return 0
	}
	return a.Start + (a.End-a.Start)*float64(done)/float64(steps)
}

func (o Options) validate(size image.Point) error {
	switch a := o.Annealing; {
	case o.Update < Sync || o.Update > Partial:
		return fmt.Errorf("hopfield: %v is not an update schedule", o.Update)
	case !(o.Fraction >= 0 && o.Fraction <= 1):
		return fmt.Errorf("hopfield: fraction %v is not between 0 and 1", o.Fraction)
	case !(a.Start >= 0 && a.End >= 0) || a.Steps < 0:
		return fmt.Errorf("hopfield: annealing %+v needs values of zero or more", a)
	case !(o.Beta >= 0 && o.Beta <= math.MaxFloat32):
		return fmt.Errorf("hopfield: β is %v; give a positive number, or 0 for the default", o.Beta)
	case o.MaxSteps < 0:
		return fmt.Errorf("hopfield: step limit %d is negative; use 0 for no limit", o.MaxSteps)
	}
	for _, mask := range []*Pattern{o.Unknown, o.Clamped} {
		if mask != nil && mask.Size() != size {
			return fmt.Errorf("hopfield: the mask is %s but the image is %s; give a mask of the image's size",
				formatSize(mask.Size()), formatSize(size))
		}
	}
	if o.Unknown != nil && o.Clamped != nil {
		for i, word := range o.Unknown.words {
			if word&o.Clamped.words[i] != 0 {
				return errors.New("hopfield: a pixel is both unknown and clamped; clamp only known pixels")
			}
		}
	}
	return nil
}

// Recall runs the network from input, which it does not change, until the
// state settles. An input of another size gives a [*SizeError].
func (n *Network) Recall(ctx context.Context, input *Pattern, opts Options) (Result, error) {
	r, err := n.begin(ctx, input, opts)
	if err != nil {
		return Result{}, err
	}
	result := Result{Reference: -1}
	result.Ending = r.settle(func() {
		if opts.RecordEnergy {
			result.Energy = append(result.Energy, r.fields.energy())
		}
		if opts.Observe != nil {
			opts.Observe(r.steps, r.ink.pattern(n.size))
		}
	})
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	if result.Ending == Spurious {
		if result.Ending, result.Reference = n.identify(r.ink); result.Reference >= 0 {
			result.Name = n.Name(result.Reference)
		}
	}
	result.Pattern, result.Steps = r.ink.pattern(n.size), r.steps
	result.Doubt = doubtOf(input, result.Pattern, opts.Unknown)
	return result, nil
}

// identify classifies a fixed point.
func (n *Network) identify(v vector) (Ending, int) {
	if i := n.find(v); i >= 0 {
		return Stored, i
	}
	inverse := make(vector, len(v))
	for i, word := range v {
		inverse[i] = ^word
	}
	inverse.trim(n.Neurons())
	if i := n.find(inverse); i >= 0 {
		return Inverse, i
	}
	return Spurious, -1
}

// find returns the index of the first reference that equals v, or −1.
func (n *Network) find(v vector) int {
	count := int32(v.count())
	for i, ink := range n.inkCounts {
		if ink == count && slices.Equal(n.refs.row(i), v) {
			return i
		}
	}
	return -1
}

// RecallAll recalls many inputs side by side. Result i is that of
// [Network.Recall] with the seed opts.Seed+i. Calls to opts.Observe for
// different inputs may be concurrent.
func (n *Network) RecallAll(ctx context.Context, inputs []*Pattern, opts Options) ([]Result, error) {
	return recallAll(ctx, inputs, opts, n.Recall)
}

func recallAll(ctx context.Context, inputs []*Pattern, opts Options,
	recall func(context.Context, *Pattern, Options) (Result, error),
) ([]Result, error) {
	results, errs := make([]Result, len(inputs)), make([]error, len(inputs))
	err := parallel.For(ctx, opts.Workers, len(inputs), func(_, i int) {
		own := opts
		own.Seed += uint64(i)
		own.Workers = max(1, parallel.Workers(opts.Workers)/len(inputs))
		if results[i], errs[i] = recall(ctx, inputs[i], own); errs[i] != nil {
			errs[i] = fmt.Errorf("input %d: %w", i, errs[i])
		}
	})
	if err := cmp.Or(err, cmp.Or(errs...)); err != nil {
		return nil, err
	}
	return results, nil
}

// Energy returns the energy of a state.
func (n *Network) Energy(p *Pattern) (float64, error) {
	r, err := n.begin(context.Background(), p, Options{})
	if err != nil {
		return 0, err
	}
	return r.fields.energy(), nil
}
