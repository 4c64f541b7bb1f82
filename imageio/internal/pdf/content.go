package pdf

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/hopdenoise/hopdenoise/imageio/internal/pdf/object"
)

// Limits on the content of one page, with that of its forms.
const (
	maxContent   = 64 << 20 // bytes
	maxFormDepth = 32
)

// A mark is something that a page's content draws and that can be seen.
type mark struct {
	area  box // for text, the start of its line
	fill  int // the grey level of text, a fill or a stencil, or unknownLevel
	text  bool
	image *placement // nil unless it is an image
}

// A placement is an image where a page draws it.
type placement struct {
	stream *object.Stream // nil for an inline image
	size   image.Point
	matrix matrix
	shaped bool // it is clipped to something other than a box
	veiled bool // it is blended, masked or optional, and so may not look like its pixels
}

// graphics is the part of the graphics state that decides what can be seen.
type graphics struct {
	matrix   matrix
	clip     box
	shaped   bool
	space    *colourSpace // for filling
	fill     int
	textMode int
	leading  float64
	alpha    float64
	// blended, masked and transferred are set by parameter dictionaries. veiled
	// is inherited from whatever draws a form.
	blended, masked, transferred, veiled bool
}

// A tracer follows a page's content and lists what it draws.
type tracer struct {
	file   *object.File
	marks  []mark
	drawn  map[object.Ref]bool // images and forms; true for one that is used indirectly
	aside  bool                // it is in a pattern, a mask or an annotation
	traced map[object.Ref]bool // those, once followed
	spent  int                 // bytes of content
	depth  int
}

// A frame is the state of one content stream.
type frame struct {
	*tracer
	graphics
	resources object.Dict
	saved     []graphics
	optional  []bool // for each open marked sequence
	line      matrix // the text line matrix
	path      box
	segments  int  // in the path; a level rectangle counts as one, and all else as more
	clipping  bool // the path is to become the clip
}

// errContent is for content that can be read but is not understood.
var errContent = errors.New("its content is not understood")

// trace follows the content in streams, which continue each other.
func (t *tracer) trace(streams object.Array, resources object.Dict, g graphics) error {
	var content []byte
	for _, element := range streams {
		s := t.file.Stream(element)
		if s == nil {
			continue
		}
		data, err := t.file.ReadAll(s, t.file.Filters(s))
		if err != nil {
			return fmt.Errorf("its content: %w", err)
		}
		// The addition makes endless calls of an empty form cost something.
		if t.spent += len(data) + 64; t.spent > maxContent {
			return errContent
		}
		content = append(append(content, data...), '\n')
	}
	f := &frame{tracer: t, graphics: g, resources: resources, line: identity, path: nowhere}
	var operands []object.Object
	for parser := object.NewParser(content); ; {
		next, err := parser.Next()
		operator, ok := next.(object.Keyword)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return errContent
		case !ok:
			operands = append(operands, next)
			continue
		case operator == "BI":
			err = f.drawInline(parser)
		default:
			err = f.apply(operator, operands)
		}
		if operands = operands[:0]; err != nil {
			return err
		}
	}
}

// operandCounts holds the operators that need so many numbers.
var operandCounts = map[object.Keyword]int{
	"cm": 6, "Tm": 6, "c": 6, "re": 4, "v": 4, "y": 4, "m": 2, "l": 2, "Td": 2, "TD": 2, "TL": 1, "Tr": 1,
}

func (f *frame) apply(operator object.Keyword, operands []object.Object) error {
	var name object.Name
	n := make([]float64, 0, 6)
	for _, operand := range operands {
		if number, ok := object.Number(operand); ok {
			n = append(n, number)
		} else if name == "" {
			name, _ = operand.(object.Name)
		}
	}
	if count, fixed := operandCounts[operator]; fixed && len(n) != count {
		return errContent
	}
	switch operator {
	case "q":
		f.saved = append(f.saved, f.graphics)
	case "Q":
		if last := len(f.saved) - 1; last >= 0 {
			f.graphics, f.saved = f.saved[last], f.saved[:last]
		}
	case "cm":
		f.matrix = matrix(n).then(f.matrix)
	case "gs":
		return f.setParameters(f.file.Dict(f.resource("ExtGState", name)))
	case "g", "rg", "k":
		f.space = deviceSpace(len(n))
		f.fill = f.space.level(n)
	case "cs":
		f.space, f.fill = readColourSpace(f.file, cmp.Or(f.resource("ColorSpace", name), object.Object(name))), 0
	case "sc", "scn":
		f.fill = f.space.level(n)
		return f.traceAside(f.resource("Pattern", name))
	case "SCN":
		return f.traceAside(f.resource("Pattern", name))
	case "BMC", "BDC":
		f.optional = append(f.optional, name == "OC" || f.inOptional())
	case "EMC":
		f.optional = f.optional[:max(len(f.optional)-1, 0)]
	case "sh":
		f.add(mark{area: f.clip, fill: unknownLevel})
	case "Do":
		return f.draw(f.file.Stream(f.resource("XObject", name)))
	case "BT", "Tm", "Td", "TD", "T*", "TL", "Tr", "Tj", "TJ", "'", `"`:
		f.applyToText(operator, n)
	case "m", "l", "c", "v", "y", "re", "W", "W*", "n", "f", "F", "f*", "S", "s", "B", "B*", "b", "b*":
		f.applyToPath(operator, n)
	case "h", "w", "J", "j", "M", "d", "ri", "i", "G", "RG", "K", "CS", "SC", "ET", "Tc", "Tw", "Tz", "Tf", "Ts",
		"MP", "DP", "BX", "EX":
	default:
		return errContent
	}
	return nil
}

