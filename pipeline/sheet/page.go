package sheet

import (
	"fmt"
	"image"
	"slices"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
)

// Sizes in pixels. A sheet grows past its limits only to hold a single row.
const (
	maxWidth, maxHeight = 1640, 2400 // near the shape of A4
	minWidth            = 480        // room for the legend

	margin    = 24
	cardGap   = 32 // across
	lineGap   = 18 // down
	swatch    = 12
	labelRule = 6 // from column labels to the pictures
)

// A cardLine is a line of cards whose columns have one width.
type cardLine struct {
	cards []card
	// labelled is set where the line above does not already head its columns.
	labelled bool
	height   int
}

// paginate fills lines, and sheets with lines, keeping the cards' order.
func (o *Options) paginate(cards []card) [][]cardLine {
	var pages [][]cardLine
	used := maxHeight
	for len(cards) > 0 {
		first := cards[0]
		s, count := cardLine{}, 0
		room := max(1, (maxWidth+cardGap)/(first.size.X+cardGap))
		for ; count < min(room, len(cards)) && cards[count].cell == first.cell; count++ {
			s.height = max(s.height, cards[count].size.Y)
		}
		s.cards, cards = cards[:count], cards[count:]

		if used+o.labelHeight(first.cell)+s.height > maxHeight {
			pages, used = append(pages, nil), 0
		}
		page := &pages[len(pages)-1]
		if s.labelled = len(*page) == 0 || (*page)[len(*page)-1].cards[0].cell != first.cell; s.labelled {
			s.height += o.labelHeight(first.cell)
		}
		*page, used = append(*page, s), used+s.height+lineGap
	}
	return pages
}

// labels returns the lines that head each column.
func (o *Options) labels(cell int) [][]string {
	names := slices.Clone(o.Columns)
	for _, c := range o.Comparisons {
		names = append(names, c.Label)
	}
	lines := make([][]string, len(names))
	for i, name := range names {
		lines[i] = paint.Body.Wrap(name, cell)
	}
	return lines
}

func (o *Options) labelHeight(cell int) int {
	most := 0
	for _, lines := range o.labels(cell) {
		most = max(most, len(lines))
	}
	return most*paint.Body.Height() + labelRule
}

func (b *Book) drawPage(work *scratch, lines []cardLine, page, pages int) error {
	o, canvas := &b.options, work.canvas
	width, height := minWidth, 0
	for _, s := range lines {
		width = max(width, len(s.cards)*(s.cards[0].size.X+cardGap)-cardGap)
		height += lineGap + s.height
	}
	title := paint.Title.Wrap(o.Title, width)
	canvas.Reset(width+2*margin, len(title)*paint.Title.Height()+legendHeight()+height+2*margin)
	y := drawLines(canvas, image.Pt(margin, margin), paint.Title, paint.Ink, title)
	b.drawLegend(canvas, y, page, pages)
	y += legendHeight()

	for _, s := range lines {
		y += lineGap
		for i, c := range s.cards {
			at := image.Pt(margin+i*(c.size.X+cardGap), y)
			if s.labelled {
				for column, label := range o.labels(c.cell) {
					drawLines(canvas, at.Add(image.Pt(columnLeft(column, c.cell)-1, 0)), paint.Body, paint.Ink, label)
				}
				at.Y += o.labelHeight(c.cell)
			}
			if err := b.load(work, c); err != nil {
				return err
			}
			canvas.Paste(at, work.pixels, c.size.X)
		}
		y += s.height
	}
	return nil
}

func legendHeight() int { return paint.Body.Height() + 2*labelRule }

// drawLegend draws the line under the title, and a rule beneath it.
func (b *Book) drawLegend(canvas *paint.Canvas, top, page, pages int) {
	right, place := canvas.Rect.Dx()-margin, fmt.Sprintf("Sheet %d of %d", page, pages)
	if len(b.options.Comparisons) > 0 {
		if b.cards[0].doubt > 0 {
			place += ", most doubtful first"
		} else {
			place += ", most changed first"
		}
		at := image.Pt(margin, top+labelRule/2)
		key := func(color paint.Color, meaning string) {
			canvas.Fill(image.Rect(0, 0, swatch, swatch).Add(at).Add(image.Pt(0, 3)), color)
			canvas.Text(at.Add(image.Pt(swatch+5, 0)), paint.Body, paint.Ink, meaning)
			at.X += paint.Body.Width(meaning) + 3*swatch
		}
		key(paint.Removed, "ink removed")
		key(paint.Added, "ink added")
	}
	canvas.Text(image.Pt(right-paint.Body.Width(place), top+labelRule/2), paint.Body, paint.Muted, place)
	canvas.Fill(image.Rect(margin, top+legendHeight()-1, right, top+legendHeight()), paint.Rule)
}
