package model

import (
	"fmt"
	"image"
	"math"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/parallel"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
)

// Options say how a [Model] runs. The zero value suits either kind.
type Options struct {
	// Update is the schedule. The networks for pages take Sync and Async.
	Update hopfield.Update
	// Seed fixes every random choice.
	Seed uint64
	// MaxSteps limits the steps. At zero, the whole-image network runs until it
	// settles, and the local one for the steps that it was trained for.
	MaxSteps int
	// Workers limits the cores used; zero means all. It never changes a result.
	Workers int
	// RecordEnergy fills Result.Energy.
	RecordEnergy bool
	// Observe is called with the state at each step.
	Observe func(step int, state *hopfield.Pattern)
	// Scale, from 2 up, enlarges a grey page so many times as it is binarized.
	Scale int

	// Effort trades speed against accuracy on pages.
	Effort local.Effort
	// Noise is the flips to expect. If nil, they are measured. If it is zero, no dirt is removed either.
	Noise *local.Noise
	// Despeckle says how readily marks are removed as dirt.
	Despeckle layered.Strength
	// ClearBorders whitens the black margins that a scanner leaves around a sheet.
	ClearBorders bool

	// Temperature, unless zero, has the whole-image network take MaxSteps steps, or 100, of Boltzmann
	// updates and stop, so that the result is a sample at that temperature. Beta is that of [hopfield.Options].
	Temperature, Beta float64
	// Mask has ink over a torn or covered region, which the whole-image network fills in from its references.
	Mask *hopfield.Pattern
	// KeepKnown leaves the pixels outside Mask exactly as they are.
	KeepKnown bool
}

func (o Options) layered() layered.Options {
	options := layered.Options{
		Fast: o.Effort == local.Fast, Scale: o.Scale, Strength: o.Despeckle, Seed: o.Seed, Workers: o.Workers,
	}
	if o.Update == hopfield.Async {
		options.Update = o.Update
	}
	return options
}

// An OptionError says that a field of [Options] or [TrainOptions] cannot be used.
type OptionError struct {
	Field string
	// Problem follows the field's name in a sentence.
	Problem string
}

func (e *OptionError) Error() string { return "model: " + e.Field + " " + e.Problem }

func refuse(field, format string, args ...any) error {
	return &OptionError{field, fmt.Sprintf(format, args...)}
}

const (
	notForWhole = "is a setting of the local network, and this is the whole-image one; leave it out, " +
		"or use a local network"
	notForLocal = "is a setting of the whole-image network; leave it out, or use that network"
)

func (o Options) check() error {
	switch {
	case o.MaxSteps < 0:
		return refuse("MaxSteps", "is %d; give a number of steps, or 0 for the default", o.MaxSteps)
	case !(o.Temperature >= 0 && o.Temperature <= math.MaxFloat32):
		return refuse("Temperature", "is %v; give a number from 0 up", o.Temperature)
	case !(o.Beta >= 0 && o.Beta <= math.MaxFloat32):
		return refuse("Beta", "is %v; give a positive number", o.Beta)
	case o.Scale < 0 || o.Scale > layered.MaxScale:
		return refuse("Scale", "is %d; give a whole number from 1 to %d", o.Scale, layered.MaxScale)
	}
	return nil
}

// Memory estimates the most bytes that cleaning a page of that size holds at once, beyond the page as it was decoded.
func Memory(size image.Point, hasTones bool, o Options) int64 {
	const (
		tileBytes    = 7 << 20   // of a layered network's tile
		tilePixels   = 384 * 384 // the least of a page that is given a tile of its own
		patternBytes = 2         // for each pixel: a dozen patterns, and their runs
	)
	scale := int64(1)
	if hasTones {
		scale = int64(max(o.Scale, 1))
	}
	width, height := scale*int64(size.X), scale*int64(size.Y)
	bytes := width * height * patternBytes
	if scale > 1 {
		bytes += width * height
	}
	return bytes + tileBytes*min(width*height/tilePixels+1, int64(parallel.Workers(o.Workers)))
}
