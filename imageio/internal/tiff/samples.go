package tiff

import (
	"errors"
	"slices"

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
