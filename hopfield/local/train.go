package local

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/learn"
)

// ErrTooLittle is returned by [Train] for references too few or small to learn from.
var ErrTooLittle = errors.New("local: too little to learn from")

// TrainOptions say how to train. The zero value works.
type TrainOptions struct {
	Effort Effort // the network to train
	Seed   uint64
	// Workers is the number of goroutines, of which up to eight are used; zero
	// means one for each core. The result does not depend on it.
	Workers int
	// Batches is the length of training, in batches of eight crops. Zero chooses
	// by the effort and the amount of content in the references.
	Batches  int
	Progress func(done, total int) // called after each batch, if set
}

// Training says what training did.
type Training struct {
	// The share of pixels wrong on crops that were held back, as a geometric mean over 2% to 20%
	// flips. For references that were cleaned, it is against the cleaned ones.
	ErrorsBefore, ErrorsAfter float64
	// Cleaned counts the references that had flips, and so were cleaned before they were learned.
	Cleaned int
	Noise   Noise // the mean over the regions of those that had flips
}

// Content is counted in squares of 64×64 pixels that are neither blank nor solid.
const (
	leastSquares     = 24
	batchesPerSquare = 14 // more would overfit a few references
)

var plans = [...]learn.Plan{
	Default: {Batches: 12000, Rate: 0.003},
	Fast:    {Batches: 10000, Rate: 0.003},
	Best:    {Batches: 10000, Rate: 0.005},
}

// Train adapts the built-in network to pages like refs, which it does not change. A reference with
// flips is cleaned first, so that noisy pages will do where there are no clean ones. If training
// does not lower the errors on the crops held back, Train returns the built-in weights. A seed gives
// the same network again on CPUs with the same vector instructions.
func Train(ctx context.Context, refs []*hopfield.Pattern, options TrainOptions) (*Network, Training, error) {
	if err := options.Effort.check(); err != nil {
		return nil, Training{}, err
	}
	refs, training, err := cleanReferences(ctx, refs, options.Workers)
	if err != nil {
		return nil, Training{}, err
	}
	examples := learn.NewExamples(refs, options.Seed)
	if squares := examples.BusySquares(); squares < leastSquares {
		return nil, Training{}, fmt.Errorf(
			"%w: the references' content fills %d squares of 64×64 pixels, and training needs %d",
			ErrTooLittle, squares, leastSquares)
	}
	plan := plans[options.Effort]
	plan.Batches = min(plan.Batches, batchesPerSquare*examples.BusySquares())
	if options.Batches > 0 {
		plan.Batches = options.Batches
	}
	plan.Seed, plan.Workers, plan.Progress = options.Seed, options.Workers, options.Progress

	start := builtin[options.Effort]().family
	family, err := learn.Fit(ctx, start, examples, plan)
	if err != nil {
		return nil, Training{}, err
	}
	before, err := learn.Errors(ctx, start, examples, options.Workers)
	if err != nil {
		return nil, Training{}, err
	}
	after, err := learn.Errors(ctx, family, examples, options.Workers)
	if err != nil {
		return nil, Training{}, err
	}
	if after >= before {
		family, after = start, before
	}
	training.ErrorsBefore, training.ErrorsAfter = before, after
	return &Network{options.Effort, &quantizedFamily{family: family}}, training, nil
}

// cleanReferences returns refs with their flips removed by the built-in network.
func cleanReferences(
	ctx context.Context, refs []*hopfield.Pattern, workers int,
) ([]*hopfield.Pattern, Training, error) {
	var training Training
	var regions []Region
	refs = slices.Clone(refs)
	for i, ref := range refs {
		result, err := Builtin().Recall(ctx, ref, Options{Workers: workers})
		if err != nil {
			return nil, Training{}, err
		}
		if len(result.Regions) > 0 {
			refs[i], regions = result.Pattern, append(regions, result.Regions...)
			training.Cleaned++
		}
	}
	training.Noise, _ = meanNoise(regions)
	return refs, training, nil
}
