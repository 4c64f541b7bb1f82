package output

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
)

// A File is a planned output.
type File struct {
	plan        *Plan
	path, owner string
}

// Path returns where the file goes.
func (f File) Path() string { return f.path }

func (f File) create() (*draft, error) {
	if err := f.plan.mayReplace(f.path); err != nil {
		return nil, err
	}
	_, replace := f.plan.found[f.path]
	return f.plan.system.newDraft(f.path, f.owner, replace)
}

// Write makes the file hold all that write writes, or leaves it as it was.
func (f File) Write(write func(io.Writer) error) error {
	d, err := f.create()
	if err != nil {
		return err
	}
	if err := write(d); err != nil {
		d.discard()
		return writeError(f.path, err)
	}
	return d.commit()
}

// WritePicture stamps a PNG file that is a drawing and no page, and writes it.
func (f File) WritePicture(png []byte) error {
	return f.Write(func(w io.Writer) error { return writeWithChunks(w, png, textChunk(pictureStamp)) })
}

// WriteStream is [File.Write] for standard output.
func WriteStream(stdout io.Writer, write func(io.Writer) error) error {
	return writeError(Stream, write(stdout))
}

// deleteStale deletes earlier outputs, apart from those in the sorted list of
// files just written.
func deleteStale(stale, written []string) error {
	var errs []error
	for _, old := range stale {
		if _, rewritten := slices.BinarySearch(written, old); rewritten {
			continue
		}
		// The plan may be hours old, and someone may have put a file there since.
		if _, stamped := ReadStamp(old); !stamped || isLink(old) {
			continue
		}
		if err := os.Remove(old); err != nil && !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, fault.New(fault.Unwritable, "cannot delete the outdated %s: %v", old, fault.Cause(err)))
		}
	}
	return errors.Join(errs...)
}

// Sheets are a planned series of sheets.
type Sheets struct {
	plan   *Plan
	series Series
	alone  string

	mu      sync.Mutex
	written []string
}

// Write writes one of count sheets, counting from 1. It is safe for concurrent use.
func (s *Sheets) Write(number, count int, png []byte) error {
	file := File{s.plan, s.series.File(number, count), string(s.series)}
	if count == 1 && s.alone != "" {
		file = File{s.plan, s.alone, s.alone}
	}
	if err := file.WritePicture(png); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	at, _ := slices.BinarySearch(s.written, file.path)
	s.written = slices.Insert(s.written, at, file.path)
	return nil
}

// Written returns the paths written, in order.
func (s *Sheets) Written() []string { return s.written }

// DeleteStale deletes the sheets left from an earlier run, which would pass for
// part of this one.
func (s *Sheets) DeleteStale() error {
	return deleteStale(slices.Concat(s.plan.stale[string(s.series)], s.plan.stale[s.alone]), s.written)
}
