package pipeline

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hopdenoise/hopdenoise/imageio"
)

// A destination is where a job's images go: into a folder, or down a stream.
type destination struct {
	dir    string
	stream io.Writer
}

func (d destination) path(name string) string {
	return filepath.Join(d.dir, filepath.FromSlash(name))
}

// route names the outputs of this shard's share of in.
func (j *job) route(in *folder, out string) ([]task, destination, error) {
	tasks, to := nameOutputs(in.images, j.Format), destination{dir: out}
	switch {
	case out == "":
		return nil, to, errNoOutput
	case out == Stream && !in.single:
		return nil, to, fmt.Errorf("%s is a folder, and standard output takes one image; name an output folder", in.given)
	case out == Stream && j.Stdout == nil:
		return nil, to, errNoStdout
	case out == Stream:
		to = destination{stream: j.Stdout}
	case in.single && namesFile(out):
		format := writableFormat(out)
		if format == 0 {
			return nil, to, fmt.Errorf("cannot write %s: hopdenoise writes 1-bit images, so end the name in .png, .tif or .pbm", out)
		}
		if j.Format != 0 && j.Format != format {
			return nil, to, fmt.Errorf("%s is not a name for a %v file; change its extension, or leave out --format", out, j.Format)
		}
		to.dir, tasks[0].output = filepath.Dir(out), filepath.Base(out)
	case namesFile(out):
		return nil, to, fmt.Errorf("%s is a folder, and each of its images gets a file of its own; name an output folder in place of %s", in.given, out)
	}
	return j.share(tasks), to, nil
}

// namesFile reports whether whoever gave path as an output expects one file of
// pictures there, and would be surprised by a folder of that name.
func namesFile(path string) bool {
	return (imageio.FormatOf(path) != 0 || strings.EqualFold(filepath.Ext(path), ".pdf")) && !isDir(path)
}

var (
	errNoOutput = errors.New("the output's name is empty; name a file or folder to write to")
	errNoStdout = errors.New("the output is - but Options.Stdout is nil")
)

func streamError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write to standard output: %w", cause(err))
}

// share keeps the tasks that fall to this shard.
func (j *job) share(tasks []task) []task {
	return slices.DeleteFunc(tasks, func(t task) bool { return !j.Shard.holds(t.input) })
}

// A pageWriter writes the pages of one input, to one file or to one each.
type pageWriter struct {
	to      destination
	task    task
	names   []string
	pages   int
	replace bool
	draft   *draft
	encoder *imageio.Writer
}

func (j *job) newPageWriter(to destination, t task, pages int) (*pageWriter, error) {
	w := &pageWriter{to: to, task: t, names: t.outputs(pages), pages: pages, replace: j.replaces()}
	if to.stream != nil && len(w.names) > 1 {
		return nil, fmt.Errorf("its %d pages do not fit one %v image on standard output; pass --format tiff, or name an output folder",
			pages, imageio.FormatOf(t.output))
	}
	return w, nil
}

// name returns the file that the page at index goes to.
func (w *pageWriter) name(index int) string { return w.names[index%len(w.names)] }

// write adds a page, and moves its file into place if that completes it.
func (w *pageWriter) write(index int, page imageio.Page) error {
	path := w.to.path(w.name(index))
	if w.encoder == nil {
		if err := w.open(path); err != nil {
			return err
		}
	}
	err := w.encoder.Write(page)
	if err == nil && index+1 < w.pages && len(w.names) == 1 {
		return nil
	}
	if err == nil {
		err = w.encoder.Close()
	}
	switch {
	case err != nil && w.draft == nil:
		return streamError(err)
	case err != nil:
		return writeError(path, err)
	case w.draft != nil:
		err = w.draft.commit()
	}
	w.draft, w.encoder = nil, nil
	return err
}

func (w *pageWriter) open(path string) (err error) {
	out := w.to.stream
	if out == nil {
		owner := path
		if len(w.names) > 1 {
			owner = string(w.task.pages())
		}
		if w.draft, err = newDraft(path, owner, w.replace); err != nil {
			return err
		}
		out = w.draft.File
	}
	w.encoder = imageio.NewWriter(out, imageio.FormatOf(w.task.output))
	return nil
}

// close removes the file in hand, unless it was completed.
func (w *pageWriter) close() {
	if w.draft != nil {
		w.draft.discard()
	}
}
