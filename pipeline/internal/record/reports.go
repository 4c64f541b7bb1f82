package record

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/disk"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// Reports are the files that a job's report is written to.
type Reports struct {
	files   []output.File
	formats []report.Format
	charts  *output.Charts
	gallery *report.Gallery // if a format shows pictures
}

// ReportsIn names a report in every format, in dir.
func ReportsIn(dir, suffix string) []string {
	base := filepath.Join(disk.Resolve(dir), "report"+suffix)
	return []string{base + ".json", base + ".csv", base + ".html"}
}

// PlanReports adds report files to a plan. Pictures says whether the job has any
// to show.
func PlanReports(plan *output.Plan, paths []string, pictures bool) (*Reports, error) {
	r := &Reports{}
	for _, path := range paths {
		format, err := report.FormatOf(path)
		if err != nil {
			return nil, fault.New(fault.Usage, "%v", err)
		}
		if format == report.HTML && pictures {
			r.gallery = &report.Gallery{}
		}
		r.files, r.formats = append(r.files, plan.File(path, isReport)), append(r.formats, format)
	}
	return r, nil
}

// AddCharts plans an SVG file in dir for each of the report's charts.
func (r *Reports) AddCharts(plan *output.Plan, dir string) { r.charts = new(plan.Charts(dir)) }

// isReport reports whether hopdenoise wrote the file at path, or a power cut left
// it empty.
func isReport(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, 1024))
	return err == nil && (len(head) == 0 || report.Recognize(head))
}

// Write tries every file, and returns every failure. It then frees the pictures.
func (r *Reports) Write(result *report.Report) error {
	if r.gallery != nil {
		defer r.gallery.Close()
	}
	var errs []error
	for i, file := range r.files {
		errs = append(errs, file.Write(func(w io.Writer) error { return result.Write(w, r.formats[i], r.gallery) }))
	}
	if r.charts != nil {
		drawn := map[string][]byte{}
		for _, chart := range result.Charts() {
			drawn[chart.FileName()] = chart.SVG()
		}
		errs = append(errs, r.charts.Write(drawn))
	}
	return errors.Join(errs...)
}
