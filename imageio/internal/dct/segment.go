// Package dct decodes the pixels of a JPEG stream (ITU-T T.81): sequential or
// progressive, Huffman-coded, at eight bits. JPEG files and TIFF pages share it.
//
// It stands in for image/jpeg, which cannot take a height from outside the frame
// header, tables from another stream, two components, or restarts in a scan of
// one subsampled component, and which holds 15 bytes for each pixel of a
// progressive colour page, against 7 here.
package dct

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield/packed"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// Markers.
const (
	BaselineFrame    = 0xc0
	ProgressiveFrame = 0xc2
	HuffmanTables    = 0xc4
	lastFrame        = 0xcf
	firstRestart     = 0xd0
	StartOfImage     = 0xd8
	EndOfImage       = 0xd9
	StartOfScan      = 0xda
	QuantTables      = 0xdb
	NumberOfLines    = 0xdc
	RestartInterval  = 0xdd
	App0             = 0xe0
	App1             = 0xe1
	app14            = 0xee
)

// A Segment is a marker and what belongs to it.
type Segment struct {
	Marker byte
	Body   []byte
	End    int64 // the offset just past it
}

// IsFrame reports whether the segment is a frame header, of any coding process.
func (s Segment) IsFrame() bool {
	return s.Marker == BaselineFrame || BaselineFrame < s.Marker && s.Marker <= lastFrame && s.Marker&3 != 0
}

// NextSegment returns the first segment at or after offset. It passes over
// padding, coded data, restart markers and the marker that starts an image.
func NextSegment(src *raster.Source, offset int64) (Segment, error) {
	// A header is near, and the end of coded data is far.
	for length := int64(256); ; length = min(4*length, 64<<10) {
		window, err := src.Bytes(offset, min(max(src.Size()-offset, 2), length))
		if err != nil {
			return Segment{}, err
		}
		for rest, found := window, true; found; {
			_, rest, found = bytes.Cut(rest, []byte{0xff})
			if len(rest) > 0 && startsSegment(rest[0]) {
				return readSegment(src, rest[0], offset+int64(len(window)-len(rest))+1)
			}
		}
		offset += int64(len(window)) - 1 // the last byte may be half of a marker
	}
}

func startsSegment(marker byte) bool {
	return BaselineFrame <= marker && marker < firstRestart || StartOfImage < marker && marker < 0xff
}

func readSegment(src *raster.Source, marker byte, offset int64) (Segment, error) {
	if marker == EndOfImage {
		return Segment{Marker: marker, End: offset}, nil
	}
	head, err := src.Bytes(offset, 2)
	if err != nil {
		return Segment{}, err
	}
	length := int64(binary.BigEndian.Uint16(head))
	body, err := src.Bytes(offset+2, length-2)
	return Segment{marker, body, offset + length}, err
}

// AppendSegment appends a segment to dst.
func AppendSegment(dst []byte, marker byte, body ...byte) []byte {
	return append(binary.BigEndian.AppendUint16(append(dst, 0xff, marker), uint16(2+len(body))), body...)
}

// A Frame is what a frame header says.
type Frame struct {
	Size        image.Point // the height may be left to a NumberOfLines segment
	progressive bool
	components  []component
	unit        image.Point // the pixels in a minimum coded unit
}

// A component is one channel of a frame.
type component struct {
	id, table byte        // the table is of quantization steps
	blocks    image.Point // in a minimum coded unit
}

// ParseFrame reads a frame header.
func ParseFrame(s Segment) (*Frame, error) {
	body := s.Body
	switch {
	case len(body) < 6 || body[5] == 0 || len(body) != 6+3*int(body[5]):
		return nil, errors.New("its frame header has the wrong length")
	case s.Marker > ProgressiveFrame || body[0] != 8:
		return nil, raster.Unsupported("arithmetic-coded, lossless or 12-bit JPEG")
	case body[5] > 4:
		return nil, raster.Unsupported("JPEG of %d components", body[5])
	}
	f := &Frame{
		Size:        image.Pt(int(binary.BigEndian.Uint16(body[3:])), int(binary.BigEndian.Uint16(body[1:]))),
		progressive: s.Marker == ProgressiveFrame,
	}
	for rest := body[6:]; len(rest) > 0; rest = rest[3:] {
		c := component{id: rest[0], table: rest[2], blocks: image.Pt(int(rest[1]>>4), int(rest[1]&15))}
		if !c.blocks.In(image.Rect(1, 1, 5, 5)) || c.table > 3 {
			return nil, fmt.Errorf("the header of its component %d is invalid", c.id)
		}
		if body[5] == 1 {
			c.blocks = image.Pt(1, 1) // a lone component is coded block by block
		}
		f.components = append(f.components, c)
		f.unit = image.Pt(max(f.unit.X, 8*c.blocks.X), max(f.unit.Y, 8*c.blocks.Y))
	}
	for _, c := range f.components {
		if f.unit.X/8%c.blocks.X != 0 || f.unit.Y/8%c.blocks.Y != 0 {
			return nil, raster.Unsupported("JPEG that is subsampled by a fraction")
		}
	}
	return f, nil
}

// Components returns the number of channels.
func (f *Frame) Components() int { return len(f.components) }

// PlainSampling reports whether the first component has a sample for every pixel,
// and the second is sampled as the last is.
func (f *Frame) PlainSampling() bool {
	last := f.components[len(f.components)-1]
	return f.step(f.components[0]) == image.Pt(1, 1) && f.components[min(1, len(f.components)-1)].blocks == last.blocks
}

func divideUp(a, b image.Point) image.Point {
	return image.Pt(packed.CeilDiv(a.X, b.X), packed.CeilDiv(a.Y, b.Y))
}

// step returns how many pixels share one sample of c.
func (f *Frame) step(c component) image.Point {
	return image.Pt(f.unit.X/8/c.blocks.X, f.unit.Y/8/c.blocks.Y)
}

// padded returns the size of c's plane, in whole minimum coded units.
func (f *Frame) padded(c component) image.Point {
	units := divideUp(f.Size, f.unit)
	return image.Pt(8*units.X*c.blocks.X, 8*units.Y*c.blocks.Y)
}

// Memory returns the bytes that decoding the frame allocates.
func (f *Frame) Memory() (total int64) {
	spent := int64(0)
	for _, c := range f.components {
		samples := raster.Area(f.padded(c))
		if samples > spent { // else the plane takes the place of the last one's coefficients
			total += samples
		}
		if f.progressive {
			spent = 2 * samples
			total += spent
		}
	}
	return total
}
