package pipeline

import (
	"context"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/input"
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
func Noise(ctx context.Context, in, out string, o NoiseOptions) (Tally, error) {
	j, err := newJob(o.Options)
	if err != nil {
		return Tally{}, err
	}
	cleaner, err := j.newCorrupter(corruption{o.Kind, o.Rate, o.Seed})
	if err != nil {
		return Tally{}, err
	}
	c, err := j.route(ctx, in, out, input.Options{})
	if err != nil {
		return Tally{}, err
	}
	c.planOutputs(ctx)
	if ok, err := j.plan.Start(ctx); !ok {
		return j.tally(0, 0), err
	}
	c.stage, c.cleaner, c.keptRows = "adding noise", cleaner, o.OnRow != nil
	result := c.run(ctx)
	return j.tally(result.good-result.kept, result.kept), ctx.Err()
}

// newCorrupter returns a cleaner that adds noise and leaves it there.
func (j *job) newCorrupter(noise corruption) (*cleaner, error) {
	if err := noise.validate(); err != nil {
		return nil, err
	}
	c, err := j.newCleaner(model.Builtin(), nil, model.Options{})
	if err != nil {
		return nil, err
	}
	c.noise, c.unrestored = &noise, true
	c.seal()
	return c, nil
}

// A corruption is noise that can be added again, bit for bit.
type corruption struct {
	kind noise.Kind
	rate float64
	seed uint64
}

func (c corruption) validate() error {
	if !(0 <= c.rate && c.rate <= 1) {
		return usage("{Noise} is %v; give a probability from 0 to 1, such as 0.2, or a percentage, such as 20%%", c.rate)
	}
	_, err := c.kind.MarshalText()
	return err
}

// apply returns a noisy copy of p. Trials count from 1.
func (c corruption) apply(p page, trial int) *hopfield.Pattern {
	return noise.Add(p.Pattern, c.kind, c.rate, input.SeedFor(c.seed, "noise", p.name, p.number, trial))
}
