// Package jpeg reads a JPEG file's metadata, and leaves its pixels to
// image/jpeg.
package jpeg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	stdjpeg "image/jpeg"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
	"github.com/hopdenoise/hopdenoise/imageio/internal/tiff"
)

// Markers.
const (
	baselineFrame    = 0xc0
	progressiveFrame = 0xc2
	lastFrame        = 0xcf
	firstRestart     = 0xd0
	endOfImage       = 0xd9
	startOfScan      = 0xda
	restartInterval  = 0xdd
	app0             = 0xe0
	app1             = 0xe1
)

// A file is what the segments before the first scan say.
type file struct {
	src        *raster.Source
	frame      byte // the marker that names the coding process
	precision  byte
	size       image.Point
	components int64
	restarts   bool
	metadata   tiff.Metadata
}

// Read describes the one page of a JPEG file.
func Read(src *raster.Source) ([]raster.Page, error) {
	f := &file{src: src}
	switch err := f.readSegments(); {
	case err != nil:
		return nil, err
	case f.frame == 0:
		return nil, errors.New("it has no frame header")
	case f.frame > progressiveFrame || f.precision != 8:
		return nil, raster.Unsupported("arithmetic-coded, lossless or 12-bit JPEG")
	}
	bytesPerPixel := f.components
	if f.frame == progressiveFrame {
		bytesPerPixel += 4 * f.components // every coefficient is kept
	}
	if f.components > 1 {
		bytesPerPixel += 4 // RGB and CMYK are copied once more
	}
	page := raster.Library(f.size, bytesPerPixel, f.decode)
	f.metadata.Describe(&page)
	return []raster.Page{page}, nil
}

func (f *file) readSegments() error {
	for offset := int64(2); ; {
		head, err := f.src.Bytes(offset, 4)
		if err != nil {
			return err
		}
		switch marker := head[1]; {
		case head[0] != 0xff || marker == 0xff || marker == 0 || firstRestart <= marker && marker < endOfImage:
			offset++ // padding, which decoders pass over
		case marker == startOfScan || marker == endOfImage:
			return nil
		default:
			length := int64(binary.BigEndian.Uint16(head[2:]))
			body, err := f.src.Bytes(offset+4, length-2)
			if err != nil {
				return err
			}
			f.readSegment(marker, body)
			offset += 2 + length
		}
	}
}

func (f *file) readSegment(marker byte, body []byte) {
	number := func(at int) uint32 { return uint32(binary.BigEndian.Uint16(body[at:])) }
	switch {
	case baselineFrame <= marker && marker <= lastFrame && marker&3 != 0 || marker == baselineFrame:
		if len(body) >= 6 && f.frame == 0 {
			f.frame, f.precision, f.components = marker, body[0], int64(body[5])
			f.size = image.Pt(int(number(3)), int(number(1)))
		}
	case marker == restartInterval && len(body) == 2:
		f.restarts = number(0) != 0
	case marker == app0 && len(body) >= 12 && bytes.HasPrefix(body, []byte("JFIF\x00")):
		switch x, y := number(8), number(10); body[7] {
		case 0:
			f.metadata.Aspect = raster.Resolution{X: float64(x), Y: float64(y)}
		case 1:
			f.metadata.Resolution = raster.Density(x, y, raster.Inch)
		case 2:
			f.metadata.Resolution = raster.Density(x, y, raster.Centimetre)
		}
	case marker == app1 && bytes.HasPrefix(body, []byte("Exif\x00")):
		f.metadata.AddEXIF(body)
	case marker == app1 && bytes.HasPrefix(body, []byte("http://ns.adobe.com/xap/1.0/\x00")):
		f.metadata.AddXMP(body)
	}
}

func (f *file) decode() (image.Image, error) {
	img, err := stdjpeg.Decode(f.src.From(0))
	if feature, ok := errors.AsType[stdjpeg.UnsupportedError](err); ok {
		return nil, raster.Unsupported("JPEG with this %s", string(feature))
	}
	if err != nil && f.frame == progressiveFrame && f.restarts {
		return nil, fmt.Errorf("%w: Go's decoder refuses progressive JPEG with restart markers; rewrite it without loss with `jpegtran -copy all FILE > out.jpg`",
			raster.ErrUnsupported)
	}
	return img, err
}
