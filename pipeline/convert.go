package pipeline

import (
	"context"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// A conversion turns each page of some files into a page of output.
type conversion struct {
	stage string
	in    *folder
	tasks []task
	to    destination
	// change returns the output of a page, and its rows for the report.
	change func(context.Context, page) (*hopfield.Pattern, []report.Row, error)
	// revisit has change called also for pages that an earlier run wrote, so
	// that a resumed job's report and sheets are complete.
	revisit bool
}

// A page is one input to a conversion.
type page struct {
	*hopfield.Pattern
	name   string
	number int    // counts from 1 in a file of several pages, and is otherwise 0
	output string // the file that it goes to
	cores  int
	// earlier is the output that an earlier run wrote, if this is a revisit.
	earlier     *hopfield.Pattern
	earlierPath string
}

// convert does a conversion, and returns the number of files that went well.
func (j *job) convert(ctx context.Context, c conversion) int {
	j.progress(c.stage, 0, len(c.tasks))
	path := func(i int) string { return c.in.path(c.tasks[i].input) }
	return j.each(ctx, len(c.tasks), path, func(s slot) error {
		t := c.tasks[s.index]
		doc, err := openDocument(c.in, []string{t.input}, j.Read)
		if err != nil {
			return err
		}
		defer doc.close()
		earlier, err := j.earlierOutput(ctx, s, c.to, t, doc)
		if err != nil {
			return err
		}
		var rows []report.Row
		if earlier != nil {
			defer earlier.close()
		}
		if earlier == nil || c.revisit {
			rows, err = j.convertPages(ctx, s, c, doc, earlier)
		}
		if err == nil {
			j.record(func(r *report.Report) {
				r.Rows = append(r.Rows, rows...)
				if earlier != nil && !c.revisit {
					r.Resumed++
				}
			})
		}
		return err
	})
}

// convertPages holds one page of doc in memory at a time. It writes nothing if
// there is an earlier output.
func (j *job) convertPages(ctx context.Context, s slot, c conversion, doc, earlier *document) (rows []report.Row, err error) {
	t := c.tasks[s.index]
	out, err := j.newPageWriter(c.to, t, doc.pages())
	if err != nil {
		return nil, err
	}
	defer out.close()
	if c.in.single && len(out.names) > 1 {
		j.warn("%s has %d pages, so they go to %s; a .tif file would hold them all", c.in.given, doc.pages(), series(c.to.path(string(t.pages()))))
	}
	uncounted := doc.pages() - 1
	j.advance(0, uncounted)
	defer func() { j.advance(uncounted, 0) }()

	err = doc.eachPage(func(index int) error {
		return s.reserve(ctx, doc.memory(index), func(cores int) error {
			input, err := j.readPage(doc, index)
			if err != nil {
				return err
			}
			p := page{Pattern: input.Pattern, name: t.input, number: doc.number(index), output: out.name(index), cores: cores}
			if earlier != nil {
				kept, err := earlier.page(index)
				if err != nil {
					return err
				}
				p.earlier, p.earlierPath = kept.Pattern, c.to.path(p.output)
			}
			changed, pageRows, err := c.change(ctx, p)
			if err == nil && earlier == nil {
				err = out.write(index, imageio.Page{Pattern: changed, Resolution: input.Resolution})
			}
			rows = append(rows, pageRows...)
			if uncounted > 0 {
				uncounted--
				j.advance(1, 0)
			}
			return err
		})
	})
	return rows, err
}

// readPage decodes a page, and warns if the file had lost part of it.
func (j *job) readPage(doc *document, index int) (imageio.Page, error) {
	p, err := doc.page(index)
	if p.DamagedRows > 0 {
		j.warn("%s: %d rows of page %d were damaged in the file and have been patched; check that page by eye",
			doc.folder.path(doc.names[0]), p.DamagedRows, index+1)
	}
	return p, err
}
