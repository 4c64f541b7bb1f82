package pipeline

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/input"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/record"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
	"github.com/hopdenoise/hopdenoise/pipeline/score"
	"github.com/hopdenoise/hopdenoise/pipeline/sheet"
)

// ScoreOptions configure [Score].
type ScoreOptions struct {
	Options
	Records
	// Noisy is the images that were restored. With it, the report also says how
	// many errors were removed, and what a median filter would have done.
	Noisy string
}

// The folders of Score, in the order in which they are lined up.
const (
	cleanFolder = iota
	restoredFolder
	noisyFolder
)

// Score measures the images at restored, which any tool may have made, against
// the clean ones. Files pair by the names that outputs are given, or else by a
// unique stem. Those without a partner are listed in the report.
func Score(ctx context.Context, clean, restored string, o ScoreOptions) (*report.Report, error) {
	j, err := newJob(o.Options)
	if err != nil {
		return nil, err
	}
	r := &report.Report{Command: "score", Settings: j.settings()}
	r.Settings.Clean, r.Settings.Restored, r.Settings.Noisy = clean, restored, o.Noisy
	paths, columns := []string{clean, restored}, []string{"clean", "restored"}
	if o.Noisy != "" {
		paths, columns = append(paths, o.Noisy), []string{"clean", "noisy", "restored"}
	}
	c := comparison{job: j}
	if c.folders, err = j.listEach(ctx, paths, input.Options{Outputs: []string{o.Sheets}}); err != nil {
		return nil, err
	}
	if r.Unpaired, err = c.pair(); err != nil {
		return nil, err
	}

	var records record.Recorder
	if records.Reports, err = record.PlanReports(j.plan, o.Reports, true); err != nil {
		return nil, err
	}
	records.Sheets = record.PlanSheets(j.plan, o.Sheets, j.Shard.Suffix(), sheet.Options{
		Title: restored, Columns: columns, Workers: j.Jobs,
		Comparisons: []sheet.Comparison{{Label: "errors", From: 0, To: len(columns) - 1}},
	})
	defer records.Sheets.Close()
	if ok, err := j.plan.Start(ctx); !ok {
		return unstarted(r, err)
	}

	var mu sync.Mutex
	j.monitor.Progress("comparing", 0, len(c.matches))
	compare(ctx, c, func(v versions) (report.Row, error) { return c.score(v, records) },
		func(_ int, docs []*input.Document, rows []report.Row) error {
			if err := addSums(rows, docs[cleanFolder], docs[restoredFolder]); err != nil {
				return err
			}
			j.monitor.Finished(rows)
			mu.Lock()
			defer mu.Unlock()
			r.Rows = append(r.Rows, rows...)
			return nil
		})
	return j.finish(ctx, r, records.Reports, records.Sheets.Write(ctx, j.monitor))
}

func (c comparison) score(v versions, records record.Recorder) (report.Row, error) {
	if err := c.checkAlike(v); err != nil {
		return report.Row{}, err
	}
	shown := record.Versions{Resolution: record.From(v.pages[cleanFolder]).Resolution}
	if len(v.pages) > noisyFolder {
		shown = record.From(v.pages[noisyFolder])
	}
	shown.Clean, shown.Restored = v.pages[cleanFolder].Pattern, v.pages[restoredFolder].Pattern
	outputs := v.Files[restoredFolder]
	row := report.Row{Name: v.Name(), Page: v.number, Output: outputs[v.index%len(outputs)]}
	shown.Measure(&row, score.NewTruth(shown.Clean))
	records.Show(&row, shown)
	return row, nil
}

// addSums gives the rows of one match the SHA-256 of their files.
func addSums(rows []report.Row, clean, restored *input.Document) error {
	for i := range rows {
		var cleanErr, restoredErr error
		rows[i].InputSHA256, cleanErr = clean.SHA256(i)
		rows[i].OutputSHA256, restoredErr = restored.SHA256(i)
		if err := cmp.Or(cleanErr, restoredErr); err != nil {
			return err
		}
	}
	return nil
}

// pair keeps this shard's matches that are in both of the first two folders, and
// returns the files that lack a partner.
func (c *comparison) pair() (unpaired []report.Problem, err error) {
	complete := func(m input.Match) bool { return m.Lead == 0 && m.Files[1] != nil }
	all := input.Pair(c.folders)
	if !slices.ContainsFunc(all, complete) {
		return nil, usage("no image in %s has a partner in %s; partners have the same name, apart from the extension",
			c.folders[0].Given, c.folders[1].Given)
	}
	for _, m := range all {
		if !c.Shard.Holds(m.Name()) {
			continue
		}
		if complete(m) {
			c.matches = append(c.matches, m)
		}
		missing := slices.IndexFunc(m.Files, func(names []string) bool { return names == nil })
		for i, names := range m.Files {
			if missing < 0 || i > 0 && m.Lead == 0 {
				break
			}
			for _, name := range names {
				unpaired = append(unpaired, report.Problem{
					Name: c.folders[i].Path(name), Reason: noPartner(c.folders[missing].Given),
				})
			}
		}
	}
	return unpaired, nil
}

func noPartner(dir string) string { return "no partner in " + dir }
