package layered

import (
	"errors"
	"fmt"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/enum"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
)

// Options say how to recall. The zero value is right for most pages.
type Options struct {
	// Fast has [Network.Binarize] use a small network.
	Fast bool
	// Scale, from 2 to [MaxScale], has [Network.Binarize] enlarge the page so many times.
	Scale int
	// Strength says how readily [Network.Despeckle] removes a mark.
	Strength Strength
	// Update is [hopfield.Sync], which updates a layer at once, or [hopfield.Async], which takes
	// its rows in an order drawn from Seed. No two neurons of a layer are joined, so both end in the same state.
	Update hopfield.Update
	Seed   uint64
	// Workers is the number of goroutines that share the page; zero means one for each core.
	Workers int
}

// MaxScale is the highest [Options.Scale].
const MaxScale = 8

var errNoPage = errors.New("layered: the page is nil")

// Validate reports whether the options can be used.
func (o Options) Validate() error {
	switch {
	case o.Update != hopfield.Sync && o.Update != hopfield.Async:
		return fmt.Errorf("layered: the layered network updates sync or async, not %v", o.Update)
	case o.Scale < 0 || o.Scale > MaxScale:
		return fmt.Errorf("layered: the scale is %d; give one from 1 to %d", o.Scale, MaxScale)
	case o.Strength < 0 || int(o.Strength) >= len(strengthNames):
		return fmt.Errorf("layered: %d is not a strength", int(o.Strength))
	}
	return nil
}

func (o Options) schedule() pyramid.Schedule {
	return pyramid.Schedule{Async: o.Update == hopfield.Async, Seed: o.Seed, Workers: o.Workers}
}

func strokePart(fast bool) Part {
	if fast {
		return FastStrokes
	}
	return Strokes
}

// Strength is how readily marks are removed as dirt.
type Strength int

// The strengths.
const (
	// Normal removes what is clearly dirt.
	Normal Strength = iota
	// Off removes nothing.
	Off
	// Gentle removes only what is all but certainly dirt, and never cuts into a mark.
	Gentle
	// Strong removes what is likely to be dirt, and with it a few real dots.
	Strong
)

var strengthNames = []string{"normal", "off", "gentle", "strong"}

func (s Strength) String() string { return enum.Name(s, strengthNames) }

// MarshalText returns the strength's name.
func (s Strength) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText sets s to the strength that text names.
func (s *Strength) UnmarshalText(text []byte) error {
	return enum.Parse(s, "strength", strengthNames, text)
}
