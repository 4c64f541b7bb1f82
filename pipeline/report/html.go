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
// and Pictures belong to the first rows.
type pageData struct {
	Columns  []column
	Rows     [][]any
	Pictures []*picture
}

// writeHTML writes a page that needs no other file and no network. Its slider
// shows the pictures in gallery, and is left out if that is nil or empty.
func (r *Report) writeHTML(w io.Writer, gallery *Gallery) error {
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
	removed, exact := measures()[0], measures()[1]
	switch {
	case t.Median != nil:
		beside := func(m measure) headline { return headline{m.name, m.of(t.After), "3×3 median: " + m.of(t.Median)} }
		return []headline{beside(removed), beside(exact)}
	case t.After != nil:
		return []headline{{Name: exact.name, Value: exact.of(t.After)}}
	case t.Change != nil:
		return []headline{{Name: "pixels changed", Value: t.shareChanged()}}
	}
	return nil
}

// detailedSweep adds the measures that the summary of a sweep has no room for.
func detailedSweep(totals []Total) table {
	header, rest := []string{}, measures()[sweepMeasures:]
	for _, m := range rest {
		header = append(header, m.name)
	}
	return sweepTable(totals, append(header, "steps", "time, ms", "recall ended"), func(t Total) (line []string) {
		for _, m := range rest {
			line = append(line, m.of(t.After))
		}
		return append(line, t.meanSteps(), t.meanMilliseconds(), t.endings())
	})
}

// pageColumns leaves out the columns that say nothing about these rows.
func pageColumns(rows []*Row) []column {
	shown := []column{}
	for _, c := range columns() {
		tells := func(r *Row) bool {
			switch value := c.value(r); c.Key {
			case "rule", "update", "stored", "noise":
				return value != c.value(rows[0])
			case "recalled":
				return value != nil && r.Recalled != r.Label()
			case "ink_removed", "ink_added", "noise_ink_added", "noise_ink_lost", "noise_specks":
				return value != nil && r.After == nil
			default:
				return value != nil
			}
		}
		if c.Label != "" && slices.ContainsFunc(rows, tells) {
			shown = append(shown, c)
		}
	}
	// Doubts are sentences, so they go after the figures.
	if i := slices.IndexFunc(shown, func(c column) bool { return c.Key == "reason" }); i >= 0 {
		shown = slices.Concat(shown[:i], shown[i+1:], shown[i:i+1])
	}
	return shown
}

// newPageData puts the rows with pictures first, and otherwise those that most
// need looking at.
func newPageData(rows []*Row, pictures map[rowKey]*picture) pageData {
	var pictured, others []*Row
	for _, row := range byRank(rows) {
		if pictures[row.key()] != nil {
			pictured = append(pictured, row)
		} else {
			others = append(others, row)
		}
	}
	rows = slices.Concat(pictured, others)
	data := pageData{Columns: pageColumns(rows), Rows: make([][]any, len(rows)), Pictures: make([]*picture, len(pictured))}
	for i, row := range rows {
		data.Rows[i] = make([]any, len(data.Columns))
		for j, c := range data.Columns {
			data.Rows[i][j] = compact(c.value(row))
		}
		if i < len(pictured) {
			data.Pictures[i] = pictures[row.key()]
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
