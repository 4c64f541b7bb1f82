package pipeline

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/imageio"
)

func TestInputsAreNeverWrittenOver(t *testing.T) {
	force := Options{Overwrite: true}
	for name, job := range map[string]func(t *testing.T, home, in string) error{
		"the same folder": func(t *testing.T, _, in string) error {
			_, err := copyImages(t, in, in+"/sub/..", force)
			return err
		},
		"a link to the folder": func(t *testing.T, home, in string) error {
			_, err := copyImages(t, in, link(t, in, home, "link"), force)
			return err
		},
		"one image into its folder": func(t *testing.T, _, in string) error {
			_, err := copyImages(t, filepath.Join(in, "a.png"), in, force)
			return err
		},
		"a folder above": func(t *testing.T, home, in string) error {
			_, err := copyImages(t, in, home, force) // in/in/a.png lands on in/a.png
			return err
		},
		"a link within the output": func(t *testing.T, _, in string) error {
			out := t.TempDir()
			link(t, filepath.Join(in, "sub"), out, "sub")
			_, err := copyImages(t, in, out, force)
			return err
		},
		"inputs that are links into the output": func(t *testing.T, _, in string) error {
			links := t.TempDir()
			link(t, filepath.Join(in, "a.png"), links, "a.png")
			_, err := copyImages(t, links, in, Options{Resume: true})
			return err
		},
		"a model on a reference": func(t *testing.T, _, in string) error {
			_, err := Train(t.Context(), in, filepath.Join(in, "a.png"),
				TrainOptions{Options: force, Network: model.KindWhole})
			return err
		},
		"a sheet on an image": func(t *testing.T, _, in string) error {
			_, err := Sheet(t.Context(), filepath.Join(in, "a.png"), []string{in}, SheetOptions{Options: force})
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			before := files{"in/a.png": png(t, 1), "in/in/a.png": png(t, 2), "in/sub/b.png": png(t, 3)}
			home := before.write(t)
			wantError(t, job(t, home, filepath.Join(home, "in")), "never written over")
			equal(t, "files", readFiles(t, home), before)
		})
	}
}

func TestAClashStopsTheJobBeforeItStarts(t *testing.T) {
	in, theirs := pictures(t, 5).write(t), files{"4.png": "someone's work"}
	out := theirs.write(t)
	_, err := copyImages(t, in, out, Options{})
	if clash, ok := errors.AsType[*ExistError](err); !ok || len(clash.Paths) != 1 {
		t.Errorf("got %v, want a clash on one file", err)
	}
	equal(t, "after the refusal", readFiles(t, out), theirs)

	_, err = copyImages(t, in, out, Options{Overwrite: true})
	must(t, err)
	equal(t, "after overwriting", readImages(t, out), pictures(t, 5))
}

func TestOutputsThatCannotBeWritten(t *testing.T) {
	in := files{"a.png": png(t, 1), "sheet-001.png": png(t, 2)}.write(t)
	out := files{"file": "", "taken/a.png/inside": ""}.write(t)
	_, err := copyImages(t, in, filepath.Join(out, "file"), Options{})
	wantError(t, err, "cannot write into", "file")
	_, err = copyImages(t, in, filepath.Join(out, "taken"), Options{Overwrite: true})
	wantError(t, err, "a folder or device")
	_, err = Denoise(t.Context(), in, out, DenoiseOptions{Records: Records{Sheets: out}})
	wantError(t, err, "both an image and a sheet")
	_, err = Denoise(t.Context(), in, out, DenoiseOptions{Records: Records{Reports: []string{"report.xls"}}})
	wantError(t, err, "report.xls")
	equal(t, "files", readFiles(t, out).names(), []string{"file", "taken/a.png/inside"})
}

func TestOutputsInsideTheInputAreNotRead(t *testing.T) {
	in := pictures(t, 2).write(t)
	options := DenoiseOptions{
		Options: Options{Overwrite: true}, Records: Records{Sheets: filepath.Join(in, "check")}, NoiseLevel: new(0.0),
	}
	for range 2 {
		_, err := Denoise(t.Context(), in, filepath.Join(in, "clean"), options)
		must(t, err)
	}
	equal(t, "files", readFiles(t, in).names(),
		[]string{"0.png", "1.png", "check/sheet-001.png", "clean/0.png", "clean/1.png"})
}

func TestDryRunShowsThePlanAndWritesNothing(t *testing.T) {
	in, out := files{"a.jpg": png(t, 1), "scan.fax": fax(t)}.write(t), filepath.Join(t.TempDir(), "out")
	var steps []Step
	_, err := copyImages(t, in, out, Options{DryRun: func(s Step) { steps = append(steps, s) }})
	must(t, err)
	equal(t, "steps", steps, []Step{
		{From: filepath.Join(in, "a.jpg"), To: filepath.Join(out, "a.png")},
		{From: filepath.Join(in, "scan.fax"), To: filepath.Join(out, "scan-pNNN.png")},
	})
	if _, err := os.Stat(out); err == nil {
		t.Error("the output folder was made")
	}
}

