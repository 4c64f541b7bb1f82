package hopfield

import "github.com/hopdenoise/hopdenoise/hopfield/internal/enum"

// Update is the order in which a network updates its neurons.
type Update int

// The update schedules. Under Async and Sequential the energy never rises.
const (
	// Sync updates every neuron at once. It may end in a two-cycle.
	Sync Update = iota
	// Async updates neurons in turn, in a seeded random order. A step visits
	// each neuron once.
	Async
	// Sequential updates neurons in turn, in reading order.
	Sequential
	// Partial updates a seeded random fraction of the neurons at once.
	Partial
)

var updateNames = []string{"sync", "async", "sequential", "partial"}

func (u Update) String() string { return enum.Name(u, updateNames) }

// MarshalText returns the update schedule's name.
func (u Update) MarshalText() ([]byte, error) { return []byte(u.String()), nil }

// UnmarshalText sets u to the update schedule that text names.
func (u *Update) UnmarshalText(text []byte) error {
	return enum.Parse(u, "update schedule", updateNames, text)
}
