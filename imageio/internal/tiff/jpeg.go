package tiff

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/hopdenoise/hopdenoise/imageio/internal/dct"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// maxTables is the most that is read of a page's JPEG tables and headers.
const maxTables = 1 << 20

func (d *directory) isJPEG() bool {
	compression := d.value(tagCompression, uncompressed)
	return compression == oldJPEG || compression == newJPEG
}

// jpegMemory returns what the JPEG decoder may allocate for one plane of a block.
// That allows for padding, and for progressive data in a small block.
func jpegMemory(block image.Point, samples int) int64 {
	sequential := raster.Area(block.Add(image.Pt(32, 32))) * int64(samples)
	return sequential + min(2*sequential, 16<<20)
}

// A jpegBlocks decodes the JPEG blocks of a page.
type jpegBlocks struct {
	*blocks
	decoder  dct.Decoder
	perPixel int
	rgb      bool   // whether the page says that its samples are RGB
	header   []byte // what an old-style block needs before its coded data
}

// startJPEG reads what the blocks of a JPEG page share.
func (b *blocks) startJPEG(s *samples) error {
	if s.Depth != 8 {
		return raster.Unsupported("%d-bit JPEG in TIFF", s.Depth)
	}
	j := &jpegBlocks{blocks: b, perPixel: s.Samples / s.planes, rgb: s.Model == raster.RGB}
	b.jpeg, j.decoder.MaxMemory = j, jpegMemory(b.block, j.perPixel)
	if b.compression == oldJPEG {
		if s.planes > 1 {
			return raster.Unsupported("old-style JPEG in the planes of a TIFF page")
		}
		return j.readOldHeader()
	}
	tables, _, err := b.field(tagJPEGTables, maxTables)
	if len(tables) > 0 {
		_, err = j.decoder.Decode(tables, 0)
	}
	return err
}

// expand calls read with the rows of block i.
func (j *jpegBlocks) expand(i int, read func(io.Reader) error) error {
	data, err := j.stored(i)
	if err != nil {
		return err
	}
	if j.header != nil {
		data = slices.Concat(j.header, data[len(headerOf(data).bytes):])
	}
	size := j.bounds(i % j.count).Size()
	m, err := j.decoder.Decode(data, size.Y)
	if err != nil {
		return err
	}
	if m == nil || m.Size.X < size.X || len(m.Planes) != j.perPixel {
		return fmt.Errorf("the JPEG data of block %d is not what its directory describes", i+1)
	}
	// Some writers call a page RGB and fill it with ordinary JPEG files.
	toRGB := j.rgb && (m.Markers.JFIF || m.Markers.Adobe) && m.IsYCbCr()
	return read(&jpegRows{image: m, toRGB: toRGB})
}

// jpegRows gives one row of an image for each Read, whatever its length.
type jpegRows struct {
	image *dct.Image
	toRGB bool
	y     int
}

func (r *jpegRows) Read(row []byte) (int, error) {
	if r.y == r.image.Size.Y {
		return 0, io.EOF
	}
	if r.image.Row(row, r.y); r.toRGB {
		dct.ToRGB(row, len(r.image.Planes))
	}
	r.y++
	return len(row), nil
}

// A jpegHeader is the segments that come before the coded data of a stream.
type jpegHeader struct {
	bytes       []byte
	frame, scan bool // whether they include these headers
}

func headerOf(data []byte) (h jpegHeader) {
	src := raster.InMemory(data)
	// In coded data, only zero or a restart marker follows 0xff.
	for rest := data; !h.scan && len(rest) > 1 && rest[0] == 0xff && rest[1] != 0 && rest[1]&0xf8 != 0xd0; {
		s, err := dct.NextSegment(src, int64(len(h.bytes)))
		if err != nil || s.Marker == dct.EndOfImage {
			break
		}
		h = jpegHeader{data[:s.End], h.frame || s.IsFrame(), s.Marker == dct.StartOfScan}
		rest = data[s.End:]
	}
	return h
}

