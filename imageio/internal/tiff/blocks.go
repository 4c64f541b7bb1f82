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
	"sync"

	tifflzw "golang.org/x/image/tiff/lzw"

	"github.com/hopdenoise/hopdenoise/hopfield/packed"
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
	jpeg            *jpegBlocks // nil under any other compression
}

// blockSize returns the size of a strip or tile, as far down as the page reaches.
func (d *directory) blockSize(page image.Point) image.Point {
	if d.isOneStream() {
		return page
	}
	return image.Pt(
		cmp.Or(d.value(tagTileWidth, 0), page.X),
		min(cmp.Or(d.value(tagTileHeight, 0), d.value(tagRowsPerStrip, 0), page.Y), page.Y))
}

// blockMemory returns the most that is held to read the blocks of a page: their
// places, a block's rows and each plane's decoder, and any block that is read whole.
func (d *directory) blockMemory(page image.Point, s *samples) int64 {
	block := d.blockSize(page)
	count := int64(page.X/max(block.X, 1)+1) * int64(page.Y/max(block.Y, 1)+1)
	total := int64(s.planes)*(32*count+3*streamBytes) + 32*int64(block.X)
	compression := d.value(tagCompression, uncompressed)
	if fax := faxRuns <= compression && compression <= faxGroup4; fax || d.isJPEG() {
		total += 2 * min(d.src.Size(), mostStored(block)) // the block, and a mended copy
	}
	if d.isJPEG() {
		total += int64(s.planes) * jpegMemory(block, s.Samples/s.planes)
	}
	return total
}

// mostStored is more than fax or JPEG coding can need for the part of a block that
// lies on the page.
func mostStored(block image.Point) int64 { return 1<<20 + 8*raster.Area(block) }

func (d *directory) blocks(planes int) (*blocks, error) {
	b := &blocks{
		directory:   d,
		page:        image.Pt(d.value(tagWidth, 0), d.value(tagHeight, 0)),
		compression: cmp.Or(d.value(tagCompression, 0), uncompressed),
		lowBitFirst: d.value(tagFillOrder, 1) == 2 && !d.isJPEG(),
	}
	b.block = d.blockSize(b.page)
	if b.block.X > max(2*b.page.X, 1<<13) {
		return nil, fmt.Errorf("its tiles are %d wide, on a page of %d", b.block.X, b.page.X)
	}
	b.across = packed.CeilDiv(b.page.X, b.block.X)
	b.count = b.across * packed.CeilDiv(b.page.Y, b.block.Y)
	if d.isOneStream() {
		offset, length := d.interchange()
		b.offsets, b.counts = []int64{offset}, []int64{length}
		return b, nil
	}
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
	data, err := b.src.Bytes(b.offsets[i], min(b.counts[i], b.src.Size()-b.offsets[i], mostStored(b.block)))
	if b.lowBitFirst {
		data = bytes.Clone(data)
		reverseBits(data)
	}
	return data, err
}

func reverseBits(data []byte) {
	for i := range data {
		data[i] = bits.Reverse8(data[i])
	}
}

// A reversingReader reverses the bits of each byte.
type reversingReader struct{ io.Reader }

func (r reversingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	reverseBits(p[:n])
	return n, err
}

// streamBytes is how much of a block is read at once.
const streamBytes = 32 << 10

var streams = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, streamBytes) }}

// expand calls read with the uncompressed rows of block i.
func (b *blocks) expand(i int, read func(io.Reader) error) error {
	if b.jpeg != nil {
		return b.jpeg.expand(i, read)
	}
	var section io.Reader = io.NewSectionReader(b.src, b.offsets[i], b.counts[i])
	if b.lowBitFirst {
		section = reversingReader{section}
	}
	stored := streams.Get().(*bufio.Reader)
	defer streams.Put(stored)
	stored.Reset(section)
	defer stored.Reset(nil)
	switch b.compression {
	case uncompressed:
		return read(stored)
	case packBits:
		return read(&runReader{stored: stored})
	case lzwCoded:
		// Before TIFF 6 the codes were packed from the lowest bit, as the opening clear code shows.
		if head, _ := stored.Peek(2); len(head) == 2 && head[0] == 0 && head[1]&1 == 1 {
			return read(lzw.NewReader(stored, lzw.LSB, 8))
		}
		return read(tifflzw.NewReader(stored, tifflzw.MSB, 8))
	case deflated, oldDeflated:
		return raster.Inflate(stored, read)
	case faxRuns, faxGroup3, faxGroup4:
		return errors.New("it has fax compression but is not 1-bit")
	}
	return fmt.Errorf("%w: TIFF compression %d; convert it with `tiffcp -c zip FILE out.tif`",
		raster.ErrUnsupported, b.compression)
}

// A runReader expands PackBits.
type runReader struct {
	stored   *bufio.Reader
	left     int // bytes still to come from the current run
	literal  bool
	repeated byte
}

func (r *runReader) Read(p []byte) (n int, err error) {
	for r.left == 0 {
		code, err := r.stored.ReadByte()
		if code > 128 {
			r.repeated, err = r.stored.ReadByte()
		}
		if err != nil {
			return 0, err
		}
		if length := int(int8(code)); code != 128 {
			r.left, r.literal = max(length, -length)+1, length >= 0
		}
	}
	if p = p[:min(len(p), r.left)]; r.literal {
		n, err = r.stored.Read(p)
	} else {
		for ; n < len(p); n++ {
			p[n] = r.repeated
		}
	}
	r.left -= n
	return n, err
}
