package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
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
		lines = append(lines, "  "+figure.Printable(p.Name)+": "+figure.Printable(p.Reason))
	}
	if more := len(problems) - most; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %s more, which a report lists", figure.Count(more)))
	}
	return strings.Join(lines, "\n")
}

func (r *Report) summarize(totals []Total) summary {
	s := summary{Warnings: r.warnings(), Failed: listed(r.Failed), Unpaired: listed(r.Unpaired)}
	type page struct {
		name   string
		number int
	}
	files, pages, doubts := map[string]bool{}, map[page]bool{}, map[page]bool{}
	var noises []float64
	for _, row := range r.sortedRows() {
		p := page{row.Name, row.Page}
		files[row.Name], pages[p] = true, true
		// A sweep goes past what the network can do on purpose, and its table says where.
		if row.doubtful() && !doubts[p] && len(totals) == 1 {
			doubts[p] = true
			s.Doubtful = append(s.Doubtful, Problem{Name: row.Label(), Reason: row.Doubt})
		}
		if row.MeasuredNoise != nil {
			noises = append(noises, row.MeasuredNoise.strongest())
		}
	}
	s.Doubtful = listed(s.Doubtful)

	heading := []string{figure.Counted(len(pages), "image")}
	if len(files) < len(pages) {
		heading[0] = figure.Counted(len(pages), "page") + " in " + figure.Counted(len(files), "file")
	}
	if r.Command == "run" && r.Settings.Network == "local" {
		heading = append(heading, "local network")
	}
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
		s.Table = sweepSummary(totals)
	case len(totals) == 1:
		s.Table = detailTable(totals[0])
		s.Remarks = append(s.Remarks, totals[0].remarks(noises)...)
	}
	s.Remarks = append(s.Remarks, r.untouchedRemarks()...)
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
		remarks = append(remarks, fmt.Sprintf("Changed %s of the pixels: %s.", t.shareChanged(), t.Change))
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
		remarks = append(remarks, fmt.Sprintf("On average, recall took %s ms and %s steps an image.", t.meanMilliseconds(), t.meanSteps()))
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

func (t Total) shareChanged() string {
	return figure.Percent(float64(t.Change.Total()) / float64(t.Pixels))
}

func (t Total) meanSteps() string { return decimal(float64(t.Steps)/float64(max(t.Recalls, 1)), 1) }

func (t Total) meanMilliseconds() string {
	mean := 1000 * t.Seconds / float64(max(t.Recalls, 1))
	if mean >= 10 {
		return figure.Count(int64(mean + 0.5))
	}
	if mean >= 1 {
		return decimal(mean, 1)
	}
	return decimal(mean, 3)
}
