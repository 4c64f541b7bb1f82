// Package tiff reads the pages of TIFF and BigTIFF files a row at a time, and
// writes Group 4 pages. EXIF is a small TIFF file, so it is read here too.
package tiff

import (
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

type tag uint16

const (
	tagSubfileType         tag = 254
	tagWidth               tag = 256
	tagHeight              tag = 257
	tagBitsPerSample       tag = 258
	tagCompression         tag = 259
	tagPhotometric         tag = 262
	tagFillOrder           tag = 266
	tagDocumentName        tag = 269
	tagDescription         tag = 270
	tagStripOffsets        tag = 273
	tagOrientation         tag = 274
	tagSamplesPerPixel     tag = 277
	tagRowsPerStrip        tag = 278
	tagStripByteCounts     tag = 279
	tagXResolution         tag = 282
	tagYResolution         tag = 283
	tagPlanar              tag = 284
	tagT4Options           tag = 292
	tagResolutionUnit      tag = 296
	tagSoftware            tag = 305
	tagDateTime            tag = 306
	tagArtist              tag = 315
	tagPredictor           tag = 317
	tagColorMap            tag = 320
	tagTileWidth           tag = 322
	tagTileHeight          tag = 323
	tagTileOffsets         tag = 324
	tagTileByteCounts      tag = 325
	tagSubDirectories      tag = 330
	tagExtraSamples        tag = 338
	tagSampleFormat        tag = 339
	tagJPEGTables          tag = 347
	tagJPEGStream          tag = 513
	tagJPEGStreamBytes     tag = 514
	tagJPEGRestartInterval tag = 515
	tagJPEGQuantTables     tag = 519
	tagJPEGDCTables        tag = 520
	tagJPEGACTables        tag = 521
	tagSubsampling         tag = 530
	tagXMP                 tag = 700
	tagCopyright           tag = 33432
	tagDNGVersion          tag = 50706
	tagCanonRaw            tag = 50648
)

// The types of a field's values that are named here.
const (
	typeASCII    = 2
	typeShort    = 3
	typeLong     = 4
	typeRational = 5
)

// typeSize returns the bytes in one value of a text, whole or rational type, else 0.
func typeSize(kind uint16) int64 {
	switch kind {
	case 1, typeASCII, 6, 7:
		return 1
	case typeShort, 8:
		return 2
	case typeLong, 9, 13:
		return 4
	case typeRational, 10, 16, 17, 18:
		return 8
	}
	return 0
}

// A file knows how its numbers are stored.
type file struct {
	src   *raster.Source
	order binary.ByteOrder
	wide  int64 // the bytes in an offset: 4, or 8 in BigTIFF
}

// Sniff reports whether head starts a TIFF or BigTIFF file.
func Sniff(head []byte) bool {
	switch string(head[:min(len(head), 4)]) {
	case "II*\x00", "MM\x00*", "II+\x00", "MM\x00+":
		return true
	}
	return false
}

// open returns the file and the offset of its first directory.
func open(src *raster.Source) (f *file, first int64, err error) {
	head, err := src.Head(4)
	if err != nil || !Sniff(head) {
		return nil, 0, errors.New("it has no TIFF header")
	}
	f = &file{src, binary.LittleEndian, 4}
	if head[0] == 'M' {
		f.order = binary.BigEndian
	}
	if f.order.Uint16(head[2:]) == '+' {
		f.wide = 8
	}
	first, err = f.numberAt(f.wide, f.wide)
	return f, first, err
}

// number reads all of b, which has 1, 2, 4 or 8 bytes. It caps the value so
// that sums and small multiples cannot overflow.
func (f *file) number(b []byte) int64 {
	switch len(b) {
	case 1:
		return int64(b[0])
	case 2:
		return int64(f.order.Uint16(b))
	case 4:
		return int64(f.order.Uint32(b))
	}
	return int64(min(f.order.Uint64(b), 1<<52))
}

func (f *file) numberAt(offset, size int64) (int64, error) {
	b, err := f.src.Bytes(offset, size)
	if err != nil {
		return 0, err
	}
	return f.number(b), nil
}

// A directory holds the fields of one image.
type directory struct {
	*file
	offset  int64
	entries []byte
	end     int64 // the offset just past the entries
}

func (f *file) entrySize() int64 { return 4 + 2*f.wide }

func (f *file) directory(offset int64) (*directory, error) {
	countSize := int64(2)
	if f.wide == 8 {
		countSize = 8
	}
	count, err := f.numberAt(offset, countSize)
	if err != nil {
		return nil, err
	}
	if count > 4096 {
		return nil, errors.New("a page's directory is not where the file says")
	}
	d := &directory{file: f, offset: offset, end: offset + countSize + count*f.entrySize()}
	if d.entries, err = f.src.Bytes(offset+countSize, count*f.entrySize()); err != nil {
		return nil, err
	}
	return d, nil
}

// next returns the offset of the next directory, or 0 after the last.
func (d *directory) next() (int64, error) {
	if d.end == d.src.Size() {
		return 0, nil // some writers omit the last pointer
	}
	return d.numberAt(d.end, d.wide)
}

// entry returns the entry for t, or nil.
func (d *directory) entry(t tag) []byte {
	for rest := d.entries; len(rest) > 0; rest = rest[d.entrySize():] {
		if tag(d.order.Uint16(rest)) == t {
			return rest[:d.entrySize()]
		}
	}
	return nil
}

// field returns the bytes of up to limit values of t, and the size of each.
// A missing field has no bytes.
func (d *directory) field(t tag, limit int64) (data []byte, size int64, err error) {
	entry := d.entry(t)
	if entry == nil {
		return nil, 1, nil
	}
	if size = typeSize(d.order.Uint16(entry[2:])); size == 0 {
		return nil, 1, nil
	}
	count, value := d.number(entry[4:4+d.wide]), entry[4+d.wide:]
	if count*size <= d.wide {
		return value[:min(count, limit)*size], size, nil
	}
	data, err = d.src.Bytes(d.number(value), min(count, limit)*size)
	return data, size, err
}

// numbers returns up to limit whole values of t.
func (d *directory) numbers(t tag, limit int) ([]int64, error) {
	data, size, err := d.field(t, int64(limit))
	values := make([]int64, int64(len(data))/size)
	for i := range values {
		values[i] = d.number(data[int64(i)*size:][:size])
	}
	return values, err
}

// exactly returns n whole values of t.
func (d *directory) exactly(t tag, n int) ([]int64, error) {
	values, err := d.numbers(t, n)
	if err == nil && len(values) < n {
		err = io.ErrUnexpectedEOF
	}
	return values, err
}

// value returns the first value of t, or fallback if there is none.
func (d *directory) value(t tag, fallback int) int {
	data, _, _ := d.field(t, 1)
	if len(data) == 0 {
		return fallback
	}
	return int(min(d.number(data), math.MaxInt32))
}

// ratio returns the first value of t, which may be a fraction, or 0.
func (d *directory) ratio(t tag) float64 {
	data, size, _ := d.field(t, 1)
	if size != 8 || len(data) == 0 {
		return float64(d.value(t, 0))
	}
	if d.number(data[4:]) == 0 {
		return 0
	}
	return float64(d.number(data[:4])) / float64(d.number(data[4:]))
}
