package png

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"io"
	"slices"
	"sync"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// batchBytes is how much goes to or from the compressor in one call.
const batchBytes = 32 << 10

// mostInflation is how many times longer Deflate data can become.
const mostInflation = 1032

// A scratch is the working memory of one decoding or encoding.
type scratch struct {
	compressed bytes.Buffer
	rows       []byte
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *scratch) sized(n int) []byte {
	s.rows = slices.Grow(s.rows[:0], n)[:n]
	return s.rows
}

// A pass holds every step-th pixel from a first one.
type pass struct{ first, step image.Point }

var (
	onePass = []pass{{step: image.Pt(1, 1)}}
	adam7   = []pass{
		{image.Pt(0, 0), image.Pt(8, 8)}, {image.Pt(4, 0), image.Pt(8, 8)}, {image.Pt(0, 4), image.Pt(4, 8)},
		{image.Pt(2, 0), image.Pt(4, 4)}, {image.Pt(0, 2), image.Pt(2, 4)}, {image.Pt(1, 0), image.Pt(2, 2)},
		{image.Pt(0, 1), image.Pt(1, 2)},
	}
)

// depths are those that each colour type allows.
var depths = map[byte][]byte{
	grey: {1, 2, 4, 8, 16}, indexed: {1, 2, 4, 8}, greyAlpha: {8, 16}, rgb: {8, 16}, rgbAlpha: {8, 16},
}

// layout returns what the samples mean. Grey of up to eight bits with a
// transparent level is given a palette.
func (f *file) layout() (raster.Layout, error) {
	l := raster.Layout{Samples: 1, Depth: int(f.depth)}
	if !slices.Contains(depths[f.colour], f.depth) {
		return l, fmt.Errorf("it has colour type %d at %d bits", f.colour, f.depth)
	}
	switch f.colour {
	case grey:
		if len(f.alpha) == 2 && f.depth <= 8 {
			l.Model = raster.Indexed
			for i := range 1 << f.depth {
				l.Palette = append(l.Palette, color.Gray{Y: uint8(i * 255 / (1<<f.depth - 1))})
			}
			l.Palette[int(f.alpha[1])%len(l.Palette)] = color.Transparent
		}
	case indexed:
		if l.Model = raster.Indexed; len(f.palette) < 3 {
			return l, fmt.Errorf("its palette has %d bytes", len(f.palette))
		}
		for i := range min(len(f.palette)/3, 256) {
			entry := color.NRGBA{R: f.palette[3*i], G: f.palette[3*i+1], B: f.palette[3*i+2], A: 255}
			if i < len(f.alpha) {
				entry.A = f.alpha[i]
			}
			l.Palette = append(l.Palette, entry)
		}
	case greyAlpha:
		l.Samples, l.Alpha = 2, raster.Straight
	case rgb:
		l.Model, l.Samples = raster.RGB, 3
	case rgbAlpha:
		l.Model, l.Samples, l.Alpha = raster.RGB, 4, raster.Straight
	}
	return l, nil
}

// transparent returns the stored pixel that stands for no colour, or nil.
func (f *file) transparent(l raster.Layout) []byte {
	switch {
	case l.Model == raster.Indexed || l.Alpha != raster.Opaque || len(f.alpha) != 2*l.Samples:
		return nil
	case f.depth == 16:
		return f.alpha
	}
	return []byte{f.alpha[1], f.alpha[3], f.alpha[5]}
}

func (f *file) decodeBits(l raster.Layout) (raster.Pixels, error) {
	p := hopfield.NewPattern(f.size.X, f.size.Y)
	if err := f.eachRow(l, func(_ pass, y int, row []byte) { raster.PackRow(p.Row(y), row) }); err != nil {
		return raster.Pixels{}, err
	}
	p.ClearPadding()
	return l.Bilevel(p), nil
}

func (f *file) decodeTones(l raster.Layout) (raster.Pixels, error) {
	canvas, key := raster.NewCanvas(f.size, l), f.transparent(l)
	white := bytes.Repeat([]byte{255}, len(key))
	var whitened []byte // the next row's filter needs the stored one
	err := f.eachRow(l, func(p pass, y int, row []byte) {
		if key != nil {
			whitened = append(whitened[:0], row...)
			for pixel := range slices.Chunk(whitened, len(key)) {
				if bytes.Equal(pixel, key) {
					copy(pixel, white)
				}
			}
			row = whitened
		}
		canvas.SetEvery(p.step.X, p.first.X, y, row)
	})
	return canvas.Pixels(), err
}

// eachRow calls use with each unfiltered row of each pass.
func (f *file) eachRow(l raster.Layout, use func(p pass, y int, row []byte)) error {
	s, passes := scratches.Get().(*scratch), onePass
	defer scratches.Put(s)
	if f.interlaced {
		passes = adam7
	}
	return raster.Inflate(&dataReader{src: f.src, chunks: f.data}, func(r io.Reader) error {
		for _, p := range passes {
			size := f.size.Sub(p.first)
			size = image.Pt(packed.CeilDiv(max(size.X, 0), p.step.X), packed.CeilDiv(max(size.Y, 0), p.step.Y))
			err := s.readRows(r, l, size, func(y int, row []byte) { use(p, p.first.Y+y*p.step.Y, row) })
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *scratch) readRows(r io.Reader, l raster.Layout, size image.Point, use func(y int, row []byte)) error {
	if size.X == 0 {
		return nil
	}
	stride := 1 + l.RowBytes(size.X)
	perBatch := min(max(batchBytes/stride, 1), size.Y)
	buffer := s.sized((1 + perBatch) * stride) // the row above a batch, then the batch
	clear(buffer[:stride])
	for top := 0; top < size.Y; top += perBatch {
		count := min(perBatch, size.Y-top)
		if _, err := io.ReadFull(r, buffer[stride:][:count*stride]); err != nil {
			return err
		}
		for i := range count {
			above, row := buffer[i*stride:][:stride], buffer[(i+1)*stride:][:stride]
			if err := raster.Unfilter(row[0], row[1:], above[1:], l.RowBytes(1)); err != nil {
				return err
			}
			use(top+i, row[1:])
		}
		copy(buffer, buffer[count*stride:][:stride])
	}
	return nil
}

// A dataReader joins the bodies of the IDAT chunks, and checks their sums.
type dataReader struct {
	src    *raster.Source
	chunks []chunk
	done   int64  // the bytes of the first chunk that have been read
	sum    uint32 // their checksum
}

var dataSum = crc32.ChecksumIEEE([]byte("IDAT"))

func (d *dataReader) Read(p []byte) (n int, err error) {
	// After a wrong sum, every later call meets it again.
	for n == 0 && len(p) > 0 {
		if len(d.chunks) == 0 {
			return 0, io.EOF
		}
		c := d.chunks[0]
		if d.done == 0 {
			d.sum = dataSum
		}
		if n, err = d.src.ReadAt(p[:min(int64(len(p)), c.length-d.done)], c.offset+d.done); err != nil {
			return 0, err
		}
		d.done, d.sum = d.done+int64(n), crc32.Update(d.sum, crc32.IEEETable, p[:n])
		if d.done == c.length {
			if err := checkSum(d.src, c, "IDAT", d.sum); err != nil {
				return 0, err
			}
			d.chunks, d.done = d.chunks[1:], 0
		}
	}
	return n, nil
}
