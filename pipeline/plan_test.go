package pipeline

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield/model"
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
			_, err := Train(t.Context(), in, filepath.Join(in, "a.png"), TrainOptions{Options: force, Network: model.KindWhole})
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
	equal(t, "after overwriting", readFiles(t, out), pictures(t, 5))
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
	options := DenoiseOptions{Options: Options{Overwrite: true}, Records: Records{Sheets: filepath.Join(in, "check")}, NoiseLevel: new(0.0)}
	for range 2 {
		_, err := Denoise(t.Context(), in, filepath.Join(in, "clean"), options)
		must(t, err)
	}
	equal(t, "files", readFiles(t, in).names(), []string{"0.png", "1.png", "check/sheet-001.png", "clean/0.png", "clean/1.png"})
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
