package pipeline

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/inspect"
)

// InspectOptions configure [Inspect]. The zero value inspects the built-in
// network, and writes no pictures.
type InspectOptions struct {
	Options
	// Model is a file that [Train] wrote, or [Builtin].
	Model string
	// Pictures is the folder to draw into.
	Pictures string
	// Image is a file with a clean image for the film strip.
	Image string
	// Noise, Update, Trials and All are those of [inspect.Options].
	Noise  *float64
	Update *hopfield.Update
	Trials int
	All    bool
}

// Inspected is the outcome of [Inspect], as far as it got. A dry run leaves it empty.
type Inspected struct {
	// Text is the findings, as lines and tables.
	Text string
	// Pictures are the paths of the files written.
	Pictures []string
}

// Inspect describes what a model holds, and draws it.
func Inspect(ctx context.Context, options InspectOptions) (Inspected, error) {
	if options.Pictures == Stream {
		return Inspected{}, errors.New("there are several pictures, and standard output takes one; name an output folder")
	}
	options.Shard, options.Resume = Shard{}, false
	j, err := newJob("inspect", options.Options)
	if err != nil {
		return Inspected{}, err
	}
	inspection, err := j.inspection(ctx, options)
	if err != nil {
		return Inspected{}, err
	}
	var pictures []inspect.Picture
	if options.Pictures != "" {
		pictures = inspection.Pictures()
	}
	plan := j.newPlan()
	for _, picture := range pictures {
		plan.file(filepath.Join(options.Pictures, picture.Name))
	}
	if ok, err := plan.start(nil, options.Model, options.Image); !ok {
		return Inspected{}, err
	}

	var text strings.Builder
	if err := inspection.WriteText(ctx, &text); err != nil {
		return Inspected{}, err
	}
	inspected := Inspected{Text: text.String()}
	for _, picture := range pictures {
		png, err := picture.Draw(ctx)
		if err != nil {
			return inspected, err
		}
		path := filepath.Join(options.Pictures, picture.Name)
		if err := writeBytes(path, path, j.Overwrite, png); err != nil {
			return inspected, err
		}
		inspected.Pictures = append(inspected.Pictures, path)
	}
	return inspected, nil
}

// inspection reads the model and image that options name.
func (j *job) inspection(ctx context.Context, o InspectOptions) (inspect.Inspection, error) {
	m, err := j.readModel(ctx, o.Model)
	if err != nil {
		return nil, err
	}
	if o.Update != nil {
		if err := checkRecall(m.Kind(), nil, model.Options{Update: *o.Update}); err != nil {
			return nil, err
		}
	}
	options := inspect.Options{
		Noise: o.Noise, Update: o.Update, Trials: o.Trials, All: o.All, Seed: j.Seed, Workers: j.Jobs,
		Progress: func(done, total int) { j.progress("measuring", done, total) },
	}
	if o.Image != "" {
		page, err := imageio.ReadFile(o.Image, j.Read)
		if err != nil {
			return nil, fileError{o.Image, readError(err)}
		}
		options.Image = page.Pattern
	}
	return inspect.New(m, options)
}
