package report

import (
	"math"

	"github.com/hopdenoise/hopdenoise/pipeline/score"
)

// A column is one value of every row, in the CSV file and the page's table.
type column struct {
	Key string `json:"key"`
	// Label heads the column on the page, which leaves out those without one.
	Label string `json:"label"`
	// Kind tells the page how to spell the value.
	Kind string `json:"kind"`
	// value returns a string, a float64, or nil where the row has none.
	value func(*Row) any
}

// columns lists the columns in the order of the CSV file, to which new ones are
// added only at the end.
func columns() []column {
	text := func(key, label string, get func(*Row) string) column {
		return column{key, label, "text", func(r *Row) any { return unlessZero(validText(get(r))) }}
	}
	count := func(key, label string, get func(*Row) int) column {
		return column{key, label, "count", func(r *Row) any { return unlessZero(float64(get(r))) }}
	}
	before := func(r *Row) *score.Score { return r.Before }
	after := func(r *Row) *score.Score { return r.After }
	median := func(r *Row) *score.Score { return r.Median }
	change := func(r *Row) *score.Change { return r.Change }
	noise := func(r *Row) *Noise { return r.MeasuredNoise }
	removed := func(pick func(*Row) *score.Score) func(*Row) any {
		return func(r *Row) any {
			if r.Before == nil || r.Before.Exact() || pick(r) == nil {
				return nil
			}
			return score.ErrorsRemoved(*r.Before, *pick(r))
		}
	}
	exact := func(s score.Score) int64 { return 1 - min(s.Errors(), 1) }
	return append([]column{
		text("name", "Image", func(r *Row) string { return r.Name }),
		text("status", "", (*Row).status),
		text("reason", "Why to look", func(r *Row) string { return r.Doubt }),
		count("page", "Page", func(r *Row) int { return r.Page }),
		text("rule", "Rule", func(r *Row) string { return r.Rule }),
		text("update", "Update", func(r *Row) string { return r.Update }),
		count("stored", "Stored", func(r *Row) int { return r.Stored }),
		{"noise", "Noise", "rate", func(r *Row) any {
			if r.Condition == (Condition{}) {
				return nil
			}
			return r.Noise
		}},
		count("trial", "Trial", func(r *Row) int { return r.Trial }),
		count("width", "", func(r *Row) int { return r.Width }),
		count("height", "", func(r *Row) int { return r.Height }),
		{"errors_removed", "Errors removed", "share", removed(after)},
		{"median_errors_removed", "Removed by median", "share", removed(median)},
		{"exact", "", "count", part(after, exact)},
		{"median_exact", "", "count", part(median, exact)},
		{"errors_before", "Wrong before", "count", part(before, score.Score.Errors)},
		{"errors_after", "Wrong after", "count", part(after, score.Score.Errors)},
		{"median_errors", "", "count", part(median, score.Score.Errors)},
		{"error_rate_before", "", "share", part(before, score.Score.ErrorRate)},
		{"error_rate_after", "", "share", part(after, score.Score.ErrorRate)},
		{"accuracy", "Pixel accuracy", "share", part(after, score.Score.Accuracy)},
		{"precision", "Ink precision", "share", part(after, score.Score.Precision)},
		{"recall", "Ink recall", "share", part(after, score.Score.Recall)},
		{"f_measure", "F", "share", part(after, score.Score.FMeasure)},
		{"psnr", "PSNR, dB", "decimal", part(after, score.Score.PSNR)},
		{"drd", "DRD", "decimal", part(after, score.Score.DRD)},
		{"marks", "", "count", part(after, func(s score.Score) int64 { return s.Marks })},
		{"marks_lost", "Marks lost", "count", part(after, func(s score.Score) int64 { return s.MarksLost })},
		{"changed", "Pixels changed", "count", part(change, score.Change.Total)},
		{"ink_removed", "Ink removed", "count", part(change, func(c score.Change) int64 { return c.InkRemoved })},
		{"ink_added", "Ink added", "count", part(change, func(c score.Change) int64 { return c.InkAdded })},
		{"noise_ink_added", "Noise: ink added", "share", part(noise, func(n Noise) float64 { return n.InkAdded })},
		{"noise_ink_lost", "Noise: ink lost", "share", part(noise, func(n Noise) float64 { return n.InkLost })},
		{"noise_specks", "Noise: specks", "share", part(noise, func(n Noise) float64 { return n.Specks })},
		count("spared", "Regions spared", func(r *Row) int { return r.Spared }),
		text("ending", "Ending", func(r *Row) string { return r.Ending }),
		text("recalled", "Recalled", func(r *Row) string { return r.Recalled }),
		count("steps", "Steps", func(r *Row) int { return r.Steps }),
		{"energy_start", "", "decimal", func(r *Row) any { return r.energyAt(0) }},
		{"energy_end", "Energy", "decimal", func(r *Row) any { return r.energyAt(len(r.Energy) - 1) }},
		{"seconds", "Time, ms", "seconds", func(r *Row) any { return unlessZero(math.Round(r.Seconds*1e6) / 1e6) }},
		text("output", "", func(r *Row) string { return r.Output }),
		text("input_sha256", "", func(r *Row) string { return r.InputSHA256 }),
		text("output_sha256", "", func(r *Row) string { return r.OutputSHA256 }),
		text("code", "", func(*Row) string { return "" }), // only a failure has one
	}, append(cleaningColumns(), experimentColumns()...)...)
}

func (r *Row) status() string {
	if r.doubtful() {
		return "doubtful"
	}
	return "done"
}

// experimentColumns are those of the classic experiments.
func experimentColumns() []column {
	return []column{
		{"temperature", "Temperature", "number", func(r *Row) any { return unlessZero(r.Temperature) }},
		{"beta", "β", "number", func(r *Row) any { return unlessZero(r.Beta) }},
		{"overlap", "", "decimal", part(func(r *Row) *score.Score { return r.After }, score.Score.Overlap)},
	}
}

// part returns a column's value from a part of the row that may be absent.
func part[P any, N int64 | float64](pick func(*Row) *P, get func(P) N) func(*Row) any {
	return func(r *Row) any {
		if p := pick(r); p != nil {
			return float64(get(*p))
		}
		return nil
	}
}

func unlessZero[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

func (r *Row) energyAt(step int) any {
	if len(r.Energy) == 0 {
		return nil
	}
	return r.Energy[step]
}
