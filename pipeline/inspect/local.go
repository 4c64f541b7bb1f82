package inspect

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
)

// localNetwork inspects the networks for pages: the local one, and the layered one beside it.
type localNetwork struct {
	model   model.Local
	film    film
	layered layeredNetwork
}

func newLocal(m model.Local, options Options) Inspection {
	m.Network = cmp.Or(m.Network, local.Builtin())
	f := film{
		title: "One recall by the local network", subject: "The given image",
		model: m, clean: options.Image, rate: valueOr(options.Noise, 0.1),
		options: model.Options{
			Effort: m.Describe().Effort, Update: valueOr(options.Update, hopfield.Sync), Despeckle: layered.Off,
			Seed: options.Seed, Workers: options.Workers,
		},
	}
	if f.clean == nil {
		f.clean, f.subject = specimen(), "A specimen of text and lines"
	}
	return localNetwork{m, f, layeredNetwork{m.Layered, layered.Options{
		Fast: f.options.Effort == local.Fast, Update: f.options.Update, Seed: options.Seed, Workers: options.Workers,
	}, f.clean, options.Tones}}
}

func (l localNetwork) WriteText(ctx context.Context, out io.Writer) error {
	var rows [][]string
	clean := l.film.clean
	for _, rate := range []float64{0.02, 0.05, 0.1, 0.2, 0.3} {
		noisy := noise.Add(clean, noise.Flip, rate, l.film.options.Seed)
		result, err := l.model.Restore(ctx, noisy, l.film.options)
		if err != nil {
			return err
		}
		before, after := clean.Distance(noisy), clean.Distance(result.Pattern)
		removed := figure.None
		if before > 0 {
			removed = figure.Percent(1 - float64(after)/float64(before))
		}
		rows = append(rows, []string{figure.Rate(rate), figure.Count(before), figure.Count(after), removed})
	}
	var text bytes.Buffer
	fmt.Fprintf(&text, "%v\nIt stores no images, and cleans any size.\n\n%s, %s, with noise added:\n", l.model,
		l.film.subject, sizeName(clean.Size()))
	writeTable(&text, []string{"flips", "wrong before", "wrong after", "errors removed"}, rows)
	if err := l.layered.writeText(ctx, &text); err != nil {
		return err
	}
	_, err := text.WriteTo(out)
	return err
}

func (l localNetwork) Pictures() []Picture {
	filters := func(context.Context) ([]byte, error) {
		return drawFilters("Filters of the local network", l.model.Network.Filters()), nil
	}
	return append([]Picture{{"filters.png", filters}, {"recall.png", l.film.draw}}, l.layered.pictures()...)
}

// drawFilters draws the weights of each map of hidden neurons, strongest first.
func drawFilters(title string, filters []*mat.Dense) []byte {
	columns := 8
	if len(filters) > 64 {
		columns = 16
	}
	filters = slices.Clone(filters)
	slices.SortStableFunc(filters, func(a, b *mat.Dense) int { return cmp.Compare(b.Norm(2), a.Norm(2)) })
	height, width := filters[0].Dims()
	scale := max(1, min(112, fullWidth/columns-gap)/width)
	cell := image.Pt(width*scale+gap, height*scale+paint.Small.Height()+gap)
	p := newIllustration(columns*cell.X-gap, title, fmt.Sprintf(
		"The %dx%d weights of %s of hidden neurons, strongest first. Blue looks for ink and vermilion for paper. "+
			"Each filter is scaled to its largest weight, which stands below it.",
		width, height, figure.Counted(len(filters), "map")))
	for row := range slices.Chunk(filters, columns) {
		at := p.grow(cell.Y)
		for _, filter := range row {
			largest := max(mat.Max(filter), -mat.Min(filter))
			p.heatMap(at, filter, scale, largest)
			p.centred(at.Add(image.Pt(width*scale/2, height*scale+4)), paint.Small, paint.Muted,
				fmt.Sprintf("%.2f", largest))
			at.X += cell.X
		}
	}
	p.colourBar(1, "weight, as a share of the filter's largest")
	return p.finish()
}

// specimen draws what a despeckler finds hard: dots, accents and hairlines.
func specimen() *hopfield.Pattern {
	const side, inset = 320, 16
	c := paint.New(side, side)
	for i, line := range []string{
		"Dots, accents and thin lines:", "déjà vu, naïve, Malmö, 3.50,",
		"a quick jinx of big wavy frogs", "1234567890 (12.75 kg; 18 °C)",
	} {
		c.Text(image.Pt(inset, inset+i*paint.Title.Height()), paint.Title, paint.Ink, line)
	}
	for i, line := range []string{
		"Smaller type has strokes of a single pixel, so", "that each flip is as heavy as the ink beside it.",
	} {
		c.Text(image.Pt(inset, 132+i*paint.Body.Height()), paint.Body, paint.Ink, line)
	}
	for i := range 5 {
		c.Fill(box(image.Pt(inset, 190+14*i), image.Pt(130, i+1)), paint.Ink)
		c.Line(image.Pt(170, side-inset), image.Pt(170+32*i, 190), paint.Ink)
	}
	c.Fill(image.Rect(inset, 266, inset+130, side-inset), paint.Ink)
	c.Frame(image.Rect(170, 190, side-inset, side-inset), paint.Ink)
	p := hopfield.NewPattern(side, side)
	for i, grey := range c.Pix {
		p.Set(i%side, i/side, grey >= uint8(paint.Grey(0.42)))
	}
	return p
}
