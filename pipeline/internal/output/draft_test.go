package output

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	got := map[string]string{}
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		got[entry.Name()] = string(data)
	}
	if !maps.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

// planned returns the file at path in a plan that has started.
func planned(t *testing.T, s system, policy Policy, path string) (File, error) {
	plan := NewPlan(policy)
	plan.system = s
	file := plan.File(path, IsPicture)
	_, err := plan.Start(t.Context())
	return file, err
}

func TestAFailedWriteLeavesTheOldFileAndNothingElse(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	must(t, os.WriteFile(path, []byte("old"), 0o666))
	file, err := planned(t, hostSystem(), Policy{Overwrite: true}, path)
	must(t, err)
	err = file.Write(func(w io.Writer) error { return errors.Join(text("half")(w), syscall.ENOSPC) })
	if fault.CodeOf(err) != fault.Unwritable || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
	wantFiles(t, dir, map[string]string{"a": "old"})
}

func TestAFileThatAppearsAfterThePlanIsKept(t *testing.T) {
	for _, policy := range []Policy{{}, {Overwrite: true}} {
		dir := t.TempDir()
		file, err := planned(t, hostSystem(), policy, filepath.Join(dir, "a"))
		must(t, err)
		err = file.Write(func(io.Writer) error { return os.WriteFile(file.Path(), []byte("theirs"), 0o666) })
		if fault.CodeOf(err) != fault.Exists {
			t.Errorf("got %v", err)
		}
		wantFiles(t, dir, map[string]string{"a": "theirs"})
	}
}

func TestWhereLinksAreForbiddenAFileIsRenamed(t *testing.T) {
	dir, s := t.TempDir(), hostSystem()
	s.link = func(*os.File, string) error { return syscall.EPERM }
	file, err := planned(t, s, Policy{}, filepath.Join(dir, "a"))
	must(t, err)
	must(t, file.Write(text("whole")))
	wantFiles(t, dir, map[string]string{"a": "whole"})
}

func TestAKilledRunsDraftGoesAndAnotherShardsStays(t *testing.T) {
	dir := t.TempDir()
	var last string
	for _, name := range []string{"ours", "theirs"} {
		d, err := hostSystem().newDraft(filepath.Join(dir, name), name, true)
		must(t, err)
		must(t, d.Close())
		last = filepath.Base(d.Name())
	}
	_, err := planned(t, hostSystem(), Policy{}, filepath.Join(dir, "ours"))
	must(t, err)
	wantFiles(t, dir, map[string]string{last: ""})
}

// errPathNotFound is Windows's error both for a missing parent and for a parent
// that is a file. There it is both ENOTDIR and ErrNotExist.
type errPathNotFound struct{}

func (errPathNotFound) Error() string { return "The system cannot find the path specified." }

func (errPathNotFound) Is(target error) bool {
	return errors.Is(target, fs.ErrNotExist) || errors.Is(target, syscall.ENOTDIR)
}

func withWindowsErrors[T any](call func(string) (T, error)) func(string) (T, error) {
	return func(path string) (T, error) {
		result, err := call(path)
		if err != nil {
			err = &fs.PathError{Op: "open", Path: path, Err: errPathNotFound{}}
		}
		return result, err
	}
}

func TestANestedOutputWithWindowsErrors(t *testing.T) {
	dir := t.TempDir()
	windows := system{withWindowsErrors(os.ReadDir), withWindowsErrors(os.Stat), withWindowsErrors(os.Lstat), giveName}
	file, err := planned(t, windows, Policy{}, filepath.Join(dir, "out", "clean", "a"))
	must(t, err)
	must(t, file.Write(text("page")))
	wantFiles(t, filepath.Join(dir, "out", "clean"), map[string]string{"a": "page"})

	_, err = planned(t, windows, Policy{}, filepath.Join(file.Path(), "below", "b"))
	if err == nil || !strings.Contains(err.Error(), "the file "+file.Path()+" stands where a folder is needed") {
		t.Errorf("below a file: got %v", err)
	}
}

func TestADiskIsAskedWhetherItFoldsNames(t *testing.T) {
	for name, test := range map[string]struct {
		spell func(string) string
		folds bool
	}{
		"exact":  {func(name string) string { return name }, false},
		"case":   {strings.ToLower, true},
		"accent": {strings.NewReplacer("e\u0301", "\u00e9").Replace, true},
	} {
		dir, s := t.TempDir(), hostSystem()
		s.lstat = func(path string) (fs.FileInfo, error) {
			entries, _ := os.ReadDir(filepath.Dir(path))
			for _, entry := range entries {
				if test.spell(entry.Name()) == test.spell(filepath.Base(path)) {
					return entry.Info()
				}
			}
			return nil, fs.ErrNotExist
		}
		folds := func() bool { return s.folds(filepath.Join(dir, "not", "yet")) }
		if got := Name([]string{"Page.png", "page.png"}, 0, folds)[1].Output; (got != "page.png") != test.folds {
			t.Errorf("%s: page.png goes to %s", name, got)
		}
		wantFiles(t, dir, nil)
	}
}

func TestOnlyAWholeStampIsOne(t *testing.T) {
	for _, want := range []Stamp{
		{Input: "ab", Settings: "cd"}, {Input: "ab", Settings: "cd", Page: 12}, {Picture: true},
	} {
		if got, ok := parseStamp(want.String()); !ok || got != want {
			t.Errorf("%v came back as %+v", want, got)
		}
	}
	for _, text := range []string{
		"", "hopdenoise", "hopdenoise input=ab", "hopdenoise input=ab settings=cd, retouched", "GIMP",
	} {
		if got, ok := parseStamp(text); ok {
			t.Errorf("%q was taken for %+v", text, got)
		}
	}
}
