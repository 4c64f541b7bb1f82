package inspect

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
)

// heatMapSide is the most pixels, and so the most neurons, along a heat map.
const heatMapSide = 800

func drawWeights(network *hopfield.Network) []byte {
	columns, rows := lattice(network.Size())
	var neurons []int
	for _, y := range rows {
		for _, x := range columns {
			neurons = append(neurons, y*network.Size().X+x)
		}
	}
	weights := network.WeightsAmong(neurons)
	limit := colourLimit(weights)

	title, label := fmt.Sprintf("Weights under the %v rule", network.Rule()), "weight"
	caption := fmt.Sprintf("%s of %s. ", figure.Counted(network.Len(), "reference"), sizeName(network.Size()))
	if len(neurons) < network.Neurons() {
		caption += fmt.Sprintf("An even grid of %dx%d of the %s neurons",
			len(columns), len(rows), figure.Count(network.Neurons()))
	} else {
		caption += "Every neuron"
	}
	caption += ", in reading order; the ticks mark rows of the image. Blue pulls two pixels to agree, " +
		"and vermilion to differ."
	if network.Rule() == hopfield.Dense {
		title, label = "Correlations between pixels", "Hebb weight"
		caption += " The dense rule has no weights between pixels, " +
			"so these are the ones that the Hebb rule would learn."
	}

	scale := min(heatMapSide/len(neurons), 32)
	side, indent := scale*len(neurons), paint.Body.Width(fmt.Sprint("row ", rows[len(rows)-1]))+10
	p := newIllustration(side+2*indent, title, caption)
	at := p.grow(side + 8 + paint.Body.Height()).Add(image.Pt((p.width-side)/2, 0))
	p.heatMap(at, weights, scale, limit)
	for i := 0; i < len(rows); i += packed.CeilDiv(len(rows), 8) {
		along, name := i*len(columns)*scale, fmt.Sprint("row ", rows[i])
		p.Line(at.Add(image.Pt(-6, along)), at.Add(image.Pt(-1, along)), paint.Muted)
		p.Text(at.Add(image.Pt(-10-paint.Body.Width(name), along-paint.Body.Height()/2)), paint.Body, paint.Ink, name)
		p.Line(at.Add(image.Pt(along, side)), at.Add(image.Pt(along, side+5)), paint.Muted)
		p.centred(at.Add(image.Pt(along, side+8)), paint.Body, paint.Ink, name)
	}
	p.grow(gap)
	p.colourBar(limit, label)
	return p.finish()
}

// lattice returns evenly spaced columns and rows that cross at few enough
// pixels for a heat map.
func lattice(size image.Point) (columns, rows []int) {
	if size.X*size.Y <= heatMapSide {
		return spread(size.X, size.X), spread(size.Y, size.Y)
	}
	across := math.Sqrt(heatMapSide * float64(size.X) / float64(size.Y))
	columns = spread(min(max(int(across), 1), heatMapSide), size.X)
	return columns, spread(heatMapSide/len(columns), size.Y)
}

// colourLimit returns the weight that gets full colour. It lets one in 200
// saturate, since a few large weights would otherwise wash out all the others.
func colourLimit(weights *mat.SymDense) float64 {
	var sizes []float64
	for i := range weights.SymmetricDim() {
		for j := range i + 1 {
			sizes = append(sizes, math.Abs(weights.At(i, j)))
		}
	}
	slices.Sort(sizes)
	return cmp.Or(sizes[len(sizes)*199/200], sizes[len(sizes)-1], 1)
}
