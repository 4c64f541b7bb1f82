package output

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"

	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
)

// An Encoder writes pages to one file, as an [imageio.Writer] does.
type Encoder interface {
	Write(imageio.Page) error
	Close() error
}

// A PageWriter writes the pages of one input in order, to one file or to one each.
type PageWriter struct {
	// Names are the files, below the destination.
	Names []string
	// Sums are the SHA-256 of those that are complete.
	Sums []string

	plan       *Plan
	to         Destination
	task       Task
	stamp      Stamp
	newEncoder func(w io.Writer, format imageio.Format, comment string) Encoder

	encoder Encoder // of the file in hand
	draft   *draft  // nil for a stream
	sum     hash.Hash
}

// NewPageWriter returns the writer for a planned task whose input has so many
// pages. The caller must call Discard.
func (p *Plan) NewPageWriter(to Destination, t Task, pages int, stamp Stamp,
	newEncoder func(w io.Writer, format imageio.Format, comment string) Encoder,
) (*PageWriter, error) {
	w := &PageWriter{Names: t.Files(pages), plan: p, to: to, task: t, stamp: stamp, newEncoder: newEncoder}
	if to.stream != nil && w.splits() {
		return nil, fault.New(fault.Usage,
			"its %d pages do not fit one %v image on standard output; use {Format} tiff, or name an output folder",
			pages, imageio.FormatOf(t.Output))
	}
	return w, nil
}

func (w *PageWriter) splits() bool { return len(w.Names) > 1 }

// FileOf returns the index in Names of the file for the page at index.
func (w *PageWriter) FileOf(page int) int { return page % len(w.Names) }

// owner returns the path of the one file, or of the series.
func (w *PageWriter) owner() string {
	if w.splits() {
		return w.to.Path(string(w.task.Series()))
	}
	return w.to.Path(w.task.Output)
}

func (w *PageWriter) stampOf(file int) Stamp {
	stamp := w.stamp
	if w.splits() {
		stamp.Page = file + 1
	}
	return stamp
}

// Current reports whether the job resumes, and every file is there with the
// stamp that it would be given.
func (w *PageWriter) Current() bool {
	for i, name := range w.Names {
		path := w.to.Path(name)
		if _, found := w.plan.found[path]; !found || !w.plan.policy.Resume {
			return false
		}
		if stamp, _ := ReadStamp(path); stamp != w.stampOf(i) {
			return false
		}
	}
	return true
}

// Check returns an error if a file that must stay is in the way.
func (w *PageWriter) Check() error {
	for _, name := range w.Names {
		if err := w.plan.mayReplace(w.to.Path(name)); err != nil {
			return err
		}
	}
	return nil
}

// Write adds the next page.
func (w *PageWriter) Write(page imageio.Page) error {
	if err := w.open(); err != nil {
		return err
	}
	if err := w.encoder.Write(page); err != nil {
		return writeError(w.pathInHand(), err)
	}
	if w.splits() {
		return w.complete()
	}
	return nil
}

// Close moves the last file into place.
func (w *PageWriter) Close() error {
	if len(w.Sums) == len(w.Names) {
		return nil
	}
	if err := w.open(); err != nil {
		return err
	}
	return w.complete()
}

// DeleteStale deletes what an earlier run made when the input had other pages.
func (w *PageWriter) DeleteStale() error {
	stale := w.plan.stale[w.owner()]
	// Where no numbered file existed, the plan did not count the input's pages.
	if one := w.to.Path(w.task.Output); w.splits() && w.plan.found[one].page && isStampedPage(one) {
		stale = append(stale, one)
	}
	return deleteStale(stale, nil)
}

// Discard removes the file in hand, unless it was completed.
func (w *PageWriter) Discard() {
	if w.draft != nil {
		w.draft.discard()
	}
}

func (w *PageWriter) pathInHand() string { return w.to.Path(w.Names[len(w.Sums)]) }

func (w *PageWriter) open() (err error) {
	if w.encoder != nil {
		return nil
	}
	out := w.to.stream
	if out == nil {
		if w.draft, err = (File{w.plan, w.pathInHand(), w.owner()}).create(); err != nil {
			return err
		}
		out = w.draft.File
	}
	w.sum = sha256.New()
	w.encoder = w.newEncoder(io.MultiWriter(out, w.sum), imageio.FormatOf(w.task.Output),
		w.stampOf(len(w.Sums)).String())
	return nil
}

func (w *PageWriter) complete() error {
	if err := w.encoder.Close(); err != nil {
		return writeError(w.pathInHand(), err)
	}
	d := w.draft
	w.encoder, w.draft = nil, nil
	if d != nil {
		if err := d.commit(); err != nil {
			return err
		}
	}
	w.Sums = append(w.Sums, hex.EncodeToString(w.sum.Sum(nil)))
	return nil
}
