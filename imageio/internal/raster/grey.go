package raster

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
)

// Row returns row y of a grey image whose corner is (0, 0).
func Row(g *image.Gray, y int) []byte { return g.Pix[y*g.Stride:][:g.Rect.Max.X] }

// NewGrey returns a black image of the given size.
func NewGrey(size image.Point) *image.Gray { return image.NewGray(image.Rectangle{Max: size}) }

// ToGrey returns the grey levels of img laid over white, with the corner at
// (0, 0). The result may share img's storage.
func ToGrey(img image.Image) *image.Gray {
	bounds := image.Rectangle{Max: img.Bounds().Size()}
	convert := func(pix []byte, stride int, layout Layout, wide bool) *image.Gray {
		grey := image.NewGray(bounds)
		narrowed := make([]byte, bounds.Dx()*layout.Samples)
		for y := range bounds.Dy() {
			row := pix[y*stride:]
			if wide {
				Narrow(narrowed, row, binary.BigEndian)
				row = narrowed
			}
			layout.ToGrey(Row(grey, y), row)
		}
		return grey
	}
	switch m := img.(type) {
	case *image.Gray:
		return &image.Gray{Pix: m.Pix, Stride: m.Stride, Rect: bounds}
	case *image.YCbCr:
		return &image.Gray{Pix: m.Y, Stride: m.YStride, Rect: bounds}
	case *image.NYCbCrA:
		grey := image.NewGray(bounds)
		for y := range bounds.Dy() {
			row, luma, alpha := Row(grey, y), m.Y[y*m.YStride:], m.A[y*m.AStride:]
			for x := range row {
				row[x] = OverWhite(luma[x], alpha[x])
			}
		}
		return grey
	case *image.Gray16:
		return convert(m.Pix, m.Stride, Layout{Model: Grey, Samples: 1}, true)
	case *image.Paletted:
		return convert(m.Pix, m.Stride, Layout{Model: Indexed, Samples: 1, Levels: paletteLevels(m.Palette)}, false)
	case *image.RGBA:
		return convert(m.Pix, m.Stride, Layout{Model: RGB, Alpha: Premultiplied, Samples: 4}, false)
	case *image.RGBA64:
		return convert(m.Pix, m.Stride, Layout{Model: RGB, Alpha: Premultiplied, Samples: 4}, true)
	case *image.NRGBA:
		return convert(m.Pix, m.Stride, Layout{Model: RGB, Alpha: Straight, Samples: 4}, false)
	case *image.NRGBA64:
		return convert(m.Pix, m.Stride, Layout{Model: RGB, Alpha: Straight, Samples: 4}, true)
	case *image.CMYK:
		return convert(m.Pix, m.Stride, Layout{Model: CMYK, Samples: 4}, false)
	}
	rgba := image.NewRGBA(bounds)
	draw.Draw(rgba, bounds, img, img.Bounds().Min, draw.Src)
	return ToGrey(rgba)
}

// paletteLevels leaves an index past the palette black, as browsers show it.
func paletteLevels(palette color.Palette) *[256]uint8 {
	var levels [256]uint8
	for i, c := range palette[:min(len(palette), len(levels))] {
		p := color.NRGBAModel.Convert(c).(color.NRGBA)
		levels[i] = OverWhite(Luma(p.R, p.G, p.B), p.A)
	}
	return &levels
}
