package record

import (
	"context"
	"errors"
	"path/filepath"
	"sync"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/batch"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/disk"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
	"github.com/hopdenoise/hopdenoise/pipeline/sheet"
)

// Sheets are a book of comparison sheets, and the files that it goes to. Write
// and Close do nothing if it is nil.
type Sheets struct {
	options sheet.Options
	files   *output.Sheets

	mu   sync.Mutex
	book *sheet.Book // opened by the first row
	err  error
}

// NewSheets returns sheets that go to planned files. The caller must close them.
func NewSheets(files *output.Sheets, options sheet.Options) *Sheets {
	return &Sheets{options: options, files: files}
}

// PlanSheets is [NewSheets] for the sheets of a folder. It returns nil if dir is empty.
func PlanSheets(plan *output.Plan, dir, suffix string, options sheet.Options) *Sheets {
	if dir == "" {
		return nil
	}
	return NewSheets(plan.Sheets(output.NewSeries(filepath.Join(disk.Resolve(dir), "sheet.png"), suffix+"-"), ""),
		options)
}

// Add draws a row. It keeps any error for Write, since that is no fault of the
// row's images.
func (s *Sheets) Add(row sheet.Row) {
	s.mu.Lock()
	if s.book == nil && s.err == nil {
		s.book, s.err = sheet.New(s.options)
	}
	usable := s.err == nil
	s.mu.Unlock()
	if !usable {
		return
	}
	if err := s.book.Add(row); err != nil {
		s.mu.Lock()
		s.err = err
		s.mu.Unlock()
	}
}

// Write tries every sheet, and returns every failure. If there is none, it
// deletes the sheets left from an earlier run.
func (s *Sheets) Write(ctx context.Context, monitor *batch.Monitor) error {
	if s == nil {
		return nil
	}
	if s.book == nil || s.err != nil {
		return s.err
	}
	var errs []error // one for each sheet tried
	err := s.book.Write(ctx, func(number, count int, png []byte) error {
		err := s.files.Write(number, count, png)
		s.mu.Lock()
		defer s.mu.Unlock()
		errs = append(errs, err)
		monitor.Progress("drawing sheets", len(errs), count)
		return nil
	})
	if err = errors.Join(append(errs, err)...); err != nil {
		return err
	}
	return s.files.DeleteStale()
}

// Written returns the paths of the sheets that were written, in order.
func (s *Sheets) Written() []string { return s.files.Written() }

// Close frees the book.
func (s *Sheets) Close() {
	if s != nil && s.book != nil {
		s.book.Close()
		s.book = nil
	}
}
