package model

import (
	"context"
	"errors"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
)

// An Example is a page to learn from. For a reference, only Clean is set.
type Example struct {
	Name string
	layered.Pair
}

func (e Example) isPair() bool { return e.Tones != nil || e.Dirty != nil }

// TrainOptions say what to train. The zero value trains the networks for pages.
type TrainOptions struct {
	Kind Kind
	// Rule is how the whole-image network learns.
	Rule hopfield.Rule
	// Effort is what the networks for pages are trained for. Batches, unless zero, is for how long.
	Effort  local.Effort
	Batches int
	Seed    uint64
	// Workers limits the cores used; zero means all. It never changes a result.
	Workers  int
	Progress func(done, total int)
}

// Check returns an [*OptionError] for options that do not go together, with pairs or with references alone.
func (o TrainOptions) Check(pairs bool) error {
	switch whole := o.Kind == KindWhole; {
	case o.Batches < 0:
		return refuse("Batches", "is %d; give a positive number, or 0 for the default", o.Batches)
	case !whole && o.Rule != hopfield.Dense:
		return refuse("Rule", notForLocal)
	case whole && o.Batches != 0:
		return refuse("Batches", notForWhole)
	case whole && o.Effort != local.Default:
		return refuse("Effort", notForWhole)
	case whole && pairs:
		return refuse("From", notForWhole)
	}
	return nil
}

// Trained is a model, and how its networks did on what was held back.
type Trained struct {
	Model Model
	// Training is set by references, which teach the local network.
	Training local.Training
	// Parts are set by pairs, which teach the layered one.
	Parts []layered.Training
}

// ErrTooLittle is returned by [Train] for pages too few or small to learn strokes from.
var ErrTooLittle = errors.New("model: too little to learn from")

type tooLittle struct{ error }

func (tooLittle) Is(target error) bool { return target == ErrTooLittle }

// Train makes a model from references, or from pairs.
func Train(ctx context.Context, examples []Example, o TrainOptions) (trained Trained, err error) {
	paired := slices.ContainsFunc(examples, Example.isPair)
	if err := o.Check(paired); err != nil {
		return Trained{}, err
	}
	var refs []hopfield.Reference
	var patterns []*hopfield.Pattern
	var pairs []layered.Pair
	for _, e := range examples {
		refs = append(refs, hopfield.Reference{Name: e.Name, Pattern: e.Clean})
		patterns, pairs = append(patterns, e.Clean), append(pairs, e.Pair)
	}
	pages, whole := Builtin(), Whole{}
	switch {
	case o.Kind == KindWhole:
		whole.Memory, err = hopfield.Store(ctx, refs, hopfield.StoreOptions{Rule: o.Rule, Workers: o.Workers})
		trained.Model = whole
	case paired:
		pages.Layered, trained.Parts, err = layered.Train(ctx, pairs, layered.TrainOptions{
			Fast: o.Effort == local.Fast, Seed: o.Seed, Workers: o.Workers, Batches: o.Batches, Progress: o.Progress,
		})
		trained.Model = pages
	default:
		pages.Network, trained.Training, err = local.Train(ctx, patterns, local.TrainOptions{
			Effort: o.Effort, Seed: o.Seed, Workers: o.Workers, Batches: o.Batches, Progress: o.Progress,
		})
		trained.Model = pages
	}
	if errors.Is(err, local.ErrTooLittle) || errors.Is(err, layered.ErrTooLittle) {
		err = tooLittle{err}
	}
	if err != nil {
		return Trained{}, err
	}
	return trained, nil
}
