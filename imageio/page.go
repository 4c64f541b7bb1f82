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
	// Pattern is the page's ink and paper. Only [Reader.Scan] may leave it nil.
	Pattern *hopfield.Pattern
	// Tones is the page in grey: upright, resized, with its corner at (0, 0) and
	// no gap between rows. It is nil for a 1-bit file that was not resized.
	// Writers ignore it.
	Tones      *image.Gray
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
	// Bilevel is set if the Page is sure to have a Pattern and no Tones.
	Bilevel bool
	// Memory is the most that [Reader.Scan] holds at once for the page, in
	// bytes, its result included. It leaves out garbage that awaits collection,
	// and the network by which [Reader.Page] decides tones, which needs about two
	// bytes for each pixel and 7 MB for each core.
	Memory int64
}
