package pipeline

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// A walker sorts what is below a folder into images, litter and refusals.
type walker struct {
	*folder
	outputs []string
	// above holds the folders that contain the one being read. A link to any
	// of them is a loop.
	above []fs.FileInfo
}

// walk fills in f, whose directory root describes. It follows links.
func walk(f *folder, root fs.FileInfo, outputs []string) error {
	w := walker{folder: f, outputs: outputs, above: parents(f.dir)}
	if err := w.readDir("", root); err != nil {
		return fmt.Errorf("cannot read %s: %w", f.dir, readError(err))
	}
	return nil
}

// parents returns the folders that contain dir, as far as they can be reached.
func parents(dir string) []fs.FileInfo {
	var found []fs.FileInfo
	for {
		dir += string(filepath.Separator) + ".." // not Join, which would undo a link
		info, err := os.Stat(dir)
		if err != nil || len(found) > 0 && os.SameFile(info, found[len(found)-1]) {
			return found
		}
		found = append(found, info)
	}
}

func (w *walker) readDir(dir string, info fs.FileInfo) error {
	entries, err := os.ReadDir(w.path(dir))
	w.above = append(w.above, info)
	for _, entry := range entries {
		w.visit(path.Join(dir, entry.Name()), entry.Type())
	}
	w.above = w.above[:len(w.above)-1]
	return err
}

func (w *walker) visit(name string, kind fs.FileMode) {
	if kind.IsRegular() {
		w.sortFile(name)
		return
	}
	info, err := os.Stat(w.path(name))
	switch {
	case err != nil:
		w.refuse(name, readError(err))
	case info.Mode().IsRegular():
		w.sortFile(name)
	case info.IsDir() && slices.ContainsFunc(w.outputs, func(out string) bool { return isFile(out, info) }):
		// Looked up afresh each time, since another shard may just have made it.
	case !info.IsDir() || isSystemFolder(path.Base(name)) ||
		slices.ContainsFunc(w.above, func(dir fs.FileInfo) bool { return os.SameFile(dir, info) }):
		w.litter = append(w.litter, name)
	default:
		if err := w.readDir(name, info); err != nil {
			w.refuse(name, readError(err))
		}
	}
}

// isSystemFolder reports whether a folder of this name holds the thumbnails,
// deleted files or bookkeeping of some other program.
func isSystemFolder(name string) bool {
	return name[0] == '.' || name == "__MACOSX" || name == "@eaDir" || name == "$RECYCLE.BIN"
}

// sortFile takes a file that is named like an image for one, so that a damaged
// image is a failure and never litter. Any other is judged by its first bytes.
func (w *walker) sortFile(name string) {
	base := path.Base(name)
	if _, isDraft := ownerOfDraft(base); isDraft {
		w.litter = append(w.litter, name)
		return
	}
	var err error
	if imageio.FormatOf(base) == 0 || base[0] == '.' {
		err = sniff(w.path(name))
	}
	switch {
	case err == nil:
		w.images = append(w.images, name)
	case errors.Is(err, imageio.ErrNotImage):
		w.litter = append(w.litter, name)
	default:
		w.refuse(name, readError(err))
	}
}

func (w *walker) refuse(name string, err error) {
	w.refused = append(w.refused, report.Problem{Name: name, Reason: Message(err)})
}

func sniff(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, imageio.SniffLen))
	if err == nil {
		_, err = imageio.Sniff(head)
	}
	return err
}
