package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
	"github.com/hopdenoise/hopdenoise/pipeline/score"
)

// A summary is what the terminal and the top of the page both say.
type summary struct {
	Heading string
	// Warnings say what the figures leave out.
	Warnings []string
	Table    table
	Remarks  []string
	Failed   []Problem
	Unpaired []Problem
	Doubtful []Problem
}

// A table has a header as its first line. Its first Names columns are names,
// and the rest figures.
type table struct {
	Lines [][]string
	Names int
}

// WriteSummary writes the totals for a terminal. It leads with errors removed
// and exact recoveries, since blank paper has a high pixel accuracy too. It
// lists unpaired and doubtful files, and counts those that failed.
func (r *Report) WriteSummary(w io.Writer) error {
	const mostDoubts = 20
	s := r.summarize(r.Totals())
	blocks := []string{
		strings.Join(append([]string{s.Heading}, s.Warnings...), "\n"),
		s.Table.String(),
		strings.Join(s.Remarks, "\n"),
		problemList("Without a partner", s.Unpaired, len(s.Unpaired)),
		problemList("Doubtful, so check them by eye", s.Doubtful, mostDoubts),
	}
	_, err := io.WriteString(w, strings.Join(nonEmpty(blocks), "\n\n")+"\n")
	return err
}

func problemList(title string, problems []Problem, most int) string {
	if len(problems) == 0 {
		return ""
	}
	lines := []string{fmt.Sprintf("%s (%s):", title, figure.Count(len(problems)))}
	for _, p := range problems[:min(most, len(problems))] {
		lines = append(lines, "  "+terminalText(p.Name)+": "+terminalText(p.Reason))
	}
	if more := len(problems) - most; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %s more, which a report lists", figure.Count(more)))
	}
	return strings.Join(lines, "\n")
}

func (t table) String() string {
	if len(t.Lines) == 0 {
		return ""
	}
	widths := make([]int, len(t.Lines[0]))
	for _, line := range t.Lines {
		for i, text := range line {
			widths[i] = max(widths[i], utf8.RuneCountInString(text))
		}
	}
	var lines []string
	for _, line := range t.Lines {
		cells := make([]string, len(line))
		for i, text := range line {
			if cells[i] = fmt.Sprintf("%*s", widths[i], text); i < t.Names {
				cells[i] = fmt.Sprintf("%-*s", widths[i], text)
			}
		}
		lines = append(lines, strings.TrimRight(strings.Join(cells, "  "), " "))
	}
	return strings.Join(lines, "\n")
}

func (r *Report) summarize(totals []Total) summary {
	s := summary{Warnings: r.warnings(), Failed: listed(r.Failed), Unpaired: listed(r.Unpaired)}
	type page struct {
		name   string
		number int
	}
	pages, doubts := map[page]bool{}, map[page]bool{}
	var noises []float64
	for _, row := range r.sortedRows() {
		p := page{row.Name, row.Page}
		pages[p] = true
		if row.Doubt != "" && !doubts[p] {
			doubts[p] = true
			s.Doubtful = append(s.Doubtful, Problem{row.Label(), row.Doubt})
		}
		if row.MeasuredNoise != nil {
			noises = append(noises, row.MeasuredNoise.strongest())
		}
	}
	s.Doubtful = listed(s.Doubtful)

	heading := []string{figure.Counted(len(pages), "image")}
	if len(totals) > 0 {
		heading = append(heading, sharedParts(totals)...)
		if trials := totals[0].Trials; trials > 1 {
			heading = append(heading, figure.Counted(trials, "trial"))
			s.Remarks = append(s.Remarks, "Brackets hold 95% confidence intervals.")
		}
	}
	s.Heading = strings.Join(heading, ", ")
	if kind := r.Settings.NoiseKind; kind != "" && kind != "flip" {
		s.Heading += " (noise kind: " + kind + ")"
	}
	switch {
	case len(totals) > 1:
		s.Table = sweepTable(totals, sweepMeasures, true)
	case len(totals) == 1:
		s.Table = detailTable(totals[0])
		s.Remarks = append(s.Remarks, totals[0].remarks(noises)...)
	}
	if r.PassedOver > 0 {
		s.Remarks = append(s.Remarks, "Passed over as not images: "+figure.Counted(r.PassedOver, "file")+".")
	}
	return s
}

func (r *Report) warnings() []string {
	var warnings []string
	if r.Interrupted {
		warnings = append(warnings, "Interrupted: the figures cover only what was done.")
	}
	switch s, missing := r.Shards, r.Shards.Missing(); {
	case len(missing) > 0 && len(s.Held) == 1:
		warnings = append(warnings, fmt.Sprintf("Shard %d/%d only; missing: %s.", s.Held[0], s.Count, ranges(missing)))
	case len(missing) > 0:
		warnings = append(warnings, fmt.Sprintf("%d of %d shards; missing: %s.", len(s.Held), s.Count, ranges(missing)))
	}
	if len(r.Failed) > 0 {
		warnings = append(warnings, "Failed, and not in the figures: "+figure.Counted(len(r.Failed), "file")+".")
	}
	if r.Resumed > 0 {
		warnings = append(warnings, "Done earlier, and not in the figures: "+figure.Counted(r.Resumed, "file")+".")
	}
	return warnings
}

