package layered

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/corpus"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/parallel"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/field"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/learn"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/task"
)

// ErrTooLittle is returned by [Train] for pairs too few or small to learn from.
var ErrTooLittle = errors.New("layered: too little to learn from")

// TrainOptions say how to train. The zero value works.
type TrainOptions struct {
	// Fast trains the small network for grey pages.
	Fast bool
	Seed uint64
	// Workers is the number of goroutines, of which up to six are used; zero
	// means one for each core. The result does not depend on it.
	Workers int
	// Batches is the length of training, in batches of six crops. Zero chooses by the pairs' area.
	Batches  int
	Progress func(done, total int) // called after each batch, if set
}

// Training says what training gained for one part: the weighted share of pixels that were wrong on crops held back.
type Training struct {
	Part                      Part
	Pairs                     int
	ErrorsBefore, ErrorsAfter float64
}

const (
	cropArea       = task.CropPixels * task.CropPixels
	leastCrops     = 4
	batchesPerCrop = 10
	mostBatches    = 5000
	heldCrops      = 400
	// One crop in generatedEvery is of a generated page, so that the network does not forget what the pairs lack.
	generatedEvery = 6
)

// Train adapts the built-in network to a collection. Grey pairs teach it strokes, and 1-bit pairs
// dirt. A part that does not get better on the crops held back keeps the built-in weights.
// A seed gives the same network again on CPUs with the same vector instructions.
func Train(ctx context.Context, pairs []Pair, options TrainOptions) (*Network, []Training, error) {
	var byPart [partCount][]Pair
	for i, pair := range pairs {
		if err := pair.Check(); err != nil {
			return nil, nil, fmt.Errorf("pair %d: %w", i+1, err)
		}
		part := Dirt
		if pair.Tones != nil {
			part = strokePart(options.Fast)
		}
		byPart[part] = append(byPart[part], pair)
	}
	var batches [partCount]int
	done, total := 0, 0
	for part, pairs := range byPart {
		if area := totalArea(pairs); area >= leastCrops*cropArea {
			if batches[part] = options.Batches; options.Batches <= 0 {
				batches[part] = min(batchesPerCrop*area/cropArea, mostBatches)
			}
			total += batches[part]
		}
	}
	if total == 0 {
		return nil, nil, fmt.Errorf("%w: training needs pairs of at least 320×320 pixels in all", ErrTooLittle)
	}
	n, trainings := new(Network), []Training(nil)
	for part := range partCount {
		if batches[part] == 0 {
			continue
		}
		plan := learn.Plan{Batches: batches[part], Rate: 0.005, Seed: options.Seed, Workers: options.Workers}
		if options.Progress != nil {
			plan.Progress = func(batch int, _ float64, _ *pyramid.Weights) { options.Progress(done+batch, total) }
		}
		training, err := n.train(ctx, part, byPart[part], plan)
		if err != nil {
			return nil, nil, err
		}
		trainings, done = append(trainings, training), done+plan.Batches
	}
	return n, trainings, nil
}

func totalArea(pairs []Pair) (pixels int) {
	for _, pair := range pairs {
		pixels += pair.Clean.Len()
	}
	return pixels
}

// examples returns what a pair teaches: itself first, and then variations on it.
func (n *Network) examples(ctx context.Context, pair Pair, variations int, random *rand.Rand) (task.Pages, error) {
	if pair.Tones == nil {
		return task.DirtPairs(pair.Clean, pair.Dirty, min(variations, 3), random), nil
	}
	var err error
	pages := task.StrokePairs(pair.Tones, pair.Clean, variations, random, func(survey *field.Survey) field.Strokes {
		var found regions
		if found, err = n.findRegions(ctx, survey, Options{Workers: 1}); err != nil {
			found.solid = survey.Blocks()
		}
		return found.strokes(survey)
	})
	return pages, err
}

// train gives n weights for a part, if they are better than the built-in ones.
func (n *Network) train(ctx context.Context, part Part, pairs []Pair, plan learn.Plan) (Training, error) {
	area := totalArea(pairs)
	const mostArea, mostVariations = 250_000_000, 7 // about three bytes a pixel
	variations := min(max(mostArea/area-1, 0), mostVariations, plan.Batches/100)
	generated := make(task.Pages, min(plan.Batches/8+1, 400))
	if part == Dirt {
		generated = make(task.Pages, min(plan.Batches/2+1, 2500))
	}
	own, failures := make([]task.Pages, len(pairs)), make([]error, len(pairs))
	err := parallel.For(ctx, plan.Workers, len(pairs)+len(generated), func(_, i int) {
		random := rand.New(rand.NewPCG(plan.Seed, uint64(i)))
		switch j := i - len(pairs); {
		case j < 0:
			own[i], failures[i] = n.examples(ctx, pairs[i], variations, random)
		case part == Dirt:
			generated[j] = task.Dirt(corpus.Dirty(corpus.GoFonts(), j))
		default:
			generated[j] = task.GeneratedStrokes(corpus.Grey(corpus.GoFonts(), j), random)
		}
	})
	if err = errors.Join(append(failures, err)...); err != nil {
		return Training{}, err
	}
	var originals, all task.Pages
	for _, pages := range own {
		originals, all = append(originals, pages[0]), append(all, pages...)
	}
	every := generatedEvery
	if part == Dirt { // a collection's few pages have no dotted lines or halftones
		every = 4
	}
	training := learn.Task{Side: task.CropPixels / 2, EasyLoss: 0.02, Draw: func(random *rand.Rand, crop *learn.Crop) {
		switch {
		case random.IntN(every) == 0:
			generated.Draw(random, crop)
		case random.IntN(4) == 0:
			originals.Draw(random, crop)
		default:
			all.Draw(random, crop)
		}
	}}
	start := builtin[part].circuit().Weights
	trained, err := learn.Fit(ctx, start, training, plan)
	if err != nil {
		return Training{}, err
	}
	held, crops := learn.Task{Side: training.Side, Draw: originals.DrawHeld}, min(heldCrops, 8*area/cropArea)
	before, errBefore := learn.Errors(ctx, start, held, crops, plan.Workers)
	after, errAfter := learn.Errors(ctx, trained, held, crops, plan.Workers)
	if after < before {
		n.trained[part] = newWeights(trained.Append(nil))
	}
	return Training{part, len(pairs), before, min(before, after)}, errors.Join(errBefore, errAfter)
}
