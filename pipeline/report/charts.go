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
	var all []Chart
	axes := sweepAxes(rows)
	for i, a := range axes {
		all = append(all, a.charts(totals, slices.Delete(slices.Clone(axes), i, i+1))...)
	}
	if len(totals) == 1 {
		all = scatterChart(rows)
	}
	return append(all, energyCharts(rows)...)
}

// A sweepAxis is a number that a sweep can vary.
type sweepAxis struct {
	axis
	name string
	// split takes the number out of a condition. What is left names a line.
	split func(Condition) (x float64, line Condition)
	// ofNetwork says that the number is the network's, so that the images do not depend on it.
	ofNetwork bool
	// hebbLimit, unless zero, is where the Hebb rule fails on random patterns.
	hebbLimit float64
}

// hebbLoad is the capacity of the Hebb rule (Amit, Gutfreund and Sompolinsky, 1985).
const hebbLoad = 0.138

// sweepAxes count the references stored as a load, if all the images have as many pixels.
func sweepAxes(rows []*Row) []sweepAxis {
	along := func(field func(*Condition) *float64) func(Condition) (float64, Condition) {
		return func(c Condition) (x float64, _ Condition) {
			x, *field(&c) = *field(&c), 0
			return x, c
		}
	}
	stored := sweepAxis{axis: axis{label: "References stored", kind: countAxis}, name: "references stored"}
	neurons := 1.0
	if !slices.ContainsFunc(rows, func(r *Row) bool { return r.pixels() != rows[0].pixels() }) {
		stored = sweepAxis{axis: axis{label: "Load: references for each neuron"}, name: "load", hebbLimit: hebbLoad}
		neurons = float64(rows[0].pixels())
	}
	stored.ofNetwork, stored.split = true, func(c Condition) (x float64, _ Condition) {
		x, c.Stored = float64(c.Stored)/neurons, 0
		return x, c
	}
	return []sweepAxis{
		{
			axis: axis{label: "Noise added", kind: shareAxis}, name: "noise",
			split: along(func(c *Condition) *float64 { return &c.Noise }),
		},
		stored,
		{
			axis: axis{label: "Temperature"}, name: "temperature", ofNetwork: true,
			split: along(func(c *Condition) *float64 { return &c.Temperature }),
		},
		{
			axis: axis{label: "β"}, name: "beta", ofNetwork: true,
			split: along(func(c *Condition) *float64 { return &c.Beta }),
		},
	}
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
// would be too many lines, it holds other axes at their middle values.
func (a sweepAxis) charts(totals []Total, others []sweepAxis) []Chart {
	for _, other := range others {
		if held := other.values(totals); len(a.lines(totals)) > maxLines {
			totals = slices.DeleteFunc(slices.Clone(totals), func(t Total) bool {
				x, _ := other.split(t.Condition)
				return x != held[len(held)/2]
			})
		}
	}
	// A rule without a β has one point, and no place on that axis.
	lines := slices.DeleteFunc(a.lines(totals), func(line []Total) bool { return len(line) < 2 })
	if len(lines) == 0 {
		return nil
	}
	totals = slices.Concat(lines...)
	var firsts []Total // differ only in what tells the lines apart
	for _, line := range lines {
		_, rest := a.split(line[0].Condition)
		firsts = append(firsts, Total{Condition: rest})
	}
	caption := strings.Join(sharedParts(totals), ", ")
	if totals[0].Trials > 1 {
		caption = strings.Join(nonEmpty([]string{caption, "bars are 95% confidence intervals"}), "; ")
	}
	trace := func(line []Total, pick func(Total) *Estimate) (points []point) {
		for _, t := range line {
			if x, _ := a.split(t.Condition); pick(t) != nil {
				points = append(points, point{x, *pick(t)})
			}
		}
		return points
	}
	var all []Chart
	plot := func(y axis, pick func(Total) *Estimate, baselines ...series) {
		c := Chart{Title: y.label + " against " + a.name, Caption: caption, x: a.axis, y: y}
		for i, line := range lines {
			c.series = append(c.series, series{name: lineName(firsts, i), points: trace(line, pick)})
		}
		isEmpty := func(s series) bool { return len(s.points) == 0 }
		if c.series = slices.DeleteFunc(c.series, isEmpty); len(c.series) > 0 {
			c.series = slices.DeleteFunc(slices.Concat(c.series, baselines, a.limit(totals)), isEmpty)
			all = append(all, c)
		}
	}
	// The baselines depend on the noise and on the images, which the stored set chooses.
	sameImages := !slices.ContainsFunc(totals, func(t Total) bool { return t.Stored != totals[0].Stored })
	plotScore := func(y axis, pick func(*Outcome) *Estimate) {
		of := func(o *Outcome) *Estimate {
			if o == nil {
				return nil
			}
			return pick(o)
		}
		var baselines []series
		if !a.ofNetwork && sameImages {
			median := trace(lines[0], func(t Total) *Estimate { return of(t.Median) })
			noisy := trace(lines[0], func(t Total) *Estimate { return of(t.Before) })
			baselines = []series{
				{name: "3×3 median", baseline: true, points: median},
				{name: "noisy", baseline: true, points: noisy},
			}
		}
		plot(y, func(t Total) *Estimate { return of(t.After) }, baselines...)
	}
	share := func(label string) axis { return axis{label: label, kind: shareAxis} }
	if a.ofNetwork {
		plotScore(axis{label: "Overlap"}, (*Outcome).overlap)
	} else {
		plotScore(share("Pixel accuracy"), func(o *Outcome) *Estimate { return &o.Accuracy })
	}
	recovers := func(t Total) bool { return t.After != nil && t.After.Exact > 0 && t.Noise > 0 }
	if a.ofNetwork || slices.ContainsFunc(totals, recovers) {
		plotScore(share("Exact recoveries"), func(o *Outcome) *Estimate { return &o.ExactShare })
	} else {
		plotScore(share("Errors removed"), func(o *Outcome) *Estimate { return o.ErrorsRemoved })
	}
	plot(share("Right class"), func(t Total) *Estimate {
		if t.Classes == nil {
			return nil
		}
		return &t.Classes.Right
	})
	return all
}

// limit returns an upright line at the Hebb limit, if the sweep comes near it.
func (a sweepAxis) limit(totals []Total) []series {
	values := a.values(totals)
	if a.hebbLimit == 0 || values[len(values)-1] < a.hebbLimit/2 || values[0] > 2*a.hebbLimit {
		return nil
	}
	return []series{{name: fmt.Sprint("Hebb limit, ", a.hebbLimit), baseline: true, points: []point{
		{a.hebbLimit, Estimate{Value: 0}}, {a.hebbLimit, Estimate{Value: 1}},
	}}}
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