// interchange returns where an old-style page keeps a JPEG stream apart from its
// blocks, if it does. That may be the whole image, or only its header.
func (d *directory) interchange() (offset, length int64) {
	if offset = int64(d.value(tagJPEGStream, 0)); offset == 0 || d.value(tagCompression, 0) != oldJPEG {
		return 0, 0
	}
	rest := d.src.Size() - offset
	return offset, min(cmp.Or(int64(d.value(tagJPEGStreamBytes, 0)), rest), rest)
}

// isOneStream reports whether an old-style page's stream is the whole image.
// Its strips are then ignored, since writers fill in those fields at random.
func (d *directory) isOneStream() bool {
	offset, length := d.interchange()
	if length <= 0 || d.entry(tagTileWidth) != nil {
		return false
	}
	data, _ := d.src.Bytes(offset, min(length, maxTables))
	h := headerOf(data)
	if !h.scan || length <= int64(len(h.bytes))+2 {
		return false
	}
	// With no length, the stream runs on into the strips. Only one strip is sure to follow on.
	strips, _ := d.numbers(tagStripOffsets, 2)
	return d.value(tagJPEGStreamBytes, 0) > 0 || len(strips) < 2
}

// readOldHeader gathers the header of an old-style page from its stream, its
// first block and its fields, in that order, as libtiff does.
func (j *jpegBlocks) readOldHeader() error {
	first, err := j.src.Bytes(j.offsets[0], min(j.counts[0], j.src.Size()-j.offsets[0], maxTables))
	if err != nil {
		return err
	}
	offset, length := j.interchange()
	stream, _ := j.src.Bytes(offset, min(length, maxTables))
	h := headerOf(stream)
	if !h.scan {
		h = headerOf(slices.Concat(h.bytes, first))
	}
	if j.header, err = j.oldTables(); err != nil && !h.frame {
		return err
	}
	j.header = append(j.header, h.bytes...)
	frame, scan := j.oldFrame()
	if !h.frame {
		j.header = append(frame, j.header...)
	}
	if !h.scan {
		j.header = append(j.header, scan...)
	}
	return nil
}

// oldTables returns segments for the tables and the restart interval in the
// fields of an old-style page. Each component has tables of its own number.
func (j *jpegBlocks) oldTables() (segments []byte, err error) {
	interval := j.value(tagJPEGRestartInterval, 0)
	segments = dct.AppendSegment(nil, dct.RestartInterval, byte(interval>>8), byte(interval))
	for _, kind := range []struct {
		tag           tag
		marker, class byte
	}{
		{tagJPEGQuantTables, dct.QuantTables, 0},
		{tagJPEGDCTables, dct.HuffmanTables, 0},
		{tagJPEGACTables, dct.HuffmanTables, 1},
	} {
		offsets, _ := j.numbers(kind.tag, j.perPixel)
		if len(offsets) == 0 {
			return segments, errors.New("its old-style JPEG data has no tables")
		}
		for i := range j.perPixel {
			offset, length := offsets[min(i, len(offsets)-1)], int64(64)
			if counts, _ := j.src.Bytes(offset, 16); counts != nil && kind.marker == dct.HuffmanTables {
				length = int64(dct.HuffmanTableBytes(counts))
			}
			table, err := j.src.Bytes(offset, length)
			if err != nil {
				return segments, err
			}
			segments = dct.AppendSegment(segments, kind.marker, append([]byte{kind.class<<4 | byte(i)}, table...)...)
		}
	}
	return segments, nil
}

// oldFrame returns the frame and scan headers that the fields imply.
func (j *jpegBlocks) oldFrame() (frame, scan []byte) {
	sampling := byte(0x22)
	if factors, _ := j.numbers(tagSubsampling, 2); len(factors) == 2 {
		sampling = byte(factors[0]<<4 | factors[1])
	}
	n := byte(j.perPixel)
	frame, scan = []byte{8, 0, 0, byte(j.block.X >> 8), byte(j.block.X), n}, []byte{n}
	for i := range n {
		frame, scan, sampling = append(frame, i, sampling, i), append(scan, i, i<<4|i), 0x11
	}
	scan = append(scan, 0, 63, 0)
	return dct.AppendSegment(nil, dct.BaselineFrame, frame...), dct.AppendSegment(nil, dct.StartOfScan, scan...)
}
