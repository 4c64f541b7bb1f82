package sheet

import (
	"fmt"
	"image"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/hotspot"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/original"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
)

// A large image has at least leastCrops crops, and up to mostCrops if its spots need them.
const leastCrops, mostCrops = 2, 3

// A panel is one column of a row: an image, the changes from one image to
// another, or the reason why there is neither.
type panel struct {
	tones    *image.Gray       // if set, drawn in place of to, which may then be nil
	from, to *hopfield.Pattern // from is nil for a plain image
	absent   string
}

func (p panel) size() image.Point {
	switch {
	case p.tones != nil:
		return p.tones.Rect.Size()
	case p.to != nil:
		return p.to.Size()
	}
	return image.Point{}
}

func (o *Options) panels(row Row) []panel {
	var panels []panel
	for i, pattern := range row.Images {
		p := panel{to: pattern}
		if i < len(row.Tones) {
			p.tones = row.Tones[i]
		}
		if size := p.size(); size.X*size.Y == 0 {
			p = panel{absent: "missing"}
		}
		panels = append(panels, p)
	}
	for _, c := range o.Comparisons {
		panels = append(panels, compare(panels[c.From], panels[c.To]))
	}
	return panels
}

func compare(from, to panel) panel {
	switch {
	case from.absent != "" || to.absent != "":
		return panel{absent: "no pair"}
	case from.size() != to.size():
		return panel{absent: "sizes differ"}
	case from.tones != nil && to.tones == nil:
		return panel{from: original.Ink(from.tones, to.to), to: to.to}
	case from.to == nil || to.to == nil:
		return panel{absent: "not black and white"}
	}
	return panel{from: from.to, to: to.to}
}

// proportioned returns the panel with square pixels.
func (p panel) proportioned(resolution imageio.Resolution) panel {
	size := original.Proportioned(p.size(), resolution)
	if size == p.size() {
		return p
	}
	if p.tones != nil {
		p.tones = original.Resize(p.tones, size)
	}
	p.from, p.to = stretch(p.from, size), stretch(p.to, size)
	return p
}

// stretch enlarges a pattern, which may be nil, by repeating rows or columns.
func stretch(p *hopfield.Pattern, size image.Point) *hopfield.Pattern {
	if p == nil {
		return nil
	}
	stretched := hopfield.NewPattern(size.X, size.Y)
	for y := range size.Y {
		from := y * p.Height() / size.Y
		if size.X == p.Width() {
			copy(stretched.Row(y), p.Row(from))
			continue
		}
		for x := range size.X {
			stretched.Set(x, y, p.Ink(x*p.Width()/size.X, from))
		}
	}
	return stretched
}

// A view is how the panels of one row are scaled and cropped. They share it,
// so that what lies side by side can be compared.
type view struct {
	// pixels holds the largest image as its file has it, and size holds it in its
	// true proportions. Spots and crops are measured like size.
	pixels, size  image.Point
	cell          int
	scale, shrink int // one of them is 1
	spots, crops  []image.Rectangle
}

// chooseView gives the panels their true proportions, in place, and fits them to a cell.
func chooseView(panels []panel, resolution imageio.Resolution, spots []image.Rectangle) view {
	v := view{scale: 1, shrink: 1}
	for i, p := range panels {
		v.pixels = image.Pt(max(v.pixels.X, p.size().X), max(v.pixels.Y, p.size().Y))
		panels[i] = p.proportioned(resolution)
	}
	v.size = original.Proportioned(v.pixels, resolution)
	for _, spot := range spots {
		v.spots = append(v.spots, image.Rectangle{
			Min: original.Proportioned(spot.Min, resolution), Max: original.Proportioned(spot.Max, resolution),
		})
	}
	side := max(v.size.X, v.size.Y, 1)
	for _, v.cell = range []int{smallCell, mediumCell, largeCell} {
		// An icon that the small cell cannot enlarge moves up, if that helps.
		cramped := v.cell == smallCell && 2*side > smallCell && 2*side <= mediumCell
		if side <= v.cell && !cramped {
			v.scale = v.cell / side
			return v
		}
	}
	if v.shrink = max(paint.Shrunk(v.size, largeCell).X, paint.Shrunk(v.size, tallestCell).Y); v.shrink > 1 {
		v.crops = chooseCrops(panels, v.spots)
	}
	return v
}

// chooseCrops goes by the spots, then by the comparisons or, where there are none, by the first pattern.
func chooseCrops(panels []panel, spots []image.Rectangle) []image.Rectangle {
	var lead panel
	for _, p := range panels {
		if lead.size() == (image.Point{}) || lead.to == nil && p.to != nil || lead.from == nil && p.from != nil {
			lead = p
		}
	}
	changes := hotspot.New(lead.size())
	if lead.from == nil && lead.to != nil {
		changes.Add(lead.to, lead.to)
	}
	for _, p := range panels {
		if p.from != nil && p.size() == lead.size() {
			changes.Add(p.from, p.to)
		}
	}
	var crops []image.Rectangle
	size := image.Pt(largeCell, cropHeight)
	for _, spot := range spots {
		if len(crops) < mostCrops && !slices.ContainsFunc(crops, spot.In) {
			crops = append(crops, changes.TakeAt(hotspot.Middle(spot), size))
		}
	}
	for range leastCrops - len(crops) {
		if crop := changes.Take(size); !slices.Contains(crops, crop) {
			crops = append(crops, crop)
		}
	}
	return crops
}

// shown returns the size at which an image is drawn.
func (v view) shown(size image.Point) image.Point { return paint.Shrunk(size.Mul(v.scale), v.shrink) }

func (v view) String() string {
	text := fmt.Sprintf("%d×%d", v.pixels.X, v.pixels.Y)
	if v.shrink > 1 {
		text += fmt.Sprintf(" at 1:%d", v.shrink)
	}
	if v.size != v.pixels {
		text += ", in its true proportions"
	}
	return text
}

// caption gives a crop's place in the file's own pixels.
func (v view) caption(number int, crop image.Rectangle) string {
	x, y := crop.Min.X*v.pixels.X/v.size.X, crop.Min.Y*v.pixels.Y/v.size.Y
	text := fmt.Sprintf("Crop %d at 1:1, from (%d, %d)", number, x, y)
	if slices.ContainsFunc(v.spots, crop.Overlaps) {
		text += ", with a doubtful removal boxed"
	}
	return text
}
