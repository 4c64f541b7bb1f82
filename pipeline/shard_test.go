package pipeline

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

func TestShardsAtOnceEqualOneRun(t *testing.T) {
	inputs := pictures(t, 30)
	inputs["3.jpg"], inputs["fax.tif"], inputs["notes.txt"], inputs["bad.png"] = png(t, 40), fax(t), "notes", ""
	in, whole, split := inputs.write(t), t.TempDir(), t.TempDir()
	options := RunOptions{Noise: []float64{0.1, 0.45}, Updates: []hopfield.Update{hopfield.Async}}
	options.Jobs = 1
	want, err := Run(t.Context(), in, whole, options)
	must(t, err)

	var reports []string
	var shards sync.WaitGroup
	for k := range 3 {
		reports = append(reports, filepath.Join(split, fmt.Sprintf("report-%dof3.json", k)))
		options := options
		options.Shard, options.Jobs = Shard{Index: k, Count: 3}, 4
		shards.Go(func() {
			if r, err := Run(t.Context(), in, split, options); err != nil || len(r.Rows) == 0 {
				t.Errorf("shard %d did nothing: %v", k, err)
			}
		})
	}
	shards.Wait()
	for _, dir := range []string{"noisy", "restored"} {
		equal(t, dir, readFiles(t, filepath.Join(split, dir)), readFiles(t, filepath.Join(whole, dir)))
	}

	got, err := Merge(split, reports, Options{})
	must(t, err)
	equal(t, "rows", untimedCSV(t, got), untimedCSV(t, want))
	equal(t, "failed", got.Failed, want.Failed)
	equal(t, "passed over", got.PassedOver, 1)
	_, err = Merge(reports[0], reports, Options{Overwrite: true})
	wantError(t, err, "never written over")
}

func untimedCSV(t *testing.T, r *report.Report) string {
	for i := range r.Rows {
		r.Rows[i].Seconds = 0
	}
	var text strings.Builder
	must(t, r.Write(&text, report.CSV, nil))
	return text.String()
}
