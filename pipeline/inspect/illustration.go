package inspect

import (
	"image"
	"math"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
)

const (
	fullWidth = 1380 // of the widest rows of images
	margin    = 28   // around an illustration
	gap       = 20   // between its parts
)

// An illustration is a titled picture that grows downwards as it is drawn.
type illustration struct {
	*paint.Canvas
	width int // between the margins
}

func newIllustration(width int, title, caption string) illustration {
	width = max(width, 640) // room for the caption
	p := illustration{paint.New(width+2*margin, margin), width}
	p.paragraph(paint.Title, paint.Ink, title)
	p.grow(4)
	p.paragraph(paint.Body, paint.Muted, caption)
	p.grow(gap)
	return p
}

// grow adds blank rows, and returns their top left corner within the margin.
func (p illustration) grow(height int) image.Point {
	at := image.Pt(margin, p.Rect.Max.Y)
	p.Pix = append(p.Pix, make([]uint8, height*p.Stride)...)
	p.Rect.Max.Y += height
	return at
}

func (p illustration) paragraph(style paint.Style, grey paint.Color, text string) {
	for _, line := range style.Wrap(text, p.width) {
		p.Text(p.grow(style.Height()), style, grey, line)
	}
}

// centred draws a line of text with the middle of its top edge at the point.
func (p illustration) centred(at image.Point, style paint.Style, grey paint.Color, text string) {
	p.Text(at.Sub(image.Pt(style.Width(text)/2, 0)), style, grey, text)
}

// frameImage frames an image, with a little paper between so that ink at its edge shows.
func (p illustration) frameImage(at, size image.Point, with paint.Color) {
	p.Frame(box(at, size).Inset(-4), with)
	if with != paint.Rule {
		p.Frame(box(at, size).Inset(-5), with)
	}
}

// heatMap draws each entry of m as a square, at full colour from ±limit on.
func (p illustration) heatMap(at image.Point, m mat.Matrix, scale int, limit float64) {
	rows, columns := m.Dims()
	for y := range rows {
		for x := range columns {
			if value := m.At(y, x); value != 0 {
				p.Fill(box(at.Add(image.Pt(x, y).Mul(scale)), image.Pt(scale, scale)), paint.Diverging(value/limit))
			}
		}
	}
	p.Frame(box(at, image.Pt(columns, rows).Mul(scale)), paint.Muted)
}

// colourBar adds the key to a heat map, centred between the margins.
func (p illustration) colourBar(limit float64, label string) {
	const half, height = 180, 14
	at := p.grow(height + 6 + 2*paint.Body.Height()).Add(image.Pt(p.width/2, 0))
	for x := -half; x <= half; x++ {
		p.Fill(box(at.Add(image.Pt(x, 0)), image.Pt(1, height)), paint.Diverging(float64(x)/half))
	}
	p.Frame(image.Rect(-half, 0, half+1, height).Add(at), paint.Muted)
	number := strconv.FormatFloat(math.Abs(limit), 'g', 3, 64)
	for i, tick := range []string{"−" + number, "0", "+" + number} {
		foot := at.Add(image.Pt((i-1)*half, height))
		p.Line(foot, foot.Add(image.Pt(0, 4)), paint.Muted)
		p.centred(foot.Add(image.Pt(0, 6)), paint.Body, paint.Ink, tick)
	}
	p.centred(at.Add(image.Pt(0, height+6+paint.Body.Height())), paint.Body, paint.Muted, label)
}

func (p illustration) finish() []byte {
	p.grow(margin)
	return p.PNG()
}

func box(corner, size image.Point) image.Rectangle {
	return image.Rectangle{Min: corner, Max: corner.Add(size)}
}
