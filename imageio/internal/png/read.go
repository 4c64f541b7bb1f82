// Package png reads PNG files a row at a time, so that a page is never held at
// its stored depth, and writes 1-bit ones.
package png

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"io"
	"slices"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
	"github.com/hopdenoise/hopdenoise/imageio/internal/tiff"
)

// Signature starts every PNG file.
const Signature = "\x89PNG\r\n\x1a\n"

// Colour types.
const (
	grey      = 0
	rgb       = 2
	indexed   = 3
	greyAlpha = 4
	rgbAlpha  = 6
)

// Units of the pHYs chunk.
const (
	noUnit   = 0
	perMetre = 1
)

// keywords are those of the fields of raster.Metadata, in order.
var keywords = [...]string{"Title", "Description", "Creation Time", "Author", "Copyright"}

const maxMetadata = 1 << 20

// A chunk is where a chunk's body lies in the file.
type chunk struct{ offset, length int64 }

// A file is what the chunks say.
type file struct {
	src            *raster.Source
	size           image.Point
	depth, colour  byte
	interlaced     bool
	palette, alpha []byte
	data           []chunk
	dataBytes      int64
	frames         int // of an animation, with any still image that is not one of them
	metadata       tiff.Metadata
}

// Read describes the one page of a PNG file.
func Read(src *raster.Source) ([]raster.Page, error) {
	f := &file{src: src}
	if err := f.readChunks(); err != nil {
		return nil, err
	}
	if f.frames > 1 {
		return nil, raster.Animated("APNG")
	}
	layout, err := f.layout()
	if err != nil {
		return nil, err
	}
	page := raster.Page{Size: f.size, Colourless: layout.Colourless(), Memory: layout.Memory(f.size)}
	decode := f.decodeTones
	if f.depth == 1 && !f.interlaced {
		page.Bilevel, page.Memory, decode = true, raster.PackedBytes(f.size), f.decodeBits
	}
	page.Decode = func() (raster.Pixels, error) {
		// A header alone must not cost the memory of a whole page.
		if int64(layout.RowBytes(f.size.X))*int64(f.size.Y) > mostInflation*f.dataBytes {
			return raster.Pixels{}, io.ErrUnexpectedEOF
		}
		return decode(layout)
	}
	f.metadata.Describe(&page)
	return []raster.Page{page}, nil
}

func (f *file) readChunks() error {
	for offset := int64(len(Signature)); ; {
		head, err := f.src.Bytes(offset, 8)
		if err != nil {
			return err
		}
		c, kind := chunk{offset + 8, int64(binary.BigEndian.Uint32(head))}, head[4:]
		if (string(kind) == "IHDR") != (offset == int64(len(Signature))) {
			if string(kind) == "CgBI" {
				return fmt.Errorf("%w: Apple's CgBI variant of PNG; convert it with `%s`",
					raster.ErrUnsupported, "pngcrush -revert-iphone-optimizations")
			}
			return errors.New("its header chunk is missing or repeated")
		}
		switch string(kind) {
		case "IEND":
			return nil
		case "IDAT":
			f.data, f.dataBytes, f.frames = append(f.data, c), f.dataBytes+c.length, max(f.frames, 1)
		case "fcTL":
			f.frames++
		case "IHDR", "PLTE", "tRNS":
			err = f.readPixelFormat(string(kind), c)
		case "pHYs", "eXIf", "iTXt", "tEXt", "zTXt":
			f.readMetadata(string(kind), c)
		}
		if err != nil {
			return err
		}
		offset = c.offset + c.length + 4
	}
}

// body returns a chunk's contents, having checked its CRC.
func (f *file) body(c chunk) ([]byte, error) {
	covered, err := f.src.Bytes(c.offset-4, c.length+4)
	if err != nil {
		return nil, err
	}
	if err := checkSum(f.src, c, string(covered[:4]), crc32.ChecksumIEEE(covered)); err != nil {
		return nil, err
	}
	return covered[4:], nil
}

// checkSum compares sum with the CRC that follows a chunk.
func checkSum(src *raster.Source, c chunk, kind string, sum uint32) error {
	stored, err := src.Bytes(c.offset+c.length, 4)
	if err == nil && sum != binary.BigEndian.Uint32(stored) {
		return fmt.Errorf("its %s chunk fails its checksum", kind)
	}
	return err
}

func (f *file) readPixelFormat(kind string, c chunk) error {
	body, err := f.body(c)
	switch {
	case err != nil:
		return err
	case kind == "PLTE":
		f.palette = body
	case kind == "tRNS":
		f.alpha = body
	case len(body) != 13 || body[10] != 0 || body[11] != 0 || body[12] > 1:
		return errors.New("its header chunk is invalid")
	default:
		f.size = image.Pt(int(binary.BigEndian.Uint32(body)), int(binary.BigEndian.Uint32(body[4:])))
		f.depth, f.colour, f.interlaced = body[8], body[9], body[12] == 1
		return raster.CheckSize(f.size)
	}
	return nil
}

// readMetadata passes over a damaged chunk, since the pixels do not need it.
func (f *file) readMetadata(kind string, c chunk) {
	if c.length > maxMetadata {
		return
	}
	body, err := f.body(c)
	if err != nil {
		return
	}
	switch kind {
	case "pHYs":
		if len(body) != 9 {
			return
		}
		switch x, y := binary.BigEndian.Uint32(body), binary.BigEndian.Uint32(body[4:]); body[8] {
		case noUnit:
			f.metadata.Aspect = raster.Resolution{X: float64(x), Y: float64(y)}
		case perMetre:
			f.metadata.Resolution = raster.Density(x, y, raster.Metre)
		}
	case "eXIf":
		f.metadata.AddEXIF(body)
	default:
		switch keyword, rest, _ := bytes.Cut(body, []byte{0}); string(keyword) {
		case "XML:com.adobe.xmp":
			f.metadata.AddXMP(text(kind, rest))
		case "Raw profile type exif", "Raw profile type APP1":
			// ImageMagick's form: a name, a length and lines of hexadecimal.
			if fields := bytes.Fields(text(kind, rest)); len(fields) > 2 {
				exif, _ := hex.AppendDecode(nil, bytes.Join(fields[2:], nil))
				f.metadata.AddEXIF(exif)
			}
		default:
			if i := slices.Index(keywords[:], string(keyword)); i >= 0 {
				*f.metadata.Text.Fields()[i] = raster.Text(text(kind, rest))
			}
		}
	}
}

// text returns as much as can be read of what follows a text chunk's keyword.
func text(kind string, rest []byte) []byte {
	switch {
	case kind == "tEXt" || len(rest) < 2:
		return rest
	case kind == "zTXt":
		rest = rest[1:]
	default:
		fields := bytes.SplitN(rest[2:], []byte{0}, 3) // language, translated keyword, text
		if rest[0] == 0 {
			return fields[len(fields)-1]
		}
		rest = fields[len(fields)-1]
	}
	var inflated []byte
	_ = raster.Inflate(bytes.NewReader(rest), func(r io.Reader) (err error) {
		inflated, err = io.ReadAll(io.LimitReader(r, maxMetadata))
		return err
	})
	return inflated
}
