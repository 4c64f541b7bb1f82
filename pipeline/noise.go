package pipeline

import (
	"context"
	"fmt"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// NoiseOptions configure [Noise]. The zero value only binarizes.
type NoiseOptions struct {
	Options
	Kind noise.Kind
	// Rate, from 0 to 1, is the share of pixels that the noise touches.
	Rate float64
}

// Noise binarizes the images at in, corrupts them, and writes them to out. The
// noise on an image depends on the seed and on its path below in.
func Noise(ctx context.Context, in, out string, options NoiseOptions) (Tally, error) {
	j, err := newJob("noise", options.Options)
	if err != nil {
		return Tally{}, err
	}
	damage := corruption{options.Kind, options.Rate, j.Seed}
	if err := damage.validate(); err != nil {
		return Tally{}, err
	}
	inputs, err := j.readFolder(in, out)
	if err != nil {
		return Tally{}, err
	}
	tasks, to, err := j.route(inputs, out)
	if err != nil {
		return Tally{}, err
	}
	plan := j.newPlan()
	plan.images(inputs, tasks, to)
	if ok, err := plan.start([]*folder{inputs}); !ok {
		return j.tally(0), err
	}
	return j.tally(j.convert(ctx, damage.conversion(inputs, tasks, to))), ctx.Err()
}

// A corruption is noise that can be added again, bit for bit.
type corruption struct {
	kind noise.Kind
	rate float64
	seed uint64
}

func (c corruption) validate() error {
	if !(0 <= c.rate && c.rate <= 1) {
		return fmt.Errorf("--noise is %v; give a probability from 0 to 1, such as 0.2, or a percentage, such as 20%%", c.rate)
	}
	_, err := c.kind.MarshalText()
	return err
}

// apply returns a noisy copy of p. Trials count from 1.
func (c corruption) apply(p page, trial int) *hopfield.Pattern {
	return noise.Add(p.Pattern, c.kind, c.rate, seedFor(c.seed, "noise", p.name, p.number, trial))
}

// conversion writes the noisy copies of the first trial.
func (c corruption) conversion(in *folder, tasks []task, to destination) conversion {
	return conversion{
		stage: "adding noise", in: in, tasks: tasks, to: to,
		change: func(_ context.Context, p page) (*hopfield.Pattern, []report.Row, error) {
			noisy := c.apply(p, 1)
			return noisy, nil, p.confirm(noisy)
		},
	}
}
