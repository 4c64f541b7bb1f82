package report

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"slices"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
)

// Sizes in the chart's own units. As a file, a chart is 3.5 inches wide, a journal's
// column, and its text is then 9 points. On a phone a unit is about a pixel.
const (
	chartWidth, chartInches = 392, 3.5
	plotTop, plotHeight     = 12, 210
	fontSize, lineHeight    = 14, 19 // of paint.Body, whose widths Arial and Helvetica share
	keyWidth                = 26     // of the sample of a line in the legend
)

// SVG draws the chart, with its legend beneath, as a file that stands alone.
// Inside a web page, its text and axes take the page's colour.
func (c Chart) SVG() []byte {
	var xs, ys []float64
	for _, s := range c.series {
		for _, p := range s.points {
			xs, ys = append(xs, p.x), append(ys, p.Value)
			if p.Interval != nil && s.marked() {
				ys = append(ys, p.Interval.Low, p.Interval.High)
			}
		}
	}
	d := drawing{x: c.x.scale(xs), y: c.y.scale(ys)}
	d.x.from = float64(lineHeight + 12 + d.y.labelWidth())
	d.x.to = float64(chartWidth - max(d.x.labelWidth()/2, 6) - 2)
	d.y.from, d.y.to = plotTop+plotHeight, plotTop
	d.axes(c.x.label, c.y.label)

	left, top, baselines := 4, plotTop+plotHeight+3*lineHeight+6, 0
	height := top - lineHeight + 2
	for i, s := range c.series {
		style := styleOf(i)
		if s.baseline {
			style, baselines = baselineStyle(baselines), baselines+1
		}
		d.series(s, style)
		if s.name == "" {
			continue
		}
		width := keyWidth + 6 + paint.Body.Width(s.name)
		if left+width > chartWidth && left > 4 {
			left, top = 4, top+lineHeight
		}
		d.key(s, style, float64(left), float64(top))
		left, height = left+width+16, top+lineHeight/2
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%gin" height="%.3fin" `+
		`viewBox="0 0 %d %d" font-family="Liberation Sans,Arial,Helvetica,sans-serif" font-size="%d" `+
		`fill="currentColor">`+"\n<title>%s</title>\n<desc>%s</desc>\n%s</svg>\n",
		chartInches, chartInches*float64(height)/chartWidth, chartWidth, height, fontSize,
		html.EscapeString(c.Title), html.EscapeString(c.Caption), d.Bytes())
}

// A scale places the values of an axis.
type scale struct {
	ticks    []float64
	labels   []string
	from, to float64 // where the first and the last tick lie
}

// scale returns a scale of round numbers that holds the values.
func (a axis) scale(values []float64) scale {
	low, high := slices.Min(values), slices.Max(values)
	if a.fromZero {
		low = 0
	}
	if high-low < 1e-9*max(math.Abs(high), 1) {
		pad := max(math.Abs(high)/100, 0.001)
		if a.kind != plainAxis && low >= 0 {
			low = max(low, pad)
		}
		if low, high = low-pad, high+pad; a.kind == shareAxis {
			high = min(high, 1)
		}
	}
	leastStep := 0.0
	if a.kind == countAxis {
		leastStep = 1
	}
	s := scale{ticks: figure.Ticks(low, high, 5, leastStep)}
	for _, value := range s.ticks {
		label := figure.Tick(value, s.ticks)
		if a.kind == shareAxis {
			label = figure.Rate(value)
		}
		s.labels = append(s.labels, label)
	}
	return s
}

func (s scale) at(value float64) float64 {
	return s.from + (s.to-s.from)*(value-s.ticks[0])/(s.ticks[len(s.ticks)-1]-s.ticks[0])
}

func (s scale) labelWidth() (widest int) {
	for _, label := range s.labels {
		widest = max(widest, paint.Body.Width(label))
	}
	return widest
}

// A drawing is the elements of a chart.
type drawing struct {
	bytes.Buffer
	x, y scale
}

