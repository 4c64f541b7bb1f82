package local

import (
	"fmt"
	"slices"
	"strings"
)

// Effort trades speed against errors, by the size of the network.
type Effort int

// The efforts.
const (
	// Default cleans a page in tens of milliseconds.
	Default Effort = iota
	// Fast is one step of a small network, at the speed of a median filter.
	Fast
	// Best is a wide network that leaves the fewest errors.
	Best
)

var effortNames = []string{"default", "fast", "best"}

func (e Effort) String() string {
	if e.check() != nil {
		return fmt.Sprintf("Effort(%d)", int(e))
	}
	return effortNames[e]
}

// MarshalText returns the effort's name.
func (e Effort) MarshalText() ([]byte, error) { return []byte(e.String()), e.check() }

// UnmarshalText sets e to the effort that text names.
func (e *Effort) UnmarshalText(text []byte) error {
	i := slices.Index(effortNames, string(text))
	if i < 0 {
		return fmt.Errorf("local: no effort is called %q; use one of %s", text, strings.Join(effortNames, ", "))
	}
	*e = Effort(i)
	return nil
}

func (e Effort) check() error {
	if e < 0 || int(e) >= len(effortNames) {
		return fmt.Errorf("local: %d is not an effort", int(e))
	}
	return nil
}
