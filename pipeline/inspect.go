package pipeline

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/pipeline/inspect"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/disk"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/record"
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
func Inspect(ctx context.Context, o InspectOptions) (Inspected, error) {
	if o.Pictures == Stream {
		return Inspected{}, usage("there are several pictures, and standard output takes one; name an output folder")
	}
	o.Shard, o.Resume = Shard{}, false
	j, err := newJob(o.Options)
	if err != nil {
		return Inspected{}, err
	}
	inspection, err := o.inspection(ctx, j)
	if err != nil {
		return Inspected{}, err
	}
	var pictures []inspect.Picture
	if o.Pictures != "" {
		pictures = inspection.Pictures()
	}
	files := make([]output.File, len(pictures))
	for i, picture := range pictures {
		files[i] = j.plan.File(filepath.Join(disk.Resolve(o.Pictures), picture.Name), output.IsPicture)
	}
	if ok, err := j.plan.Start(ctx); !ok {
		return Inspected{}, err
	}

	var text strings.Builder
	if err := inspection.WriteText(ctx, &text); err != nil {
		return Inspected{}, err
	}
	inspected := Inspected{Text: text.String()}
	var unwritten []error
	for i, picture := range pictures {
		png, err := picture.Draw(ctx)
		if err != nil {
			return inspected, err
		}
		if err := files[i].WritePicture(png); err != nil {
			unwritten = append(unwritten, err)
		} else {
			inspected.Pictures = append(inspected.Pictures, files[i].Path())
		}
	}
	return inspected, errors.Join(unwritten...)
}

// inspection reads the model and image that the options name.
func (o *InspectOptions) inspection(ctx context.Context, j *job) (inspect.Inspection, error) {
	if err := checkTrials(o.Trials); err != nil {
		return nil, err
	}
	m, _, err := j.readModel(ctx, o.Model)
	if err != nil {
		return nil, err
	}
	if o.Update != nil {
		if err := m.Check(model.Options{Update: *o.Update}); err != nil {
			return nil, fault.Option(err)
		}
	}
	options := inspect.Options{
		Noise: o.Noise, Update: o.Update, Trials: o.Trials, All: o.All, Seed: j.Seed, Workers: j.Jobs, Spell: j.Spell,
		Progress: func(done, total int) { j.monitor.Progress("measuring", done, total) },
	}
	if o.Image != "" {
		j.protect(o.Image)
		page, err := readImage("image", o.Image, j.Read)
		if err != nil {
			return nil, err
		}
		options.Image, options.Tones = page.Pattern, record.From(page).Tones
	}
	return inspect.New(m, options)
}
