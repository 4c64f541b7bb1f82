package input

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/disk"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
)

// ParseList reads the paths for [Options.Only]: one on each line, or each ended
// by a NUL. The result is never nil.
func ParseList(data []byte, null bool) ([]string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	separators := "\r\n"
	if null {
		separators = "\x00"
	} else if strings.Contains(text, "\x00") {
		err = fault.New(fault.Usage, "it holds NUL bytes; if they end the names, add {Null}, or else save it as UTF-8")
	}
	paths := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	return append([]string{}, paths...), err
}

// locateAll returns the sorted names of the listed files, and limits the walk to
// the folders where other names could clash with them.
func (w *walker) locateAll(ctx context.Context, lines []string) (names []string) {
	w.wanted = map[string]bool{}
	for _, line := range lines {
		if ctx.Err() != nil {
			break
		}
		name, err := w.locate(line)
		// Editors and "Copy as path" add spaces and quotes, which few names have.
		if bare := strings.Trim(line, " \t\u00a0\""); errors.Is(err, fs.ErrNotExist) && bare != line {
			if bare == "" {
				continue
			}
			name, err = w.locate(bare)
		}
		if err != nil {
			w.Refused = append(w.Refused, Refusal{name, line, err})
			continue
		}
		names = append(names, name)
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			w.wanted[output.Fold(dir)] = true
		}
	}
	slices.Sort(names)
	w.unlocated = len(w.Refused)
	return slices.Compact(names)
}

// locate returns the name below the folder of a path that is relative to the
// folder, relative to the working directory, or absolute.
func (w *walker) locate(line string) (string, error) {
	exists := func(name string) bool {
		_, err := os.Lstat(w.Path(name))
		return err == nil
	}
	direct := filepath.ToSlash(filepath.Clean(line))
	isDirect := filepath.IsLocal(line) && exists(direct)
	name, below := w.nameOf(line)
	switch {
	case isDirect && below && name != direct && exists(name):
		return direct, fault.New(fault.Usage,
			"it may mean %s or %s; list its absolute path", w.Path(direct), w.Path(name))
	case isDirect:
		return direct, nil
	case below && exists(name):
		return name, nil
	case below:
		direct = name
	}
	if _, err := os.Lstat(line); err == nil {
		return direct, fault.New(fault.Outside, "it is not below %s; list only files of the input folder", w.Given)
	}
	return direct, fault.New(fault.Unreadable, "%v in %s", fs.ErrNotExist, w.Given)
}

// nameOf returns the name below the folder of a path, if it leads there as it is
// spelled or through links.
func (w *walker) nameOf(file string) (string, bool) {
	file = disk.Resolve(file)
	for _, expand := range []func(string) (string, error){filepath.Abs, disk.Real} {
		root, rootErr := expand(w.dir)
		dir, dirErr := expand(filepath.Dir(file))
		name, err := filepath.Rel(root, filepath.Join(dir, filepath.Base(file)))
		if errors.Join(rootErr, dirErr, err) == nil && filepath.IsLocal(name) {
			return filepath.ToSlash(name), true
		}
	}
	return "", false
}

// keepOnly narrows what the walk found to the listed names. A listed file that is
// no image fails, since the caller expects an output for it.
func (w *walker) keepOnly(ctx context.Context, listed []string) error {
	seen := w.Images
	w.Images, w.PassedOver, w.Refused = nil, nil, w.Refused[:w.unlocated]
	known := map[string]bool{".": false} // by folder
	var inOutput func(dir string) bool
	inOutput = func(dir string) bool {
		if _, ok := known[dir]; !ok {
			known[dir] = inOutput(path.Dir(dir)) || w.isAmong(w.options.Outputs, dir)
		}
		return known[dir]
	}
	for _, name := range listed {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		info, err := os.Stat(w.Path(name))
		if err == nil && (!info.Mode().IsRegular() || inOutput(path.Dir(name))) {
			w.PassedOver = append(w.PassedOver, name)
			continue
		}
		if err == nil {
			err = checkImage(w.Path(name))
		}
		if err != nil {
			w.refuse(name, err)
		} else {
			w.Images = append(w.Images, name)
		}
	}
	w.All = append(append([]string{}, seen...), w.Images...)
	slices.Sort(w.All)
	w.All = slices.Compact(w.All)
	return nil
}
