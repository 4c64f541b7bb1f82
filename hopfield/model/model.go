// Package model puts every kind of network behind one interface, and reads and
// writes any of them as a model file.
package model

import (
	"context"
	"errors"
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/enum"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
)

// A Model cleans pages. It is a [Whole] or a [Local], and may be used from many
// goroutines. No method changes the page that it is given.
type Model interface {
	// Kind says which network the model holds.
	Kind() Kind
	// Binarize turns a grey page into black and white, and does nothing more.
	Binarize(ctx context.Context, tones *image.Gray, opts Options) (Result, error)
	// Restore returns what the network makes of a page in black and white.
	Restore(ctx context.Context, noisy *hopfield.Pattern, opts Options) (Result, error)
	// Clean binarizes a grey page, and restores it as far as it still needs.
	Clean(ctx context.Context, tones *image.Gray, opts Options) (Result, error)

	// Check returns an [*OptionError] for options that the model would fail on or ignore.
	Check(opts Options) error
	// Describe returns what a report should say of the model.
	Describe() Description
	// String describes the model in a line.
	String() string

	// payload returns the model's part of a file.
	payload() ([]byte, error)
}

// Kind is the network that a model holds.
type Kind int

// The kinds. Their numbers are part of the file format.
const (
	KindLocal Kind = 0
	KindWhole Kind = 1
)

var kindNames = []string{"local", "whole"}

func (k Kind) String() string { return enum.Name(k, kindNames) }

// MarshalText returns the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText sets k to the kind that text names.
func (k *Kind) UnmarshalText(text []byte) error {
	return enum.Parse(k, "network", kindNames, text)
}

// A Description is what is known of a model before it runs.
type Description struct {
	// Effort is the one that the model was trained for, and EffortMatters says
	// that at another some of its weights give way to the built-in ones.
	Effort        local.Effort
	EffortMatters bool
	// Rule is the learning rule of a model that stores images, and Stored their number.
	Rule   string
	Stored int
	// Quick says that recall, with its energy, costs next to nothing.
	Quick bool
	// Digest differs between two models whose pixels may differ, in one release or in two.
	Digest []byte
}

// Result is a page, and how it came about.
type Result struct {
	Pattern *hopfield.Pattern
	Steps   int
	Energy  []float64

	// Binarized is set if the page came with tones. Its Pattern is the page before it was restored.
	Binarized *layered.Binarized
	// Recall is set by the whole-image network.
	Recall *Recall
	// Cleaning is set by the networks for pages.
	Cleaning *Cleaning
	// Doubts say where binarizing or despeckling may have taken writing.
	layered.Doubts
}

// Recall is what only the whole-image network reports.
type Recall struct {
	Ending hopfield.Ending
	// Reference names the reference reached, if Ending is Stored or Inverse.
	Reference string
	Doubt     hopfield.Doubt
}

// Cleaning is what was taken off a page in black and white.
type Cleaning struct {
	// Noise is the flips that were measured, or given in the options, and Share the part of the page that had them.
	Noise local.Noise
	Share float64
	// Flips counts the pixels that were flipped back, and Spared the regions that were left alone.
	Flips, Spared int
	// DirtMarks counts the pieces of dirt that were removed, and DirtPixels their area.
	DirtMarks, DirtPixels int
	// BorderPixels counts those of a scanner's margins that were whitened.
	BorderPixels int
}

var errNoPage = errors.New("model: the page is nil")

func binarize(ctx context.Context, network *layered.Network, tones *image.Gray, o Options) (Result, error) {
	b, err := network.Binarize(ctx, tones, o.layered())
	if err != nil {
		return Result{}, err
	}
	return Result{Pattern: b.Pattern, Binarized: &b, Doubts: b.Doubts}, nil
}

// after adds to r what binarizing found before it.
func (r Result) after(binarized Result) Result {
	r.Binarized, r.Doubts = binarized.Binarized, binarized.Join(r.Doubts)
	return r
}
