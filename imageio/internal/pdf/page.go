package pdf

import (
	"cmp"
	"errors"
	"image"
	"math"
	"slices"

	"github.com/hopdenoise/hopdenoise/imageio/internal/pdf/object"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// What makes a page a scan. Shares are of the page's area, unless stated.
const (
	// An image that is alone on its page covers this much, or else spans this
	// share of the width or height, as a receipt does that was fitted to a sheet.
	loneShare, loneSpan = 0.5, 0.9
	// An image with other marks beside it covers this much. A figure that fills
	// a letter page within margins of an inch covers 0.63.
	markedShare = 0.75
	// Stamps such as Bates numbers lie within this share of a side from an edge.
	marginShare = 1.0 / 8
	// A scan has this many pixels to the inch. If the size of its page is not to
	// be believed, it has this many on its shorter side.
	minResolution, minSide = 50, 1000
)

// A page is what is known of one page without decoding an image.
type page struct {
	dict     object.Dict // with what it inherits
	crop     box
	quarters int     // clockwise turns with which it is shown
	unit     float64 // in inches
	drawn    map[object.Ref]bool
	err      error // why its content could not be followed

	large   []mark   // the images that matter to its look, largest first
	imaged  bool     // they fill it as a scan would
	scan    *picture // the first of them, if it is a scan that can be replaced
	bare    bool     // nothing else shows, and the scan shows whole and level
	damaged error    // what is wrong with the image that would be its scan
}

func (d *Document) readPage(dict object.Dict) *page {
	f := d.file
	letter := box{0, 0, 612, 792} // what viewers take for a page without a size
	p := &page{dict: dict, quarters: f.Int(dict["Rotate"], 0) / 90 & 3}
	p.unit = max(f.Number(dict["UserUnit"], 1), 1) / 72
	media := boxOf(f.Numbers(dict["MediaBox"]), letter)
	for _, p.crop = range []box{boxOf(f.Numbers(dict["CropBox"]), media).intersect(media), media, letter} {
		if p.crop.area() > 0 {
			break
		}
	}
	t := &tracer{file: f, drawn: map[object.Ref]bool{}, traced: map[object.Ref]bool{}}
	resources := f.Dict(dict["Resources"])
	start := graphics{matrix: identity, clip: p.crop, space: deviceSpace(1), alpha: 1}
	p.err = t.trace(f.List(dict["Contents"]), resources, start)
	annotations := d.visibleAnnotations(p)
	for _, annotation := range annotations {
		p.err = cmp.Or(p.err, (&frame{tracer: t, graphics: start, resources: resources}).traceAppearances(annotation))
	}
	if p.err != nil {
		t.noteAll(resources, map[object.Ref]bool{})
	}
	p.drawn = t.drawn
	p.findScan(f, t.marks)
	p.bare = p.bare && len(annotations) == 0
	for ref, indirectly := range p.drawn {
		d.drawn[ref] = d.drawn[ref] || indirectly || p.scan == nil || ref != p.scan.stream.Ref
	}
	return p
}

// visibleAnnotations returns the annotations that add to the look of a page.
func (d *Document) visibleAnnotations(p *page) (visible object.Array) {
	const hidden = 2
	for _, annotation := range d.file.Array(p.dict["Annots"]) {
		dict := d.file.Dict(annotation)
		kind := d.file.Name(dict["Subtype"])
		if dict != nil && kind != "Link" && kind != "Popup" && d.file.Int(dict["F"], 0)&hidden == 0 {
			visible = append(visible, annotation)
		}
	}
	return visible
}

// traceAppearances notes the images that an annotation draws in any state.
func (f *frame) traceAppearances(annotation object.Object) (err error) {
	for _, appearance := range f.file.Dict(f.file.Dict(annotation)["AP"]) {
		err = cmp.Or(err, f.traceAside(appearance))
		for _, state := range f.file.Dict(appearance) {
			err = cmp.Or(err, f.traceAside(state))
		}
	}
	if err != nil {
		return errContent // whichever came first
	}
	return nil
}

// noteAll takes every image and form in resources as drawn.
func (t *tracer) noteAll(resources object.Dict, visited map[object.Ref]bool) {
	for _, o := range t.file.Dict(resources["XObject"]) {
		if s := t.file.Stream(o); s != nil && !visited[s.Ref] {
			t.drawn[s.Ref], visited[s.Ref] = true, true
			t.noteAll(t.file.Dict(s.Dict["Resources"]), visited)
		}
	}
}

// findScan decides from the marks whether the page is a scan that can be replaced.
func (p *page) findScan(f *object.File, marks []mark) {
	// An image under a fiftieth of the page is a logo or a picture of a word,
	// unless it is a strip across the page.
	whole, covered := nowhere, 0.0
	for _, m := range marks {
		if m.image != nil && (50*m.area.area() >= p.crop.area() || p.spannedBy(m.area)) {
			p.large = append(p.large, m)
			if p.fine(m.image) {
				whole, covered = whole.union(m.area), covered+m.area.area()
			}
		}
	}
	slices.SortStableFunc(p.large, func(a, b mark) int { return cmp.Compare(b.area.area(), a.area.area()) })
	if covered == 0 {
		return
	}
	main := p.large[0]
	at := slices.IndexFunc(marks, func(m mark) bool { return m.image == main.image })
	others := slices.Concat(slices.DeleteFunc(slices.Clone(marks[:at]), func(m mark) bool {
		return hiddenBy(f, main, m)
	}), marks[at+1:])
	share := min(covered, whole.area()) / p.crop.area()
	onlyImages := !slices.ContainsFunc(others, func(m mark) bool { return m.image == nil })
	p.imaged = share >= markedShare || onlyImages && (share >= loneShare || p.spannedBy(whole))
	if !p.imaged || p.err != nil || !p.fine(main.image) || !opaque(f, main.image) {
		return
	}
	scan, err := readPicture(f, main.image.stream)
	if err != nil {
		if !errors.Is(err, raster.ErrUnsupported) {
			p.damaged = err
		}
		return
	}
	forbids := func(m mark) bool { return !p.allows(scan, m) }
	if scan.stencil && !dark(main.fill) || slices.ContainsFunc(others, forbids) {
		return
	}
	p.scan = scan
	p.bare = len(others) == 0 && !main.image.shaped && main.image.matrix.square() &&
		main.area.holds(main.image.matrix.bounds(unitSquare))
}

func (p *page) spannedBy(b box) bool {
	return max(b.width()/p.crop.width(), b.height()/p.crop.height()) >= loneSpan
}

func dark(level int) bool { return 0 <= level && level < 128 }

// opaque reports whether an image object shows just as its own pixels say.
func opaque(f *object.File, p *placement) bool {
	if p.stream == nil || p.veiled {
		return false
	}
	dict := p.stream.Dict
	return f.Resolve(dict["Mask"]) == nil && f.Stream(dict["SMask"]) == nil && f.Int(dict["SMaskInData"], 0) == 0 &&
		dict["Alternates"] == nil
}

// hiddenBy reports whether m, drawn before the image top, cannot be seen: it is
// white paper, or it lies beneath, as the text layer of some OCR programs does.
func hiddenBy(f *object.File, top, m mark) bool {
	if m.image == nil && m.fill == 255 {
		return true
	}
	return opaque(f, top.image) && !object.As[bool](f, top.image.stream.Dict["ImageMask"]) && top.area.holds(m.area)
}

// allows reports whether a scan may be cleaned although m shows with it. Another
// image in the body of the page is a layer of the same scan. Text or lines over
// tones make a designed page, such as a slide, which needs its background.
func (p *page) allows(scan *picture, m mark) bool {
	if m.image != nil && m.image.stream != nil && m.image.stream.Ref == scan.stream.Ref {
		return false
	}
	body := p.crop.inset(float64(marginShare*p.crop.width()), float64(marginShare*p.crop.height()))
	if inMargin := body.intersect(m.area).empty(); m.image != nil {
		return inMargin
	} else if !scan.bilevel() {
		return inMargin && (!m.text || m.fill < 224)
	}
	return true
}

// fine reports whether an image has enough pixels to be a scan.
func (p *page) fine(at *placement) bool {
	r := p.resolution(at.size, at.matrix)
	return min(r.X, r.Y) >= minResolution || min(at.size.X, at.size.Y) >= minSide
}

// resolution returns that of an image, along its own rows and columns. It prefers
// a whole number that gives the same length to within a point.
func (p *page) resolution(size image.Point, m matrix) raster.Resolution {
	along := func(pixels int, x, y float64) float64 {
		inches := float64(math.Sqrt(dot(x, x, y, y)) * p.unit)
		if whole := math.Round(float64(pixels) / inches); math.Abs(float64(pixels)/whole-inches) < p.unit {
			return whole
		}
		return float64(pixels) / inches
	}
	return raster.Resolution{X: along(size.X, m[0], m[1]), Y: along(size.Y, m[2], m[3])}
}

// scanned describes the page's scan.
func (p *page) scanned() raster.Page {
	at := p.large[0].image
	return raster.Page{
		Size: at.size, Resolution: p.resolution(at.size, at.matrix), Orientation: at.matrix.orientation(p.quarters),
		Bilevel: p.scan.bilevel(), Colourless: p.scan.colourless(),
		Memory: p.scan.memory, Decode: p.scan.decode,
	}
}
