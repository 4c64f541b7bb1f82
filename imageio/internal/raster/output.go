package raster

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// Metadata is the descriptive text of a page, in UTF-8. Package imageio
// publishes it and documents the fields.
type Metadata struct {
	DocumentName, Description, DateTime, Artist, Copyright string
}

// Fields returns the fields in the order of their declaration.
func (m *Metadata) Fields() [5]*string {
	return [...]*string{&m.DocumentName, &m.Description, &m.DateTime, &m.Artist, &m.Copyright}
}

// Text converts stored text to UTF-8, taking it for Windows-1252 if it is not
// that already. A NUL, which separates several strings, becomes a line end.
func Text(stored []byte) string {
	if !utf8.Valid(stored) {
		stored, _ = charmap.Windows1252.NewDecoder().Bytes(stored) // every byte has a meaning
	}
	return strings.ReplaceAll(strings.TrimRight(string(stored), "\x00 "), "\x00", "\n")
}

// The lengths that a comment may have, in bytes. TIFF keeps a shorter text in
// its directory, away from the head of the file.
const (
	MinComment = 4
	MaxComment = 512
)

// IsComment reports whether text is short, printable ASCII.
func IsComment(text string) bool {
	return MinComment <= len(text) && len(text) <= MaxComment &&
		!strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c > '~' })
}

// An Output is a page to be written.
type Output struct {
	Bits       *hopfield.Pattern
	Resolution Resolution
	Aspect     Resolution // used only if Resolution is unknown
	Metadata   Metadata
}

// Settings apply to the whole of a file that is written.
type Settings struct {
	Comment string // is empty, or passes IsComment
	Fast    bool   // prefer speed to a small file
}

// An Encoder makes the bytes of one file, in order.
type Encoder interface {
	// AppendPage appends the next page to dst, after the file's header if it
	// is the first.
	AppendPage(dst []byte, page Output) ([]byte, error)
	// AppendEnd appends what follows the last page.
	AppendEnd(dst []byte) ([]byte, error)
}
