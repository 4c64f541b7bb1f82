package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hopdenoise/hopdenoise/pipeline/score"
)

// Version is the version of the JSON format that this release writes. It rises
// when a field changes its meaning, and not when one is added.
const Version = 1

const formatName = "hopdenoise report"

// A header opens a JSON report.
type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// WriteJSON writes the report with its totals, and each row on a line of its own.
func (r *Report) WriteJSON(w io.Writer) error {
	head := *r
	head.Rows, head.Failed, head.Unpaired = nil, listed(r.Failed), listed(r.Unpaired)
	head.Untouched = r.listedUntouched()
	text, err := json.MarshalIndent(struct {
		header
		Report
		Totals []Total `json:"totals"`
	}{header{formatName, Version}, head, append([]Total{}, r.Totals()...)}, "", "  ")
	if err != nil {
		return fmt.Errorf("report: %w", err)
	}
	out := bufio.NewWriter(w) // keeps the first error for Flush
	fmt.Fprintf(out, "%s,\n  \"rows\": [", bytes.TrimSuffix(text, []byte("\n}")))
	separator := ""
	for _, row := range r.sortedRows() {
		if text, err = json.Marshal(row.withValidText()); err != nil {
			return fmt.Errorf("report: %s: %w", row.Name, err)
		}
		fmt.Fprintf(out, "%s\n    %s", separator, text)
		separator = ","
	}
	fmt.Fprint(out, "\n  ]\n}\n")
	return out.Flush()
}

func (r *Row) withValidText() *Row {
	row := *r
	row.Name, row.Output, row.Recalled = validText(row.Name), validText(row.Output), validText(row.Recalled)
	return &row
}

// WriteLine writes the row as a line of JSON, with its status as in a CSV report.
func (r *Row) WriteLine(w io.Writer) error {
	return json.NewEncoder(w).Encode(struct {
		Status string `json:"status"`
		*Row
	}{r.status(), r.withValidText()})
}

// WriteLine writes a failure as a line of JSON to go among those of rows. It has
// a row's name, and its path apart.
func (p Problem) WriteLine(w io.Writer) error {
	return json.NewEncoder(w).Encode(struct {
		Status string `json:"status"`
		Name   string `json:"name"`
		Path   string `json:"path"`
		Code   string `json:"code"`
		Reason string `json:"reason"`
	}{"failed", validText(p.Input), validText(p.Name), p.Code, validText(p.Reason)})
}

// Recognize reports whether a file that starts with these bytes is a report that
// hopdenoise wrote, in any format. It needs the first kilobyte.
func Recognize(head []byte) bool {
	text := string(head)
	return strings.HasPrefix(text, "{\n  \"format\": \""+formatName+`"`) ||
		strings.HasPrefix(text, "name,status,reason,page,rule,update,") ||
		strings.HasPrefix(strings.TrimSpace(text), "<!DOCTYPE html>") && strings.Contains(text, "<title>hopdenoise ")
}

// ReadFile reads a JSON report of this or any earlier version. It refuses a newer
// or damaged one. Totals and rates are worked out again from the rows' counts.
func ReadFile(path string) (*Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("report: %w", err)
	}
	defer file.Close()
	r, err := decode(file)
	if err != nil {
		return nil, fmt.Errorf("report: %s: %w", path, err)
	}
	r.Source = path
	return r, nil
}

func decode(source io.Reader) (*Report, error) {
	text, err := io.ReadAll(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	var file struct {
		header
		Report
	}
	// Unmarshal checks the syntax first, and then fills in all that fits, so a
	// newer version is recognised even if the rest has another shape.
	err = json.Unmarshal(text, &file)
	syntax, badSyntax := errors.AsType[*json.SyntaxError](err)
	mistyped, badType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case badSyntax && bytes.Contains(text, []byte(`"`+formatName+`"`)):
		err = fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	case file.Format != formatName:
		return nil, fmt.Errorf(`not a JSON report, since it lacks "format": %q; `+
			"give the .json file that a job wrote", formatName)
	case file.Version > Version:
		return nil, fmt.Errorf("version %d is newer than this release reads (%d); install a newer hopdenoise",
			file.Version, Version)
	case badType:
		err = fmt.Errorf("%q cannot be a %s", mistyped.Field[strings.LastIndex(mistyped.Field, ".")+1:], mistyped.Value)
	case err == nil && file.Version < 1:
		err = errors.New("no version")
	case err == nil:
		err = file.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("damaged (%w); copy it again, or repeat the job that wrote it", err)
	}
	return &file.Report, nil
}

func (r *Report) validate() error {
	held := r.Shards.Held
	switch {
	case r.Command == "":
		return errors.New("no command")
	case r.Rows == nil:
		return errors.New("no list of rows")
	case r.Shards.Count < 0, r.Shards.Count > MaxShards, r.Shards.Count > 0 && len(held) == 0, !slices.IsSorted(held),
		len(held) > 0 && (held[0] < 0 || held[len(held)-1] >= r.Shards.Count):
		return fmt.Errorf("shards %v of %d", held, r.Shards.Count)
	}
	for i := range r.Rows {
		if row := &r.Rows[i]; row.Name == "" || !row.consistent() {
			return fmt.Errorf("row %d, %q, lacks a name or has counts that cannot be", i+1, row.Name)
		}
	}
	return nil
}

func (r *Row) consistent() bool {
	within := func(n, most int64) bool { return 0 <= n && n <= most }
	for _, s := range []*score.Score{r.Before, r.After, r.Median} {
		if s == nil {
			continue
		}
		if s.Pixels != r.pixels() || !within(s.Ink, s.Pixels) || !within(s.InkMissing, s.Ink) ||
			!within(s.InkExtra, s.Pixels-s.Ink) || !within(s.MarksLost, s.Marks) || s.Distortion < 0 {
			return false
		}
	}
	if c := r.Change; c != nil && (!within(c.InkRemoved, r.pixels()) || !within(c.InkAdded, r.pixels()-c.InkRemoved)) {
		return false
	}
	const maxEnergy, maxSide = 1e30, 1 << 30
	noise := cmp.Or(r.MeasuredNoise, &Noise{})
	rates := []float64{r.Noise, noise.InkAdded, noise.InkLost, noise.Specks}
	return (r.After != nil || r.Before == nil && r.Median == nil) && r.Cleaning.consistent(r.Width, r.Height) &&
		min(r.Width, r.Height) > 0 && max(r.Width, r.Height) < maxSide && min(r.Steps, r.Stored) >= 0 &&
		min(r.Temperature, r.Beta) >= 0 && max(r.Temperature, r.Beta) <= math.MaxFloat32 &&
		slices.Min(rates) >= 0 && slices.Max(rates) <= 1 &&
		!slices.ContainsFunc(r.Energy, func(e float64) bool { return math.Abs(e) > maxEnergy })
}
