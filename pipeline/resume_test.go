package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/hopdenoise/hopdenoise/imageio"
)

// abandon leaves the draft that a run killed while writing path would.
func abandon(t *testing.T, path string) string {
	d, err := newDraft(path, path, true)
	must(t, err)
	must(t, d.Close())
	return d.Name()
}

func TestResumeKeepsWhatIsWholeAndRedoesTheRest(t *testing.T) {
	want := pictures(t, 4)
	want["fax.tif"] = fax(t)
	in := want.write(t)
	want["0.png"] = png(t, 99) // shows that a finished image is left alone
	out := files{
		"0.png": want["0.png"], "1.png": want["1.png"][:120], "2.png": "",
		"fax.tif": want["fax.tif"][:len(want["fax.tif"])*2/3],
	}.write(t)
	abandon(t, filepath.Join(out, "0.png"))
	abandon(t, filepath.Join(out, "3.png"))

	tally, err := copyImages(t, in, out, Options{Resume: true})
	must(t, err)
	equal(t, "tally", tally, Tally{Done: 4, Resumed: 1})
	equal(t, "outputs", readFiles(t, out), want)
}

func TestResumeLeavesTheDraftsOfOtherShards(t *testing.T) {
	in, out, shard := pictures(t, 8).write(t), t.TempDir(), Shard{0, 2}
	drafts := map[string]string{}
	for name := range pictures(t, 8) {
		drafts[name] = abandon(t, filepath.Join(out, name))
	}
	_, err := copyImages(t, in, out, Options{Resume: true, Shard: shard})
	must(t, err)
	for name, draft := range drafts {
		if _, err := os.Stat(draft); (err != nil) != shard.holds(name) {
			t.Errorf("the draft of %s: ours %v, stat %v", name, shard.holds(name), err)
		}
	}
}

func TestAnInterruptedJobResumesToAFullReport(t *testing.T) {
	in, out := pictures(t, 12).write(t), t.TempDir()
	options := DenoiseOptions{Model: wholeModel(t, in), Records: Records{Reports: []string{filepath.Join(t.TempDir(), "report.json")}}}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	options.Jobs, options.OnProgress = 1, func(_ string, done, _ int) {
		if done == 5 {
			interrupt()
		}
	}
	r, err := Denoise(ctx, in, out, options)
	if !errors.Is(err, context.Canceled) || !r.Interrupted || len(r.Rows) != 5 || len(r.Failed) != 0 || len(readFiles(t, out)) != 5 {
		t.Fatalf("got %v, %+v and files %v; want 5 done, then an interruption", err, r, readFiles(t, out).names())
	}

	options.Resume, options.OnProgress = true, nil
	r, err = Denoise(t.Context(), in, out, options)
	must(t, err)
	equal(t, "outputs", readFiles(t, out), pictures(t, 12))
	equal(t, "rows", len(r.Rows), 12)
	for _, row := range r.Rows {
		equal(t, "recalled", row.Recalled, row.Name)
	}
}

func TestResumeRedoesAFaxCutShortAnywhere(t *testing.T) {
	want := files{"fax.tif": fax(t)}
	in := want.write(t)
	for length := 0; length < len(want["fax.tif"])-20; length += 17 {
		out := files{"fax.tif": want["fax.tif"][:length]}.write(t)
		tally, err := copyImages(t, in, out, Options{Resume: true})
		must(t, err)
		equal(t, fmt.Sprint("tally after a cut at ", length), tally, Tally{Done: 1})
	}
}

func TestResumeNeitherKeepsNorReplacesAnotherImage(t *testing.T) {
	in := files{"fewer.tif": fax(t), "more.tif": encode(t, imageio.TIFF, picture(1)), "size.png": png(t, 1)}.write(t)
	others := files{"fewer.tif": encode(t, imageio.TIFF, picture(1)), "more.tif": fax(t), "size.png": encode(t, imageio.PNG, paragraph(t))}
	out := others.write(t)
	tally, err := copyImages(t, in, out, Options{Resume: true})
	must(t, err)
	equal(t, "failed", baseNames(tally.Failed), others.names())
	equal(t, "outputs", readFiles(t, out), others)
}

func TestAResumedRunScoresNothingThatOtherSettingsMade(t *testing.T) {
	refs, out := files{"a.png": encode(t, imageio.PNG, paragraph(t))}.write(t), t.TempDir()
	for _, test := range []struct {
		options RunOptions
		rows    int
	}{
		{RunOptions{}, 1},
		{RunOptions{Noise: []float64{0.3}}, 0}, // another noisy copy
		{RunOptions{Model: Builtin}, 0},        // another result
		{RunOptions{}, 1},
	} {
		test.options.Resume = true
		r, err := Run(t.Context(), refs, out, test.options)
		must(t, err)
		equal(t, "rows and failures", []int{len(r.Rows), len(r.Failed)}, []int{test.rows, 1 - test.rows})
	}
}
