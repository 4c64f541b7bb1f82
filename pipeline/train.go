package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
)

// TrainOptions configure [Train]. The zero value trains a local network.
type TrainOptions struct {
	Options
	Network model.Kind
	// Rule is how the whole-image network learns.
	Rule hopfield.Rule
	// Effort is what the local network is trained for, and Batches for how long;
	// see [local.TrainOptions].
	Effort  local.Effort
	Batches int
}

// Trained is the outcome of [Train].
type Trained struct {
	Tally
	// Model is nil after a dry run.
	Model model.Model
	// Training is how a local network did before and after.
	Training local.Training
}

// Train learns from the clean images at refs, and writes the model file at path.
func Train(ctx context.Context, refs, path string, options TrainOptions) (Trained, error) {
	options.Shard, options.Resume = Shard{}, false
	j, err := newJob("train", options.Options)
	if err != nil {
		return Trained{}, err
	}
	if err := cmp.Or(options.validate(), j.checkModelPath(path)); err != nil {
		return Trained{}, err
	}
	inputs, err := j.readFolder(refs)
	if err != nil {
		return Trained{}, err
	}
	plan := j.newPlan()
	if path != Stream {
		plan.file(path)
	}
	if ok, err := plan.start([]*folder{inputs}); !ok {
		return Trained{Tally: j.tally(0)}, err
	}

	var trained Trained
	files, err := j.readReferences(ctx, inputs, options.Network)
	trained.Tally = j.tally(len(files))
	switch {
	case err != nil:
	case options.Network == model.KindWhole:
		if trained.Model, err = j.store(ctx, files, options.Rule); err == nil {
			err = j.checkFit(ctx, trained.Model)
		}
	default:
		trained.Model, trained.Training, err = j.learn(ctx, files, options.Effort, options.Batches)
	}
	if err != nil {
		return trained, err
	}
	write := func(w io.Writer) error { return model.Write(w, trained.Model) }
	if path == Stream {
		return trained, streamError(write(j.Stdout))
	}
	return trained, writeFile(path, path, j.replaces(), write)
}

func (o TrainOptions) validate() error {
	switch whole := o.Network == model.KindWhole; {
	case !whole && o.Rule != hopfield.Dense:
		return errRuleOfWhole
	case o.Batches < 0:
		return fmt.Errorf("--batches is %d; give a positive number, or 0 for the default", o.Batches)
	case whole && o.Batches != 0:
		return errors.New("--batches is a setting of the local network, and this is the whole-image one; leave it out, or pass --network local")
	}
	return checkRecall(o.Network, &o.Effort, model.Options{})
}

var errRuleOfWhole = errors.New("--rule is a setting of the whole-image network; leave it out, or pass --network whole")

func (j *job) checkModelPath(path string) error {
	switch {
	case path == "":
		return errNoOutput
	case path == Stream && j.Stdout == nil:
		return errNoStdout
	case isDir(path):
		return fmt.Errorf("%s is a folder; name the model file to write, such as pages.model", path)
	}
	return nil
}

// store builds a whole-image network.
func (j *job) store(ctx context.Context, files []referenceFile, rule hopfield.Rule) (model.Model, error) {
	var refs []hopfield.Reference
	for _, file := range files {
		refs = append(refs, file.pages...)
	}
	memory, err := hopfield.Store(ctx, refs, hopfield.StoreOptions{Rule: rule, Workers: j.Jobs})
	if err != nil {
		return nil, err
	}
	return model.Whole{Memory: memory}, nil
}

// checkFit warns if m is a whole-image network that cannot hold its references.
func (j *job) checkFit(ctx context.Context, m model.Model) error {
	whole, ok := m.(model.Whole)
	if !ok || j.OnWarning == nil {
		return nil
	}
	fit, err := whole.Memory.Fit(ctx, j.Jobs)
	if warning := fit.Warning(); err == nil && warning != "" {
		j.warn("%s (--rule %v)", warning, fit.Better)
	}
	return err
}

// learn trains a local network.
func (j *job) learn(ctx context.Context, files []referenceFile, effort local.Effort, batches int) (model.Model, local.Training, error) {
	var refs []*hopfield.Pattern
	for _, file := range files {
		for _, ref := range file.pages {
			refs = append(refs, ref.Pattern)
		}
	}
	network, training, err := local.Train(ctx, refs, local.TrainOptions{
		Effort: effort, Seed: j.Seed, Workers: j.Jobs, Batches: batches,
		Progress: func(done, total int) { j.progress("training", done, total) },
	})
	if errors.Is(err, local.ErrTooLittle) {
		err = fmt.Errorf("%w; to store these images and bring noisy copies of them back, pass --network whole", err)
	}
	if err != nil {
		return nil, training, err
	}
	return model.Local{Network: network}, training, nil
}
