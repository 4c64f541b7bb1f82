package pipeline

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// Builtin stands for the built-in network wherever a model file is named.
const Builtin = "builtin"

// readModel reads the model file at path, and notes it in the report. An empty
// path is [Builtin].
func (j *job) readModel(ctx context.Context, path string) (model.Model, error) {
	j.report.Settings.Model = path
	if path == "" || path == Builtin {
		return model.Builtin(), nil
	}
	in := j.Stdin
	if path != Stream || in == nil {
		file, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read the model %s: %w; make one with `hopdenoise train`", path, cause(err))
		}
		defer file.Close()
		in = file
	}
	sum := sha256.New()
	m, err := model.ReadContext(ctx, io.TeeReader(in, sum))
	if err != nil {
		return nil, fileError{path, err}
	}
	j.report.Settings.ModelSHA256 = hex.EncodeToString(sum.Sum(nil))
	return m, nil
}

// A restorer is a model, and how to run it.
type restorer struct {
	model   model.Model
	options model.Options
}

// newRestorer checks options against m before any page is read, and notes them
// in the report. Effort, if nil, is the one that m was trained for.
func (j *job) newRestorer(m model.Model, effort *local.Effort, options model.Options) (restorer, error) {
	if err := checkRecall(m.Kind(), effort, options); err != nil {
		return restorer{}, err
	}
	settings := &j.report.Settings
	settings.Network, settings.MaxSteps, settings.Seed = m.Kind().String(), options.MaxSteps, new(j.Seed)
	if m, ok := m.(model.Local); ok {
		options.Effort = m.Network.Effort()
		if effort != nil && *effort != options.Effort && m.Network.Trained() {
			j.warn("the model was trained for --effort %v, so --effort %v uses the built-in weights; train with --effort %[2]v to use yours",
				options.Effort, *effort)
		}
		if effort != nil {
			options.Effort = *effort
		}
		settings.Effort = options.Effort.String()
	}
	options.Seed = j.Seed
	return restorer{m, options}, nil
}

// checkRecall refuses options that a kind of network would fail on or ignore.
func checkRecall(kind model.Kind, effort *local.Effort, o model.Options) error {
	switch whole := kind == model.KindWhole; {
	case o.MaxSteps < 0:
		return fmt.Errorf("--max-steps is %d; give a number of steps, or 0 for the default", o.MaxSteps)
	case whole && effort != nil && *effort != local.Default:
		return errors.New("--effort is a setting of the local network, and this is the whole-image one; leave it out, or use a local network")
	case !whole && o.Mask != nil:
		return errors.New("--mask fills a region from a stored image, and the local network stores none; give a --model made by `hopdenoise train --network whole`")
	case !whole && o.Update != hopfield.Sync && o.Update != hopfield.Async:
		return fmt.Errorf("the local network has no %v schedule; use --update sync or async", o.Update)
	}
	return nil
}

// restore recalls from noisy, and fills in how that went in row, which names
// the page and trial.
func (r restorer) restore(ctx context.Context, noisy *hopfield.Pattern, cores int, row *report.Row) (*hopfield.Pattern, error) {
	start := time.Now()
	result, err := r.model.Restore(ctx, noisy, r.optionsFor(row, cores))
	if err != nil {
		return nil, err
	}
	row.Seconds, row.Steps, row.Energy = time.Since(start).Seconds(), result.Steps, result.Energy
	if recall := result.Recall; recall != nil {
		row.Ending, row.Recalled, row.Doubt = recall.Ending.String(), recall.Reference, recall.Doubt.Reason()
	}
	if cleaning := result.Cleaning; cleaning != nil {
		row.MeasuredNoise, row.Spared = new(report.Noise(cleaning.Noise)), cleaning.Spared
	}
	return result.Pattern, nil
}

// addEnergy repeats a row's recall, off the clock, to record its energy.
func (r restorer) addEnergy(ctx context.Context, noisy *hopfield.Pattern, cores int, row *report.Row) error {
	options := r.optionsFor(row, cores)
	options.RecordEnergy = true
	result, err := r.model.Restore(ctx, noisy, options)
	row.Energy = result.Energy
	return err
}

func (r restorer) optionsFor(row *report.Row, cores int) model.Options {
	options := r.options
	options.Workers = cores
	options.Seed = seedFor(options.Seed, "recall", row.Name, row.Page, max(row.Trial, 1))
	return options
}