func (d *drawing) text(x, y float64, attributes, text string) {
	fmt.Fprintf(d, "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, attributes, html.EscapeString(text))
}

func (d *drawing) path(attributes, steps string) {
	fmt.Fprintf(d, "<path fill=\"none\" %s d=\"%s\"/>\n", attributes, steps)
}

func (d *drawing) axes(xLabel, yLabel string) {
	const middle = `text-anchor="middle"`
	grid, axes := "", fmt.Sprintf("M%.1f %.1fV%.1fH%.1f", d.x.from, d.y.to, d.y.from, d.x.to)
	for i, value := range d.x.ticks {
		grid += fmt.Sprintf("M%.1f %.1fV%.1f", d.x.at(value), d.y.from, d.y.to)
		axes += fmt.Sprintf("M%.1f %.1fv4", d.x.at(value), d.y.from)
		d.text(d.x.at(value), d.y.from+lineHeight, middle, d.x.labels[i])
	}
	for i, value := range d.y.ticks {
		grid += fmt.Sprintf("M%.1f %.1fH%.1f", d.x.from, d.y.at(value), d.x.to)
		axes += fmt.Sprintf("M%.1f %.1fh-4", d.x.from, d.y.at(value))
		d.text(d.x.from-7, d.y.at(value)+fontSize/3.0, `text-anchor="end"`, d.y.labels[i])
	}
	d.path(`stroke="currentColor" stroke-opacity=".15"`, grid)
	d.path(`stroke="currentColor"`, axes)
	d.text((d.x.from+d.x.to)/2, d.y.from+2*lineHeight, middle, xLabel)
	d.text(-(d.y.from+d.y.to)/2, fontSize, middle+` transform="rotate(-90)"`, yLabel)
}

// marked reports whether a series has a marker on each point.
func (s series) marked() bool {
	const mostMarkers = 30 // on a line
	return s.scatter || !s.baseline && len(s.points) <= mostMarkers
}

func (d *drawing) series(s series, style style) {
	var line, bars, markers string
	move := 'M'
	for _, p := range s.points {
		x, y := d.x.at(p.x), d.y.at(p.Value)
		line, move = line+fmt.Sprintf("%c%.1f %.1f", move, x, y), 'L'
		markers += fmt.Sprintf("M%.1f %.1f%s", x, y, style.markerOf(s))
		if p.Interval != nil {
			bars += fmt.Sprintf("M%.1f %.1fh6h-3V%.1fh-3h6", x-3, d.y.at(p.Interval.Low), d.y.at(p.Interval.High))
		}
	}
	if bars != "" && s.marked() {
		d.path(fmt.Sprintf(`stroke="%s"`, style.color), bars)
	}
	d.trace(s, style, line, markers)
}

// key draws a series' entry in the legend, from the left end of its baseline.
func (d *drawing) key(s series, style style, x, y float64) {
	middle := y - fontSize/3.0
	d.trace(s, style, fmt.Sprintf("M%.1f %.1fh%d", x, middle, keyWidth),
		fmt.Sprintf("M%.1f %.1f%s", x+keyWidth/2, middle, style.markerOf(s)))
	d.text(x+keyWidth+6, y, `text-anchor="start"`, s.name)
}

// trace draws whichever of a line and its markers the series has.
func (d *drawing) trace(s series, style style, line, markers string) {
	stroke := fmt.Sprintf(`stroke="%s" stroke-width="1.5" stroke-linejoin="round"`, style.color)
	if !s.scatter {
		d.path(fmt.Sprintf(`%s stroke-dasharray="%s"`, stroke, style.dashes), line)
	}
	if s.marked() {
		d.path(stroke, markers)
	}
}

// A style tells a series from the others by shape as well as by colour.
type style struct {
	color, dashes string
	// marker is a path that starts from the point that it marks.
	marker string
}

func (s style) markerOf(of series) string {
	if of.scatter {
		return "m-2.5 0a2.5 2.5 0 0 0 5 0a2.5 2.5 0 0 0-5 0"
	}
	return s.marker
}

// styleOf uses Okabe and Ito's colours, with a darker yellow. The shapes are open,
// so that they still show where lines coincide.
func styleOf(i int) style {
	return [maxLines]style{
		{"#0072b2", "none", "m-4 0a4 4 0 0 0 8 0a4 4 0 0 0-8 0"}, // ring
		{"#d55e00", "none", "m-4-4h8v8h-8z"},                     // square
		{"#009e73", "none", "m0-5l4.5 8h-9z"},                    // triangle
		{"#cc79a7", "none", "m-4-4l8 8m0-8l-8 8"},                // cross
		{"#e69f00", "none", "m-5 0h10m-5-5v10"},                  // plus
		{"#56b4e9", "none", "m0-5l5 5l-5 5l-5-5z"},               // diamond
		{"currentColor", "none", "m0 5l4.5-8h-9z"},               // triangle, point down
		{"#997700", "none", "m-4-4h8l-8 8h8z"},                   // hourglass
	}[i%maxLines]
}

func baselineStyle(i int) style {
	return style{color: "#808080", dashes: [...]string{"7 4", "2 4"}[i%2]}
}
