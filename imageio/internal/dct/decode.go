package dct

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// A Decoder decodes streams one after another, and keeps the tables that each
// defines for the next. The zero value has no tables.
type Decoder struct {
	// MaxMemory, unless zero, refuses a frame whose Memory is greater.
	MaxMemory int64

	quant   [4]*[64]uint16 // in zigzag order
	huffman [2][4]*huffman // for DC, then AC

	// The rest belongs to one stream.
	image    *Image
	interval int // the units between restarts
	markers  ColourMarkers
}

// Decode decodes so many rows of the stream, whatever height it declares. The
// image is nil if the stream holds only tables.
func (d *Decoder) Decode(data []byte, rows int) (*Image, error) {
	d.image, d.interval, d.markers = nil, 0, ColourMarkers{}
	src := raster.InMemory(data)
	for offset := int64(0); ; {
		s, err := NextSegment(src, offset)
		// A sequential image needs no closing marker to show that it is whole.
		if m := d.image; s.Marker == EndOfImage || m != nil && !m.frame.progressive && m.scanned() {
			return d.finish()
		}
		if err != nil {
			return nil, err
		}
		switch offset = s.End; {
		case s.IsFrame():
			err = d.start(s, rows, len(data))
		case s.Marker == QuantTables:
			err = d.readQuant(s.Body)
		case s.Marker == HuffmanTables:
			err = d.readHuffman(s.Body)
		case s.Marker == RestartInterval && len(s.Body) == 2:
			d.interval = int(binary.BigEndian.Uint16(s.Body))
		case s.Marker == StartOfScan:
			var used int
			used, err = d.readScan(s.Body, data[offset:])
			offset += int64(used)
		default:
			d.markers.Add(s)
		}
		if err != nil {
			return nil, err
		}
	}
}

func (d *Decoder) start(s Segment, rows, streamBytes int) error {
	f, err := ParseFrame(s)
	if err != nil {
		return err
	}
	switch f.Size.Y = rows; {
	case d.image != nil:
		return errors.New("it has two frame headers")
	case raster.CheckSize(f.Size) != nil:
		return raster.CheckSize(f.Size)
	case raster.Area(f.padded(f.components[0]))/64 > 8*int64(streamBytes):
		// Every block takes a bit at least. A header alone must not cost the memory of a page.
		return io.ErrUnexpectedEOF
	case d.MaxMemory > 0 && f.Memory() > d.MaxMemory:
		return raster.Unsupported("JPEG data that needs more memory than its page declares")
	}
	d.image = &Image{Size: f.Size, frame: f, Planes: make([]Plane, len(f.components))}
	for i, c := range f.components {
		p, size := &d.image.Planes[i], f.padded(c)
		*p = Plane{component: c, Stride: size.X, Step: f.step(c)}
		if f.progressive {
			p.coefficients = make([]byte, 2*raster.Area(size))
		} else {
			p.Pix = make([]byte, raster.Area(size))
		}
	}
	return nil
}

func (d *Decoder) finish() (*Image, error) {
	m := d.image
	if d.image = nil; m == nil {
		return nil, nil
	}
	if !m.scanned() {
		return nil, io.ErrUnexpectedEOF
	}
	if m.frame.progressive {
		m.transform()
	}
	m.Markers = d.markers
	return m, nil
}

func (d *Decoder) readQuant(body []byte) error {
	for len(body) > 0 {
		width, index := 1+int(body[0]>>4), body[0]&15
		if width > 2 || index > 3 || len(body) <= 64*width {
			return errors.New("a quantization table is invalid")
		}
		table := new([64]uint16)
		for i, b := range body[1:][:64*width] {
			table[i/width] = table[i/width]<<8 | uint16(b)
		}
		d.quant[index], body = table, body[1+64*width:]
	}
	return nil
}

func (d *Decoder) readHuffman(body []byte) error {
	for len(body) > 0 {
		class, index, length := body[0]>>4, body[0]&15, 0
		if class > 1 || index > 3 || len(body) <= maxCodeBits {
			return errHuffmanTable
		}
		if length = HuffmanTableBytes(body[1:]); len(body) <= length {
			return errHuffmanTable
		}
		table, err := newHuffman(body[1:][:length])
		if err != nil {
			return err
		}
		d.huffman[class][index], body = table, body[1+length:]
	}
	return nil
}

