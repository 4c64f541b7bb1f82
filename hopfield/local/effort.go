package local

import (
	"fmt"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/enum"
)

// Effort trades speed against errors, by the size of the network.
type Effort int

// The efforts.
const (
	// Default suits most pages.
	Default Effort = iota
	// Fast is one step of a small network.
	Fast
	// Best is a wide network that, once trained, leaves the fewest errors.
	Best
)

var effortNames = []string{"default", "fast", "best"}

func (e Effort) String() string { return enum.Name(e, effortNames) }

// MarshalText returns the effort's name.
func (e Effort) MarshalText() ([]byte, error) { return []byte(e.String()), e.check() }

// UnmarshalText sets e to the effort that text names.
func (e *Effort) UnmarshalText(text []byte) error {
	return enum.Parse(e, "effort", effortNames, text)
}

func (e Effort) check() error {
	if e < 0 || int(e) >= len(effortNames) {
		return fmt.Errorf("local: %d is not an effort", int(e))
	}
	return nil
}
