package netpbm

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// Read describes the images in a file, which may hold several end to end.
func Read(src *raster.Source) ([]raster.Page, error) {
	var pages []raster.Page
	s := scan(src, 0)
	for kind := s.magic(); kind != 0; {
		h, err := s.header(kind)
		if err != nil {
			return nil, err
		}
		if err := h.validate(kind); err != nil {
			return nil, err
		}
		h.src = src
		if s, err = h.skip(s); err != nil {
			return nil, err
		}
		page := raster.Page{Size: h.size, Colourless: h.Colourless(), Memory: h.Memory(h.size), Decode: h.decodeGrey}
		if h.maximum == 0 {
			page.Bilevel, page.Memory, page.Decode = true, raster.PackedBytes(h.size), h.decodeBits
		}
		pages = append(pages, page)
		// Spare pixels mean that the size is wrong, and so is every row.
		end := s.offset
		if kind = s.magic(); kind == 0 && h.plain {
			if c, _ := scan(src, end).visible(); '0' <= c && c <= '9' {
				return nil, fmt.Errorf("it has more pixels than the %dx%d in its header", h.size.X, h.size.Y)
			}
		}
	}
	if pages == nil {
		return nil, errors.New("it has no Netpbm header")
	}
	return pages, nil
}

// skip returns a scanner at the end of the image's pixels.
func (h *header) skip(s *scanner) (*scanner, error) {
	if h.plain {
		row := make([]byte, h.RowBytes(h.size.X))
		for range h.size.Y {
			if err := h.readRow(s, row); err != nil {
				return nil, err
			}
		}
		return s, nil
	}
	length := int64(h.RowBytes(h.size.X)) * int64(h.size.Y)
	// A header written with Windows line ends leaves one byte over.
	if end, _ := h.src.Bytes(h.start-1, 2); string(end) == "\r\n" && h.src.Size() == h.start+1+length {
		h.start++
	}
	if !h.src.Holds(h.start, length) {
		return nil, io.ErrUnexpectedEOF
	}
	return scan(h.src, h.start+length), nil
}

// readRow fills row with the raw form of the next row.
func (h *header) readRow(s *scanner, row []byte) error {
	if !h.plain {
		_, err := io.ReadFull(s, row)
		return err
	}
	if h.maximum == 0 {
		clear(row)
		for x := range h.size.X {
			c, err := s.visible()
			if err != nil {
				return err
			}
			if c != '0' && c != '1' {
				return fmt.Errorf("it has %q at byte %d, where 0 or 1 belongs", string([]byte{c}), s.offset)
			}
			row[x/8] |= (c - '0') << (7 - x%8)
		}
		return nil
	}
	for i := range h.size.X * h.Samples {
		switch sample, err := s.number(); {
		case err != nil:
			return err
		case sample > h.maximum:
			return fmt.Errorf("it has %d before byte %d, above its maximum of %d", sample, s.offset, h.maximum)
		case h.maximum > math.MaxUint8:
			binary.BigEndian.PutUint16(row[2*i:], uint16(sample))
		default:
			row[i] = uint8(sample)
		}
	}
	return nil
}

// eachRow calls use with the raw form of each row.
func (h *header) eachRow(use func(y int, row []byte)) error {
	s, row := scan(h.src, h.start), make([]byte, h.RowBytes(h.size.X))
	for y := range h.size.Y {
		if err := h.readRow(s, row); err != nil {
			return err
		}
		use(y, row)
	}
	return nil
}

func (h *header) decodeBits() (raster.Pixels, error) {
	p := hopfield.NewPattern(h.size.X, h.size.Y)
	err := h.eachRow(func(y int, row []byte) { raster.PackRow(p.Row(y), row) })
	p.ClearPadding()
	return raster.Pixels{Bits: p, Tones: [2]uint8{255, 0}}, err
}

func (h *header) decodeGrey() (raster.Pixels, error) {
	canvas := raster.NewCanvas(h.size, h.Layout)
	err := h.eachRow(func(y int, row []byte) {
		h.stretch(row)
		canvas.SetRow(0, y, row)
	})
	return canvas.Pixels(), err
}

// stretch scales the samples of a raw row so that white is the highest value
// that their depth allows.
func (h *header) stretch(row []byte) {
	maximum, white := uint32(h.maximum), uint32(1)<<h.Depth-1
	scale := func(sample uint32) uint32 { return (white*min(sample, maximum) + maximum/2) / maximum }
	switch {
	case maximum == white:
	case h.Depth == 16:
		for ; len(row) > 0; row = row[2:] {
			binary.BigEndian.PutUint16(row, uint16(scale(uint32(binary.BigEndian.Uint16(row)))))
		}
	default:
		for i, sample := range row {
			row[i] = uint8(scale(uint32(sample)))
		}
	}
}
