package inspect

import (
	"image"
	"math"
	"slices"
	"strconv"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
)

// energyCurve adds a chart of energy against step, with a dot for each frame.
func (p illustration) energyCurve(energies []float64, frames []frame) {
	const height, dotRadius = 220, 4
	ticks, labelWidth := figure.Ticks(slices.Min(energies), slices.Max(energies), 5, 0), 0
	for _, tick := range ticks {
		labelWidth = max(labelWidth, paint.Body.Width(figure.Tick(tick, ticks)))
	}
	p.Text(p.grow(paint.Body.Height()+gap/2), paint.Body, paint.Muted, "energy")
	area := box(p.grow(height+gap/2+2*paint.Body.Height()), image.Pt(p.width, height))
	area.Min.X += labelWidth + gap/2
	place := func(step int, energy float64) image.Point {
		up := (energy - ticks[0]) / (ticks[len(ticks)-1] - ticks[0])
		return image.Pt(area.Min.X+area.Dx()*step/max(len(energies)-1, 1), area.Max.Y-int(math.Round(up*height)))
	}

	for _, tick := range ticks {
		at, label := place(0, tick), figure.Tick(tick, ticks)
		p.Line(at, image.Pt(area.Max.X, at.Y), paint.Rule)
		p.Text(at.Sub(image.Pt(paint.Body.Width(label)+gap/2, paint.Body.Height()/2)), paint.Body, paint.Ink, label)
	}
	for step := 1; step < len(energies); step++ {
		for _, nudge := range []image.Point{{0, 0}, {1, 0}, {0, 1}} { // two pixels wide at any slope
			p.Line(place(step-1, energies[step-1]).Add(nudge), place(step, energies[step]).Add(nudge), paint.Added)
		}
	}
	for _, f := range frames {
		step := min(f.step, len(energies)-1)
		at := place(step, energies[step])
		for y := -dotRadius; y <= dotRadius; y++ {
			half := int(math.Sqrt(float64(dotRadius*(dotRadius+1) - y*y)))
			p.Line(at.Add(image.Pt(-half, y)), at.Add(image.Pt(half, y)), paint.Added)
		}
		p.centred(image.Pt(at.X, area.Max.Y+gap/2), paint.Body, paint.Ink, strconv.Itoa(step))
	}
	p.centred(image.Pt(area.Min.X+area.Dx()/2, area.Max.Y+gap/2+paint.Body.Height()), paint.Body, paint.Muted, "step")
}
