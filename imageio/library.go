package imageio

// This file adapts the formats whose pixels are left wholly to libraries.

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"image/gif"
	"io"

	"golang.org/x/image/webp"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
	"github.com/hopdenoise/hopdenoise/imageio/internal/tiff"
)

// readGIF takes the first frame, which may cover only part of the picture.
func readGIF(src *raster.Source) ([]raster.Page, error) {
	config, err := gif.DecodeConfig(src.From(0))
	if err != nil {
		return nil, err
	}
	whole := image.Rect(0, 0, config.Width, config.Height)
	return []raster.Page{raster.Library(whole.Max, 2, func() (image.Image, error) {
		frame, err := gif.Decode(src.From(0))
		if err != nil || frame.Bounds() == whole {
			return frame, err
		}
		paper := &image.Gray{Pix: bytes.Repeat([]byte{255}, whole.Dx()*whole.Dy()), Stride: whole.Dx(), Rect: whole}
		draw.Draw(paper, frame.Bounds(), raster.ToGrey(frame), image.Point{}, draw.Src)
		return paper, nil
	})}, nil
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
			return nil, raster.Unsupported("animated WebP")
		case "EXIF":
			metadata.AddEXIF(body())
		case "XMP ":
			metadata.AddXMP(body())
		}
		offset += 8 + length + length%2
	}
	page := raster.Library(image.Pt(config.Width, config.Height), 8, func() (image.Image, error) { return decodeWebP(src.From(0)) })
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
