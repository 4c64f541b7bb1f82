// Package bmp reads the BMP files that scanners write, uncompressed at 1, 8 or
// 24 bits, a row at a time. It leaves the other kinds to gobmp.
package bmp

import (
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"io"

	"github.com/jsummers/gobmp"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// Where fields lie in a file.
const (
	atPixelOffset = 10
	atHeaderSize  = 14
	atHeight      = 22
	atDepth       = 28
	atCompression = 30
	atDensity     = 38
	windowsHeader = 40 // the least size of a header that has them all
)

// rows is where an uncompressed file keeps its pixels.
type rows struct {
	src             *raster.Source
	palette, offset int64
	size            image.Point
	depth           int
	topDown         bool
	layout          raster.Layout
}

// Read describes the one page of a BMP file.
func Read(src *raster.Source) ([]raster.Page, error) {
	config, err := gobmp.DecodeConfig(src.From(0))
	if err != nil {
		return nil, explain(err)
	}
	page := raster.Library(image.Pt(config.Width, config.Height), 4, func() (image.Image, error) {
		img, err := gobmp.Decode(io.MultiReader(src.From(0), cutShort{}))
		return img, explain(err)
	})
	head, err := src.Bytes(0, atHeaderSize+windowsHeader)
	field := func(at int) uint32 { return binary.LittleEndian.Uint32(head[at:]) }
	if err != nil || field(atHeaderSize) < windowsHeader {
		return []raster.Page{page}, nil //nolint:nilerr // A file this short has OS/2's header.
	}
	page.Resolution = raster.Density(field(atDensity), field(atDensity+4), raster.Metre)
	r := &rows{
		src: src, palette: atHeaderSize + int64(field(atHeaderSize)), offset: int64(field(atPixelOffset)),
		size: page.Size, depth: int(uint16(field(atDepth))), topDown: int32(field(atHeight)) < 0,
	}
	if field(atCompression) == 0 && (r.depth == 1 || r.depth == 8 || r.depth == 24) {
		if r.layout, err = r.readLayout(); err != nil {
			return nil, err
		}
		page.Colourless, page.Memory, page.Decode = r.layout.Colourless(), r.layout.Memory(r.size), r.decodeTones
		if r.depth == 1 {
			page.Bilevel, page.Memory, page.Decode = true, raster.PackedBytes(r.size), r.decodeBits
		}
	}
	return []raster.Page{page}, nil
}

// cutShort follows the file's bytes. At a plain io.EOF, gobmp would take run
// lengths to be complete and leave the remaining rows black.
type cutShort struct{}

func (cutShort) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

func explain(err error) error {
	if feature, ok := errors.AsType[gobmp.UnsupportedError](err); ok {
		return raster.Unsupported("BMP with this %s", string(feature))
	}
	return err
}

// readLayout reads the palette, which follows the header.
func (r *rows) readLayout() (raster.Layout, error) {
	if r.depth == 24 {
		return raster.Layout{Model: raster.BGR, Samples: 3}, nil
	}
	layout := raster.Layout{Model: raster.Indexed, Samples: 1, Depth: r.depth}
	entries, err := r.src.Bytes(r.palette, min(4<<r.depth, r.offset-r.palette))
	for ; len(entries) >= 4; entries = entries[4:] {
		layout.Palette = append(layout.Palette, color.NRGBA{R: entries[2], G: entries[1], B: entries[0], A: 255})
	}
	return layout, err
}

// each calls use with every stored row.
func (r *rows) each(use func(y int, row []byte)) error {
	length := raster.RowBytes(r.size.X * r.depth)
	padded := make([]byte, (length+3)&^3)
	if !r.src.Holds(r.offset, int64(len(padded))*int64(r.size.Y)) {
		return io.ErrUnexpectedEOF
	}
	stream := r.src.From(r.offset)
	for y := range r.size.Y {
		if _, err := io.ReadFull(stream, padded); err != nil {
			return err
		}
		if r.topDown {
			use(y, padded[:length])
		} else {
			use(r.size.Y-1-y, padded[:length])
		}
	}
	return nil
}

func (r *rows) decodeBits() (raster.Pixels, error) {
	p := hopfield.NewPattern(r.size.X, r.size.Y)
	err := r.each(func(y int, row []byte) { raster.PackRow(p.Row(y), row) })
	p.ClearPadding()
	return r.layout.Bilevel(p), err
}

func (r *rows) decodeTones() (raster.Pixels, error) {
	canvas := raster.NewCanvas(r.size, r.layout)
	err := r.each(func(y int, row []byte) { canvas.SetRow(0, y, row) })
	return canvas.Pixels(), err
}
