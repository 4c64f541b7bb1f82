package imageio

import (
	"io"

	"github.com/hopdenoise/hopdenoise/imageio/internal/pdf"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// Errors about PDF files, for [errors.Is].
var (
	// ErrLocked is for a file that needs [Options.Password], and ErrWrongPassword
	// for one that it does not open.
	ErrLocked        = pdf.ErrLocked
	ErrWrongPassword = pdf.ErrWrongPassword
	// ErrSigned is for a signed file that is opened with [Options.Scans].
	ErrSigned = pdf.ErrSigned
)

// Untouched lists the pages of a PDF that a [Rewriter] keeps as they are,
// counting from 1.
type Untouched struct {
	// NotScans are pages of text or drawings, and blank ones.
	NotScans []int
	// Layered are scans that cannot be replaced safely.
	Layered []int
}

// pdfScans is a document that is open to be rewritten.
type pdfScans struct {
	document  *pdf.Document
	list      []*pdf.Scan
	untouched pdf.Untouched
}

func openPDF(r *Reader) (pages []raster.Page, err error) {
	document, err := pdf.Open(r.src, r.options.Password)
	if err != nil {
		return nil, err
	}
	if !r.options.Scans {
		return document.Pages(), nil
	}
	r.scans = &pdfScans{document: document}
	r.scans.list, r.scans.untouched, err = document.Scans()
	for _, scan := range r.scans.list {
		pages = append(pages, scan.Page)
	}
	return pages, err
}

// Untouched returns the pages that [Options.Scans] has left out.
func (r *Reader) Untouched() Untouched {
	if r.scans == nil {
		return Untouched{}
	}
	return Untouched(r.scans.untouched)
}

// A Rewriter writes a PDF again with new pixels in its scans. All else stays as
// it is, and a locked file keeps its passwords. The same file and pages always
// give the same bytes.
type Rewriter struct {
	// Comment is as [Writer.Comment].
	Comment string

	reader  *Reader
	dst     io.Writer
	copy    *pdf.Rewriter // nil until the first call
	written int
}

// NewRewriter returns a Rewriter of the PDF that r opened with [Options.Scans].
// Keep r open until the Rewriter is closed.
func NewRewriter(dst io.Writer, r *Reader) *Rewriter { return &Rewriter{reader: r, dst: dst} }

func (w *Rewriter) start() error {
	if w.dst == nil || w.reader == nil || w.reader.scans == nil {
		return errorOf(ErrInvalid, "a Rewriter needs a destination, and an open PDF that was read with Options.Scans")
	}
	if w.copy == nil {
		w.copy = w.reader.scans.document.NewRewriter(w.dst)
	}
	return checkComment(w.Comment)
}

// Write puts a page's Pattern in the place of the Reader's next page. If it is
// nil, the scan stays as it is. So does a 1-bit scan that was read and has not
// changed.
func (w *Rewriter) Write(page Page) error {
	if err := w.start(); err != nil {
		return err
	}
	if w.written == w.reader.Len() {
		return errorOf(ErrManyPages, "the PDF has only %d scans to replace", w.written)
	}
	if w.written++; page.Pattern == nil {
		return nil
	}
	if err := checkPattern(page); err != nil {
		return err
	}
	return w.explain(w.copy.Replace(w.reader.scans.list[w.written-1], page.Pattern))
}

// Close copies the rest of the document, with any scans that were not written.
// It does not close the destination.
func (w *Rewriter) Close() error {
	if err := w.start(); err != nil {
		return err
	}
	return w.explain(w.copy.Close(w.Comment))
}

// explain words damage that shows only as the file is copied.
func (w *Rewriter) explain(err error) error {
	if w.copy.WriteErr() == nil {
		w.reader.explain(&err)
	}
	return err
}
