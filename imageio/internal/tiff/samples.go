package tiff

import (
	"encoding/binary"
	"errors"
	"image/color"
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
	planes      int
	differenced bool
}

func (d *directory) samples() (*samples, error) {
	s := &samples{planes: 1}
	s.Depth, s.Samples = d.value(tagBitsPerSample, 1), d.value(tagSamplesPerPixel, 1)
	depths, err := d.numbers(tagBitsPerSample, min(s.Samples, maxSamples))
	switch {
	case err != nil:
		return nil, err
	case s.Samples > maxSamples || s.Depth < 1 || s.Depth > 16 || len(slices.Compact(depths)) > 1:
		return nil, raster.Unsupported("TIFF with %d-bit samples, %d to a pixel", s.Depth, s.Samples)
	case d.value(tagSampleFormat, 1) != 1 && s.Depth > 1:
		return nil, raster.Unsupported("TIFF with signed or floating-point samples")
	}
	if err := d.readModel(s); err != nil {
		return nil, err
	}
	colours := s.Model.Colours()
	if s.Samples < colours {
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
	c := d.value(tagCompression, 0)
	if d.value(tagPredictor, 1) > 1 && (c == lzwCoded || c == deflated || c == oldDeflated) {
		if s.differenced = true; d.value(tagPredictor, 1) > 2 || s.Depth%8 != 0 {
			return nil, raster.Unsupported("TIFF with predictor %d at %d bits", d.value(tagPredictor, 1), s.Depth)
		}
	}
	return s, nil
}

// photometric returns the colour model. Where the field is missing, a 1-bit page
// is taken for a fax. On any other zero is black, as in libtiff.
func (d *directory) photometric(s *samples) int {
	guess := blackIsZero
	switch {
	case s.Samples == 3 && d.value(tagCompression, 0) == oldJPEG:
		return yCbCr // whatever the field says
	case s.Samples >= 3:
		guess = rgb
	case d.entry(tagColorMap) != nil:
		guess = palette
	case s.Depth == 1:
		guess = whiteIsZero
	}
	return d.value(tagPhotometric, guess)
}

func (d *directory) readModel(s *samples) error {
	switch photometric := d.photometric(s); {
	case photometric == blackIsZero || (photometric == lab || photometric == yCbCr) && s.Samples < 3:
		s.Model = raster.Grey
	case photometric == whiteIsZero:
		s.Model = raster.InvertedGrey
	case photometric == lab:
		s.Model = raster.Lab
	case photometric == yCbCr && (d.value(tagSubsampling, 2) == 1 || d.isJPEG()):
		s.Model = raster.YCbCr
	case photometric == rgb:
		s.Model = raster.RGB
	case photometric == separated:
		s.Model = raster.CMYK
	case photometric == palette && s.Depth <= 8:
		n := 1 << s.Depth
		colours, err := d.exactly(tagColorMap, 3*n)
		if err != nil {
			return err
		}
		shift := 8
		if slices.Max(colours) < 256 { // some writers store 8-bit colours
			shift = 0
		}
		s.Model = raster.Indexed
		for i := range n {
			r, g, b := colours[i]>>shift, colours[n+i]>>shift, colours[2*n+i]>>shift
			s.Palette = append(s.Palette, color.NRGBA{R: uint8(r), G: uint8(g), B: uint8(b), A: 255})
		}
	default:
		return raster.Unsupported("TIFF with colour model %d at %d bits", photometric, s.Depth)
	}
	return nil
}

// restore undoes the predictor in a stored row of perPixel samples to a pixel,
// and puts the high byte of 16-bit samples first.
func (f *file) restore(row []byte, s *samples, perPixel int) {
	if s.Depth == 8 && s.differenced {
		raster.AddLeft(row, perPixel)
	}
	if s.Depth != 16 {
		return
	}
	if f.order == binary.LittleEndian {
		for i := 0; i < len(row); i += 2 {
			row[i], row[i+1] = row[i+1], row[i]
		}
	}
	for i, order := 2*perPixel, binary.BigEndian; s.differenced && i < len(row); i += 2 {
		order.PutUint16(row[i:], order.Uint16(row[i:])+order.Uint16(row[i-2*perPixel:]))
	}
}
