package png

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/bits"
	"sync"

	"github.com/klauspost/compress/zlib"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// A deflater is a pool of compressors of one level.
type deflater struct {
	level int
	pool  sync.Pool
}

var (
	// Level 5 is the fastest that keeps every kind of clean page within 1.15 times libpng's size.
	matching = deflater{level: 5}
	// Noise has no repeats to find, and is smaller and far quicker without the search.
	literal = deflater{level: zlib.HuffmanOnly}
)

// Append appends p to dst as a 1-bit grey PNG file.
func Append(dst []byte, p *hopfield.Pattern, resolution raster.Resolution) []byte {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	var fields [13]byte
	binary.BigEndian.PutUint32(fields[:], uint32(p.Width()))
	binary.BigEndian.PutUint32(fields[4:], uint32(p.Height()))
	fields[8] = 1
	dst = appendChunk(append(dst, Signature...), "IHDR", fields[:])
	if resolution.Known() {
		binary.BigEndian.PutUint32(fields[:], uint32(math.Round(resolution.X*raster.Metre)))
		binary.BigEndian.PutUint32(fields[4:], uint32(math.Round(resolution.Y*raster.Metre)))
		dst = appendChunk(dst, "pHYs", fields[:9])
	}
	dst = appendChunk(dst, "IDAT", s.compress(s.choose(p), p, p.Height(), p.Height()))
	return appendChunk(dst, "IEND", nil)
}

func appendChunk(dst []byte, kind string, body []byte) []byte {
	dst = binary.BigEndian.AppendUint32(dst, uint32(len(body)))
	start := len(dst)
	dst = append(append(dst, kind...), body...)
	return binary.BigEndian.AppendUint32(dst, crc32.ChecksumIEEE(dst[start:]))
}

// choose tries both deflaters on a few bands of a page that has little blank paper.
func (s *scratch) choose(p *hopfield.Pattern) *deflater {
	blank := 0
	for _, word := range p.Words() {
		blank += bits.TrailingZeros64(word) / 64
	}
	if 4*blank > len(p.Words()) {
		return &matching
	}
	const band = 24
	every := max(p.Height()/4, band)
	// A near tie goes to the literal one: the other may give up and store the rows.
	if 19*len(s.compress(&literal, p, band, every)) < 20*len(s.compress(&matching, p, band, every)) {
		return &literal
	}
	return &matching
}

// compress deflates the first band rows of every so many, unfiltered. The
// result lasts until the next call.
func (s *scratch) compress(d *deflater, p *hopfield.Pattern, band, every int) []byte {
	s.compressed.Reset()
	z := d.writer(&s.compressed)
	defer d.pool.Put(z)
	stride := 1 + raster.RowBytes(p.Width())
	batch, used := s.sized(max(batchBytes, stride)), 0
	// Writes to a bytes.Buffer cannot fail.
	for top := 0; top < p.Height(); top += every {
		for y := top; y < min(top+band, p.Height()); y++ {
			if used+stride > len(batch) {
				_, _ = z.Write(batch[:used])
				used = 0
			}
			batch[used] = 0
			raster.UnpackRow(batch[used+1:used+stride], p.Row(y), math.MaxUint64)
			used += stride
		}
	}
	_, _ = z.Write(batch[:used])
	_ = z.Close()
	return s.compressed.Bytes()
}

func (d *deflater) writer(w *bytes.Buffer) *zlib.Writer {
	z, reused := d.pool.Get().(*zlib.Writer)
	if !reused {
		z, _ = zlib.NewWriterLevel(nil, d.level) // the level is valid
	}
	z.Reset(w)
	return z
}
