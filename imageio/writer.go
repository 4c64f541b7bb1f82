package imageio

import (
	"errors"
	"fmt"
	"io"

	"github.com/hopdenoise/hopdenoise/imageio/internal/netpbm"
	"github.com/hopdenoise/hopdenoise/imageio/internal/png"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
	"github.com/hopdenoise/hopdenoise/imageio/internal/tiff"
)

// A Writer writes a 1-bit file, a page at a time. It never seeks, and hands each
// page to its destination in one call, so that needs no buffering. The same
// pages always give the same bytes.
type Writer struct {
	dst     io.Writer
	format  Format
	written int64
}

// NewWriter returns a Writer of PNG, TIFF or PBM. PBM cannot hold a resolution.
func NewWriter(dst io.Writer, format Format) *Writer { return &Writer{dst: dst, format: format} }

// Write adds a page. Only a [Format.MultiPage] format takes more than one.
func (w *Writer) Write(page Page) (err error) {
	if w.written > 0 && !w.format.MultiPage() {
		return fmt.Errorf("a %v file holds one page; write tiff, or a file for each page", w.format)
	}
	if err := raster.CheckSize(page.Pattern.Size()); err != nil {
		return fmt.Errorf("cannot write the page: %w", err)
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	switch data, resolution := (*buffer)[:0], raster.Resolution(page.Resolution); w.format {
	case PNG:
		*buffer = png.Append(data, page.Pattern, resolution)
	case TIFF:
		*buffer, err = tiff.AppendPage(data, w.written, page.Pattern, resolution)
	case PBM:
		*buffer = netpbm.Append(data, page.Pattern)
	default:
		err = errUnwritable(w.format.String())
	}
	if err != nil {
		return err
	}
	n, err := w.dst.Write(*buffer)
	w.written += int64(n)
	return err
}

// Close completes the file. It does not close the destination.
func (w *Writer) Close() error {
	if w.written == 0 {
		return errors.New("cannot write an image file without a page")
	}
	if w.format != TIFF {
		return nil
	}
	_, err := io.WriteString(w.dst, tiff.End)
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

func errUnwritable(name string) error {
	return fmt.Errorf("cannot write the format %q; use png, tiff or pbm", name)
}