func (f *frame) resource(kind, name object.Name) object.Object {
	return f.file.Dict(f.resources[kind])[name]
}

func (f *frame) inOptional() bool { return len(f.optional) > 0 && f.optional[len(f.optional)-1] }

// hasEffects reports whether what is drawn now may not look like itself.
func (f *frame) hasEffects() bool {
	return f.veiled || f.blended || f.masked || f.transferred || f.alpha < 1 || f.inOptional()
}

func (f *frame) add(m mark) {
	if m.area = m.area.intersect(f.clip); !m.area.empty() && !f.aside {
		f.marks = append(f.marks, m)
	}
}

func (f *frame) setParameters(parameters object.Dict) error {
	set := func(effect *bool, key object.Name, neutral ...object.Name) {
		if values := f.file.List(parameters[key]); len(values) > 0 {
			*effect = !slices.Contains(neutral, f.file.Name(values[0]))
		}
	}
	set(&f.blended, "BM", "Normal", "Compatible")
	set(&f.masked, "SMask", "None")
	set(&f.transferred, "TR", "Identity")
	set(&f.transferred, "TR2", "Identity", "Default")
	f.alpha = f.file.Number(parameters["ca"], f.alpha)
	return f.traceAside(f.file.Dict(parameters["SMask"])["G"])
}

func (f *frame) applyToText(operator object.Keyword, n []float64) {
	const fillOnly, invisible, firstClipping, clipOnly = 0, 3, 4, 7
	switch operator {
	case "BT":
		f.line = identity
	case "Tm":
		f.line = matrix(n)
	case "TD":
		f.leading = -n[1]
		fallthrough
	case "Td":
		f.line = matrix{1, 0, 0, 1, n[0], n[1]}.then(f.line)
	case "T*", "'", `"`:
		f.line = matrix{1, 0, 0, 1, 0, -f.leading}.then(f.line)
	case "TL":
		f.leading = n[0]
	case "Tr":
		f.textMode = int(n[0])
	}
	if operator == "Tj" || operator == "TJ" || operator == "'" || operator == `"` {
		f.shaped = f.shaped || f.textMode >= firstClipping
		if f.textMode != invisible && f.textMode != clipOnly && (f.textMode != fillOnly || f.alpha > 0) {
			f.add(mark{area: f.line.then(f.matrix).point(0, 0), fill: f.fill, text: true})
		}
	}
}

func (f *frame) applyToPath(operator object.Keyword, n []float64) {
	switch operator {
	case "re":
		f.path = f.path.union(f.matrix.bounds(box{n[0], n[1], n[0] + n[2], n[1] + n[3]}))
		if f.segments++; !f.matrix.square() {
			f.segments++
		}
		return
	case "m", "l", "c", "v", "y":
		for ; len(n) > 0; n = n[2:] {
			f.path = f.path.union(f.matrix.point(n[0], n[1]))
		}
		f.segments += 2
		return
	case "W", "W*":
		f.clipping = true
		return
	case "f", "F", "f*":
		f.add(mark{area: f.path, fill: f.fill})
	case "S", "s", "B", "B*", "b", "b*":
		f.add(mark{area: f.path, fill: unknownLevel})
	}
	if f.clipping {
		f.clip, f.shaped = f.clip.intersect(f.path), f.shaped || f.segments > 1
	}
	f.path, f.segments, f.clipping = nowhere, 0, false
}

// draw draws an image or a form.
func (f *frame) draw(s *object.Stream) error {
	if s == nil {
		return errContent
	}
	f.drawn[s.Ref] = f.drawn[s.Ref] || f.aside
	veiled := f.hasEffects() || s.Dict["OC"] != nil
	if f.file.Name(s.Dict["Subtype"]) == "Image" {
		for _, mask := range masksOf(f.file, s) {
			f.drawn[mask.Ref] = true
		}
		f.place(&placement{stream: s, size: sizeOf(f.file, s), veiled: veiled})
		return nil
	}
	g := f.graphics
	g.veiled, g.matrix = veiled, matrixOf(f.file.Numbers(s.Dict["Matrix"])).then(g.matrix)
	if bounds := boxOf(f.file.Numbers(s.Dict["BBox"]), nowhere); !bounds.empty() {
		g.clip, g.shaped = g.clip.intersect(g.matrix.bounds(bounds)), g.shaped || !g.matrix.square()
	}
	resources := f.resources
	if own := f.file.Dict(s.Dict["Resources"]); own != nil {
		resources = own
	}
	if f.depth == maxFormDepth || s.Dict["Ref"] != nil {
		return errContent
	}
	f.depth++
	defer func() { f.depth-- }()
	return f.trace(object.Array{s}, resources, g)
}

func (f *frame) place(p *placement) {
	p.matrix, p.shaped = f.matrix, f.shaped
	f.add(mark{area: f.matrix.bounds(unitSquare), fill: f.fill, image: p})
}

func (f *frame) drawInline(parser *object.Parser) error {
	dict, err := parser.InlineImage()
	if err != nil {
		return errContent
	}
	width, height := cmp.Or(dict["W"], dict["Width"]), cmp.Or(dict["H"], dict["Height"])
	f.place(&placement{size: image.Pt(f.file.Int(width, 0), f.file.Int(height, 0))})
	return nil
}

// traceAside notes the images that a pattern, a soft mask or an annotation's
// appearance draws, if o is a stream. Their places are not followed.
func (f *frame) traceAside(o object.Object) error {
	s := f.file.Stream(o)
	if s == nil || f.traced[s.Ref] {
		return nil
	}
	defer func(aside bool) { f.aside = aside }(f.aside)
	f.traced[s.Ref], f.aside = true, true
	return f.draw(s)
}