// readScan decodes the scan that has the given header, and returns how much of
// data it used.
func (d *Decoder) readScan(header, data []byte) (int, error) {
	m := d.image
	if m == nil || len(header) < 6 || len(header) != 4+2*int(header[0]) || int(header[0]) > len(m.Planes) {
		return 0, errors.New("a scan header is invalid or comes before the frame header")
	}
	// A real file has about ten. Each may cost a pass over the page for a few bytes.
	const maxScans = 256
	if m.scans++; m.scans > maxScans {
		return 0, raster.Unsupported("JPEG of more than %d scans", maxScans)
	}
	s := &scan{bitReader: bitReader{data: data}, interval: d.interval, last: 63}
	s.decode = s.sequential
	if m.frame.progressive {
		if err := s.chooseProgressive(header[len(header)-3:], int(header[0])); err != nil {
			return 0, err
		}
	}
	for rest := header[1 : len(header)-3]; len(rest) > 0; rest = rest[2:] {
		if err := d.join(s, rest[0], rest[1]>>4, rest[1]&15); err != nil {
			return 0, err
		}
	}
	err := s.run(m.frame)
	return s.offset, err
}

// join adds the component with the given identifier and tables to a scan.
func (d *Decoder) join(s *scan, id, dc, ac byte) error {
	for i := range d.image.Planes {
		p := &d.image.Planes[i]
		// Some writers give every component the same identifier.
		if p.id != id || s.includes(p) {
			continue
		}
		p.dc, p.ac, p.predictor = d.huffman[0][dc&3], d.huffman[1][ac&3], 0
		if d.quant[p.table] == nil || p.dc == nil && s.first == 0 && !s.refines || p.ac == nil && s.last > 0 {
			return fmt.Errorf("a table for its component %d is missing", id)
		}
		if p.steps == nil {
			p.steps = newSteps(d.quant[p.table])
		}
		s.planes = append(s.planes, p)
		return nil
	}
	return fmt.Errorf("a scan names the unknown component %d", id)
}

// ColourMarkers is what a stream's application segments say of its colours.
type ColourMarkers struct {
	JFIF, Adobe bool
	transform   byte // Adobe's: 0 for none, 1 for YCbCr and 2 for YCCK
}

// Add takes in a segment of any kind.
func (c *ColourMarkers) Add(s Segment) {
	switch {
	case s.Marker == App0 && bytes.HasPrefix(s.Body, []byte("JFIF\x00")):
		c.JFIF = true
	case s.Marker == app14 && len(s.Body) >= 12 && bytes.HasPrefix(s.Body, []byte("Adobe")):
		c.Adobe, c.transform = true, s.Body[11]
	}
}

// IsYCbCr reports whether the first three components of f are luma and chroma,
// as libjpeg would judge.
func (c ColourMarkers) IsYCbCr(f *Frame) bool {
	switch list := f.components; {
	case len(list) < 3:
		return false
	case len(list) == 4 || c.Adobe && !c.JFIF:
		return c.transform != 0
	default:
		return c.JFIF || list[0].id != 'R' || list[1].id != 'G' || list[2].id != 'B'
	}
}

// An Image is a decoded frame.
type Image struct {
	Size    image.Point
	Planes  []Plane
	Markers ColourMarkers

	frame *Frame
	scans int
}

// A Plane holds one sample for each Step of pixels.
type Plane struct {
	Pix    []byte
	Stride int
	Step   image.Point

	component
	steps        *steps // nil until a scan includes the plane
	dc, ac       *huffman
	predictor    int64  // the last DC value
	coefficients []byte // of a progressive frame, block by block
}

func (m *Image) scanned() bool {
	for i := range m.Planes {
		if m.Planes[i].steps == nil {
			return false
		}
	}
	return true
}

// IsYCbCr is [ColourMarkers.IsYCbCr] for the image's own markers and frame.
func (m *Image) IsYCbCr() bool { return m.Markers.IsYCbCr(m.frame) }

// Row fills dst with the interleaved samples of row y, as far as both reach.
func (m *Image) Row(dst []byte, y int) {
	n := len(m.Planes)
	dst = dst[:min(len(dst), n*m.Size.X)]
	for i := range m.Planes {
		p := &m.Planes[i]
		row, step := p.Pix[y/p.Step.Y*p.Stride:], p.Step.X
		for at, x, left := i, 0, step; at < len(dst); at += n {
			dst[at] = row[x]
			if left--; left == 0 {
				x, left = x+1, step
			}
		}
	}
}

// ToRGB turns the first three of every n samples from YCbCr to RGB.
func ToRGB(row []byte, n int) {
	for ; len(row) >= n; row = row[n:] {
		row[0], row[1], row[2] = color.YCbCrToRGB(row[0], row[1], row[2])
	}
}