func TestScansBelowTheInputAreNeverReplacedOrDeleted(t *testing.T) {
	before := files{
		"a.png": png(t, 1), "box2/a.png": png(t, 2), ".hidden/a.png": png(t, 3), "catalogue.csv": "name,shelf",
		"scores/sheet-001.png": png(t, 4), "scores/sheet-2024.png": png(t, 5),
	}
	for _, options := range []Options{{Overwrite: true}, {Resume: true}} {
		in, far := before.write(t), files{"a.png": png(t, 6)}.write(t)
		link(t, far, in, "linked")
		for _, test := range []struct {
			out     string
			records Records
		}{
			{out: filepath.Join(in, "box2")},
			{out: filepath.Join(in, ".hidden")},
			{out: link(t, filepath.Join(in, "box2"), t.TempDir(), "alias")},
			{out: far},
			{t.TempDir(), Records{Sheets: filepath.Join(in, "scores")}},
			{t.TempDir(), Records{Reports: []string{filepath.Join(in, "catalogue.csv")}}},
		} {
			_, err := Denoise(t.Context(), in, test.out, DenoiseOptions{Options: options, Records: test.records})
			equal(t, fmt.Sprint("the code for ", test), CodeOf(err), "protected")
		}
		equal(t, "files", readFiles(t, in), before)
		equal(t, "linked files", readFiles(t, far), files{"a.png": png(t, 6)})
	}
}

func TestItsOwnRecordsBelowTheInputAreReplaced(t *testing.T) {
	in := pictures(t, 2).write(t)
	options := DenoiseOptions{Options: Options{Resume: true}}
	for _, name := range []string{"r.json", "r.csv", "r.html"} {
		options.Reports = append(options.Reports, filepath.Join(in, name))
	}
	for range 2 {
		_, err := Denoise(t.Context(), in, t.TempDir(), options)
		must(t, err)
		_, err = Train(t.Context(), in, filepath.Join(in, "m"),
			TrainOptions{Options: Options{Overwrite: true}, Network: model.KindWhole})
		must(t, err)
	}
}

// deletions returns the names of the files that a dry run would delete.
func deletions(t *testing.T, in, out string, options DenoiseOptions) (names []string) {
	options.DryRun = func(s Step) {
		if s.Delete {
			names = append(names, filepath.Base(s.To))
		}
	}
	_, err := Denoise(t.Context(), in, out, options)
	must(t, err)
	return names
}

func TestOnlyStampedSheetsAreDeleted(t *testing.T) {
	in, sheets := pictures(t, 2).write(t), t.TempDir()
	options := DenoiseOptions{Records: Records{Sheets: sheets}}
	_, err := Denoise(t.Context(), in, t.TempDir(), options)
	must(t, err)
	must(t, os.Rename(filepath.Join(sheets, "sheet-001.png"), filepath.Join(sheets, "sheet-002.png")))
	// A page of music, and one that another job has cleaned.
	files{"sheet-2024.png": png(t, 1)}.writeTo(t, sheets)
	mustCopy(t, files{"sheet-003.png": png(t, 2)}.write(t), sheets, Options{})

	options.Resume = true
	_, err = Denoise(t.Context(), in, t.TempDir(), options)
	wantError(t, err, "sheet-003.png", "sheet-2024.png", "Overwrite")
	options.Overwrite = true
	equal(t, "dry run", deletions(t, in, t.TempDir(), options), []string{"sheet-002.png"})
	_, err = Denoise(t.Context(), in, t.TempDir(), options)
	must(t, err)
	equal(t, "sheets", readFiles(t, sheets).names(), []string{"sheet-001.png", "sheet-003.png", "sheet-2024.png"})
}

func TestPagesThatAnInputHasLostAreDeleted(t *testing.T) {
	in, out := t.TempDir(), t.TempDir()
	// The first is a user's file, and the second the output of another input.
	files{"a-p008.png": png(t, 8)}.writeTo(t, out)
	mustCopy(t, files{"a-p009.png": png(t, 9)}.write(t), out, Options{})
	options := DenoiseOptions{Options: Options{Overwrite: true, Format: imageio.PNG}}
	for _, step := range []struct {
		pages         int
		deleted, want []string
	}{
		{1, nil, []string{"a-p008.png", "a-p009.png", "a.png"}},
		{3, []string{"a.png"}, []string{"a-p001.png", "a-p002.png", "a-p003.png", "a-p008.png", "a-p009.png"}},
		{2, []string{"a-p003.png"}, []string{"a-p001.png", "a-p002.png", "a-p008.png", "a-p009.png"}},
		{1, []string{"a-p001.png", "a-p002.png"}, []string{"a-p008.png", "a-p009.png", "a.png"}},
	} {
		files{
			"a.tif": encode(t, imageio.TIFF, slices.Repeat([]*hopfield.Pattern{picture(1)}, step.pages)...),
		}.writeTo(t, in)
		equal(t, "dry run", deletions(t, in, out, options), step.deleted)
		mustCopy(t, in, out, options.Options)
		equal(t, "outputs", readFiles(t, out).names(), step.want)
	}
}

func TestAReplacedFileKeepsItsMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	in, out := pictures(t, 1).write(t), files{"0.png": "old"}.write(t)
	for _, mode := range []os.FileMode{0o600, 0o664} {
		must(t, os.Chmod(filepath.Join(out, "0.png"), mode))
		mustCopy(t, in, out, Options{Overwrite: true})
		info, err := os.Stat(filepath.Join(out, "0.png"))
		must(t, err)
		equal(t, "mode", info.Mode(), mode)
	}
}