// ranges spells rising numbers as "0-3,7", which Slurm's --array takes.
func ranges(numbers []int) string {
	var spans []string
	for len(numbers) > 0 {
		last := 0
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		span := fmt.Sprint(numbers[0])
		if last > 0 {
			span += fmt.Sprint("-", numbers[last])
		}
		spans, numbers = append(spans, span), numbers[last+1:]
	}
	return strings.Join(spans, ",")
}

func (t Total) remarks(noises []float64) []string {
	var remarks []string
	if t.After != nil && t.Before != nil && t.Before.Rows < t.After.Rows {
		remarks = append(remarks, fmt.Sprintf("Errors removed, the median and the noisy column cover the %s with a noisy partner.",
			figure.Counted(t.Before.Rows, "image")))
	}
	if t.After == nil && t.Change != nil {
		share := float64(t.Change.Total()) / float64(max(t.Pixels, 1))
		remarks = append(remarks, fmt.Sprintf("Changed %s of the pixels: %s.", figure.Percent(share), t.Change))
	}
	if len(noises) > 0 {
		low, high := figure.Percent(slices.Min(noises)), figure.Percent(slices.Max(noises))
		remarks = append(remarks, "Noise found: "+strings.Join(slices.Compact([]string{low, high}), " to ")+".")
	}
	if t.Spared > 0 {
		remarks = append(remarks, "Left alone, since noise does not explain them: "+figure.Counted(t.Spared, "region")+".")
	}
	if len(t.Endings) > 0 {
		remarks = append(remarks, "Recall ended: "+t.endings()+".")
	}
	if t.Steps > 0 {
		remarks = append(remarks, fmt.Sprintf("Recall took %s steps and %s ms an image.", t.meanSteps(), t.meanMilliseconds()))
	}
	return remarks
}

// endings lists how recall ended, commonest first.
func (t Total) endings() string {
	names := slices.SortedFunc(maps.Keys(t.Endings), func(a, b string) int {
		return cmp.Or(cmp.Compare(t.Endings[b], t.Endings[a]), cmp.Compare(a, b))
	})
	for i, name := range names {
		names[i] = fmt.Sprintf("%s (%s)", name, figure.Count(t.Endings[name]))
	}
	return strings.Join(names, ", ")
}

func (t Total) meanSteps() string { return decimal(float64(t.Steps)/float64(t.Rows), 1) }

func (t Total) meanMilliseconds() string { return decimal(1000*t.Seconds/float64(t.Rows), 2) }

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

// The first two measures are the headline, and a sweep's table has one more.
const headlineMeasures, sweepMeasures = 2, 3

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
		{"error rate", share(score.Score.ErrorRate)},
		{"wrong pixels", func(o *Outcome) string { return figure.Count(o.Score.Errors()) }},
		{"ink precision", share(score.Score.Precision)},
		{"ink recall", share(score.Score.Recall)},
		{"F-measure", share(score.Score.FMeasure)},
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
	header, outcomes, shown := []string{"", "restored", "3×3 median", "noisy"}, []*Outcome{t.After, t.Median, t.Before}, measures()
	if t.Before == nil {
		header, outcomes, shown = header[:2], outcomes[:1], shown[1:]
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

// sweepTable has a line for each condition, with the first so many measures,
// and beside them the median's headline if asked.
func sweepTable(totals []Total, count int, withMedian bool) table {
	swept := sweptParts(totals)
	var header []string
	for _, part := range swept {
		header = append(header, [...]string{"rule", "update", "stored", "noise"}[part])
	}
	all := measures()
	for _, m := range all[:count] {
		header = append(header, m.name)
	}
	if withMedian {
		header = append(header, "median: removed", "median: exact")
	}
	lines := [][]string{header}
	for _, t := range totals {
		var line []string
		for _, part := range swept {
			name, _, _ := strings.Cut(t.parts()[part], " ")
			line = append(line, name)
		}
		for _, m := range all[:count] {
			line = append(line, m.of(t.After))
		}
		if withMedian {
			for _, m := range all[:headlineMeasures] {
				line = append(line, m.of(t.Median))
			}
		}
		lines = append(lines, line)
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
		return nonEmpty([]string{totals[0].Condition.String()})
	}
	parts := totals[0].parts()
	for _, i := range sweptParts(totals) {
		parts[i] = ""
	}
	return nonEmpty(parts)
}
