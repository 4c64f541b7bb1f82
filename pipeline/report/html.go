package report

import (
	"bufio"
	_ "embed" // the page
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/viewer.js
	viewerJS string
	//go:embed page/table.js
	tableJS string
)

// A page is what the template shows.
type page struct {
	summary
	Command, Program string
	Headlines        []headline
	// Details has every measure of a sweep.
	Details  table
	Charts   []drawnChart
	Settings []setting
	Data     pageData
	Style    template.CSS
	Script   template.JS
}

type headline struct{ Name, Value, Beside string }

type drawnChart struct {
	chart
	Image template.URL
}

// pageData is what the page's script reads. Rows hold a value for each column,
// and Pictures is keyed by the index of a row.
type pageData struct {
	Columns  []column         `json:"columns"`
	Rows     [][]any          `json:"rows"`
	Pictures map[int]*picture `json:"pictures"`
}

// WriteHTML writes a page that needs no other file and no network. Its slider
// shows the pictures in gallery, and is left out if that is nil or empty.
func (r *Report) WriteHTML(w io.Writer, gallery *Gallery) error {
	rows, totals := r.sortedRows(), r.Totals()
	p := page{
		summary:  r.summarize(totals),
		Command:  r.Command,
		Program:  r.Program,
		Settings: slices.DeleteFunc(r.Settings.list(), func(s setting) bool { return s.Value == "" }),
		Style:    template.CSS(pageCSS),
		Script:   template.JS(viewerJS + tableJS),
	}
	switch {
	case len(totals) == 1:
		p.Headlines = headlines(totals[0])
	case len(totals) > 1:
		p.Details = detailedSweep(totals)
	}
	for _, c := range charts(rows, totals) {
		svg, err := c.svg()
		if err != nil {
			return err
		}
		p.Charts = append(p.Charts, drawnChart{c, template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg))})
	}
	p.Data = newPageData(rows, gallery.pictures())

	out := bufio.NewWriter(w)
	if err := template.Must(template.New("page").Parse(pageHTML)).Execute(out, p); err != nil {
		return fmt.Errorf("report: %w", err)
	}
	return out.Flush()
}

func headlines(t Total) []headline {
	var list []headline
	for _, m := range measures()[:headlineMeasures] {
		switch {
		case t.Median != nil:
			list = append(list, headline{m.name, m.of(t.After), "3×3 median: " + m.of(t.Median)})
		case t.After != nil && !strings.HasPrefix(m.name, "errors"):
			list = append(list, headline{Name: m.name, Value: m.of(t.After)})
		}
	}
	return list
}

// detailedSweep adds the measures that the summary of a sweep has no room for.
func detailedSweep(totals []Total) table {
	details := sweepTable(totals, len(measures()), false)
	for i, line := range details.Lines {
		extra := []string{"steps", "time, ms", "recall ended"}
		if i > 0 {
			t := totals[i-1]
			extra = []string{t.meanSteps(), t.meanMilliseconds(), t.endings()}
		}
		details.Lines[i] = slices.Concat(line[:details.Names], line[details.Names+sweepMeasures:], extra)
	}
	return details
}

// newPageData puts first the rows that most need looking at, and leaves out the
// columns that say nothing.
func newPageData(rows []*Row, pictures map[rowKey]*picture) pageData {
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, func(a, b *Row) int { return a.rank().compare(b.rank()) })
	data := pageData{Columns: []column{}, Rows: make([][]any, len(rows)), Pictures: map[int]*picture{}}
	for _, c := range columns() {
		ofCondition := slices.Contains([]string{"rule", "update", "stored", "noise"}, c.Key)
		tells := func(r *Row) bool {
			if ofCondition {
				return c.value(r) != c.value(rows[0])
			}
			return c.value(r) != nil
		}
		if c.Label != "" && slices.ContainsFunc(rows, tells) {
			data.Columns = append(data.Columns, c)
		}
	}
	// Doubts are sentences, so they go after the figures.
	if i := slices.IndexFunc(data.Columns, func(c column) bool { return c.Key == "reason" }); i >= 0 {
		data.Columns = slices.Concat(data.Columns[:i], data.Columns[i+1:], data.Columns[i:i+1])
	}
	for i, row := range rows {
		data.Rows[i] = make([]any, len(data.Columns))
		for j, c := range data.Columns {
			data.Rows[i][j] = compact(c.value(row))
		}
		if p := pictures[row.key()]; p != nil {
			data.Pictures[i] = p
		}
	}
	return data
}

// compact drops digits that the page never shows, and spells infinity, which JSON lacks.
func compact(value any) any {
	number, ok := value.(float64)
	switch {
	case !ok:
		return value
	case math.IsInf(number, 1):
		return "Infinity"
	}
	return math.Round(number*1e11) / 1e11
}
