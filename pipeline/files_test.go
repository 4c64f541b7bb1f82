package pipeline

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// This file holds the helpers that make and read the tests' folders.

// files maps paths below a folder to their contents.
type files map[string]string

// picture returns one of many unrelated patterns.
func picture(seed uint64) *hopfield.Pattern {
	return noise.Add(hopfield.NewPattern(40, 30), noise.Flip, 0.5, seed)
}

func encode(t testing.TB, format imageio.Format, patterns ...*hopfield.Pattern) string {
	t.Helper()
	pages := make([]imageio.Page, len(patterns))
	for i, p := range patterns {
		pages[i] = imageio.Page{Pattern: p, Resolution: imageio.Resolution{X: 204, Y: 98}}
	}
	var data bytes.Buffer
	must(t, imageio.Encode(&data, format, pages...))
	return data.String()
}

func png(t testing.TB, seed uint64) string { return encode(t, imageio.PNG, picture(seed)) }

// fax returns a TIFF file with pictures 1, 2 and 3.
func fax(t testing.TB) string { return encode(t, imageio.TIFF, picture(1), picture(2), picture(3)) }

// pictures returns count images, called 0.png, 1.png and so on.
func pictures(t testing.TB, count int) files {
	f := files{}
	for i := range count {
		f[fmt.Sprint(i, ".png")] = png(t, uint64(i))
	}
	return f
}

func (f files) writeTo(t testing.TB, dir string) string {
	t.Helper()
	for name, data := range f {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(data), 0o666))
	}
	return dir
}

func (f files) write(t testing.TB) string { return f.writeTo(t, t.TempDir()) }

func (f files) names() []string { return slices.Sorted(maps.Keys(f)) }

func readFiles(t testing.TB, dir string) files {
	t.Helper()
	f := files{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var data []byte
			data, err = os.ReadFile(filepath.Join(dir, name))
			f[name] = string(data)
		}
		return err
	}))
	return f
}

// readImages is readFiles with the stamps taken out of the images.
func readImages(t testing.TB, dir string) files {
	t.Helper()
	f := readFiles(t, dir)
	for name, data := range f {
		f[name] = unstamped(t, data)
	}
	return f
}

func unstamped(t testing.TB, data string) string {
	t.Helper()
	r, err := imageio.NewReader(strings.NewReader(data), imageio.Options{})
	if err != nil {
		return data
	}
	pages := make([]imageio.Page, r.Len())
	for i := range pages {
		pages[i], err = r.Page(i)
		must(t, err)
	}
	var plain bytes.Buffer
	must(t, imageio.Encode(&plain, r.Format(), pages...))
	return plain.String()
}

func readPattern(t testing.TB, path ...string) *hopfield.Pattern {
	t.Helper()
	page, err := imageio.ReadFile(filepath.Join(path...), imageio.Options{})
	must(t, err)
	return page.Pattern
}

func link(t testing.TB, target string, path ...string) string {
	t.Helper()
	if err := os.Symlink(target, filepath.Join(path...)); err != nil {
		t.Skipf("cannot make links here: %v", err)
	}
	return filepath.Join(path...)
}

// copyImages writes the images of in to out with no noise added.
func copyImages(t testing.TB, in, out string, options Options) (Tally, error) {
	return Noise(t.Context(), in, out, NoiseOptions{Options: options})
}

// mustCopy is copyImages for a job that must start.
func mustCopy(t testing.TB, in, out string, options Options) Tally {
	t.Helper()
	tally, err := copyImages(t, in, out, options)
	must(t, err)
	return tally
}

// codes returns the code of each failure, by the file's name in its folder.
func codes(problems []report.Problem) map[string]string {
	codes := map[string]string{}
	for _, p := range problems {
		codes[p.Input] = p.Code
	}
	return codes
}

// wholeModel returns the path of a model that stores the images in refs.
func wholeModel(t testing.TB, refs string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "refs.model")
	_, err := Train(t.Context(), refs, path, TrainOptions{Network: model.KindWhole})
	must(t, err)
	return path
}

// baseNames returns the sorted names of the files that have problems.
func baseNames(problems []report.Problem) (names []string) {
	for _, p := range problems {
		names = append(names, filepath.Base(p.Name))
	}
	slices.Sort(names)
	return names
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}
