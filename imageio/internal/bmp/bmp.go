// Package bmp reads the BMP files that scanners write, uncompressed at 1, 8 or
// 24 bits, a row at a time. It leaves the other kinds to gobmp.
package bmp

import (
	"encoding/binary"
	"errors"
	"image"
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
}

// Read describes the one page of a BMP file.
func Read(src *raster.Source) ([]raster.Page, error) {
	config, err := gobmp.DecodeConfig(src.From(0))
	if err != nil {
		return nil, explain(err)
	}
	page := raster.Library(image.Pt(config.Width, config.Height), 4, func() (image.Image, error) {
		img, err := gobmp.Decode(src.From(0))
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
	switch {
	case field(atCompression) != 0:
	case r.depth == 1:
		page.Memory, page.Decode = raster.PackedBytes(r.size), r.decodeBits
	case r.depth == 8 || r.depth == 24:
		page.Memory, page.Decode = raster.Area(r.size), r.decodeGrey
	}
	return []raster.Page{page}, nil
}

func explain(err error) error {
	if feature, ok := errors.AsType[gobmp.UnsupportedError](err); ok {
		return raster.Unsupported("BMP with this %s", string(feature))
	}
	return err
}

// levels returns the grey levels of the palette, which follows the header.
func (r *rows) levels() (*[256]uint8, error) {
	var levels [256]uint8
	if r.depth > 8 {
		return &levels, nil
	}
	entries, err := r.src.Bytes(r.palette, min(4<<r.depth, r.offset-r.palette))
	for i := range len(entries) / 4 {
		levels[i] = raster.Luma(entries[4*i+2], entries[4*i+1], entries[4*i])
	}
	return &levels, err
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
	levels, err := r.levels()
	if err != nil {
		return raster.Pixels{}, err
	}
	p := hopfield.NewPattern(r.size.X, r.size.Y)
	err = r.each(func(y int, row []byte) { raster.PackRow(p.Row(y), row) })
	p.ClearPadding()
	return raster.Pixels{Bits: p, Tones: [2]uint8(levels[:2])}, err
}

func (r *rows) decodeGrey() (raster.Pixels, error) {
	levels, err := r.levels()
	if err != nil {
		return raster.Pixels{}, err
	}
	layout := raster.Layout{Model: raster.Indexed, Samples: 1, Levels: levels}
	if r.depth == 24 {
		layout = raster.Layout{Model: raster.BGR, Samples: 3}
	}
	grey := raster.NewGrey(r.size)
	return raster.Pixels{Grey: grey}, r.each(func(y int, row []byte) { layout.ToGrey(raster.Row(grey, y), row) })
}
