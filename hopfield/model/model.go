// Package model puts the whole-image network and the local network behind one
// interface, and reads and writes either as a model file.
package model

import (
	"context"
	"errors"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/enum"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
)

// A Model restores noisy patterns. It is a [Whole] or a [Local], and may be
// used from many goroutines.
type Model interface {
	// Kind says which network the model holds.
	Kind() Kind
	// Restore returns what the network makes of noisy, which it does not change.
	Restore(ctx context.Context, noisy *hopfield.Pattern, opts Options) (Result, error)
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

// Options configures [Model.Restore]. The zero value suits either kind.
type Options struct {
	// Update is the schedule. The local network takes Sync and Async.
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

	// Effort is the local network's speed against its accuracy.
	Effort local.Effort
	// Noise tells the local network what to expect. If nil, it is measured.
	Noise *local.Noise

	// Mask has ink over a torn or covered region, which the whole-image network
	// fills in from its references. The local network refuses a mask.
	Mask *hopfield.Pattern
	// KeepKnown leaves the pixels outside Mask exactly as they are.
	KeepKnown bool
}

// Result is the outcome of [Model.Restore].
type Result struct {
	Pattern *hopfield.Pattern
	Steps   int
	Energy  []float64

	// Recall is set by the whole-image network.
	Recall *Recall
	// Cleaning is set by the local network.
	Cleaning *Cleaning
}

// Recall is what only the whole-image network reports.
type Recall struct {
	Ending hopfield.Ending
	// Reference names the reference reached, if Ending is Stored or Inverse.
	Reference string
	Doubt     hopfield.Doubt
}

// Cleaning is what only the local network reports.
type Cleaning struct {
	// Noise is what was measured, or given in the options.
	Noise local.Noise
	// Spared counts the regions that were left alone.
	Spared int
}

// Whole is a whole-image memory as a Model.
type Whole struct{ Memory *hopfield.Memory }

// Kind returns KindWhole.
func (Whole) Kind() Kind { return KindWhole }

func (m Whole) String() string { return m.Memory.String() }

// Restore recalls a reference. An input whose size no reference has gives a
// [*hopfield.SizeError].
func (m Whole) Restore(ctx context.Context, noisy *hopfield.Pattern, o Options) (Result, error) {
	opts := hopfield.Options{
		Update: o.Update, Seed: o.Seed, MaxSteps: o.MaxSteps, Workers: o.Workers,
		RecordEnergy: o.RecordEnergy, Observe: o.Observe, Unknown: o.Mask,
	}
	if o.Mask != nil && o.KeepKnown {
		opts.Clamped = o.Mask.Clone()
		opts.Clamped.Invert()
	}
	r, err := m.Memory.Recall(ctx, noisy, opts)
	if err != nil {
		return Result{}, err
	}
	return Result{Pattern: r.Pattern, Steps: r.Steps, Energy: r.Energy, Recall: &Recall{r.Ending, r.Name, r.Doubt}}, nil
}

// Local is a local network as a Model.
type Local struct{ Network *local.Network }

// Builtin returns the model that needs no training.
func Builtin() Local { return Local{local.Builtin()} }

// Kind returns KindLocal.
func (Local) Kind() Kind { return KindLocal }

func (m Local) String() string { return m.Network.String() }

// Restore cleans an image of any size.
func (m Local) Restore(ctx context.Context, noisy *hopfield.Pattern, o Options) (Result, error) {
	if o.Mask != nil {
		return Result{}, errors.New("model: the local network stores no image to fill a mask from; use a whole-image model")
	}
	r, err := m.Network.Recall(ctx, noisy, local.Options{
		Effort: o.Effort, Update: o.Update, Noise: o.Noise, Seed: o.Seed, MaxSteps: o.MaxSteps, Workers: o.Workers,
		RecordEnergy: o.RecordEnergy, Observe: o.Observe,
	})
	if err != nil {
		return Result{}, err
	}
	return Result{Pattern: r.Pattern, Steps: r.Steps, Energy: r.Energy, Cleaning: &Cleaning{r.Noise, r.Spared}}, nil
}

func (m Local) payload() ([]byte, error) { return m.Network.MarshalBinary() }
