package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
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
func Score(ctx context.Context, clean, restored string, options ScoreOptions) (*report.Report, error) {
	j, err := newJob("score", options.Options)
	if err != nil {
		return nil, err
	}
	settings := &j.report.Settings
	settings.Clean, settings.Restored, settings.Noisy = clean, restored, options.Noisy
	paths, columns := []string{clean, restored}, []string{"clean", "restored"}
	if options.Noisy != "" {
		paths, columns = append(paths, options.Noisy), []string{"clean", "noisy", "restored"}
	}
	folders, err := j.readFolders(paths, options.Sheets)
	if err != nil {
		return nil, err
	}
	lineups := lineUp(folders)
	if !slices.ContainsFunc(lineups, lineup.scorable) {
		return nil, fmt.Errorf("no image in %s has a partner in %s; partners have the same name, apart from the extension", clean, restored)
	}
	lineups = slices.DeleteFunc(lineups, func(l lineup) bool {
		if j.Shard.holds(l.name()) {
			j.noteUnpaired(folders, l)
		}
		return !j.Shard.holds(l.name()) || !l.scorable()
	})

	plan := j.newPlan()
	reports := plan.reports(options.Reports)
	album := plan.album(sheetsIn(options.Sheets, j.Shard), sheet.Options{
		Title: restored, Columns: columns, Comparisons: []sheet.Comparison{{Label: "errors", From: 0, To: len(columns) - 1}},
	})
	defer album.close()
	if ok, err := plan.start(folders); !ok {
		return j.unstarted(err)
	}

	j.compare(ctx, folders, lineups, func(s spread) ([]report.Row, error) {
		if err := s.checkAlike(folders); err != nil {
			return nil, err
		}
		clean, restored := s.images[cleanFolder], s.images[restoredFolder]
		var noisy *hopfield.Pattern
		shown := []*hopfield.Pattern{clean, restored}
		if options.Noisy != "" {
			noisy = s.images[noisyFolder]
			shown = []*hopfield.Pattern{clean, noisy, restored}
		}
		outputs := s.files[restoredFolder]
		row := report.Row{Name: s.name(), Page: s.number, Output: outputs[max(s.number-1, 0)%len(outputs)]}
		row.Measure(score.NewTruth(clean), noisy, restored)
		reports.show(&row, clean, noisy, restored)
		album.addRow(&row, shown...)
		return []report.Row{row}, nil
	})
	return j.finish(ctx, reports, album.write(ctx))
}

func (l lineup) scorable() bool { return l.lead == cleanFolder && l.files[restoredFolder] != nil }

// noteUnpaired lists the files of l that lack a partner which they need.
func (j *job) noteUnpaired(folders []*folder, l lineup) {
	missing := slices.IndexFunc(l.files, func(names []string) bool { return names == nil })
	for i, names := range l.files {
		if missing < 0 || i != l.lead && l.lead == cleanFolder {
			return
		}
		for _, name := range names {
			j.report.Unpaired = append(j.report.Unpaired, report.Problem{
				Name: folders[i].path(name), Reason: "no partner in " + folders[missing].given,
			})
		}
	}
}

// checkAlike refuses versions that cannot be compared pixel by pixel.
func (s spread) checkAlike(folders []*folder) error {
	clean := s.images[cleanFolder]
	for i, image := range s.images {
		switch {
		case s.files[i] == nil:
		case image == nil:
			return blame(folders, s.lineup, i, errors.New("has no such page; score files that have the same pages"))
		case image.Size() != clean.Size():
			return blame(folders, s.lineup, i, fmt.Errorf("is %dx%d, not %dx%d; pass --size to bring both to one size",
				image.Width(), image.Height(), clean.Width(), clean.Height()))
		}
	}
	return nil
}
