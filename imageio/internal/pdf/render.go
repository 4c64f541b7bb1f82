package pdf

import (
	"cmp"
	"errors"
	"image"
	"math"

	"github.com/hopdenoise/hopdenoise/imageio/internal/pdf/object"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pdf/pdfium"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

const (
	// defaultResolution is for a page that is not a scan, and for an image that
	// states none.
	defaultResolution = 300
	// maxRendered is the most pixels at which a page is drawn. PDFium needs four
	// bytes for each, beside the page's images, in an address space of 4 GiB.
	maxRendered = 200_000_000
)

// rendered describes a page that PDFium draws. A scanned one is drawn at the
// resolution of its finest layer.
func (d *Document) rendered(p *page) raster.Page {
	perInch := 0.0
	var pictures []*picture
	var err error
	if !errors.Is(p.err, errContent) {
		err = p.err
	}
	for _, m := range p.large {
		sizes := []image.Point{m.image.size}
		if s := m.image.stream; s != nil {
			for _, layer := range append(masksOf(d.file, s), s) {
				sizes = append(sizes, sizeOf(d.file, layer))
				if picture, unreadable := readPicture(d.file, layer); unreadable != nil {
					err = cmp.Or(err, unreadable)
				} else {
					pictures = append(pictures, picture)
				}
			}
		}
		for _, size := range sizes {
			r := p.resolution(size, m.image.matrix)
			perInch = max(perInch, r.X, r.Y)
		}
	}
	if !p.imaged || !(perInch > 0) {
		perInch = defaultResolution
	}
	width, height := p.crop.width()*p.unit, p.crop.height()*p.unit
	if p.quarters%2 == 1 {
		width, height = height, width
	}
	perInch = min(perInch, math.Sqrt(maxRendered/width/height), raster.MaxSide/max(width, height))
	size := image.Pt(max(int(math.Round(width*perInch)), 1), max(int(math.Round(height*perInch)), 1))
	// PDFium holds every image, the page, and a layer or two while it blends.
	work, stored, checking := 10*raster.Area(size), int64(0), int64(0)
	for _, picture := range pictures {
		work, stored, checking = work+picture.work(), stored+picture.stream.Len(), max(checking, picture.memory)
	}
	return raster.Page{
		Size: size, Resolution: raster.Resolution{X: perInch, Y: perInch},
		Memory: max(checking, pdfium.Memory(work, size, stored)),
		Decode: func() (raster.Pixels, error) {
			if err != nil {
				return raster.Pixels{}, err
			}
			// PDFium leaves out an image that it cannot decode, and says nothing.
			for _, picture := range pictures {
				if _, err := picture.decode(); err != nil {
					return raster.Pixels{}, err
				}
			}
			return d.render(p, size, work)
		},
	}
}

// render hands PDFium a file of just this page, so that the cost does not grow
// with the length of the document.
func (d *Document) render(p *page, size image.Point, work int64) (raster.Pixels, error) {
	annotations := d.visibleAnnotations(p)
	for i, annotation := range annotations {
		// PDFium draws a widget only as part of a well-formed field. One that has
		// its own appearance needs no field.
		if dict := d.file.Dict(annotation); d.file.Name(dict["Subtype"]) == "Widget" && dict["AP"] != nil {
			dict = dict.Without("Parent")
			dict["Subtype"], annotations[i] = object.Name("Stamp"), dict
		}
	}
	file, err := d.file.Extract(object.Excerpt{
		Catalog: object.Dict{
			"OCProperties": d.catalog["OCProperties"],
			"AcroForm":     d.file.Dict(d.catalog["AcroForm"]).Without("Fields", "XFA", "CO"),
		},
		Page: object.Dict{
			"MediaBox": object.Array{p.crop.x0, p.crop.y0, p.crop.x1, p.crop.y1}, "Rotate": 90 * p.quarters,
			"Contents": p.dict["Contents"], "Resources": p.dict["Resources"], "Group": p.dict["Group"],
			"Annots": annotations,
		},
		// All pages may share one dictionary of resources.
		Omit: func(ref object.Ref) bool {
			_, anywhere := d.drawn[ref]
			_, here := p.drawn[ref]
			return anywhere && !here && p.err == nil
		},
	})
	if err != nil {
		return raster.Pixels{}, err
	}
	return pdfium.Render(file, size, work)
}
