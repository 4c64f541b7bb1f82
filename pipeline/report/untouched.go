package report

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
)

// An Untouched is a page of a PDF that went to the output exactly as it was. It
// has no row.
type Untouched struct {
	// Name and Output are as in a [Row]. Page counts from 1.
	Name   string `json:"name"`
	Page   int    `json:"page"`
	Output string `json:"output,omitempty"`
	// Reason is NotScan or Layered.
	Reason string `json:"reason"`
}

// The reasons for which a page is left alone. They stay the same between releases.
const (
	NotScan = "not_scan"
	Layered = "layered" // a scan that cannot be replaced safely
)

// WriteLine writes the page as a line of JSON to go among those of rows.
func (u Untouched) WriteLine(w io.Writer) error {
	return json.NewEncoder(w).Encode(struct {
		Status string `json:"status"`
		Untouched
	}{"untouched", u.withValidText()})
}

func (u Untouched) withValidText() Untouched {
	u.Name, u.Output = validText(u.Name), validText(u.Output)
	return u
}

// listedUntouched returns the pages in order, as they are written.
func (r *Report) listedUntouched() (pages []Untouched) {
	for _, u := range r.Untouched {
		pages = append(pages, u.withValidText())
	}
	slices.SortFunc(pages, func(a, b Untouched) int { return cmp.Or(cmp.Compare(a.Name, b.Name), a.Page-b.Page) })
	return pages
}

// untouchedRemarks counts the pages that were left alone, by reason.
func (r *Report) untouchedRemarks() (remarks []string) {
	counts := map[string]int{}
	for _, u := range r.Untouched {
		counts[u.Reason]++
	}
	if n := counts[NotScan]; n > 0 {
		remarks = append(remarks, "Left as they are, since they are not scans: "+figure.Counted(n, "PDF page")+".")
	}
	if n := counts[Layered]; n > 0 {
		remarks = append(remarks, "Left as they are, since their scans are layered: "+figure.Counted(n, "PDF page")+".")
	}
	return remarks
}
