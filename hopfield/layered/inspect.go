package layered

import (
	"context"
	"image"

	"gonum.org/v1/gonum/mat"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/field"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
)

// Maps returns the number of maps in each hidden layer of a part, from the lowest up.
func (n *Network) Maps(part Part) []int { return append([]int(nil), n.at(part).circuit().Maps...) }

// Weights returns the number of weights in a part.
func (n *Network) Weights(part Part) int { return len(n.at(part).circuit().Values) }

// Filters returns the 6×6 filters W that join the lowest hidden layer of a part to the pixels.
func (n *Network) Filters(part Part) []*mat.Dense {
	w := n.at(part).circuit().Weights
	filters := make([]*mat.Dense, w.Maps[0])
	for m := range filters {
		filters[m] = mat.NewDense(6, 6, nil)
		for tap := range pyramid.CellTaps {
			for pixel, v := range w.Filter(0, m, tap) {
				filters[m].Set(tap/3*2+pixel/2, tap%3*2+pixel%2, float64(v))
			}
		}
	}
	return filters
}

// A Trace is one recall in detail.
type Trace struct {
	// Area is the part of the page that was recalled.
	Area image.Rectangle
	// Energy is that of the start, and after each update: a layer on the way up or down, and last
	// the pixels. Under [hopfield.Async] an update is a quarter of a layer.
	Energy []float64
	// Layers are the final states of each hidden layer's maps, from 0 to 4, and Pixels those of x, from −1 to 1.
	Layers [][]*mat.Dense
	Pixels *mat.Dense
}

// TraceSide is the side of the square in the middle of a page that is traced.
const TraceSide = 192

// TraceTones follows the stroke network over the middle of a grey page.
func (n *Network) TraceTones(ctx context.Context, tones *image.Gray, options Options) (Trace, error) {
	if tones == nil || tones.Rect.Empty() {
		return Trace{}, errNoPage
	}
	survey := field.NewSurvey(tones)
	found, err := n.findRegions(ctx, survey, options)
	if err != nil {
		return Trace{}, err
	}
	return n.trace(strokePart(options.Fast), found.strokes(survey).Field(), options)
}

// TraceBits follows the dirt network over the middle of a 1-bit page.
func (n *Network) TraceBits(page *hopfield.Pattern, options Options) (Trace, error) {
	if page == nil || page.Len() == 0 {
		return Trace{}, errNoPage
	}
	return n.trace(Dirt, field.Bits(page, nil), options)
}

func (n *Network) trace(part Part, f pyramid.Field, options Options) (Trace, error) {
	if err := options.Validate(); err != nil {
		return Trace{}, err
	}
	circuit, middle := n.at(part).circuit(), f.Cells().Max.Div(2)
	area := image.Rectangle{middle, middle}.Inset(-TraceSide / 4).Intersect(f.Cells())
	t := Trace{
		Area: image.Rectangle{area.Min.Mul(2), area.Max.Mul(2)}, Pixels: mat.NewDense(2*area.Dy(), 2*area.Dx(), nil),
	}
	state := circuit.Trace(f, area, options.schedule(), func(s pyramid.State) {
		t.Energy = append(t.Energy, circuit.Energy(s))
	})
	t.Pixels.Apply(func(y, x int, _ float64) float64 { return state.Pixels.At(x/2, y/2)[y%2*2+x%2] }, t.Pixels)
	for _, layer := range state.Hidden {
		maps := make([]*mat.Dense, layer.Count)
		for m := range maps {
			maps[m] = mat.NewDense(layer.Height, layer.Width, nil)
			maps[m].Apply(func(y, x int, _ float64) float64 { return layer.At(x, y)[m] }, maps[m])
		}
		t.Layers = append(t.Layers, maps)
	}
	return t, nil
}
