package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/spool"
)

// pageData is what the page's script reads at once.
type pageData struct {
	pageIndex
	// Rows hold a value for each column.
	Rows [][]any
}

// A pageIndex describes the rows of the page.
type pageIndex struct {
	// Job tells this report's flags from those of another at the same address.
	Job     string       `json:"job"`
	Columns []pageColumn `json:"columns"`
	// Spots has the doubtful removals of each row that has a picture. Those rows come first.
	Spots [][][4]int `json:"spots"`
	// Chunks has the first row of each chunk of pictures.
	Chunks []int `json:"chunks"`
	// RawNames has the bytes of each name that is not UTF-8, by row, for the list of flagged files.
	RawNames map[int][]byte `json:"rawNames"`
}

// Index returns all but the rows, for the template.
func (d pageData) Index() any { return d.pageIndex }

type pageColumn struct {
	column
	// Hidden columns are there only for the filter.
	Hidden bool `json:"hidden,omitempty"`
}

// newPageData puts the rows with pictures first, and otherwise those that most
// need looking at. It returns their pictures in chunks.
func (r *Report) newPageData(rows []*Row, pictures map[rowKey]spool.Record) (pageData, [][]spool.Record) {
	pictured := func(row *Row) bool {
		_, ok := pictures[row.key()]
		return ok
	}
	rows = byRank(rows)
	rows = append(rowsThat(rows, pictured), rowsThat(rows, func(row *Row) bool { return !pictured(row) })...)
	data := pageData{pageIndex: pageIndex{
		Job: fmt.Sprint(len(rows), " ", r.Seconds), Columns: pageColumns(rows),
		Spots: [][][4]int{}, RawNames: map[int][]byte{},
	}}
	var chunks [][]spool.Record
	filled := chunkBytes
	for i, row := range rows {
		values := make([]any, len(data.Columns))
		for j, c := range data.Columns {
			values[j] = compact(c.value(row))
		}
		data.Rows = append(data.Rows, values)
		if validText(row.Name) != row.Name {
			data.RawNames[i] = []byte(row.Name)
		}
		if !pictured(row) {
			continue
		}
		spots := [][4]int{}
		for _, removal := range row.cleaning().Removals {
			spots = append(spots, [4]int{removal.X, removal.Y, removal.Width, removal.Height})
		}
		data.Spots = append(data.Spots, spots)
		if filled >= chunkBytes {
			data.Chunks, chunks, filled = append(data.Chunks, i), append(chunks, nil), 0
		}
		picture := pictures[row.key()]
		chunks[len(chunks)-1], filled = append(chunks[len(chunks)-1], picture), filled+picture.Len()
	}
	return data, chunks
}

// pageColumns leaves out the columns that say nothing about these rows.
func pageColumns(rows []*Row) []pageColumn {
	kept := []pageColumn{}
	for _, c := range columns() {
		tells := func(r *Row) bool {
			switch value := c.value(r); c.Key {
			case "rule", "update", "stored", "noise", "temperature", "beta":
				return value != c.value(rows[0])
			case "recalled":
				return value != nil && r.Recalled != r.Label()
			case "ink_removed", "ink_added":
				return value != nil && r.After == nil
			case "doubt", "dirt_removed", "noise_ink_added", "noise_ink_lost", "noise_specks":
				return value != nil && value != 0.0 && r.After == nil
			default:
				return value != nil
			}
		}
		switch {
		case c.Label != "" && slices.ContainsFunc(rows, tells):
			kept = append(kept, pageColumn{column: c})
		case slices.Contains([]string{"status", "rule", "update", "stored", "noise", "temperature", "beta"}, c.Key):
			kept = append(kept, pageColumn{c, true})
		}
	}
	// What was done follows the name. Reasons are sentences, so they go after the figures.
	place := map[string]int{"name": -4, "page": -3, "doubt": -2, "done": -1, "reason": 1}
	slices.SortStableFunc(kept, func(a, b pageColumn) int { return cmp.Compare(place[a.Key], place[b.Key]) })
	return kept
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
