package report

import (
	"bytes"
	"fmt"
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
)

// Sizes in points.
const chartWidth, chartHeight, chartMargin = 440, 250, 10

// svg draws the chart, with its legend to the right, as a file that stands alone.
func (c chart) svg() ([]byte, error) {
	sans := font.Font{Typeface: "Liberation", Variant: "Sans", Size: 10}
	p, legend := plot.New(), plot.NewLegend()
	legend.TextStyle.Font, legend.Top, legend.Left, legend.Padding = sans, true, true, 4
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{Y: 205}, color.Gray{Y: 225}
	p.Add(grid)

	legendWidth, baselines := vg.Length(0), 0
	for i, s := range c.series {
		look := lookOf(i)
		if s.baseline {
			look, baselines = baselineLook(baselines), baselines+1
		}
		keys, err := s.addTo(p, look)
		if err != nil {
			return nil, fmt.Errorf("report: chart %q: %w", c.Title, err)
		}
		if s.name != "" {
			legend.Add(s.name, keys...)
			legendWidth = max(legendWidth, legend.TextStyle.Width(s.name)+legend.ThumbnailWidth+2*chartMargin)
		}
	}
	if c.x.fromZero {
		p.X.Min = 0
	}
	if c.y.fromZero {
		p.Y.Min = 0
	}
	c.x.apply(&p.X, sans)
	c.y.apply(&p.Y, sans)

	canvas := vgsvg.New(chartWidth, chartHeight)
	area := draw.Crop(draw.New(canvas), 2, -chartMargin/2, 4, -chartMargin/2)
	p.Draw(draw.Crop(area, 0, -legendWidth, 0, 0))
	legend.Draw(draw.Crop(area, area.Size().X-legendWidth+chartMargin, 0, 0, 0))
	var file bytes.Buffer
	if _, err := canvas.WriteTo(&file); err != nil {
		return nil, err
	}
	// Arial and Helvetica have the same widths, and readers have one of the three.
	return bytes.ReplaceAll(file.Bytes(), []byte("font-family:Liberation Sans"), []byte("font-family:Liberation Sans,Arial,Helvetica,sans-serif")), nil
}

// A look tells a series from the others by shape as well as by colour.
type look struct {
	color  color.Color
	shape  draw.GlyphDrawer
	dashes []vg.Length
}

// lookOf uses Okabe and Ito's colours, less the yellow, and Tol's wine. Open
// shapes come first, since they still show where lines coincide.
func lookOf(i int) look {
	rgb := [maxLines]uint32{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000, 0x882255}[i%maxLines]
	shapes := [maxLines]draw.GlyphDrawer{
		draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{},
		draw.PlusGlyph{}, draw.CircleGlyph{}, draw.PyramidGlyph{}, draw.BoxGlyph{},
	}
	return look{color: color.RGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 255}, shape: shapes[i%maxLines]}
}

func baselineLook(i int) look {
	return look{color: color.Gray{Y: 110}, shape: draw.RingGlyph{}, dashes: []vg.Length{vg.Length(5 - 4*i), 3}}
}

func (s series) Len() int { return len(s.points) }

func (s series) XY(i int) (x, y float64) { return s.points[i].x, s.points[i].Value }

func (s series) YError(i int) (below, above float64) {
	if p := s.points[i]; p.Interval != nil {
		return p.Value - p.Interval.Low, p.Interval.High - p.Value
	}
	return 0, 0
}

// addTo plots the series, and returns what stands for it in the legend.
func (s series) addTo(p *plot.Plot, look look) ([]plot.Thumbnailer, error) {
	const mostMarkers = 30 // on a line
	line, markers, err := plotter.NewLinePoints(s)
	if err != nil {
		return nil, err
	}
	line.LineStyle = draw.LineStyle{Color: look.color, Width: 1.3, Dashes: look.dashes}
	markers.GlyphStyle = draw.GlyphStyle{Color: look.color, Radius: 4, Shape: look.shape}
	switch {
	case s.scatter:
		markers.Radius = 2.2
		p.Add(markers)
		return []plot.Thumbnailer{markers}, nil
	case s.baseline || s.Len() > mostMarkers:
		p.Add(line)
		return []plot.Thumbnailer{line}, nil
	}
	if s.points[0].Interval != nil {
		bars, err := plotter.NewYErrorBars(s)
		if err != nil {
			return nil, err
		}
		bars.Color, bars.Width = look.color, 0.7
		p.Add(bars)
	}
	p.Add(line, markers)
	return []plot.Thumbnailer{line, markers}, nil
}

// apply styles an axis whose range the data have set, and widens that range to
// round numbers.
func (a axis) apply(to *plot.Axis, face font.Font) {
	to.Label.Text, to.Label.Padding = a.label, 6
	to.Label.TextStyle.Font, to.Tick.Label.Font = face, face
	to.Tick.Label.Font.Size, to.Tick.Length = 9, 3
	if to.Max-to.Min < 1e-9*max(math.Abs(to.Max), 1) {
		pad := max(math.Abs(to.Max)/100, 0.001)
		to.Min, to.Max = to.Min-pad, to.Max+pad
		if a.kind != plainAxis && to.Min+pad >= 0 {
			to.Min = max(to.Min, 0)
		}
		if a.kind == shareAxis {
			to.Max = min(to.Max, 1)
		}
	}
	step := roundStep((to.Max - to.Min) / 6)
	if a.kind == countAxis {
		step = max(step, 1)
	}
	const slack = 1e-9 // 0.3/0.1 is not 3
	var ticks plot.ConstantTicks
	for i := math.Floor(to.Min/step + slack); i <= math.Ceil(to.Max/step-slack); i++ {
		value := i*step + 0 // turns −0 into 0
		label := strconv.FormatFloat(value, 'f', max(0, -int(math.Floor(math.Log10(step)+slack))), 64)
		if a.kind == shareAxis {
			label = figure.Rate(value)
		}
		ticks = append(ticks, plot.Tick{Value: value, Label: label})
	}
	// plot leaves out what lies outside the range, by however little.
	to.Tick.Marker, to.Min, to.Max = ticks, min(to.Min, ticks[0].Value), max(to.Max, ticks[len(ticks)-1].Value)
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that is not below step.
func roundStep(step float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(step)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= step {
			return factor * power
		}
	}
	return 10 * power
}
