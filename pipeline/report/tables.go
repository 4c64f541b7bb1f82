package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
	"github.com/hopdenoise/hopdenoise/pipeline/score"
)

// A table has a header as its first line, in which a cell may be two lines of
// text. Its first Names columns are names, and the rest figures.
type table struct {
	Lines [][]string
	Names int
}

func (t table) String() string {
	if len(t.Lines) == 0 {
		return ""
	}
	upper, lower := make([]string, len(t.Lines[0])), slices.Clone(t.Lines[0])
	for i, text := range lower {
		if above, below, ok := strings.Cut(text, "\n"); ok {
			upper[i], lower[i] = above, below
		}
	}
	all, widths := append([][]string{upper, lower}, t.Lines[1:]...), make([]int, len(upper))
	for _, line := range all {
		for i, text := range line {
			widths[i] = max(widths[i], utf8.RuneCountInString(text))
		}
	}
	var lines []string
	for _, line := range all {
		cells := make([]string, len(line))
		for i, text := range line {
			if cells[i] = fmt.Sprintf("%*s", widths[i], text); i < t.Names {
				cells[i] = fmt.Sprintf("%-*s", widths[i], text)
			}
		}
		lines = append(lines, strings.TrimRight(strings.Join(cells, "  "), " "))
	}
	return strings.Join(nonEmpty(lines), "\n")
}

// A measure is one line of the summary of a condition.
type measure struct {
	name  string
	spell func(*Outcome) string
}

// of returns the measure of an outcome that may be absent.
func (m measure) of(o *Outcome) string {
	if o == nil {
		return figure.None
	}
	return m.spell(o)
}

// The first two measures are the headline, and a sweep's table has two more. Under
// heavy noise a blank page removes most errors, and only the F-measure shows it.
const headlineMeasures, sweepMeasures = 2, 4

// overlap is shown where a network stores images.
var overlap = measure{"overlap", func(o *Outcome) string { return decimal(o.Score.Overlap(), 3) }}

func measures() []measure {
	share := func(get func(score.Score) float64) func(*Outcome) string {
		return func(o *Outcome) string { return figure.Percent(get(o.Score)) }
	}
	return []measure{
		{"errors removed", func(o *Outcome) string {
			if o.ErrorsRemoved == nil {
				return figure.None
			}
			return o.ErrorsRemoved.String()
		}},
		{"exact recoveries", func(o *Outcome) string {
			if o.ExactShare.Interval != nil {
				return o.ExactShare.String()
			}
			return figure.Count(o.Exact) + " of " + figure.Count(o.Rows)
		}},
		{"pixel accuracy", func(o *Outcome) string { return o.Accuracy.String() }},
		{"F-measure", share(score.Score.FMeasure)},
		{"error rate", share(score.Score.ErrorRate)},
		{"wrong pixels", func(o *Outcome) string { return figure.Count(o.Score.Errors()) }},
		{"ink precision", share(score.Score.Precision)},
		{"ink recall", share(score.Score.Recall)},
		{"PSNR, dB", func(o *Outcome) string { return decimal(o.Score.PSNR(), 2) }},
		{"DRD", func(o *Outcome) string { return decimal(o.Score.DRD(), 2) }},
		{"small marks lost", func(o *Outcome) string {
			return figure.Count(o.Score.MarksLost) + " of " + figure.Count(o.Score.Marks)
		}},
	}
}

// detailTable sets the restored, median-filtered and noisy images side by side.
func detailTable(t Total) table {
	if t.After == nil {
		return table{}
	}
	header, outcomes := []string{"", "restored", "3×3 median", "noisy"}, []*Outcome{t.After, t.Median, t.Before}
	shown := measures()
	if t.Before == nil {
		header, outcomes, shown = header[:2], outcomes[:1], shown[1:]
	}
	if t.Rule != "" {
		shown = append(shown, overlap)
	}
	lines := [][]string{header}
	for _, m := range shown {
		line := []string{m.name}
		for _, o := range outcomes {
			line = append(line, m.of(o))
		}
		lines = append(lines, line)
	}
	return table{lines, 1}
}

// sweepSummary sets the median's headline beside the network's. Intervals get
// columns of their own, so that the figures line up.
func sweepSummary(totals []Total) table {
	all, intervals := measures(), totals[0].Trials > 1
	cells := func(value, interval string) []string {
		if intervals {
			return []string{value, interval}
		}
		return []string{value}
	}
	const interval = "95%\ninterval"
	header := slices.Concat(
		cells("restored\nerrors removed", interval), cells("restored\nexact", interval),
		cells("restored\naccuracy", interval),
		[]string{"restored\nF-measure", "3×3 median\nerrors removed", "3×3 median\nexact"})
	stores := totals[0].Rule != ""
	classed := slices.ContainsFunc(totals, func(t Total) bool { return t.Classes != nil })
	if stores {
		header = append(header, "restored\noverlap")
	}
	if classed {
		header = append(header, "restored\nright class")
	}
	return sweepTable(totals, header, func(t Total) (line []string) {
		for _, m := range all[:sweepMeasures-1] {
			line = append(line, cells(cutInterval(m.of(t.After)))...)
		}
		line = append(line, all[sweepMeasures-1].of(t.After)) // has no interval
		for _, m := range all[:headlineMeasures] {
			value, _ := cutInterval(m.of(t.Median))
			line = append(line, value)
		}
		if stores {
			line = append(line, overlap.of(t.After))
		}
		if t.Classes != nil {
			line = append(line, figure.Percent(t.Classes.Right.Value))
		} else if classed {
			line = append(line, figure.None)
		}
		return line
	})
}

func cutInterval(text string) (value, interval string) {
	value, _, _ = strings.Cut(text, " [")
	return value, strings.TrimSpace(text[len(value):])
}

// sweepTable has a line for each condition: what was swept, and then its figures.
func sweepTable(totals []Total, header []string, figures func(Total) []string) table {
	lines, swept := make([][]string, 1+len(totals)), sweptParts(totals)
	for _, part := range swept {
		lines[0] = append(lines[0], partNames[part])
		for i, t := range totals {
			name, _, _ := strings.Cut(t.parts()[part], " ")
			if name = name[strings.Index(name, "=")+1:]; partNames[part] == "temperature" {
				name = cmp.Or(name, "0")
			}
			lines[1+i] = append(lines[1+i], cmp.Or(name, figure.None))
		}
	}
	lines[0] = append(lines[0], header...)
	for i, t := range totals {
		lines[1+i] = append(lines[1+i], figures(t)...)
	}
	return table{lines, len(swept)}
}

// sweptParts returns the indexes of the conditions' parts that vary.
func sweptParts(totals []Total) []int {
	var swept []int
	for i, part := range totals[0].parts() {
		if slices.ContainsFunc(totals, func(t Total) bool { return t.parts()[i] != part }) {
			swept = append(swept, i)
		}
	}
	return swept
}

// sharedParts describes what the conditions have in common.
func sharedParts(totals []Total) []string {
	if len(totals) == 1 {
		return nonEmpty([]string{totals[0].describe()})
	}
	parts := totals[0].parts()
	for _, i := range sweptParts(totals) {
		parts[i] = ""
	}
	return nonEmpty(parts)
}
