package inspect

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
)

// layeredNetwork inspects the layered network on a grey page and a dirty one.
type layeredNetwork struct {
	network *layered.Network
	options layered.Options
	// clean is stained and dirtied. Tones, if set, is a real grey page to use in place of the stained one.
	clean *hopfield.Pattern
	tones *image.Gray
}

// parts returns the parts that are traced: one for tones, and one for dirt.
func (l layeredNetwork) parts() []layered.Part {
	if l.options.Fast {
		return []layered.Part{layered.FastStrokes, layered.Dirt}
	}
	return []layered.Part{layered.Strokes, layered.Dirt}
}

// trace recalls the middle of a damaged page, and returns what the part was shown.
func (l layeredNetwork) trace(ctx context.Context, part layered.Part) (image.Image, layered.Trace, error) {
	const stains, specks, extent = 0.1, 0.01, 3 * layered.TraceSide
	middle := l.clean.Size().Div(2)
	clean := l.clean.Crop(image.Rectangle{middle, middle}.Inset(-extent / 2))
	if part == layered.Dirt {
		dirty := noise.Add(clean, noise.Specks, specks, l.options.Seed)
		trace, err := l.network.TraceBits(dirty, l.options)
		return dirty, trace, err
	}
	tones := l.tones
	if tones == nil {
		tones = noise.Stain(clean, stains, l.options.Seed)
	}
	trace, err := l.network.TraceTones(ctx, tones, l.options)
	return tones, trace, err
}

func (l layeredNetwork) writeText(ctx context.Context, w *bytes.Buffer) error {
	var rows [][]string
	for _, part := range []layered.Part{layered.Strokes, layered.FastStrokes, layered.Regions, layered.Sides, layered.Dirt} {
		source := "built-in"
		if l.network.Trained(part) {
			source = "trained"
		}
		maps := strings.Trim(fmt.Sprint(l.network.Maps(part)), "[]")
		rows = append(rows, []string{part.String(), maps, figure.Count(l.network.Weights(part)), source})
	}
	fmt.Fprint(w, "\nThe layered network, for tones and dirt:\n")
	writeTable(w, []string{"part", "maps in each layer", "weights", "source"}, rows)
	for _, part := range l.parts() {
		_, trace, err := l.trace(ctx, part)
		if err != nil {
			return err
		}
		last := len(trace.Energy) - 1
		fmt.Fprintf(w, "In one recall of %v, the energy went from %.0f to %.0f over %s.\n",
			part, trace.Energy[0], trace.Energy[last], figure.Counted(last, "update"))
	}
	return nil
}

func (l layeredNetwork) pictures() (pictures []Picture) {
	for i, part := range l.parts() {
		name := []string{"strokes", "dirt"}[i]
		pictures = append(pictures, Picture{name + "-filters.png", func(context.Context) ([]byte, error) {
			return drawFilters("Lowest filters of the layered network, for "+name, l.network.Filters(part)), nil
		}}, Picture{name + "-layers.png", func(ctx context.Context) ([]byte, error) {
			page, trace, err := l.trace(ctx, part)
			if err != nil {
				return nil, err
			}
			return drawLayers("One recall by the layered network, for "+name, page, trace), nil
		}})
	}
	return pictures
}

// drawLayers draws the page, the busiest maps of each layer, the pixels and the energy.
func drawLayers(title string, page image.Image, t layered.Trace) []byte {
	const columns, side = 6, layered.TraceSide
	p := newIllustration(columns*(side+gap)-gap, title, fmt.Sprintf(
		"%s pixels from the middle of a damaged page. Each layer has half the resolution of the one below, and shows "+
			"the maps whose states vary most, each scaled to its largest. "+
			"The output is the sign of the pixels' states.",
		sizeName(t.Area.Size())))
	row := func(heading string) image.Point {
		p.Text(p.grow(paint.Bold.Height()+8), paint.Bold, paint.Ink, heading)
		return p.grow(t.Area.Dy() + gap)
	}

	at := row("The page, the pixels' states (blue for ink, vermilion for paper), and the output")
	next := image.Pt(side+gap, 0)
	shown, output := image.NewGray(image.Rectangle{Max: t.Area.Size()}), hopfield.NewPattern(t.Area.Dx(), t.Area.Dy())
	for i := range output.Len() {
		x, y := i%output.Width(), i/output.Width()
		shown.Set(x, y, page.At(t.Area.Min.X+x, t.Area.Min.Y+y))
		output.Set(x, y, t.Pixels.At(y, x) > 0)
	}
	p.Tones(at, shown)
	p.Frame(box(at, output.Size()), paint.Muted)
	p.heatMap(at.Add(next), t.Pixels, 1, 1)
	p.Pattern(at.Add(next.Mul(2)), output, 1)
	p.Frame(box(at.Add(next.Mul(2)), output.Size()), paint.Muted)

	for i, maps := range t.Layers {
		height, width := maps[0].Dims()
		at := row(fmt.Sprintf("Layer %d: %s of %dx%d", i+1, figure.Counted(len(maps), "map"), width, height))
		maps = slices.Clone(maps)
		slices.SortStableFunc(maps, func(a, b *mat.Dense) int { return cmp.Compare(variation(b), variation(a)) })
		for k, m := range maps[:min(columns, len(maps))] {
			p.heatMap(at.Add(next.Mul(k)), m, max(t.Area.Dx()/width, 1), mat.Max(m))
		}
	}
	updates := make([]frame, 0, len(t.Energy))
	for step := 0; step < len(t.Energy); step += len(t.Energy)/20 + 1 {
		updates = append(updates, frame{step: step})
	}
	p.energyCurve(t.Energy, updates)
	return p.finish()
}

// variation returns the sum of the squared differences of m's entries from their mean.
func variation(m *mat.Dense) float64 {
	rows, columns := m.Dims()
	norm, sum := m.Norm(2), mat.Sum(m)
	return norm*norm - sum*sum/float64(rows*columns)
}
