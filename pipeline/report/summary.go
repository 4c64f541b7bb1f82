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
	// Headlines are the few figures that the page gives above its picture.
	Headlines []headline
	// Account says what was done, where there are no scores for Table.
	Account   []string
	Table     table
	Remarks   []string
	Confusion table
	Failed    []Problem
	Unpaired  []Problem
	// Doubtful has the first of the DoubtfulCount pages that need a look, the most doubtful first.
	Doubtful      []Problem
	DoubtfulCount int
}

type headline struct{ Name, Value, Beside string }

// mostDoubts is the number of pages that a summary names.
const mostDoubts = 20

// WriteSummary says, for a terminal, what was done to how many pages, and names
// those that need a look. Where there are scores it leads with errors removed and
// exact recoveries, since blank paper has a high pixel accuracy too. It lists
// unpaired files, and counts those that failed.
func (r *Report) WriteSummary(w io.Writer) error {
	s := r.summarize(r.Totals())
	blocks := []string{
		strings.Join(append([]string{s.Heading}, s.Warnings...), "\n"),
		strings.Join(s.Account, "\n"),
		s.Table.String(),
		strings.Join(s.Remarks, "\n"),
		s.Confusion.String(),
		problemList("Without a partner", s.Unpaired, len(s.Unpaired)),
		problemList("Look at these, the most doubtful first", s.Doubtful, s.DoubtfulCount),
	}
	_, err := io.WriteString(w, strings.Join(nonEmpty(blocks), "\n\n")+"\n")
	return err
}

// problemList lists the first problems of count.
func problemList(title string, problems []Problem, count int) string {
	if len(problems) == 0 {
		return ""
	}
	lines := []string{fmt.Sprintf("%s (%s):", title, figure.Count(count))}
	for _, p := range problems {
		lines = append(lines, "  "+figure.Printable(p.Name)+": "+figure.Printable(p.Reason))
	}
	if more := count - len(problems); more > 0 {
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
	rows, files, pages, doubts := r.sortedRows(), map[string]bool{}, map[page]bool{}, map[page]bool{}
	for _, row := range rows {
		files[row.Name], pages[page{row.Name, row.Page}] = true, true
	}
	// A sweep goes past what the network can do on purpose, and its table says where.
	if len(totals) == 1 {
		for _, row := range byRank(rowsThat(rows, (*Row).doubtful)) {
			if p := (page{row.Name, row.Page}); !doubts[p] && len(doubts) < mostDoubts {
				s.Doubtful = append(s.Doubtful, Problem{Name: validText(row.Label()), Reason: validText(row.Doubt)})
			}
			doubts[page{row.Name, row.Page}] = true
		}
	}
	s.DoubtfulCount = len(doubts)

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
		t := totals[0]
		if t.After == nil {
			s.Account, s.Headlines = account(rows)
		} else {
			s.Table, s.Headlines = detailTable(t), scoreHeadlines(t)
		}
		s.Remarks = slices.Concat(s.Remarks, t.remarks(), pageRemarks(rows), noiseRemarks(rows, r.Settings.NoiseLevel),
			recallRemarks(rows))
	}
	s.Confusion = confusionTable(totals)
	s.Remarks = append(s.Remarks, r.untouchedRemarks()...)
	if r.PassedOver > 0 {
		s.Remarks = append(s.Remarks,
			"Passed over, as not images or as earlier outputs: "+figure.Counted(r.PassedOver, "file")+".")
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

func scoreHeadlines(t Total) []headline {
	removed, exact := measures()[0], measures()[1]
	if t.Median == nil {
		return []headline{{Name: exact.name, Value: exact.of(t.After)}}
	}
	beside := func(m measure) headline { return headline{m.name, m.of(t.After), "3×3 median: " + m.of(t.Median)} }
	return []headline{beside(removed), beside(exact)}
}

func (t Total) remarks() []string {
	var remarks []string
	if t.After != nil && t.Before != nil && t.Before.Rows < t.After.Rows {
		remarks = append(remarks, fmt.Sprintf(
			"Errors removed, the median and the noisy column cover the %s with a noisy partner.",
			figure.Counted(t.Before.Rows, "image")))
	}
	if t.After == nil && t.Change != nil && t.Change.Total() > 0 {
		remarks = append(remarks, fmt.Sprintf("Changed %s of the pixels: %s.", t.shareChanged(), t.Change))
	}
	if t.Spared > 0 {
		remarks = append(remarks,
			"Kept as they were, since noise does not explain them: "+figure.Counted(t.Spared, "region")+".")
	}
	if t.Classes != nil {
		remarks = append(remarks, t.Classes.remark())
	}
	if len(t.Endings) > 0 {
		remarks = append(remarks, "Recall ended: "+t.endings()+".")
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
