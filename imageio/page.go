package imageio

import (
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// Resolution is in pixels per inch, across and down. Zero means unknown.
type Resolution struct{ X, Y float64 }

// Metadata is the descriptive text that a page keeps, in UTF-8. The fields are
// TIFF's, and PNG has a keyword for each.
type Metadata struct {
	DocumentName string // Title in PNG
	Description  string // ImageDescription in TIFF
	DateTime     string // Creation Time in PNG
	Artist       string // Author in PNG
	Copyright    string
}

// A Page is one image of a file. To write a cleaned page, replace its Pattern
// and keep the rest.
type Page struct {
	Pattern    *hopfield.Pattern
	Resolution Resolution
	// Aspect is set in place of Resolution if the file has oblong pixels but
	// names no unit. It is in pixels per unit, across and down.
	Aspect   Resolution
	Metadata Metadata
	// DamagedRows counts the rows of a fax that were garbled on the line or
	// never sent, and have been patched. Writers ignore it.
	DamagedRows int
}

// A Header is what is known of a page before it is decoded.
type Header struct {
	// Size, Resolution and Aspect are those that the Page will have.
	Size               image.Point
	Resolution, Aspect Resolution
	// Memory is the most that reading the page holds at once, in bytes, the
	// result included.
	Memory int64
}
