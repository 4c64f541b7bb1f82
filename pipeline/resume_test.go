package pipeline

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/hopdenoise/hopdenoise/imageio"
)

// abandon leaves the draft that a run killed while writing path would.
func abandon(t *testing.T, path string) string {
	d, err := newDraft(path, path, false)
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
		"fax.tif": encode(t, imageio.TIFF, picture(1)),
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
