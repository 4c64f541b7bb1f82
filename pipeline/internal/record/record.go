// Package record feeds a job's pages to its reports and comparison sheets, and
// writes them.
package record

import (
	"cmp"
	"image"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/original"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
	"github.com/hopdenoise/hopdenoise/pipeline/score"
	"github.com/hopdenoise/hopdenoise/pipeline/sheet"
)

// Versions are the images of one row. Those that a job lacks are nil.
type Versions struct {
	// Resolution gives the page its proportions.
	Resolution imageio.Resolution
	// Tones are the greys that Noisy came in, if it had any.
	Tones *image.Gray
	// Clean is the truth, Noisy what was restored, and Restored the result.
	Clean, Noisy, Restored *hopfield.Pattern
}

// From returns versions that hold only the page that is to be restored.
func From(page imageio.Page) Versions {
	v := Versions{Resolution: cmp.Or(page.Resolution, page.Aspect), Noisy: page.Pattern}
	// A grey file may hold nothing but black and white, and its pattern is then the whole of it.
	isGrey := func(tone uint8) bool { return tone != 0 && tone != 255 }
	if page.Tones != nil && (page.Pattern == nil || slices.ContainsFunc(page.Tones.Pix, isGrey)) {
		v.Tones = page.Tones
	}
	return v
}

// Size returns that of the page that is to be restored, or zero if there is none.
func (v Versions) Size() image.Point {
	switch {
	case v.Tones != nil:
		return v.Tones.Rect.Size()
	case v.Noisy != nil:
		return v.Noisy.Size()
	}
	return image.Point{}
}

// Measure gives a row its size and scores. Truth may be nil. The changes to a
// grey page are counted from its tones, so that what binarizing dropped is among them.
func (v Versions) Measure(row *report.Row, truth *score.Truth) {
	row.Measure(truth, v.Noisy, v.Restored)
	if v.Tones != nil {
		row.Change = new(score.Diff(original.Ink(v.Tones, v.Restored), v.Restored))
	}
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
		r.Reports.gallery.Add(row, report.Images{
			Clean: v.Clean, Noisy: v.Noisy, Tones: v.Tones, Restored: v.Restored, Resolution: v.Resolution,
		})
	}
	if r.Sheets == nil {
		return
	}
	shown := sheet.Row{
		Name: row.Label(), Note: row.Note(), Resolution: v.Resolution, Doubt: row.Urgency(), Spots: row.Spots(),
	}
	switch {
	case v.Clean == nil:
		shown.Images, shown.Tones = []*hopfield.Pattern{v.Noisy, v.Restored}, []*image.Gray{v.Tones}
	case len(r.Sheets.options.Columns) == 2:
		shown.Images = []*hopfield.Pattern{v.Clean, v.Restored}
	default:
		shown.Images, shown.Tones = []*hopfield.Pattern{v.Clean, v.Noisy, v.Restored}, []*image.Gray{nil, v.Tones}
	}
	r.Sheets.Add(shown)
}

// Compare draws the versions of a page, one in each column. A missing one is the zero Page.
func (s *Sheets) Compare(name string, pages []imageio.Page) {
	row := sheet.Row{Name: name}
	for _, page := range pages {
		v := From(page)
		row.Images, row.Tones = append(row.Images, page.Pattern), append(row.Tones, v.Tones)
		row.Resolution = cmp.Or(row.Resolution, v.Resolution)
	}
	s.Add(row)
}
