package imageio

// This file adapts the formats whose pixels are left wholly to libraries.

import (
	"bufio"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"io"

	"golang.org/x/image/webp"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
	"github.com/hopdenoise/hopdenoise/imageio/internal/tiff"
)

// readGIF reads a file of one frame, which may cover only part of the picture.
func readGIF(src *raster.Source) ([]raster.Page, error) {
	config, err := gif.DecodeConfig(src.From(0))
	if err != nil {
		return nil, err
	}
	if gifIsAnimated(src) {
		return nil, raster.Animated("GIF")
	}
	whole := image.Rect(0, 0, config.Width, config.Height)
	return []raster.Page{raster.Library(whole.Max, 2, func() (image.Image, error) {
		frame, err := gif.Decode(src.From(0))
		if err != nil || frame.Bounds() == whole {
			return frame, err
		}
		return onPaper{frame, whole}, nil
	})}, nil
}

// onPaper is an image with white around it.
type onPaper struct {
	image.Image
	whole image.Rectangle
}

func (p onPaper) Bounds() image.Rectangle { return p.whole }

func (p onPaper) At(x, y int) color.Color {
	if image.Pt(x, y).In(p.Image.Bounds()) {
		return p.Image.At(x, y)
	}
	return color.White
}

// gifIsAnimated looks for a second frame without decoding the first. Package gif
// could tell only by holding every frame in memory.
func gifIsAnimated(src *raster.Source) bool {
	const extension, frame = '!', ','
	r := bufio.NewReader(src.From(0))
	// after skips n bytes and returns the next, or zero at the end of the file.
	after := func(n int) int {
		_, _ = r.Discard(n)
		next, _ := r.ReadByte()
		return int(next)
	}
	// The top bit of the flags says that there is a palette, of 2^(n+1) colours for the n in the low three.
	paletteBytes := func(flags int) int { return flags >> 7 * 3 << (flags&7 + 1) }
	skip := 2 + paletteBytes(after(10))
	for frames := 0; ; skip = 0 {
		switch after(skip) {
		case frame:
			if frames++; frames > 1 {
				return true
			}
			skip = paletteBytes(after(8)) + 1 // and the size of a code
		case extension:
			skip = 1 // its label
		default:
			return false
		}
		for length := after(skip); length > 0; {
			length = after(length)
		}
	}
}

func readWebP(src *raster.Source) ([]raster.Page, error) {
	config, err := webp.DecodeConfig(src.From(0))
	if err != nil {
		return nil, err
	}
	var metadata tiff.Metadata
	for offset := int64(12); src.Holds(offset, 8); {
		head, err := src.Bytes(offset, 8)
		if err != nil {
			return nil, err
		}
		length := int64(binary.LittleEndian.Uint32(head[4:]))
		body := func() []byte {
			data, _ := src.Bytes(offset+8, min(length, smallFile)) // the pixels do not need it
			return data
		}
		switch string(head[:4]) {
		case "ANIM":
			return nil, raster.Animated("WebP")
		case "EXIF":
			metadata.AddEXIF(body())
		case "XMP ":
			metadata.AddXMP(body())
		}
		offset += 8 + length + length%2
	}
	size := image.Pt(config.Width, config.Height)
	page := raster.Library(size, 9, func() (image.Image, error) { return decodeWebP(src.From(0)) })
	page.Memory += 2 * src.Size()
	metadata.Describe(&page)
	return []raster.Page{page}, nil
}

// decodeWebP stretches lossy WebP's luma, which runs from 16 to 235, over the
// full range that image.YCbCr assumes.
func decodeWebP(r io.Reader) (image.Image, error) {
	img, err := webp.Decode(r)
	var luma []byte
	switch lossy := img.(type) {
	case *image.YCbCr:
		luma = lossy.Y
	case *image.NYCbCrA:
		luma = lossy.Y
	}
	for i, level := range luma {
		luma[i] = uint8(min((uint32(max(level, 16)-16)*255+109)/219, 255))
	}
	return img, err
}
