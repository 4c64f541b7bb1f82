package tiff

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/lzw"
	"errors"
	"fmt"
	"image"
	"io"
	"math/bits"

	tifflzw "golang.org/x/image/tiff/lzw"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// Values of the compression field.
const (
	uncompressed = 1
	faxRuns      = 2
	faxGroup3    = 3
	faxGroup4    = 4
	lzwCoded     = 5
	oldJPEG      = 6
	newJPEG      = 7
	deflated     = 8
	packBits     = 32773
	oldDeflated  = 32946
)

// blocks is the way a page is cut into strips or tiles.
type blocks struct {
	*directory
	page, block     image.Point
	across, count   int     // blocks in a row of them, and in one plane
	offsets, counts []int64 // for each plane in turn
	compression     int
	lowBitFirst     bool
}

func (d *directory) blocks(planes int) (*blocks, error) {
	b := &blocks{
		directory:   d,
		page:        image.Pt(d.value(tagWidth, 0), d.value(tagHeight, 0)),
		compression: cmp.Or(d.value(tagCompression, 0), uncompressed),
		lowBitFirst: d.value(tagFillOrder, 1) == 2,
	}
	b.block = image.Pt(
		cmp.Or(d.value(tagTileWidth, 0), b.page.X),
		min(cmp.Or(d.value(tagTileHeight, 0), d.value(tagRowsPerStrip, 0), b.page.Y), b.page.Y))
	if b.block.X > max(2*b.page.X, 1<<13) {
		return nil, fmt.Errorf("its tiles are %d wide, on a page of %d", b.block.X, b.page.X)
	}
	b.across = (b.page.X + b.block.X - 1) / b.block.X
	b.count = b.across * ((b.page.Y + b.block.Y - 1) / b.block.Y)
	offsets, counts := tagStripOffsets, tagStripByteCounts
	if d.entry(tagTileOffsets) != nil {
		offsets, counts = tagTileOffsets, tagTileByteCounts
	}
	var err error
	if b.offsets, err = d.exactly(offsets, planes*b.count); err != nil {
		return nil, err
	}
	if len(b.offsets) == 1 && d.value(counts, 0) == 0 {
		b.counts = []int64{d.src.Size() - b.offsets[0]} // as fax software that cannot seek leaves it
		return b, nil
	}
	b.counts, err = d.exactly(counts, planes*b.count)
	return b, err
}

// bounds returns the part of the page that block i covers.
func (b *blocks) bounds(i int) image.Rectangle {
	corner := image.Pt(i%b.across*b.block.X, i/b.across*b.block.Y)
	return image.Rectangle{corner, corner.Add(b.block)}.Intersect(image.Rectangle{Max: b.page})
}

// stored returns the bytes of block i, highest bit first. A count that runs
// past the end of the file is cut short: the decoder finds if any is missing.
func (b *blocks) stored(i int) ([]byte, error) {
	data, err := b.src.Bytes(b.offsets[i], min(b.counts[i], b.src.Size()-b.offsets[i]))
	if b.lowBitFirst {
		data = bytes.Clone(data)
		for i := range data {
			data[i] = bits.Reverse8(data[i])
		}
	}
	return data, err
}

// expand calls read with the uncompressed rows of block i.
func (b *blocks) expand(i int, read func(io.Reader) error) error {
	if b.compression == uncompressed && !b.lowBitFirst {
		return read(bufio.NewReaderSize(io.NewSectionReader(b.src, b.offsets[i], b.counts[i]), int(min(b.counts[i], 64<<10))))
	}
	data, err := b.stored(i)
	if err != nil {
		return err
	}
	switch stored := bytes.NewReader(data); b.compression {
	case uncompressed:
		return read(stored)
	case packBits:
		return read(&runReader{data: data})
	case lzwCoded:
		if len(data) > 1 && data[0] == 0 && data[1]&1 == 1 { // a clear code in the order used before TIFF 6
			return read(lzw.NewReader(stored, lzw.LSB, 8))
		}
		return read(tifflzw.NewReader(stored, tifflzw.MSB, 8))
	case deflated, oldDeflated:
		return raster.Inflate(stored, read)
	case faxRuns, faxGroup3, faxGroup4:
		return errors.New("it has fax compression but is not 1-bit")
	}
	return fmt.Errorf("%w: TIFF compression %d; convert it with `tiffcp -c zip FILE out.tif`", raster.ErrUnsupported, b.compression)
}

// A runReader expands PackBits.
type runReader struct {
	data    []byte
	left    int // bytes still to come from the current run
	literal bool
}

func (r *runReader) Read(p []byte) (int, error) {
	for r.left == 0 && len(r.data) > 0 {
		code := int(int8(r.data[0]))
		r.data = r.data[1:]
		if code != -128 {
			r.left, r.literal = max(code, -code)+1, code >= 0
		}
	}
	if len(r.data) == 0 {
		return 0, io.EOF
	}
	p = p[:min(len(p), r.left)]
	if r.literal {
		n := copy(p, r.data)
		r.data, r.left = r.data[n:], r.left-n
		return n, nil
	}
	for i := range p {
		p[i] = r.data[0]
	}
	if r.left -= len(p); r.left == 0 {
		r.data = r.data[1:]
	}
	return len(p), nil
}
