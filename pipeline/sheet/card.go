package sheet

import (
	"fmt"
	"image"
	"strconv"
	"strings"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/hotspot"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
	"github.com/hopdenoise/hopdenoise/pipeline/score"
)

// Sizes in pixels. A row gets the narrowest of three cells that holds it whole.
const (
	smallCell, mediumCell, largeCell = 112, 192, 384

	tallestCell  = 544 // lets an upright page fill its cell
	cropHeight   = 160
	cropCount    = 2
	cellGap      = 8
	minCardWidth = 300 // room for the name, however few the columns
)

// A panel is one column of a row: an image, the changes from one image to
// another, or the reason why there is neither.
type panel struct {
	from, to *hopfield.Pattern // from is nil for a plain image
	absent   string
}

func (o *Options) panels(row Row) []panel {
	var panels []panel
	for _, p := range row.Images {
		if p == nil || p.Len() == 0 {
			panels = append(panels, panel{absent: "missing"})
		} else {
			panels = append(panels, panel{to: p})
		}
	}
	for _, c := range o.Comparisons {
		switch from, to := panels[c.From].to, panels[c.To].to; {
		case from == nil || to == nil:
			panels = append(panels, panel{absent: "no pair"})
		case from.Size() != to.Size():
			panels = append(panels, panel{absent: "sizes differ"})
		default:
			panels = append(panels, panel{from: from, to: to})
		}
	}
	return panels
}

// A view is how the panels of one row are scaled and cropped. They share it,
// so that what lies side by side can be compared.
type view struct {
	size          image.Point // holds the largest image
	cell          int
	scale, shrink int // one of them is 1
	crops         []image.Rectangle
}

func chooseView(panels []panel) view {
	v := view{scale: 1, shrink: 1}
	for _, p := range panels {
		if p.to != nil {
			v.size = image.Pt(max(v.size.X, p.to.Width()), max(v.size.Y, p.to.Height()))
		}
	}
	side := max(v.size.X, v.size.Y, 1)
	for _, v.cell = range []int{smallCell, mediumCell, largeCell} {
		// An icon that the small cell cannot enlarge moves up, if that helps.
		if cramped := v.cell == smallCell && 2*side > smallCell && 2*side <= mediumCell; side <= v.cell && !cramped {
			v.scale = v.cell / side
			return v
		}
	}
	if v.shrink = max((v.size.X+largeCell-1)/largeCell, (v.size.Y+tallestCell-1)/tallestCell); v.shrink > 1 {
		v.crops = chooseCrops(panels)
	}
	return v
}

// chooseCrops goes by the comparisons or, where there are none, by the first image.
func chooseCrops(panels []panel) []image.Rectangle {
	var lead panel
	for _, p := range panels {
		if lead.to == nil || lead.from == nil && p.from != nil {
			lead = p
		}
	}
	spots := hotspot.New(lead.to.Size())
	if lead.from == nil {
		spots.Add(lead.to, lead.to)
	}
	for _, p := range panels {
		if p.from != nil && p.from.Size() == lead.to.Size() {
			spots.Add(p.from, p.to)
		}
	}
	var crops []image.Rectangle
	for range cropCount {
		if crop := spots.Take(image.Pt(largeCell, cropHeight)); len(crops) == 0 || crop != crops[0] {
			crops = append(crops, crop)
		}
	}
	return crops
}

// shown returns the size at which an image is drawn.
func (v view) shown(size image.Point) image.Point { return paint.Shrunk(size.Mul(v.scale), v.shrink) }

func (v view) String() string {
	text := fmt.Sprintf("%d×%d", v.size.X, v.size.Y)
	if v.shrink > 1 {
		text += fmt.Sprintf(" at 1:%d", v.shrink)
	}
	return text
}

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
	v := chooseView(panels)
	c := card{name: row.Name, cell: v.cell}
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
		caption := fmt.Sprintf("Crop %d at 1:1, from (%d, %d)", i+1, crop.Min.X, crop.Min.Y)
		canvas.Text(image.Pt(0, cropTops[i]-paint.Small.Height()-1), paint.Small, paint.Muted, caption)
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
	if p.to == nil {
		box := image.Rect(0, 0, v.cell, max(v.shown(v.size).Y, paint.Small.Height())).Add(at)
		canvas.Fill(box, paint.Backdrop)
		free := box.Size().Sub(image.Pt(paint.Small.Width(p.absent), paint.Small.Height()))
		canvas.Text(at.Add(free.Div(2)), paint.Small, paint.Muted, p.absent)
		return
	}
	switch {
	case v.shrink == 1:
		p.draw(canvas, at, v.scale)
		return
	case p.from == nil:
		canvas.Thumbnail(at, p.to, v.shrink)
	default:
		canvas.ChangesThumbnail(at, p.from, p.to, v.shrink)
	}
	canvas.Frame(image.Rectangle{at, at.Add(v.shown(p.to.Size()))}, paint.Rule)
	for i, crop := range v.crops {
		if crop = crop.Intersect(p.to.Bounds()); crop.Empty() {
			continue
		}
		part := panel{to: p.to.Crop(crop)}
		if p.from != nil {
			part.from = p.from.Crop(crop)
		}
		part.draw(canvas, image.Pt(at.X, cropTops[i]), 1)
		drawLocator(canvas, image.Rectangle{crop.Min.Div(v.shrink), v.shown(crop.Max)}.Add(at), i+1)
	}
}

// draw draws the panel whole, in a frame.
func (p panel) draw(canvas *paint.Canvas, at image.Point, scale int) {
	if p.from == nil {
		canvas.Pattern(at, p.to, scale)
	} else {
		canvas.Changes(at, p.from, p.to, scale)
	}
	canvas.Frame(image.Rectangle{at, at.Add(p.to.Size().Mul(scale))}, paint.Rule)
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
