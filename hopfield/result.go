package hopfield

import "github.com/hopdenoise/hopdenoise/hopfield/internal/enum"

// Result is the outcome of one recall.
type Result struct {
	// Pattern is the final state.
	Pattern *Pattern
	// Ending says what kind of state that is.
	Ending Ending
	// Reference is the index in its [Network] of the first reference that
	// matches, if Ending is Stored or Inverse, and otherwise −1.
	Reference int
	// Name is that reference's name, in a network that belongs to a [Memory].
	Name string
	// Steps counts the steps taken, without the one that finds nothing to change.
	Steps int
	// Energy holds the energy at the start and after each step, if it was asked for.
	Energy []float64
	// Doubt says whether the input looks like more than a noisy copy of Pattern.
	Doubt Doubt
}

// Ending is how a recall ended.
type Ending int

// The endings.
const (
	Stored     Ending = iota // a fixed point that is a reference
	Inverse                  // a fixed point that is a reference with ink and paper swapped
	Spurious                 // any other fixed point
	TwoCycle                 // two states that lead to each other
	OutOfSteps               // still changing at Options.MaxSteps
)

var endingNames = []string{"stored", "inverse", "spurious", "two-cycle", "out-of-steps"}

func (e Ending) String() string { return enum.Name(e, endingNames) }

// MarshalText returns the ending's name.
func (e Ending) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText sets e to the ending that text names.
func (e *Ending) UnmarshalText(text []byte) error { return enum.Parse(e, "ending", endingNames, text) }
