package tiff

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/fax"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// End is the last thing in a file: a pointer to no further directory.
const End = "\x00\x00\x00\x00"

// AppendPage appends p to dst as a Group 4 page, for a file that so far holds
// written bytes. A page starts with the pointer to its own directory, which
// completes the header or the directory before, so the file needs no seeking.
func AppendPage(dst []byte, written int64, p *hopfield.Pattern, resolution raster.Resolution) ([]byte, error) {
	order, start := binary.LittleEndian, len(dst)
	here := func() int64 { return written + int64(len(dst)-start) }
	if written == 0 {
		dst = append(dst, "II*\x00"...)
	}
	pointer := len(dst)
	dst = append(dst, End...)

	strip := here()
	dst = fax.AppendGroup4(dst, p)
	stripBytes := here() - strip
	if here()%2 != 0 {
		dst = append(dst, 0)
	}

	type field struct {
		tag   tag
		kind  uint16
		value int64
	}
	fields := []field{
		{tagWidth, typeLong, int64(p.Width())},
		{tagHeight, typeLong, int64(p.Height())},
		{tagBitsPerSample, typeShort, 1},
		{tagCompression, typeShort, faxGroup4},
		{tagPhotometric, typeShort, whiteIsZero},
		{tagStripOffsets, typeLong, strip},
		{tagSamplesPerPixel, typeShort, 1},
		{tagRowsPerStrip, typeLong, int64(p.Height())},
		{tagStripByteCounts, typeLong, stripBytes},
	}
	if resolution.Known() {
		fields = append(fields,
			field{tagXResolution, typeRational, here()},
			field{tagYResolution, typeRational, here() + 8},
			field{tagResolutionUnit, typeShort, 2})
		for _, perInch := range []float64{resolution.X, resolution.Y} {
			denominator := uint32(1000)
			if perInch == math.Round(perInch) {
				denominator = 1
			}
			dst = order.AppendUint32(order.AppendUint32(dst, uint32(math.Round(perInch*float64(denominator)))), denominator)
		}
	}

	order.PutUint32(dst[pointer:], uint32(here()))
	dst = order.AppendUint16(dst, uint16(len(fields)))
	for _, f := range fields {
		dst = order.AppendUint16(order.AppendUint16(dst, uint16(f.tag)), f.kind)
		dst = order.AppendUint32(order.AppendUint32(dst, 1), uint32(f.value))
	}
	if here()+int64(len(End)) > math.MaxUint32 {
		return nil, errors.New("a TIFF file cannot pass 4 GiB; write the pages as PNG instead")
	}
	return dst, nil
}
