package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
)

// Whole is a whole-image memory as a Model. It binarizes with the built-in layered network.
type Whole struct{ Memory *hopfield.Memory }

var errNoMemory = errors.New("model: the whole-image model has no memory")

// Kind returns KindWhole.
func (Whole) Kind() Kind { return KindWhole }

func (m Whole) String() string { return m.Memory.String() }

// Describe implements [Model].
func (m Whole) Describe() Description {
	return Description{
		Rule: m.Memory.Rule().String(), Stored: m.Memory.Len(), Quick: true, Digest: digest(m, layered.Builtin()),
	}
}

// Check implements [Model]. A mask whose size no reference has gives a [*hopfield.SizeError].
func (m Whole) Check(o Options) error {
	switch {
	case o.Effort != local.Default:
		return refuse("Effort", notForWhole)
	case o.Despeckle != layered.Normal:
		return refuse("Despeckle", notForWhole)
	case o.ClearBorders:
		return refuse("ClearBorders", notForWhole)
	case o.Mask != nil && m.Memory != nil:
		if _, err := m.Memory.Network(o.Mask.Size()); err != nil {
			return fmt.Errorf("the mask: %w", err)
		}
	}
	return o.check()
}

// Binarize implements [Model].
func (Whole) Binarize(ctx context.Context, tones *image.Gray, o Options) (Result, error) {
	return binarize(ctx, layered.Builtin(), tones, o)
}

// Clean implements [Model].
func (m Whole) Clean(ctx context.Context, tones *image.Gray, o Options) (Result, error) {
	first, err := m.Binarize(ctx, tones, o)
	if err != nil {
		return Result{}, err
	}
	result, err := m.Restore(ctx, first.Pattern, o)
	result.Binarized = first.Binarized // the answer is a reference, so what binarizing dropped is of no account
	return result, err
}

// Restore recalls a reference. An input whose size no reference has gives a [*hopfield.SizeError].
func (m Whole) Restore(ctx context.Context, noisy *hopfield.Pattern, o Options) (Result, error) {
	switch {
	case m.Memory == nil:
		return Result{}, errNoMemory
	case noisy == nil:
		return Result{}, errNoPage
	}
	opts := hopfield.Options{
		Update: o.Update, Seed: o.Seed, MaxSteps: o.MaxSteps, Workers: o.Workers,
		RecordEnergy: o.RecordEnergy, Observe: o.Observe, Unknown: o.Mask,
	}
	if opts.Beta = o.Beta; o.Temperature != 0 {
		opts.MaxSteps = cmp.Or(o.MaxSteps, 100)
		opts.Annealing = hopfield.Annealing{Start: o.Temperature, End: o.Temperature, Steps: opts.MaxSteps}
	}
	if o.Mask != nil && o.KeepKnown {
		opts.Clamped = o.Mask.Clone()
		opts.Clamped.Invert()
	}
	r, err := m.Memory.Recall(ctx, noisy, opts)
	if err != nil {
		return Result{}, err
	}
	return Result{Pattern: r.Pattern, Steps: r.Steps, Energy: r.Energy, Recall: &Recall{r.Ending, r.Name, r.Doubt}}, nil
}
