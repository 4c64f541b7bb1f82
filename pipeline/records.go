package pipeline

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"time"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// Records asks a job for an account of its work.
type Records struct {
	// Sheets is a folder to write comparison sheets into.
	Sheets string
	// Reports are files to write the report to, as JSON, CSV or HTML by their
	// extensions. Give each shard names of its own.
	Reports []string
}

// reportFiles are the files that a job's report is written to.
type reportFiles struct {
	paths   []string
	formats []report.Format
	gallery *report.Gallery // if a format shows pictures
}

func (p *plan) reports(paths []string) *reportFiles {
	files := &reportFiles{}
	for _, path := range paths {
		format, err := report.FormatOf(path)
		if err != nil {
			p.refuse("%w", err)
			continue
		}
		if format == report.HTML {
			files.gallery = &report.Gallery{}
		}
		p.file(path)
		files.paths, files.formats = append(files.paths, path), append(files.formats, format)
	}
	return files
}

// show offers a row's images to the HTML report.
func (f *reportFiles) show(row *report.Row, clean, noisy, restored *hopfield.Pattern) {
	if f.gallery != nil {
		f.gallery.Add(row, clean, noisy, restored)
	}
}

func (f *reportFiles) write(r *report.Report, replace bool) (err error) {
	for i, path := range f.paths {
		err = cmp.Or(err, writeFile(path, path, replace, func(w io.Writer) error { return r.Write(w, f.formats[i], f.gallery) }))
	}
	return err
}

// finish completes the job's report and writes it, even if the job was
// cancelled or has met with err.
func (j *job) finish(ctx context.Context, files *reportFiles, err error) (*report.Report, error) {
	j.report.Seconds = time.Since(j.started).Seconds()
	j.report.Interrupted = ctx.Err() != nil
	return &j.report, cmp.Or(files.write(&j.report, j.replaces()), ctx.Err(), err)
}

// unstarted returns what a job does when its plan was refused, or only shown.
func (j *job) unstarted(err error) (*report.Report, error) {
	if err != nil {
		return nil, err
	}
	return &j.report, nil
}

// reportsIn names a report in every format, in dir.
func reportsIn(dir string, shard Shard) []string {
	base := filepath.Join(dir, "report"+shard.suffix())
	return []string{base + ".json", base + ".csv", base + ".html"}
}
