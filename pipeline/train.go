package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/disk"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/input"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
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
func Train(ctx context.Context, refs, path string, o TrainOptions) (Trained, error) {
	o.Shard, o.Resume = Shard{}, false
	j, err := newJob(o.Options)
	if err != nil {
		return Trained{}, err
	}
	if err := cmp.Or(o.validate(), o.checkOutput(path)); err != nil {
		return Trained{}, err
	}
	if disk.IsDir(path) {
		return Trained{}, usage("%s is a folder; name the model file to write, such as pages.model", path)
	}
	folders, err := j.listEach(ctx, []string{refs}, input.Options{})
	if err != nil {
		return Trained{}, err
	}
	write := func(contents func(io.Writer) error) error { return output.WriteStream(j.Stdout, contents) }
	if path != Stream {
		write = j.plan.File(path, isModel).Write
	}
	if ok, err := j.plan.Start(ctx); !ok {
		return Trained{Tally: j.tally(0, 0)}, err
	}

	var trained Trained
	files, err := j.readReferences(ctx, folders[0], o.Network)
	if err == nil {
		trained, err = j.learn(ctx, files, o)
	}
	if err == nil {
		err = j.checkFit(ctx, trained.Model)
	}
	if trained.Tally = j.tally(len(files), 0); err != nil {
		return trained, err
	}
	return trained, write(func(w io.Writer) error { return model.Write(w, trained.Model) })
}

func isModel(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = model.Read(file)
	return err == nil
}

func (o TrainOptions) validate() error {
	switch whole := o.Network == model.KindWhole; {
	case !whole && o.Rule != hopfield.Dense:
		return usage("{Rule} is a setting of the whole-image network; leave it out, or use {Network} whole")
	case o.Batches < 0:
		return usage("{Batches} is %d; give a positive number, or 0 for the default", o.Batches)
	case whole && o.Batches != 0:
		return usage("{Batches} is a setting of the local network, and this is the whole-image one; " +
			"leave it out, or use {Network} local")
	}
	return checkRecall(o.Network, &o.Effort, model.Options{})
}

// A referenceFile is the pages of one clean image.
type referenceFile struct {
	name  string
	pages []hopfield.Reference
}

// The local network learns from random crops, far fewer than this many pixels
// hold. Reading stops here, at 256 MiB of patterns, whatever the folder's size.
const enoughPixels = 1 << 31

// readReferences decodes the images of f that a network learns from: all for
// the whole-image network, and a seeded sample of a large folder for the local.
func (j *job) readReferences(ctx context.Context, f *input.Folder, kind model.Kind) ([]referenceFile, error) {
	names, atOnce := f.Images, len(f.Images)
	if kind != model.KindWhole {
		names, atOnce = input.Shuffled(names, j.Seed, 1), 64
	}
	var files []referenceFile
	var pixels int64
	j.monitor.Progress("reading", 0, len(names))
	for chunk := range slices.Chunk(names, atOnce) {
		if pixels >= enoughPixels {
			break
		}
		c, read := comparison{job: j, folders: []*input.Folder{f}}, make([]referenceFile, len(chunk))
		for _, name := range chunk {
			c.matches = append(c.matches, input.Match{Files: [][]string{{name}}})
		}
		compare(ctx, c, func(v versions) (hopfield.Reference, error) {
			return hopfield.Reference{Name: v.label(), Pattern: v.pages[0].Pattern}, nil
		}, func(i int, _ []*input.Document, pages []hopfield.Reference) error {
			read[i] = referenceFile{chunk[i], pages}
			return nil
		})
		for _, file := range read {
			if len(file.pages) > 0 {
				files = append(files, file)
			}
			for _, ref := range file.pages {
				pixels += int64(ref.Pattern.Len())
			}
		}
	}
	if ctx.Err() == nil && len(files) == 0 {
		return nil, usage("no image in %s could be read, so there is nothing to learn from; mend those named above", f.Given)
	}
	return files, ctx.Err()
}

// learn makes the network that o asks for.
func (j *job) learn(ctx context.Context, files []referenceFile, o TrainOptions) (Trained, error) {
	var refs []hopfield.Reference
	var patterns []*hopfield.Pattern
	for _, file := range files {
		for _, ref := range file.pages {
			refs, patterns = append(refs, ref), append(patterns, ref.Pattern)
		}
	}
	if o.Network == model.KindWhole {
		memory, err := hopfield.Store(ctx, refs, hopfield.StoreOptions{Rule: o.Rule, Workers: j.Jobs})
		if err != nil {
			return Trained{}, err
		}
		return Trained{Model: model.Whole{Memory: memory}}, nil
	}
	network, training, err := local.Train(ctx, patterns, local.TrainOptions{
		Effort: o.Effort, Seed: j.Seed, Workers: j.Jobs, Batches: o.Batches,
		Progress: func(done, total int) { j.monitor.Progress("training", done, total) },
	})
	if errors.Is(err, local.ErrTooLittle) {
		err = usage("%v; to store these images and bring noisy copies of them back, use {Network} whole", err)
	}
	if err != nil {
		return Trained{}, err
	}
	return Trained{Model: model.Local{Network: network}, Training: training}, nil
}

// checkFit warns if m is a whole-image network that cannot hold its references.
func (j *job) checkFit(ctx context.Context, m model.Model) error {
	whole, ok := m.(model.Whole)
	if !ok || j.OnWarning == nil {
		return nil
	}
	fit, err := whole.Memory.Fit(ctx, j.Jobs)
	if warning := fit.Warning(); err == nil && warning != "" {
		j.monitor.Warn("%s ({Rule} %v)", warning, fit.Better)
	}
	return err
}
