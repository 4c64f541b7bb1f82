package sheet

import (
	"image"
	"strconv"
	"strings"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/original"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
	"github.com/hopdenoise/hopdenoise/pipeline/score"
)

// Sizes in pixels. A row gets the narrowest of three cells that holds it whole.
const (
	smallCell, mediumCell, largeCell = 112, 192, 384

	tallestCell  = 544 // lets an upright page fill its cell
	cropHeight   = 160
	boxGap       = 5 // from a spot to its box
	cellGap      = 8
	minCardWidth = 300 // room for the name, however few the columns
)

func (o *Options) columnCount() int { return len(o.Columns) + len(o.Comparisons) }

// columnLeft returns where a column's pictures start within a card, inside their frames.
func columnLeft(column, cell int) int { return 1 + column*(cell+cellGap) }

func (o *Options) cardWidth(cell int) int {
	return max(minCardWidth, columnLeft(o.columnCount(), cell)-cellGap+1)
}

// drawCard draws a row. The name and note head a large image. They go
// beneath a small one, so that neighbours line up however long their names are.
func (o *Options) drawCard(canvas *paint.Canvas, row Row) card {
	panels := o.panels(row)
	c := card{name: row.Name, doubt: row.Doubt}
	var counts []string
	for i, p := range panels[len(o.Columns):] {
		if p.from == nil {
			continue
		}
		change := score.Diff(p.from, p.to)
		c.changed += change.Total()
		count := change.String()
		if len(o.Comparisons) > 1 {
			count = o.Columns[o.Comparisons[i].To] + ": " + count
		}
		counts = append(counts, count)
	}
	if row.Note != "" {
		counts = []string{row.Note}
	}
	v := chooseView(panels, row.Resolution, row.Spots)
	c.cell = v.cell

	width := o.cardWidth(v.cell)
	name := paint.Bold.Wrap(row.Name, width)
	note := paint.Small.Wrap(strings.Join(append(counts, v.String()), " · "), width)
	textHeight := len(name)*paint.Bold.Height() + len(note)*paint.Small.Height() + cellGap/2
	top, headed := 1, v.cell == largeCell
	if headed {
		top += textHeight
	}
	bottom := top + max(v.shown(v.size).Y, paint.Small.Height())
	cropTops := make([]int, len(v.crops))
	for i, crop := range v.crops {
		cropTops[i] = bottom + cellGap + paint.Small.Height()
		bottom = cropTops[i] + crop.Dy()
	}
	textTop, height := bottom+cellGap/2, bottom+textHeight
	if headed {
		textTop, height = 0, bottom+cellGap
	}
	c.size = image.Pt(width, height)

	canvas.Reset(width, height)
	for i, p := range panels {
		v.drawPanel(canvas, image.Pt(columnLeft(i, v.cell), top), p, cropTops)
	}
	for i, crop := range v.crops {
		at := image.Pt(0, cropTops[i]-paint.Small.Height()-1)
		canvas.Text(at, paint.Small, paint.Muted, v.caption(i+1, crop))
	}
	textTop = drawLines(canvas, image.Pt(0, textTop), paint.Bold, paint.Ink, name)
	drawLines(canvas, image.Pt(0, textTop), paint.Small, paint.Muted, note)
	return c
}

// drawLines returns the y just below the last line.
func drawLines(canvas *paint.Canvas, at image.Point, style paint.Style, grey paint.Color, lines []string) int {
	for _, line := range lines {
		canvas.Text(at, style, grey, line)
		at.Y += style.Height()
	}
	return at.Y
}

func (v view) drawPanel(canvas *paint.Canvas, at image.Point, p panel, cropTops []int) {
	if p.absent != "" {
		box := image.Rect(0, 0, v.cell, max(v.shown(v.size).Y, paint.Small.Height())).Add(at)
		canvas.Fill(box, paint.Backdrop)
		free := box.Size().Sub(image.Pt(paint.Small.Width(p.absent), paint.Small.Height()))
		canvas.Text(at.Add(free.Div(2)), paint.Small, paint.Muted, p.absent)
		return
	}
	if v.shrink == 1 {
		v.drawPart(canvas, at, p, image.Rectangle{Max: p.size()})
		return
	}
	switch {
	case p.tones != nil:
		canvas.Tones(at, original.Resize(p.tones, v.shown(p.size())))
	case p.from == nil:
		canvas.Thumbnail(at, p.to, v.shrink)
	default:
		canvas.ChangesThumbnail(at, p.from, p.to, v.shrink)
	}
	canvas.Frame(image.Rectangle{at, at.Add(v.shown(p.size()))}, paint.Rule)
	for i, crop := range v.crops {
		if crop = crop.Intersect(image.Rectangle{Max: p.size()}); crop.Empty() {
			continue
		}
		v.drawPart(canvas, image.Pt(at.X, cropTops[i]), p, crop)
		drawLocator(canvas, image.Rectangle{crop.Min.Div(v.shrink), v.shown(crop.Max)}.Add(at), i+1)
	}
}

// drawPart draws an area of the panel in a frame, without shrinking it, and boxes the spots among its changes.
func (v view) drawPart(canvas *paint.Canvas, at image.Point, p panel, area image.Rectangle) {
	frame := image.Rectangle{at, at.Add(area.Size().Mul(v.scale))}
	switch {
	case p.tones != nil:
		canvas.Tones(at, original.Resize(original.Crop(p.tones, area), frame.Size()))
	case p.from == nil:
		canvas.Pattern(at, p.to.Crop(area), v.scale)
	default:
		canvas.Changes(at, p.from.Crop(area), p.to.Crop(area), v.scale)
		for _, spot := range v.spots {
			if spot.Overlaps(area) {
				spot = spot.Sub(area.Min)
				box := image.Rectangle{spot.Min.Mul(v.scale), spot.Max.Mul(v.scale)}.Add(at).Inset(-boxGap)
				canvas.Frame(box.Intersect(frame), paint.Ink)
			}
		}
	}
	canvas.Frame(frame, paint.Rule)
}

// drawLocator marks and numbers the place of a crop on a thumbnail.
func drawLocator(canvas *paint.Canvas, box image.Rectangle, number int) {
	canvas.Frame(box.Inset(1), paint.Paper)
	canvas.Frame(box, paint.Ink)
	label := strconv.Itoa(number)
	tag := image.Rect(0, 0, paint.Small.Width(label)+4, paint.Small.Height()-3)
	if box.Min.X > tag.Dx()+1 {
		tag = tag.Add(image.Pt(box.Min.X-tag.Dx()-1, box.Min.Y))
	} else {
		tag = tag.Add(image.Pt(box.Max.X+1, box.Min.Y))
	}
	canvas.Fill(tag, paint.Paper)
	canvas.Frame(tag, paint.Ink)
	canvas.Text(tag.Min.Add(image.Pt(2, -1)), paint.Small, paint.Ink, label)
}
