package tiff

import (
	"errors"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/fax"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// Values of the photometric field.
const (
	whiteIsZero = 0
	blackIsZero = 1
	rgb         = 2
	palette     = 3
	separated   = 5
	yCbCr       = 6
	lab         = 8
)

const maxSamples = 8

// samples is the way a page stores its pixels.
type samples struct {
	raster.Layout
	depth       int
	planes      int
	differenced bool
}

func (d *directory) samples() (*samples, error) {
	s := &samples{depth: d.value(tagBitsPerSample, 1), planes: 1}
	s.Samples = d.value(tagSamplesPerPixel, 1)
	depths, err := d.numbers(tagBitsPerSample, min(s.Samples, maxSamples))
	switch {
	case err != nil:
		return nil, err
	case s.Samples > maxSamples || s.depth < 1 || s.depth > 16 || len(slices.Compact(depths)) > 1:
		return nil, raster.Unsupported("TIFF with %d-bit samples, %d to a pixel", s.depth, s.Samples)
	case d.value(tagSampleFormat, 1) != 1 && s.depth > 1:
		return nil, raster.Unsupported("TIFF with signed or floating-point samples")
	}
	if err := d.readModel(s); err != nil {
		return nil, err
	}
	colours := s.Model.Colours()
	if s.Model == raster.Grey && d.value(tagPhotometric, 0) != blackIsZero {
		colours = s.Samples // lightness, then chroma that is not needed
	}
	if s.Samples < max(colours, 1) {
		return nil, errors.New("it has too few samples for its colour model")
	}
	if extra := d.value(tagExtraSamples, 2); s.Samples > colours && extra != 0 {
		s.Alpha = raster.Straight
		if extra == 1 {
			s.Alpha = raster.Premultiplied
		}
	}
	if d.value(tagPlanar, 1) == 2 {
		s.planes = s.Samples
	}
	// The predictor field means nothing under the other compressions.
	if c := d.value(tagCompression, 0); d.value(tagPredictor, 1) > 1 && (c == lzwCoded || c == deflated || c == oldDeflated) {
		if s.differenced = true; d.value(tagPredictor, 1) > 2 || s.depth%8 != 0 {
			return nil, raster.Unsupported("TIFF with predictor %d at %d bits", d.value(tagPredictor, 1), s.depth)
		}
	}
	return s, nil
}

func (d *directory) readModel(s *samples) error {
	switch photometric := d.value(tagPhotometric, whiteIsZero); {
	case photometric == blackIsZero || photometric == lab || photometric == yCbCr && d.value(tagSubsampling, 2) == 1:
		s.Model = raster.Grey
	case photometric == whiteIsZero:
		s.Model, s.Levels = raster.Indexed, new([256]uint8)
		for i := range s.Levels {
			s.Levels[i] = ^uint8(i)
		}
	case photometric == rgb:
		s.Model = raster.RGB
	case photometric == separated:
		s.Model = raster.CMYK
	case photometric == palette && s.depth <= 8:
		n := 1 << s.depth
		colours, err := d.exactly(tagColorMap, 3*n)
		if err != nil {
			return err
		}
		shift := 8
		if slices.Max(colours) < 256 { // some writers store 8-bit colours
			shift = 0
		}
		s.Model, s.Levels = raster.Indexed, new([256]uint8)
		for i := range n {
			s.Levels[s.scale(i)] = raster.Luma(uint8(colours[i]>>shift), uint8(colours[n+i]>>shift), uint8(colours[2*n+i]>>shift))
		}
	default:
		return raster.Unsupported("TIFF with colour model %d at %d bits", photometric, s.depth)
	}
	return nil
}

// scale brings a sample to eight bits.
func (s *samples) scale(sample int) uint8 { return uint8(sample * 255 / (1<<s.depth - 1)) }

func (d *directory) decode() (raster.Pixels, error) {
	s, err := d.samples()
	if err != nil {
		return raster.Pixels{}, err
	}
	b, err := d.blocks(s.planes)
	if err != nil {
		return raster.Pixels{}, err
	}
	if s.depth == 1 && s.Samples == 1 {
		pixels := raster.Pixels{Bits: hopfield.NewPattern(b.page.X, b.page.Y)}
		s.ToGrey(pixels.Tones[:], []byte{0, 255})
		pixels.DamagedRows, err = b.readBits(pixels.Bits)
		return pixels, err
	}
	grey := raster.NewGrey(b.page)
	return raster.Pixels{Grey: grey}, b.readGrey(grey, s)
}

// readBits fills p and returns the number of fax rows that it had to patch.
func (b *blocks) readBits(p *hopfield.Pattern) (damaged int, err error) {
	words, row := make([]uint64, (b.block.X+63)/64), make([]byte, raster.RowBytes(b.block.X))
	var decoder *fax.Decoder
	if coding, ok := b.faxCoding(); ok {
		decoder = fax.NewDecoder(coding, b.block.X)
	}
	for i := range b.count {
		r := b.bounds(i)
		if decoder != nil {
			err = b.readFax(p, i, decoder, words)
			damaged = decoder.Damaged()
		} else {
			err = b.expand(i, func(rows io.Reader) error {
				for y := r.Min.Y; y < r.Max.Y; y++ {
					if _, err := io.ReadFull(rows, row); err != nil {
						return err
					}
					raster.PackRow(words, row)
					place(p.Row(y), words, r.Min.X, r.Dx())
				}
				return nil
			})
		}
		if err != nil {
			return 0, err
		}
	}
	if 10*damaged > b.page.Y {
		return 0, fmt.Errorf("%d of its %d rows are garbled or missing", damaged, b.page.Y)
	}
	return damaged, nil
}

func (b *blocks) faxCoding() (coding fax.Coding, ok bool) {
	switch {
	case b.compression == faxRuns:
		return fax.Runs, true
	case b.compression == faxGroup3 && b.value(tagT4Options, 0)&1 == 0:
		return fax.Group3, true
	case b.compression == faxGroup3:
		return fax.Group3TwoD, true
	}
	return fax.Group4, b.compression == faxGroup4
}

func (b *blocks) readFax(p *hopfield.Pattern, i int, decoder *fax.Decoder, words []uint64) error {
	data, err := b.stored(i)
	if err != nil {
		return err
	}
	decoder.Reset(data)
	for r, y := b.bounds(i), b.bounds(i).Min.Y; y < r.Max.Y; y++ {
		if err := decoder.ReadRow(words); err != nil {
			return fmt.Errorf("row %d: %w", y+1, err)
		}
		place(p.Row(y), words, r.Min.X, r.Dx())
	}
	return nil
}

// place ORs the first width bits of src into dst, starting at bit x.
func place(dst, src []uint64, x, width int) {
	dst, src = dst[x/64:], src[:(width+63)/64]
	src[len(src)-1] &= ^uint64(0) >> (-width & 63)
	shift := uint(x & 63)
	for i, word := range src {
		dst[i] |= word << shift
		if spill := word >> (64 - shift); spill != 0 {
			dst[i+1] |= spill
		}
	}
}

func (b *blocks) readGrey(grey *image.Gray, s *samples) error {
	perPixel := s.Samples / s.planes
	stored := make([]byte, raster.RowBytes(b.block.X*perPixel*s.depth))
	narrowed, pixels := make([]byte, b.block.X*perPixel), make([]byte, b.block.X*s.Samples)
	for i := range b.count {
		r := b.bounds(i)
		err := b.expandPlanes(i, s.planes, nil, func(planes []io.Reader) error {
			for y := r.Min.Y; y < r.Max.Y; y++ {
				row := pixels
				for plane, rows := range planes {
					if _, err := io.ReadFull(rows, stored); err != nil {
						return err
					}
					values := b.eightBits(narrowed, stored, s, perPixel)
					if len(planes) == 1 {
						row = values
						break
					}
					for x, value := range values {
						pixels[x*s.Samples+plane] = value
					}
				}
				s.ToGrey(raster.Row(grey, y)[r.Min.X:r.Max.X], row)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// expandPlanes opens block i in each of n planes, and calls read with them all.
func (b *blocks) expandPlanes(i, n int, opened []io.Reader, read func([]io.Reader) error) error {
	if len(opened) == n {
		return read(opened)
	}
	return b.expand(len(opened)*b.count+i, func(rows io.Reader) error {
		return b.expandPlanes(i, n, append(opened, rows), read)
	})
}

// eightBits returns a stored row's samples at eight bits each, in row itself or
// in spare.
func (f *file) eightBits(spare, row []byte, s *samples, perPixel int) []byte {
	switch s.depth {
	case 8:
		for channel := 0; s.differenced && channel < perPixel; channel++ {
			var sum byte
			for i := channel; i < len(row); i += perPixel {
				sum += row[i]
				row[i] = sum
			}
		}
		return row
	case 16:
		for i := 2 * perPixel; s.differenced && i < len(row); i += 2 {
			f.order.PutUint16(row[i:], f.order.Uint16(row[i:])+f.order.Uint16(row[i-2*perPixel:]))
		}
		raster.Narrow(spare, row, f.order)
	default:
		held, count := 0, 0
		for i := range spare {
			for ; count < s.depth; count += 8 {
				held, row = held<<8|int(row[0]), row[1:]
			}
			count -= s.depth
			spare[i], held = s.scale(held>>count), held&(1<<count-1)
		}
	}
	return spare
}
