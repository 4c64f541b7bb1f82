package hopfield

import "image"

// A Removal is something that a network took off a page, and that may have been writing.
type Removal struct {
	Box image.Rectangle
	// Doubt runs from 0 to 1. It rises with how close the decision was, and with the size of what went.
	Doubt float64
}
