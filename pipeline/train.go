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
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/input"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
)

// TrainOptions configure [Train]. The zero value trains the networks for pages.
type TrainOptions struct {
	Options
	// From is damaged copies of the clean images, paired as in [Score]. Grey ones
	// teach the model to binarize, and 1-bit ones to remove dirt.
	From    string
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
	// Trained has no Model after a dry run.
	model.Trained
}

// Train learns from the clean images at refs, and writes the model file at path.
func Train(ctx context.Context, refs, path string, o TrainOptions) (Trained, error) {
	o.Shard, o.Resume = Shard{}, false
	j, err := newJob(o.Options)
	if err != nil {
		return Trained{}, err
	}
	training := model.TrainOptions{Kind: o.Network, Rule: o.Rule, Effort: o.Effort, Batches: o.Batches}
	if err := cmp.Or(fault.Option(training.Check(o.From != "")), o.checkOutput(path)); err != nil {
		return Trained{}, err
	}
	if disk.IsDir(path) {
		return Trained{}, usage("%s is a folder; name the model file to write, such as pages.model", path)
	}
	examples, err := o.list(ctx, j, refs)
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
	files, err := examples.readExamples(ctx, o.Network)
	if err == nil {
		trained.Trained, err = j.learn(ctx, files, training)
	}
	if err == nil {
		err = j.checkFit(ctx, trained.Model)
	}
	if trained.Tally = j.tally(len(files), 0); err != nil {
		return trained, err
	}
	return trained, write(func(w io.Writer) error { return model.Write(w, trained.Model) })
}

// list returns the clean images, each with its damaged copy if there are any.
func (o *TrainOptions) list(ctx context.Context, j *job, refs string) (c comparison, err error) {
	paths := []string{refs}
	if o.From != "" {
		paths = append(paths, o.From)
	}
	if disk.Same(refs, o.From) {
		return c, usage("{From} is %s itself; give the damaged pages there, and their corrected copies first", refs)
	}
	folders, err := j.listEach(ctx, paths, input.Options{})
	switch {
	case err != nil:
		return c, err
	case o.From == "":
		return references(j, folders[0]), nil
	}
	c = comparison{job: j, folders: folders, keepsTones: true}
	unpaired, err := c.pair()
	// Most of a collection has no corrected copy, but a corrected page is meant to be used.
	for _, p := range unpaired {
		if p.Reason == noPartner(o.From) {
			j.monitor.Warn("%s has %s, and is left out", p.Name, p.Reason)
		}
	}
	return c, err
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

// An exampleFile is the pages of one clean image, with any damaged copies.
type exampleFile struct {
	name  string
	pages []model.Example
}

// Networks for pages learn from random crops, far fewer than this many pixels hold,
// so reading stops here whatever the folder's size. A reference takes a bit a pixel,
// and a pair three bytes.
const enoughPixels, enoughPairedPixels = 1 << 31, 250_000_000

// references returns the images of f, each with no partner.
func references(j *job, f *input.Folder) comparison {
	folders := []*input.Folder{f}
	return comparison{job: j, folders: folders, matches: input.Pair(folders)}
}

// readExamples decodes the images that a network learns from: all if they are to be
// stored, and otherwise a seeded sample of a large folder.
func (c comparison) readExamples(ctx context.Context, kind model.Kind) ([]exampleFile, error) {
	all, atOnce, enough := slices.Clone(c.matches), 64, int64(enoughPixels)
	if c.keepsTones {
		atOnce, enough = 8, enoughPairedPixels
	}
	if kind == model.KindWhole {
		atOnce = len(all)
	} else {
		input.Shuffle(all, input.Match.Name, c.Seed, 1)
	}
	var files []exampleFile
	var pixels int64
	c.monitor.Progress("reading", 0, len(all))
	for c.matches = range slices.Chunk(all, atOnce) {
		if pixels >= enough {
			break
		}
		read := make([]exampleFile, len(c.matches))
		compare(ctx, c, c.example, func(i int, _ []*input.Document, pages []model.Example) error {
			read[i] = exampleFile{c.matches[i].Name(), pages}
			return nil
		})
		for _, file := range read {
			if len(file.pages) > 0 {
				files = append(files, file)
			}
			for _, page := range file.pages {
				pixels += int64(page.Clean.Len())
			}
		}
	}
	if ctx.Err() == nil && len(files) == 0 {
		return nil, usage("no image in %s can be used, so there is nothing to learn from; mend those named above",
			c.folders[0].Given)
	}
	return files, ctx.Err()
}

// example refuses a pair whose pages are not copies of one scan.
func (c comparison) example(v versions) (e model.Example, err error) {
	e.Name, e.Clean = v.label(), v.pages[0].Pattern
	if err := c.checkAlike(v); err != nil || len(v.pages) == 1 {
		return e, err
	}
	if e.Dirty = v.pages[1].Pattern; e.Dirty == nil {
		e.Tones = v.pages[1].Tones
	}
	if err := e.Check(); err != nil {
		return e, c.nameCause(v.Match, 1, err)
	}
	return e, nil
}

// learn makes the network that o asks for.
func (j *job) learn(ctx context.Context, files []exampleFile, o model.TrainOptions) (model.Trained, error) {
	var examples []model.Example
	for _, file := range files {
		examples = append(examples, file.pages...)
	}
	o.Seed, o.Workers = j.Seed, j.Jobs
	o.Progress = func(done, total int) { j.monitor.Progress("training", done, total) }
	trained, err := model.Train(ctx, examples, o)
	if errors.Is(err, model.ErrTooLittle) && examples[0].Tones == nil && examples[0].Dirty == nil {
		err = usage("%v; to store these images and bring noisy copies of them back, use {Network} whole", err)
	}
	return trained, fault.Option(err)
}

// checkFit warns if m cannot hold the images that it stores.
func (j *job) checkFit(ctx context.Context, m model.Model) error {
	if j.OnWarning == nil {
		return nil
	}
	fit, err := model.Fit(ctx, m, j.Jobs)
	if warning := fit.Warning(); err == nil && warning != "" {
		j.monitor.Warn("%s ({Rule} %v)", warning, fit.Better)
	}
	return err
}
