package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
)

// A Chart is one plot of a report. [Chart.SVG] draws it.
type Chart struct {
	Title, Caption string
	x, y           axis
	series         []series
}

// Charts returns the charts of the HTML page. Each has another title.
func (r *Report) Charts() []Chart { return charts(r.sortedRows(), r.Totals()) }

// FileName returns a name for the chart's file, such as "energy-against-step-hebb.svg".
func (c Chart) FileName() string {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.Join(strings.FieldsFunc(strings.ToLower(c.Title), separates), "-") + ".svg"
}

type axis struct {
	label string
	kind  axisKind
	// fromZero keeps chance differences from filling the chart.
	fromZero bool
}

type axisKind int

const (
	plainAxis axisKind = iota
	shareAxis          // from 0 to 1, shown as percentages
	countAxis          // whole numbers
)

type series struct {
	name   string
	points []point
	// baseline marks what the networks are compared with, and scatter points
	// that no line joins.
	baseline, scatter bool
}

type point struct {
	x float64
	Estimate
}

// maxLines is the number of lines that colours and shapes keep apart.
const maxLines = 8

func charts(rows []*Row, totals []Total) []Chart {
	if len(totals) == 0 {
		return nil
	}
	noise := sweepAxis{axis{label: "Noise added", kind: shareAxis}, "noise", func(c Condition) (float64, Condition) {
		x := c.Noise
		c.Noise = 0
		return x, c
	}}
	storedAxis := axis{label: "References stored", kind: countAxis}
	stored := sweepAxis{storedAxis, "references stored", func(c Condition) (float64, Condition) {
		x := float64(c.Stored)
		c.Stored = 0
		return x, c
	}}
	all := noise.charts(totals, stored)
	if all == nil && len(totals) == 1 {
		all = scatterChart(rows)
	}
	return slices.Concat(all, stored.charts(totals, noise), energyCharts(rows))
}

// A sweepAxis is a number that a sweep can vary.
type sweepAxis struct {
	axis
	name string
	// split takes the number out of a condition. What is left names a line.
	split func(Condition) (x float64, line Condition)
}

