// Package record feeds a job's pages to its reports and comparison sheets, and
// writes them.
package record

import (
	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
	"github.com/hopdenoise/hopdenoise/pipeline/sheet"
)

// Versions are the images of one row. Those that a job lacks are nil.
type Versions struct {
	// Original is the page as it was decoded.
	Original imageio.Page
	// Clean is the truth, Noisy what was restored, and Restored the result.
	Clean, Noisy, Restored *hopfield.Pattern
}

// A Recorder shows pages in reports and on sheets. Either may be nil.
type Recorder struct {
	Reports *Reports
	Sheets  *Sheets
}

// WantsImages reports whether Show does anything.
func (r Recorder) WantsImages() bool {
	return r.Sheets != nil || r.Reports != nil && r.Reports.gallery != nil
}

// Show offers the images of a row. It is safe for concurrent use.
func (r Recorder) Show(row *report.Row, v Versions) {
	if r.Reports != nil && r.Reports.gallery != nil {
		r.Reports.gallery.Add(row, v.Clean, v.Noisy, v.Restored)
	}
	if r.Sheets == nil {
		return
	}
	images := []*hopfield.Pattern{v.Noisy, v.Restored}
	if v.Clean != nil {
		images = []*hopfield.Pattern{v.Clean, v.Noisy, v.Restored}
	}
	if len(images) > len(r.Sheets.options.Columns) {
		images = []*hopfield.Pattern{v.Clean, v.Restored}
	}
	r.Sheets.Add(sheet.Row{Name: row.Label(), Note: row.Note(), Images: images})
}
