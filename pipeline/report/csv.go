package report

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// writeCSV writes a header and a line for each row, and then one for each
// failed or unpaired file. The columns are the same for every command.
func (r *Report) writeCSV(w io.Writer) error {
	all, out := columns(), csv.NewWriter(w)
	line := make([]string, len(all))
	for i, c := range all {
		line[i] = c.Key
	}
	_ = out.Write(line) // the writer keeps its first error for Error
	for _, row := range r.sortedRows() {
		for i, c := range all {
			line[i] = cell(c.value(row))
		}
		_ = out.Write(line)
	}
	clear(line)
	code := slices.IndexFunc(all, func(c column) bool { return c.Key == "code" })
	writeProblems := func(status string, problems []Problem) {
		for _, p := range listed(problems) {
			line[0], line[1], line[2], line[code] = cell(p.Name), status, cell(p.Reason), cell(p.Code)
			_ = out.Write(line)
		}
	}
	writeProblems("failed", r.Failed)
	writeProblems("unpaired", r.Unpaired)
	out.Flush()
	return out.Error()
}

// cell spells a value. Text that a spreadsheet would run as a formula gets an
// apostrophe before it, as does text that starts with one, so that dropping a
// first apostrophe always gives the text back.
func cell(value any) string {
	switch value := value.(type) {
	case float64:
		if math.IsInf(value, 1) {
			return "inf"
		}
		return strconv.FormatFloat(value, 'f', -1, 64)
	case string:
		if strings.IndexAny(strings.TrimLeft(value, " "), "=+-@\t\r\n'") == 0 {
			return "'" + value
		}
		return value
	}
	return ""
}
