package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
	"github.com/hopdenoise/hopdenoise/pipeline/score"
)

// Label returns the row's name, with its page if it has one.
func (r *Row) Label() string {
	if r.Page > 0 {
		return fmt.Sprintf("%s, page %d", r.Name, r.Page)
	}
	return r.Name
}

// Note returns the row's main scores in a line, for a contact sheet.
func (r *Row) Note() string {
	var parts []string
	switch {
	case r.After != nil:
		wrong := figure.Counted(r.After.Errors(), "pixel") + " wrong"
		if r.After.Exact() {
			wrong = "exact"
		}
		if r.Before != nil {
			wrong += fmt.Sprintf(" (%s before)", figure.Count(r.Before.Errors()))
		}
		parts = append(parts, wrong)
		if !r.After.Exact() {
			if r.Before != nil && r.After.Errors() < r.Before.Errors() {
				parts = append(parts, figure.Percent(score.ErrorsRemoved(*r.Before, *r.After))+" of errors removed")
			}
			parts = append(parts, "F "+figure.Percent(r.After.FMeasure()))
		}
		if r.After.MarksLost > 0 {
			parts = append(parts, figure.Counted(r.After.MarksLost, "small mark")+" lost")
		}
	case r.Change != nil:
		parts = nonEmpty([]string{r.done(), r.Change.String()})
	}
	if r.noisy() && r.After == nil {
		parts = append(parts, "noise: "+describeNoise(*r.MeasuredNoise))
	}
	if r.Spared > 0 {
		parts = append(parts, figure.Counted(r.Spared, "region")+" left alone")
	}
	switch {
	case r.Recalled != "" && r.Recalled != r.Label():
		parts = append(parts, fmt.Sprintf("recalled %s (%s)", r.Recalled, r.Ending))
	case r.Ending != "" && (r.After == nil || !r.After.Exact()):
		parts = append(parts, r.Ending)
	}
	if r.doubtful() {
		parts = append(parts, "needs a look: "+r.Doubt)
	}
	return strings.Join(parts, " · ")
}

// doubtful reports whether there is a doubt that no clean image has settled.
func (r *Row) doubtful() bool { return r.Doubt != "" && (r.After == nil || !r.After.Exact()) }

// describe returns a phrase such as "hebb, sync, 5 stored, 20% noise".
func (c Condition) describe() string {
	if c == (Condition{}) {
		return ""
	}
	return strings.Join(nonEmpty(c.parts()), ", ")
}

// partNames head the columns of a sweep's table, in the order of parts.
var partNames = []string{"rule", "update", "stored", "noise", "temperature", "β"}

// parts spells each part of a condition, with its value in the first word.
func (c Condition) parts() []string {
	parts := []string{c.Rule, c.Update, "", figure.Rate(c.Noise) + " noise", "", ""}
	if c.Stored > 0 {
		parts[2] = figure.Count(c.Stored) + " stored"
	}
	if c.Temperature > 0 {
		parts[4] = "T=" + decimal(c.Temperature, -1)
	}
	if c.Beta > 0 {
		parts[5] = "β=" + decimal(c.Beta, -1)
	}
	return parts
}

func nonEmpty(texts []string) []string {
	var kept []string
	for _, text := range texts {
		if text != "" {
			kept = append(kept, text)
		}
	}
	return kept
}

// String returns the share as a percentage, with its interval in brackets.
func (e Estimate) String() string {
	value := figure.Percent(e.Value)
	if e.Interval == nil || e.Interval.Low == e.Interval.High {
		return value
	}
	// The bounds have the value's decimals, and are rounded outwards.
	_, decimals, _ := strings.Cut(strings.TrimSuffix(value, "%"), ".")
	places := max(len(decimals), 1)
	unit := math.Pow10(places)
	low, high := math.Floor(100*unit*e.Interval.Low)/unit, math.Ceil(100*unit*e.Interval.High)/unit
	return fmt.Sprintf("%s [%s, %s]", value, decimal(low, places), decimal(high, places))
}

func decimal(value float64, places int) string {
	if math.IsInf(value, 1) {
		return "∞"
	}
	return strconv.FormatFloat(value, 'f', places, 64)
}

// validText spells each byte that is not UTF-8 as \xE9 and the like. Encoders
// would put one sign for them all, and make two file names alike.
func validText(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var valid strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&valid, `\x%02X`, text[0])
		} else {
			valid.WriteRune(r)
		}
		text = text[size:]
	}
	return valid.String()
}