// values returns the distinct values along the axis, in rising order.
func (a sweepAxis) values(totals []Total) []float64 {
	var values []float64
	for _, t := range totals {
		x, _ := a.split(t.Condition)
		values = append(values, x)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// lines groups totals by all but the axis, keeping their order.
func (a sweepAxis) lines(totals []Total) [][]Total {
	var lines [][]Total
	index := map[Condition]int{}
	for _, t := range totals {
		_, line := a.split(t.Condition)
		if _, ok := index[line]; !ok {
			index[line], lines = len(lines), append(lines, nil)
		}
		lines[index[line]] = append(lines[index[line]], t)
	}
	return lines
}

// charts plots the headline scores along the axis, if it was swept. Where there
// would be too many lines, it holds the other axis at its middle value.
func (a sweepAxis) charts(totals []Total, other sweepAxis) []Chart {
	if len(a.lines(totals)) > maxLines {
		held := other.values(totals)
		totals = slices.DeleteFunc(slices.Clone(totals), func(t Total) bool {
			x, _ := other.split(t.Condition)
			return x != held[len(held)/2]
		})
	}
	lines := a.lines(totals)
	if len(lines) == len(totals) {
		return nil
	}
	var firsts []Total // differ only in what tells the lines apart
	for _, line := range lines {
		_, rest := a.split(line[0].Condition)
		firsts = append(firsts, Total{Condition: rest})
	}
	caption := strings.Join(sharedParts(totals), ", ")
	if totals[0].Trials > 1 {
		caption = strings.Join(nonEmpty([]string{caption, "bars are 95% confidence intervals"}), "; ")
	}
	var all []Chart
	plot := func(name string, pick func(*Outcome) *Estimate) {
		trace := func(line []Total, outcome func(Total) *Outcome) (points []point) {
			for _, t := range line {
				if o := outcome(t); o != nil && pick(o) != nil {
					x, _ := a.split(t.Condition)
					points = append(points, point{x, *pick(o)})
				}
			}
			return points
		}
		c := Chart{Title: name + " against " + a.name, Caption: caption, x: a.axis}
		c.y = axis{label: name, kind: shareAxis}
		for i, line := range lines {
			points := trace(line, func(t Total) *Outcome { return t.After })
			c.series = append(c.series, series{name: lineName(firsts, i), points: points})
		}
		// The baselines depend on the noise and the images, and not on the network.
		if len(other.values(totals)) == 1 {
			median := trace(lines[0], func(t Total) *Outcome { return t.Median })
			noisy := trace(lines[0], func(t Total) *Outcome { return t.Before })
			c.series = append(c.series,
				series{name: "3×3 median", baseline: true, points: median},
				series{name: "noisy", baseline: true, points: noisy})
		}
		c.series = slices.DeleteFunc(c.series, func(s series) bool { return len(s.points) == 0 })
		if len(c.series) > 0 {
			all = append(all, c)
		}
	}
	plot("Pixel accuracy", func(o *Outcome) *Estimate { return &o.Accuracy })
	if slices.ContainsFunc(totals, func(t Total) bool { return t.After != nil && t.After.Exact > 0 && t.Noise > 0 }) {
		plot("Exact recoveries", func(o *Outcome) *Estimate { return &o.ExactShare })
	} else {
		plot("Errors removed", func(o *Outcome) *Estimate { return o.ErrorsRemoved })
	}
	return all
}

// lineName names one of several conditions by the parts in which they differ.
func lineName(lines []Total, i int) string {
	var name []string
	for _, part := range sweptParts(lines) {
		name = append(name, lines[i].parts()[part])
	}
	return cmp.Or(strings.Join(nonEmpty(name), ", "), "restored")
}

// scatterChart stands in for a sweep, with a point for each image.
func scatterChart(rows []*Row) []Chart {
	const maxPoints, worstPoints = 600, 100
	restored, changed := series{name: "restored", scatter: true}, series{scatter: true}
	median := series{name: "3×3 median", scatter: true, baseline: true}
	at := func(x, y float64) point { return point{x, Estimate{Value: y}} }
	caption := "a point for each image"
	if len(rows) > maxPoints {
		// Outliers are what the chart is for, so a sample keeps them.
		ranked := byRank(rows)
		rest := ranked[worstPoints:]
		rows = ranked[:worstPoints:worstPoints]
		for i := range maxPoints - worstPoints {
			rows = append(rows, rest[i*len(rest)/(maxPoints-worstPoints)])
		}
		caption = fmt.Sprintf("the first %d images of the table, and an even sample of the rest", worstPoints)
	}
	for _, r := range rows {
		switch {
		case r.Before != nil && r.After != nil && r.Median != nil:
			restored.points = append(restored.points, at(r.Before.ErrorRate(), r.After.Accuracy()))
			median.points = append(median.points, at(r.Before.ErrorRate(), r.Median.Accuracy()))
		case r.noisy() && r.Change != nil:
			blackened := r.MeasuredNoise.InkAdded + r.MeasuredNoise.Specks
			changed.points = append(changed.points, at(blackened, float64(r.Change.Total())/float64(r.pixels())))
		}
	}
	switch {
	case len(restored.points) > 0:
		return []Chart{{
			Title: "Pixel accuracy against noise", Caption: caption, series: []series{restored, median},
			x: axis{label: "Pixels wrong before", kind: shareAxis, fromZero: true},
			y: axis{label: "Pixel accuracy", kind: shareAxis},
		}}
	case len(changed.points) > 1:
		return []Chart{{
			Title: "Changes against noise", Caption: caption + ", of those with noise", series: []series{changed},
			x: axis{label: "Paper that noise turned to ink", kind: shareAxis, fromZero: true},
			y: axis{label: "Pixels changed", kind: shareAxis, fromZero: true},
		}}
	}
	return nil
}

// energyCharts has a chart for each rule, since each has its own scale of energy.
func energyCharts(rows []*Row) []Chart {
	var rules []string
	groups := map[string][][]*Row{}
	for _, group := range byCondition(rows) {
		if rule := group[0].Rule; len(withEnergy(group)) > 0 {
			rules, groups[rule] = append(rules, rule), append(groups[rule], group)
		}
	}
	var all []Chart
	for _, rule := range slices.Compact(rules) {
		c := Chart{
			Title: "Energy against step", Caption: "mean over images",
			x: axis{label: "Step", kind: countAxis}, y: axis{label: "Energy per pixel", kind: plainAxis},
		}
		if rule != "" {
			c.Title += ": " + rule
		}
		var lines []Total
		count := min(len(groups[rule]), maxLines)
		for i := range count {
			group := groups[rule][i*(len(groups[rule])-1)/max(count-1, 1)]
			lines = append(lines, Total{Condition: group[0].Condition})
			c.series = append(c.series, series{points: meanEnergy(group)})
		}
		if group := groups[rule][0]; len(withEnergy(group)) < len(group) {
			c.Caption = "mean over a sample of " + figure.Counted(len(withEnergy(group)), "image")
		}
		if count < len(groups[rule]) {
			c.Caption += "; " + figure.Count(count) + " of " + figure.Count(len(groups[rule])) + " conditions"
		}
		for i := 0; count > 1 && i < count; i++ {
			c.series[i].name = lineName(lines, i)
		}
		all = append(all, c)
	}
	return all
}

func withEnergy(rows []*Row) []*Row {
	return slices.DeleteFunc(slices.Clone(rows), func(r *Row) bool { return len(r.Energy) == 0 })
}

// meanEnergy holds a recall that has ended at its last energy.
func meanEnergy(rows []*Row) []point {
	rows = withEnergy(rows)
	longest := slices.MaxFunc(rows, func(a, b *Row) int { return cmp.Compare(len(a.Energy), len(b.Energy)) })
	points := make([]point, len(longest.Energy))
	for step := range points {
		points[step].x = float64(step)
		for _, r := range rows {
			points[step].Value += r.Energy[min(step, len(r.Energy)-1)] / float64(r.pixels()) / float64(len(rows))
		}
	}
	return points
}
