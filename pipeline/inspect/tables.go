package inspect

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
)

func (w *whole) WriteText(ctx context.Context, out io.Writer) error {
	if err := w.survey(ctx); err != nil {
		return err
	}
	fit, err := w.model.Memory.Fit(ctx, w.Workers)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	fmt.Fprintf(&text, "%v\n\n", w.model)
	w.writeSizes(&text)
	w.writeReferences(&text)
	w.writeDuplicates(&text)
	fmt.Fprintf(&text,
		"\nA reference survives the highest flip rate at which %s of its trials come back exactly (%v updates).\n",
		figure.Rate(success), valueOr(w.Update, hopfield.Sync))
	if fit.Unstable > 0 {
		fmt.Fprintf(&text, "An unstable reference can never be recalled. The %v rule holds them all.\n", fit.Better)
	}
	_, err = text.WriteTo(out)
	return err
}

func (w *whole) writeSizes(text *bytes.Buffer) {
	var rows [][]string
	for _, g := range w.groups {
		stable, survived := 0, []float64(nil)
		for _, r := range g.references {
			if r.stable {
				stable++
			}
			if r.stable && r.measured {
				survived = append(survived, r.survives)
			}
		}
		least, median := figure.None, figure.None
		if slices.Sort(survived); len(survived) > 0 {
			least, median = flipRate(survived[0]), flipRate(survived[(len(survived)-1)/2])
		}
		rows = append(rows, []string{
			sizeName(g.Size()), figure.Count(g.Neurons()), figure.Count(g.Len()),
			strconv.FormatFloat(g.Load(), 'g', 3, 64),
			figure.Count(stable), least, median, figure.Count(g.trials),
		})
	}
	w.writeSome(text,
		[]string{"size", "neurons", "references", "load", "stable", "least survived", "median", "trials"}, rows)
	if len(w.groups) > w.limit(maxPictured) {
		fmt.Fprintf(text, "Only the first %d sizes get pictures; %s draws every one.\n", maxPictured, w.allName())
	}
}

func (w *whole) writeReferences(text *bytes.Buffer) {
	var listed []reference
	for _, g := range w.groups {
		for _, r := range g.references {
			if r.measured || !r.stable {
				listed = append(listed, r)
			}
		}
	}
	strength := func(r reference) float64 {
		if !r.stable {
			return -1 - float64(r.moved)
		}
		return r.survives
	}
	slices.SortStableFunc(listed, func(a, b reference) int { return cmp.Compare(strength(a), strength(b)) })
	var rows [][]string
	for _, r := range listed {
		rows = append(rows, []string{sizeName(r.size), r.stability(), figure.Printable(r.name)})
	}
	if total := w.model.Memory.Len(); len(listed) < total {
		fmt.Fprintf(text, "\nA sample of %s of the %s references, weakest first (%s measures every one):\n",
			figure.Count(len(listed)), figure.Count(total), w.allName())
	} else {
		text.WriteString("\nReferences, weakest first:\n")
	}
	w.writeSome(text, nil, rows)
}

func (w *whole) writeDuplicates(text *bytes.Buffer) {
	var rows [][]string
	for _, g := range w.groups {
		for _, pair := range g.duplicates {
			apart := "identical"
			if pair.Distance > 0 {
				apart = figure.Counted(pair.Distance, "pixel") + " apart"
			}
			rows = append(rows, []string{
				sizeName(g.Size()), apart, figure.Printable(g.Name(pair.First)), figure.Printable(g.Name(pair.Second)),
			})
		}
	}
	if len(rows) == 0 {
		text.WriteString("\nNo near-duplicates.\n")
		return
	}
	text.WriteString("\nNear-duplicates, which noise may turn into each other:\n")
	w.writeSome(text, nil, rows)
}

// stability says in a few words how firmly the network holds r.
func (r reference) stability() string {
	switch {
	case r.stable:
		return "survives " + flipRate(r.survives)
	case r.measured:
		return "unstable in " + figure.Counted(r.moved, "pixel")
	}
	return "unstable"
}

// flipRate rounds down, so that it never promises more than was measured.
func flipRate(rate float64) string { return figure.Rate(math.Floor(100*rate) / 100) }

// writeSome writes a table of no more rows than the options allow.
func (w *whole) writeSome(text *bytes.Buffer, header []string, rows [][]string) {
	shown := min(w.limit(maxListed), len(rows))
	if writeTable(text, header, rows[:shown]); shown < len(rows) {
		fmt.Fprintf(text, "  and %s more; %s lists them\n", figure.Count(len(rows)-shown), w.allName())
	}
}

// allName returns what the reader calls [Options.All].
func (w *whole) allName() string {
	if w.Spell == nil {
		return "All"
	}
	return w.Spell("All")
}

// writeTable writes rows, under a header unless that is nil.
func writeTable(text *bytes.Buffer, header []string, rows [][]string) {
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	for _, row := range slices.Concat([][]string{header}, rows) {
		if row != nil {
			fmt.Fprintln(table, "  "+strings.Join(row, "\t"))
		}
	}
	table.Flush()
}
