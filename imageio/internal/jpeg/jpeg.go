// Package jpeg reads a JPEG file's metadata and colour model. Package dct
// decodes its pixels.
package jpeg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"

	"github.com/hopdenoise/hopdenoise/imageio/internal/dct"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
	"github.com/hopdenoise/hopdenoise/imageio/internal/tiff"
)

// A file is what the segments up to the end of the first scan say.
type file struct {
	src      *raster.Source
	frame    *dct.Frame
	markers  dct.ColourMarkers
	metadata tiff.Metadata
}

// Read describes the one page of a JPEG file.
func Read(src *raster.Source) ([]raster.Page, error) {
	f := &file{src: src}
	if err := f.readSegments(); err != nil {
		return nil, err
	}
	layout, err := f.layout()
	if err != nil {
		return nil, err
	}
	page := raster.Page{Size: f.frame.Size, Colourless: layout.Colourless(), Memory: f.frame.Memory() + src.Size()}
	if !f.adoptable(layout) {
		page.Memory += layout.Memory(page.Size)
	}
	page.Decode = func() (raster.Pixels, error) { return f.decode(layout) }
	f.metadata.Describe(&page)
	return []raster.Page{page}, nil
}

func (f *file) readSegments() (err error) {
	var s dct.Segment
	for s.Marker != dct.StartOfScan && s.Marker != dct.EndOfImage {
		if s, err = dct.NextSegment(f.src, s.End); err != nil {
			return err
		}
		if s.IsFrame() && f.frame == nil {
			if f.frame, err = dct.ParseFrame(s); err != nil {
				return err
			}
		}
		f.markers.Add(s)
		f.readMetadata(s)
	}
	if f.frame == nil {
		return errors.New("it has no frame header")
	}
	// A sheet feeder learns the height only at the end of the sheet, and puts it
	// after the first scan. Any fault on the way there is the decoder's to report.
	if s.Marker == dct.StartOfScan {
		if s, _ = dct.NextSegment(f.src, s.End); s.Marker == dct.NumberOfLines && len(s.Body) == 2 {
			f.frame.Size.Y = int(binary.BigEndian.Uint16(s.Body))
		}
	}
	return nil
}

func (f *file) readMetadata(s dct.Segment) {
	number := func(at int) uint32 { return uint32(binary.BigEndian.Uint16(s.Body[at:])) }
	switch {
	case s.Marker == dct.App0 && len(s.Body) >= 12 && bytes.HasPrefix(s.Body, []byte("JFIF\x00")):
		switch x, y := number(8), number(10); s.Body[7] {
		case 0:
			f.metadata.Aspect = raster.Resolution{X: float64(x), Y: float64(y)}
		case 1:
			f.metadata.Resolution = raster.Density(x, y, raster.Inch)
		case 2:
			f.metadata.Resolution = raster.Density(x, y, raster.Centimetre)
		}
	case s.Marker == dct.App1 && bytes.HasPrefix(s.Body, []byte("Exif\x00")):
		f.metadata.AddEXIF(s.Body)
	case s.Marker == dct.App1 && bytes.HasPrefix(s.Body, []byte("http://ns.adobe.com/xap/1.0/\x00")):
		f.metadata.AddXMP(s.Body)
	}
}

func (f *file) layout() (raster.Layout, error) {
	l := raster.Layout{Samples: f.frame.Components()}
	switch {
	case l.Samples == 1:
	case l.Samples == 3 && f.markers.IsYCbCr(f.frame):
		l.Model = raster.YCbCr
	case l.Samples == 3:
		l.Model = raster.RGB
	case l.Samples == 4 && f.markers.Adobe:
		l.Model = raster.CMYK
	default:
		return l, raster.Unsupported("JPEG of %d components that does not say what they are", l.Samples)
	}
	return l, nil
}

func (f *file) decode(layout raster.Layout) (raster.Pixels, error) {
	data, err := f.src.Head(f.src.Size())
	if err != nil {
		return raster.Pixels{}, err
	}
	m, err := new(dct.Decoder).Decode(data, f.frame.Size.Y)
	switch {
	case err != nil:
		return raster.Pixels{}, err
	case m == nil || m.Size != f.frame.Size || len(m.Planes) != layout.Samples:
		return raster.Pixels{}, errors.New("it changed while it was being read")
	case f.adoptable(layout):
		return adopt(m), nil
	}
	canvas, row := raster.NewCanvas(m.Size, layout), make([]byte, layout.RowBytes(m.Size.X))
	for y := range m.Size.Y {
		if m.Row(row, y); layout.Model == raster.CMYK {
			toInks(row, m.IsYCbCr())
		}
		canvas.SetRow(0, y, row)
	}
	pixels := canvas.Pixels()
	pixels.Lossy = true
	return pixels, nil
}

// adoptable reports whether the planes are already a page's luma and chroma.
func (f *file) adoptable(layout raster.Layout) bool {
	return (layout.Model == raster.Grey || layout.Model == raster.YCbCr) && f.frame.PlainSampling()
}

// adopt makes the planes of luma and chroma a page's own, without a copy.
func adopt(m *dct.Image) raster.Pixels {
	luma := m.Planes[0]
	grey := &image.Gray{Pix: luma.Pix[:m.Size.X*m.Size.Y], Stride: m.Size.X, Rect: image.Rectangle{Max: m.Size}}
	for y := 1; y < m.Size.Y && luma.Stride != grey.Stride; y++ {
		copy(raster.Row(grey, y), luma.Pix[y*luma.Stride:])
	}
	pixels := raster.Pixels{Grey: grey, Lossy: true}
	if len(m.Planes) == 3 {
		cb, cr := m.Planes[1], m.Planes[2]
		pixels.Chroma = &raster.Chroma{Cb: cb.Pix, Cr: cr.Pix, Stride: cb.Stride, Step: cb.Step}
	}
	return pixels
}

// toInks turns Adobe's CMYK, which is stored inverted, into amounts of ink. In
// YCCK the transform inverts the first three once more.
func toInks(row []byte, ycck bool) {
	inverted := uint32(0xffffffff)
	if ycck {
		dct.ToRGB(row, 4)
		inverted = 0xff
	}
	for ; len(row) > 0; row = row[4:] {
		binary.BigEndian.PutUint32(row, binary.BigEndian.Uint32(row)^inverted)
	}
}
