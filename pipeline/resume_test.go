package pipeline

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

func TestResumeKeepsWhatIsWholeAndRedoesTheRest(t *testing.T) {
	inputs := pictures(t, 4)
	inputs["fax.tif"] = fax(t)
	in, fresh := inputs.write(t), t.TempDir()
	mustCopy(t, in, fresh, Options{})
	want := readFiles(t, fresh)
	out := files{"0.png": want["0.png"], "1.png": want["1.png"][:len(want["1.png"])-60], "2.png": ""}.write(t)
	equal(t, "tally", mustCopy(t, in, out, Options{Resume: true}), Tally{Done: 4, Resumed: 1})
	equal(t, "outputs", readFiles(t, out), want)
}

func TestResumeEqualsAFreshRunWhateverChanged(t *testing.T) {
	in, out := files{"a.jpg": png(t, 1), "b.png": png(t, 2)}.write(t), t.TempDir()
	var options DenoiseOptions
	for _, step := range []struct {
		name   string
		change func()
		kept   int
	}{
		{"the first run", func() {}, 0},
		{"nothing", func() {}, 2},
		{"the cores", func() { options.Jobs = 3 }, 2},
		{"an input", func() { files{"b.png": png(t, 3)}.writeTo(t, in) }, 1},
		{"an input that takes another's output name", func() { files{"a.png": png(t, 4)}.writeTo(t, in) }, 1},
		{"the effort", func() { options.Effort = new(local.Fast) }, 0},
		{"the noise level", func() { options.NoiseLevel = new(0.1) }, 0},
		{"the binarizer", func() { options.Read.Binarize = imageio.Otsu }, 0},
		{"the size", func() { options.Read.Size = image.Pt(20, 20) }, 0},
		{"the resolution", func() { options.Read.DPI = 300 }, 0},
		{"the limit on pixels", func() { options.Read.MaxPixels = 5000 }, 3},
		{"the despeckling", func() { options.Despeckle = layered.Strong }, 0},
		{"the borders", func() { options.ClearBorders = true }, 0},
		{"the network", func() { options = DenoiseOptions{Model: wholeModel(t, in)} }, 0},
		{"where the model is", func() { options.Model = wholeModel(t, in) }, 3},
		{"the model", func() { options.Model = wholeModel(t, pictures(t, 2).write(t)) }, 0},
	} {
		step.change()
		options.Resume = true
		r, err := Denoise(t.Context(), in, out, options)
		must(t, err)
		equal(t, "kept after a change of "+step.name, r.Resumed, step.kept)
		fresh := t.TempDir()
		_, err = Denoise(t.Context(), in, fresh, options)
		must(t, err)
		equal(t, step.name, readFiles(t, out), readFiles(t, fresh))
	}
}

func TestRowsGiveTheSumsOfTheirFiles(t *testing.T) {
	inputs := files{"a.png": png(t, 1), "whole.tif": fax(t), "split.fax": fax(t)}
	in, out := inputs.write(t), t.TempDir()
	for _, kept := range []bool{false, true} {
		var rows []report.Row
		options := Options{Resume: true, OnRow: func(row report.Row) { rows = append(rows, row) }}
		_, err := Denoise(t.Context(), in, out, DenoiseOptions{Options: options})
		must(t, err)
		equal(t, "rows", len(rows), 7)
		sum := func(data string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(data))) }
		for _, row := range rows {
			equal(t, row.Label(), []any{row.InputSHA256, row.OutputSHA256, row.Kept},
				[]any{sum(inputs[row.Name]), sum(readFiles(t, out)[row.Output]), kept})
		}
	}
}

func TestAnInterruptedJobResumesToAFullReport(t *testing.T) {
	in, out := pictures(t, 12).write(t), t.TempDir()
	options := DenoiseOptions{
		Model: wholeModel(t, in), Records: Records{Reports: []string{filepath.Join(t.TempDir(), "report.json")}},
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	options.Jobs, options.OnProgress = 1, func(_ string, done, _ int) {
		if done == 5 {
			interrupt()
		}
	}
	r, err := Denoise(ctx, in, out, options)
	if !errors.Is(err, context.Canceled) || !r.Interrupted || len(r.Rows) != 5 || len(r.Failed) != 0 ||
		len(readFiles(t, out)) != 5 {
		t.Fatalf("got %v, %+v and files %v; want 5 done, then an interruption", err, r, readFiles(t, out).names())
	}

	options.Resume, options.OnProgress = true, nil
	r, err = Denoise(t.Context(), in, out, options)
	must(t, err)
	equal(t, "outputs", readImages(t, out), pictures(t, 12))
	equal(t, "rows", len(r.Rows), 12)
	for _, row := range r.Rows {
		equal(t, "recalled", row.Recalled, row.Name)
	}
}

func TestResumeRedoesAFaxCutShortAnywhereAfterItsStamp(t *testing.T) {
	in, fresh := files{"fax.tif": fax(t)}.write(t), t.TempDir()
	mustCopy(t, in, fresh, Options{})
	whole := readFiles(t, fresh)["fax.tif"]
	for length := strings.Index(whole, "settings=") + 48; length < len(whole)-20; length += 17 {
		out := files{"fax.tif": whole[:length]}.write(t)
		equal(t, fmt.Sprint("tally after a cut at ", length), mustCopy(t, in, out, Options{Resume: true}),
			Tally{Done: 1})
	}
}

func TestResumeLeavesAndNamesFilesWithoutAStamp(t *testing.T) {
	in := files{"same.png": png(t, 1), "odd.tif": fax(t), "new.png": png(t, 2)}.write(t)
	others := files{"same.png": png(t, 1), "odd.tif": "II*\x00 in a compression that is not read"}
	out := others.write(t)
	tally := mustCopy(t, in, out, Options{Resume: true})
	equal(t, "failed", codes(tally.Failed), map[string]string{"same.png": "exists", "odd.tif": "exists"})
	others["new.png"] = readFiles(t, out)["new.png"]
	equal(t, "outputs", readFiles(t, out), others)
	equal(t, "with Overwrite too", mustCopy(t, in, out, Options{Resume: true, Overwrite: true}),
		Tally{Done: 2, Resumed: 1})
}

func TestAResumedRunRedoesWhatOtherSettingsMade(t *testing.T) {
	refs, out := files{"a.png": encode(t, imageio.PNG, paragraph(t))}.write(t), t.TempDir()
	for i, options := range []RunOptions{{}, {}, {Noise: []float64{0.3}}, {Model: Builtin}} {
		options.Resume = true
		r, err := Run(t.Context(), refs, out, options)
		must(t, err)
		row, clean := r.Rows[0], paragraph(t)
		equal(t, "kept", row.Kept, i == 1)
		equal(t, "errors before and after", []int{int(row.Before.Errors()), int(row.After.Errors())},
			[]int{
				readPattern(t, out, "noisy", "a.png").Distance(clean), readPattern(t, out, row.Output).Distance(clean),
			})
	}
}
