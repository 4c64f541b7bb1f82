package png

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/bits"
	"strings"
	"sync"
	"unicode"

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
	quick   = deflater{level: zlib.BestSpeed}
)

// The comment is a tEXt chunk straight after the header chunk.
const (
	commentOffset  = len(Signature) + 25
	commentKeyword = "Comment\x00"
)

type encoder raster.Settings

// NewEncoder returns an encoder of 1-bit grey PNG.
func NewEncoder(settings raster.Settings) raster.Encoder { return encoder(settings) }

// Comment returns the comment that follows the header chunk.
func Comment(src *raster.Source) (string, error) {
	head, err := src.Head(int64(commentOffset + 12 + len(commentKeyword) + raster.MaxComment))
	if len(head) < commentOffset+8 || !bytes.HasPrefix(head[commentOffset+4:], []byte("tEXt"+commentKeyword)) {
		return "", err
	}
	f := file{src: raster.InMemory(head)}
	// A chunk that is cut or damaged has no body.
	body, _ := f.body(chunk{int64(commentOffset + 8), int64(binary.BigEndian.Uint32(head[commentOffset:]))})
	return strings.TrimPrefix(string(body), commentKeyword), nil
}

func (e encoder) AppendPage(dst []byte, page raster.Output) ([]byte, error) {
	s, p := scratches.Get().(*scratch), page.Bits
	defer scratches.Put(s)
	var fields [13]byte
	binary.BigEndian.PutUint32(fields[:], uint32(p.Width()))
	binary.BigEndian.PutUint32(fields[4:], uint32(p.Height()))
	fields[8] = 1
	dst = appendChunk(append(dst, Signature...), "IHDR", fields[:])
	if e.Comment != "" {
		dst = appendChunk(dst, "tEXt", []byte(commentKeyword+e.Comment))
	}
	dst = appendText(appendDensity(dst, page), page.Metadata)
	d := &quick
	if !e.Fast {
		d = s.choose(p)
	}
	dst = appendChunk(dst, "IDAT", s.compress(d, p, p.Height(), p.Height()))
	return appendChunk(dst, "IEND", nil), nil
}

func (encoder) AppendEnd(dst []byte) ([]byte, error) { return dst, nil }

func appendDensity(dst []byte, page raster.Output) []byte {
	density, scale, unit := page.Resolution, raster.Metre, byte(perMetre)
	if !density.Known() {
		density, scale, unit = page.Aspect, 1, noUnit
		if density.X != math.Round(density.X) || density.Y != math.Round(density.Y) {
			scale = 1000 // only the ratio matters
		}
	}
	if !density.Known() {
		return dst
	}
	body := binary.BigEndian.AppendUint32(make([]byte, 0, 9), uint32(math.Round(density.X*scale)))
	body = binary.BigEndian.AppendUint32(body, uint32(math.Round(density.Y*scale)))
	return appendChunk(dst, "pHYs", append(body, unit))
}

func appendText(dst []byte, metadata raster.Metadata) []byte {
	for i, text := range metadata.Fields() {
		switch {
		case *text == "":
		case strings.ContainsFunc(*text, func(c rune) bool { return c > unicode.MaxASCII }):
			// It is not compressed, and has no language or translated keyword.
			dst = appendChunk(dst, "iTXt", []byte(keywords[i]+"\x00\x00\x00\x00\x00"+*text))
		default:
			dst = appendChunk(dst, "tEXt", []byte(keywords[i]+"\x00"+*text))
		}
	}
	return dst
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
		blank += bits.TrailingZeros64(word) / 64 // 1 if the word is zero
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
