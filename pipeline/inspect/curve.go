package inspect

import (
	"image"
	"image/draw"
	"math"
	"strconv"
	"strings"

	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	vgdraw "gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
)

// energyCurve adds a chart of energy against step, with a dot for each frame.
func (p plate) energyCurve(energies []float64, frames []frame) error {
	var all, shown plotter.XYs
	var steps plot.ConstantTicks
	for step, energy := range energies {
		all = append(all, plotter.XY{X: float64(step), Y: energy})
	}
	for _, f := range frames {
		shown = append(shown, all[min(f.step, len(all)-1)])
		steps = append(steps, plot.Tick{Value: float64(f.step), Label: strconv.Itoa(f.step)})
	}
	line, err := plotter.NewLine(all)
	if err != nil {
		return err
	}
	dots, err := plotter.NewScatter(shown)
	if err != nil {
		return err
	}
	blue := p.Palette[paint.Added]
	line.Color, line.Width = blue, 2
	dots.Color, dots.Shape, dots.Radius = blue, vgdraw.CircleGlyph{}, 4.5
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, p.Palette[paint.Rule]

	chart := plot.New()
	chart.Add(grid, line, dots)
	chart.X.Label.Text, chart.X.Tick.Marker = "step", steps
	chart.Y.Label.Text, chart.Y.Tick.Marker = "energy", plot.TickerFunc(energyTicks)
	spare := (chart.Y.Max - chart.Y.Min) / 20
	chart.Y.Min, chart.Y.Max = chart.Y.Min-spare, chart.Y.Max+spare
	if err := letter(&chart.X, &chart.Y); err != nil {
		return err
	}

	// At 72 dots an inch, a point is a pixel.
	const height = 280
	canvas := vgimg.NewWith(vgimg.UseWH(vg.Length(p.width), height), vgimg.UseDPI(72))
	chart.Draw(vgdraw.New(canvas))
	area := box(p.grow(height), image.Pt(p.width, height))
	draw.Draw(p.Paletted, area, canvas.Image(), image.Point{}, draw.Src)
	return nil
}

// energyTicks spells large energies in full, with true minus signs.
func energyTicks(low, high float64) []plot.Tick {
	var ticks []plot.Tick
	for _, tick := range (plot.DefaultTicks{}).Ticks(low, high) {
		if tick.IsMinor() {
			continue
		}
		if high-low > 100 {
			tick.Label = figure.Count(int64(math.Round(tick.Value)))
		}
		tick.Label = strings.ReplaceAll(tick.Label, "-", "−")
		ticks = append(ticks, tick)
	}
	return ticks
}

// letter sets the axes in the type of the rest of the plate.
func letter(axes ...*plot.Axis) error {
	face, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return err
	}
	name := font.Font{Typeface: "Go"}
	handler := text.Plain{Fonts: font.NewCache(font.Collection{{Font: name, Face: face}})}
	for _, axis := range axes {
		axis.Label.Padding, axis.Tick.Length = 6, 5
		for _, style := range []*text.Style{&axis.Label.TextStyle, &axis.Tick.Label} {
			style.Font, style.Handler = font.From(name, 14), handler
		}
	}
	return nil
}
