package report

import (
	"bufio"
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/spool"
)

//go:embed page
var pageFiles embed.FS

// chunkBytes is about how much of the pictures the page parses to show one of them.
const chunkBytes = 256 << 10

// A page is what the template shows.
type page struct {
	summary
	Command, Program string
	// Details has every measure of a sweep.
	Details  table
	Charts   []Chart
	Settings []setting
	Data     pageData
	Style    template.CSS
	Script   template.JS
}

// writeHTML writes a page that needs no other file and no network. It shows the pictures in gallery,
// which may be nil. They come last in the file, in the order of review, so that a browser shows the
// first while it still reads the rest.
func (r *Report) writeHTML(w io.Writer, gallery *Gallery) error {
	pictures, err := gallery.pictures()
	if err != nil {
		return err
	}
	rows, totals := r.sortedRows(), r.Totals()
	data, chunks := r.newPageData(rows, pictures)
	p := page{
		summary:  r.summarize(totals),
		Command:  r.Command,
		Program:  r.Program,
		Charts:   charts(rows, totals),
		Settings: slices.DeleteFunc(r.Settings.list(), func(s setting) bool { return s.Value == "" }),
		Data:     data,
		Style:    template.CSS(embedded("page.css")),
		Script:   template.JS(embedded("picture.js", "viewer.js", "table.js", "review.js")),
	}
	if len(totals) > 1 {
		p.Details = detailedSweep(totals)
	}
	// A chart escapes its own text.
	drawn := template.FuncMap{"drawn": func(c Chart) template.HTML { return template.HTML(c.SVG()) }}
	out := bufio.NewWriter(w) // keeps the first error for Flush
	if err := template.Must(template.New("").Funcs(drawn).Parse(embedded("page.html"))).Execute(out, p); err != nil {
		return fmt.Errorf("report: %w", err)
	}
	for i, chunk := range chunks {
		text, err := gallery.jsonList(chunk)
		if err != nil {
			return fmt.Errorf("report: %w", err)
		}
		fmt.Fprintf(out, "<script id=\"pictures-%d\" type=\"application/json\">%s</script>\n", i, text)
	}
	fmt.Fprint(out, "</body>\n</html>\n")
	return out.Flush()
}

func embedded(names ...string) (text string) {
	for _, name := range names {
		file, err := pageFiles.ReadFile("page/" + name)
		if err != nil {
			panic(err)
		}
		text += string(file)
	}
	return text
}

// jsonList joins pictures. They hold numbers, base64 and no user's text, so the page needs nothing escaped.
func (g *Gallery) jsonList(pictures []spool.Record) (text []byte, err error) {
	separator := byte('[')
	for _, picture := range pictures {
		if text, err = g.spool.Append(append(text, separator), picture); err != nil {
			return nil, err
		}
		separator = ','
	}
	return append(text, ']'), nil
}

// detailedSweep adds the measures that the summary of a sweep has no room for.
func detailedSweep(totals []Total) table {
	header, rest := []string{}, measures()[sweepMeasures:]
	for _, m := range rest {
		header = append(header, "restored\n"+m.name)
	}
	return sweepTable(totals, append(header, "steps", "time, ms", "recall ended"), func(t Total) (line []string) {
		for _, m := range rest {
			line = append(line, m.of(t.After))
		}
		return append(line, t.meanSteps(), t.meanMilliseconds(), t.endings())
	})
}
