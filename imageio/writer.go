package imageio

import (
	"cmp"
	"fmt"
	"io"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// The shortest and longest [Writer.Comment], in bytes.
const (
	MinComment = raster.MinComment
	MaxComment = raster.MaxComment
)

// A Writer writes a 1-bit file, a page at a time. It never seeks, and hands each
// page to its destination in one call, so that needs no buffering. The same
// pages always give the same bytes. Set its fields before the first page.
type Writer struct {
	// Comment, unless empty, is one line of printable ASCII that goes
	// into the file where [ReadComment] finds it.
	Comment string
	// Fast spends less time on compressing a PNG, which comes out larger.
	Fast bool

	dst     io.Writer
	format  Format
	encoder raster.Encoder // nil until a page has been written
}

// NewWriter returns a Writer of a [Format.Writable] format. PBM cannot hold a
// resolution or metadata.
func NewWriter(dst io.Writer, format Format) *Writer { return &Writer{dst: dst, format: format} }

// Write adds a page's Pattern. Only a [Format.MultiPage] format takes more than one.
func (w *Writer) Write(page Page) error {
	switch {
	case !w.format.Writable():
		return errUnwritable(w.format.String())
	case w.dst == nil:
		return errorOf(ErrInvalid, "cannot write to a nil destination")
	case w.encoder != nil && !w.format.MultiPage():
		return errorOf(ErrManyPages, "a %v file holds one page; write tiff, or a file for each page", w.format)
	}
	if err := cmp.Or(checkComment(w.Comment), checkPattern(page)); err != nil {
		return err
	}
	if w.encoder == nil {
		w.encoder = w.format.codec().newEncoder(raster.Settings{Comment: w.Comment, Fast: w.Fast})
	}
	return w.emit(func(dst []byte) ([]byte, error) {
		return w.encoder.AppendPage(dst, raster.Output{
			Bits:       page.Pattern,
			Resolution: raster.Resolution(page.Resolution),
			Aspect:     raster.Resolution(page.Aspect),
			Metadata:   raster.Metadata(page.Metadata),
		})
	})
}

func checkComment(text string) error {
	if text != "" && !raster.IsComment(text) {
		return errorOf(ErrInvalid, "the comment %q is not %d to %d characters of printable ASCII",
			text, MinComment, MaxComment)
	}
	return nil
}

func checkPattern(page Page) error {
	if page.Pattern == nil || page.Pattern.Len() == 0 {
		return errorOf(ErrInvalid, "cannot write a page whose pattern is nil or empty")
	}
	if err := raster.CheckSize(page.Pattern.Size()); err != nil {
		return fmt.Errorf("cannot write the page: %w", err)
	}
	return nil
}

// Close completes the file. It does not close the destination.
func (w *Writer) Close() error {
	if w.encoder == nil {
		return errorOf(ErrInvalid, "cannot write an image file without a page")
	}
	return w.emit(w.encoder.AppendEnd)
}

// emit writes what appendTo adds to a pooled buffer.
func (w *Writer) emit(appendTo func([]byte) ([]byte, error)) (err error) {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	if *buffer, err = appendTo((*buffer)[:0]); err == nil && len(*buffer) > 0 {
		_, err = w.dst.Write(*buffer)
	}
	return err
}

// Encode writes a whole file of the given pages.
func Encode(dst io.Writer, format Format, pages ...Page) error {
	w := NewWriter(dst, format)
	for _, page := range pages {
		if err := w.Write(page); err != nil {
			return err
		}
	}
	return w.Close()
}

// ReadComment returns the [Writer.Comment] of a file of the given size, or ""
// if it has none. It decodes nothing, so the rest of the file may be damaged,
// and its only errors are those of reading.
//
// It looks only where a Writer puts the comment: in the first [SniffLen] bytes
// of an image, and at the end of a PDF. A copy that an editor has saved has its comment
// elsewhere, as a rule, and so has none. Another program's text may lie in that
// place, so start a comment with words that can be recognized.
func ReadComment(file io.ReaderAt, size int64) (string, error) {
	if file == nil || size < 0 {
		return "", errorOf(ErrInvalid, "cannot read a comment from a nil file or a negative size")
	}
	src := raster.OnDisk(file, size)
	head, err := src.Head(SniffLen)
	if err != nil {
		return "", err
	}
	find := sniff(head).codec().comment
	if find == nil {
		return "", nil
	}
	text, err := find(src)
	if !raster.IsComment(text) {
		return "", err
	}
	return text, err
}
