package pdf

import (
	"bytes"
	"fmt"
	"math"

	"github.com/hopdenoise/hopdenoise/imageio/internal/fax"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pdf/object"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// maxSide is the longest side that Acrobat allows a page, in the page's units.
const maxSide = 14400

// The objects that are written last. The pages follow them in number.
var catalogRef, pagesRef, infoRef = object.Ref{Number: 1}, object.Ref{Number: 2}, object.Ref{Number: 3}

type encoder struct {
	comment  string
	pending  bytes.Buffer
	w        *object.Writer
	pages    object.Array
	metadata raster.Metadata // of the first page
}

// NewEncoder returns an Encoder of a document with one Group 4 image on each page.
func NewEncoder(settings raster.Settings) raster.Encoder {
	e := &encoder{comment: settings.Comment}
	e.w = object.NewWriter(&e.pending, "1.6")
	return e
}

// Comment returns the comment of a file that was encoded or rewritten here.
func Comment(src *raster.Source) (string, error) { return object.Comment(src) }

func (e *encoder) AppendPage(dst []byte, page raster.Output) ([]byte, error) {
	if len(e.pages) == 0 {
		e.metadata = page.Metadata
	}
	r := page.Resolution
	if !r.Known() {
		r = raster.Resolution{X: defaultResolution, Y: defaultResolution}
		if aspect := page.Aspect; aspect.Known() {
			r.Y = r.X * aspect.Y / aspect.X
		}
	}
	width, height := 72*float64(page.Bits.Width())/r.X, 72*float64(page.Bits.Height())/r.Y
	unit := math.Ceil(max(width, height) / maxSide)
	round := func(points float64) float64 { return math.Round(points/unit*1e5) / 1e5 }
	width, height = round(width), round(height)

	first := infoRef.Number + 1 + 3*len(e.pages)
	pageRef, contentRef := object.Ref{Number: first}, object.Ref{Number: first + 1}
	imageRef := object.Ref{Number: first + 2}
	dict := object.Dict{
		"Type": object.Name("Page"), "Parent": pagesRef, "MediaBox": object.Array{0, 0, width, height},
		"Contents": contentRef, "Resources": object.Dict{"XObject": object.Dict{"Scan": imageRef}},
	}
	if unit > 1 {
		dict["UserUnit"] = unit
	}
	image := group4(page.Bits)
	image["Type"], image["Subtype"] = object.Name("XObject"), object.Name("Image")
	e.pages = append(e.pages, pageRef)
	e.w.Put(pageRef, dict)
	e.w.PutStream(contentRef, nil, fmt.Appendf(nil, "%.5f 0 0 %.5f 0 0 cm /Scan Do", width, height))
	e.w.PutStream(imageRef, image, fax.AppendGroup4(nil, page.Bits))
	return append(dst, e.pending.Next(e.pending.Len())...), nil
}

func (e *encoder) AppendEnd(dst []byte) ([]byte, error) {
	info := object.Dict{}
	for i, field := range e.metadata.Fields() {
		text, _ := utf16.NewEncoder().String(*field) // what is invalid is replaced
		if field == &e.metadata.DateTime {
			text = reformat(*field, metadataDate, pdfDate)
		}
		if *field != "" && text != "" {
			info[infoKeys[i]] = object.String(text)
		}
	}
	e.w.Put(catalogRef, object.Dict{"Type": object.Name("Catalog"), "Pages": pagesRef})
	e.w.Put(pagesRef, object.Dict{"Type": object.Name("Pages"), "Kids": e.pages, "Count": len(e.pages)})
	trailer := object.Dict{"Root": catalogRef}
	if len(info) > 0 {
		trailer["Info"] = infoRef
		e.w.Put(infoRef, info)
	}
	err := e.w.Close(trailer, e.comment)
	return append(dst, e.pending.Bytes()...), err
}
