package pipeline

import (
	"cmp"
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

// readModel reads the model file at path, and notes it in the report.
func (j *job) readModel(ctx context.Context, path string) (model.Model, error) {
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
	j.report.Settings.Model, j.report.Settings.ModelSHA256 = path, hex.EncodeToString(sum.Sum(nil))
	return m, nil
}

func (j *job) modelOrBuiltin(ctx context.Context, path string) (model.Model, error) {
	if path == "" {
		return model.Builtin(), nil
	}
	return j.readModel(ctx, path)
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
		if effort != nil && *effort != options.Effort && m != model.Builtin() {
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
// the page and trial. If an earlier run's result is given, that is returned.
func (r restorer) restore(ctx context.Context, noisy, earlier *hopfield.Pattern, cores int, row *report.Row) (*hopfield.Pattern, error) {
	// Whole-image recall is quick, and is repeated so that no doubt goes unsaid.
	if earlier != nil && r.model.Kind() == model.KindLocal {
		return earlier, nil
	}
	options := r.options
	options.Workers = cores
	options.Seed = seedFor(options.Seed, "recall", row.Name, row.Page, max(row.Trial, 1))
	start := time.Now()
	result, err := r.model.Restore(ctx, noisy, options)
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
	return cmp.Or(earlier, result.Pattern), nil
}
