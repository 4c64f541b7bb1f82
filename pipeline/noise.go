package pipeline

import (
	"cmp"
	"context"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/input"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
)

// NoiseOptions configure [Noise]. The zero value only binarizes.
type NoiseOptions struct {
	Options
	Kind noise.Kind
	// Rate, from 0 to 1, is the share of pixels that the noise touches. For
	// stains, which give grey PNG files, it is their severity.
	Rate float64
}

// Noise binarizes the images at in, corrupts them, and writes them to out. The
// noise on an image depends on the seed and on its path below in.
func Noise(ctx context.Context, in, out string, o NoiseOptions) (Tally, error) {
	j, err := newJob(o.Options)
	if err != nil {
		return Tally{}, err
	}
	damage := corruption{o.Kind, o.Rate, o.Seed}
	asked := o.Format
	if output.NamesFile(out) {
		asked = cmp.Or(asked, imageio.FormatOf(out))
	}
	if j.Format = damage.format(o.Format); asked != 0 && damage.format(asked) != asked {
		return Tally{}, usage("stained pages are grey, and are written only as PNG, not as %v", asked)
	}
	cleaner, err := j.newCorrupter(damage)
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
func (j *job) newCorrupter(damage corruption) (*cleaner, error) {
	if err := damage.validate(); err != nil {
		return nil, err
	}
	c, err := j.newCleaner(model.Builtin(), nil, model.Options{})
	if err != nil {
		return nil, err
	}
	c.noise, c.unrestored = &damage, true
	c.computeDigest()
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
		return usage("{Noise} is %v; give a probability from 0 to 1, such as 0.2, or a percentage, such as 20%%",
			c.rate)
	}
	_, err := c.kind.MarshalText()
	return err
}

// apply returns a noisy copy of p, and that copy in black and white. Stains give a
// grey page, which is cut at mid-grey. Trials count from 1.
func (c corruption) apply(p page, trial int) (imageio.Page, *hopfield.Pattern) {
	seed := input.SeedFor(c.seed, "noise", p.name, p.number, trial)
	if c.kind == noise.Stains {
		tones := noise.Stain(p.Pattern, c.rate, seed)
		return imageio.Page{Tones: tones}, hopfield.Threshold(tones, 128)
	}
	noisy := noise.Add(p.Pattern, c.kind, c.rate, seed)
	return imageio.Page{Pattern: noisy}, noisy
}

// format returns that of the noisy copies, given the one that was asked for.
func (c corruption) format(asked imageio.Format) imageio.Format {
	if c.kind == noise.Stains {
		return imageio.PNG
	}
	return asked
}
