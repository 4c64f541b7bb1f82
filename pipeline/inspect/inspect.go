// Package inspect describes what a model holds, in words and in pictures.
//
// It writes no files: pipeline.Inspect does that.
package inspect

import (
	"context"
	"fmt"
	"image"
	"io"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
)

// Options configures an inspection. The zero value is ready to use.
type Options struct {
	// Image is a clean image to corrupt and restore in the film strip. The default
	// is a reference, or for the local network a specimen of text and lines.
	Image *hopfield.Pattern
	// Tones, if set, is a grey page for the layered network. The default is Image, stained.
	Tones *image.Gray
	// Noise is the film strip's flip rate. The default is 0.2, or 0.1 for the
	// local network.
	Noise *float64
	// Update is the schedule. The default is Sync, but a whole-image film strip
	// then uses Partial, since Sync is over in a frame or two.
	Update *hopfield.Update
	// Trials is the number of noisy copies tried at each flip rate, to find the
	// noise that a reference survives. The default is 10, or 100 for images of
	// up to 256 pixels, whose noisy copies vary much more.
	Trials int
	// All lifts the limits on the references and sizes that are measured,
	// listed and drawn.
	All bool
	// Spell is how the text names an option. The default is by its field.
	Spell func(field string) string
	// Seed fixes every random choice.
	Seed uint64
	// Workers limits the cores used; zero means all. It never changes a result.
	Workers int
	// Progress is told how many references have been measured, one call at a time.
	Progress func(done, total int)
}

// An Inspection is a look at one model. It does its work when first asked for
// text or a picture, and is for one goroutine at a time.
type Inspection interface {
	// WriteText writes the findings as lines and tables.
	WriteText(ctx context.Context, w io.Writer) error
	// Pictures lists the pictures that there are to draw.
	Pictures() []Picture
}

// A Picture has a file name, and a function that draws it as a PNG file.
type Picture struct {
	Name string
	Draw func(context.Context) ([]byte, error)
}

// New checks the options against m, and returns an inspection of it.
func New(m model.Model, options Options) (Inspection, error) {
	if options.Trials < 0 {
		return nil, fmt.Errorf("inspect: cannot run %d trials; use 1 or more", options.Trials)
	}
	if rate := valueOr(options.Noise, 0); !(0 <= rate && rate <= 1) {
		return nil, fmt.Errorf("inspect: the flip rate is %v; use one from 0 to 1", rate)
	}
	switch m := m.(type) {
	case model.Whole:
		return newWhole(m, options)
	case model.Local:
		return newLocal(m, options), nil
	}
	return nil, fmt.Errorf("inspect: %T is neither model.Whole nor model.Local", m)
}

func valueOr[T any](chosen *T, otherwise T) T {
	if chosen == nil {
		return otherwise
	}
	return *chosen
}

// spread returns count indices below total, evenly spaced, or all if there are fewer.
func spread(count, total int) []int {
	indices := make([]int, min(count, total))
	for i := range indices {
		indices[i] = (2*i + 1) * total / (2 * len(indices))
	}
	return indices
}
