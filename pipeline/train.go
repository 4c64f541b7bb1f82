package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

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
func (j *job) readReferences(ctx context.Context, f *folder, kind model.Kind) ([]referenceFile, error) {
	names, atOnce := f.images, len(f.images)
	if kind == model.KindLocal {
		names, atOnce = j.shuffled(names), 64
	}
	var files []referenceFile
	var pixels int64
	j.progress("reading", 0, len(names))
	for chunk := range slices.Chunk(names, atOnce) {
		if pixels >= enoughPixels {
			break
		}
		read := make([]referenceFile, len(chunk))
		j.each(ctx, len(chunk), func(i int) string { return f.path(chunk[i]) }, func(s slot) (err error) {
			read[s.index], err = j.readReference(ctx, s, f, chunk[s.index])
			return err
		})
		for _, file := range read {
			if file.pages != nil {
				files = append(files, file)
			}
			for _, ref := range file.pages {
				pixels += int64(ref.Pattern.Len())
			}
		}
	}
	if ctx.Err() == nil && len(files) == 0 {
		return nil, fmt.Errorf("no image in %s could be read, so there is nothing to learn from; mend those named above", f.given)
	}
	return files, ctx.Err()
}

func (j *job) readReference(ctx context.Context, s slot, f *folder, name string) (referenceFile, error) {
	doc, err := openDocument(f, []string{name}, j.Read)
	if err != nil {
		return referenceFile{}, err
	}
	defer doc.close()
	pages := make([]hopfield.Reference, doc.pages())
	err = doc.eachPage(func(index int) error {
		return s.reserve(ctx, doc.memory(index), func(int) error {
			p, err := j.readPage(doc, index)
			pages[index] = hopfield.Reference{Name: pageLabel(name, doc.number(index)), Pattern: p.Pattern}
			return err
		})
	})
	if err != nil {
		return referenceFile{}, err
	}
	return referenceFile{name, pages}, nil
}

// shuffled returns names in an order that the seed fixes.
func (j *job) shuffled(names []string) []string {
	keys := make(map[string]uint64, len(names))
	for _, name := range names {
		keys[name] = seedFor(j.Seed, "order", name, 0, 0)
	}
	return slices.SortedFunc(slices.Values(names), func(a, b string) int { return cmp.Compare(keys[a], keys[b]) })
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
