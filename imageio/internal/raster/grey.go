package raster

import (
	"image"
	"image/draw"
)

// Row returns row y of a grey image whose corner is (0, 0).
func Row(g *image.Gray, y int) []byte { return g.Pix[y*g.Stride:][:g.Rect.Max.X] }

// NewGrey returns a black image of the given size.
func NewGrey(size image.Point) *image.Gray { return image.NewGray(image.Rectangle{Max: size}) }

// FromImage returns img as a [Canvas] lays it over a ground. The result may share img's
// chroma, but never its luma.
func FromImage(img image.Image) Pixels {
	bounds := img.Bounds()
	size := bounds.Size()
	paint := func(pix []byte, stride int, layout Layout) Pixels {
		canvas := NewCanvas(size, layout)
		for y := range size.Y {
			canvas.SetRow(0, y, pix[y*stride:][:layout.RowBytes(size.X)])
		}
		return canvas.Pixels()
	}
	switch m := img.(type) {
	case *image.Gray:
		return paint(m.Pix, m.Stride, Layout{Model: Grey, Samples: 1})
	case *image.YCbCr:
		pixels := paint(m.Y, m.YStride, Layout{Model: Grey, Samples: 1})
		pixels.Chroma, pixels.Lossy = &Chroma{m.Cb, m.Cr, m.CStride, chromaSteps[m.SubsampleRatio]}, true
		return pixels
	case *image.Gray16:
		return paint(m.Pix, m.Stride, Layout{Model: Grey, Samples: 1, Depth: 16})
	case *image.Paletted:
		return paint(m.Pix, m.Stride, Layout{Model: Indexed, Samples: 1, Palette: m.Palette})
	case *image.RGBA:
		return paint(m.Pix, m.Stride, Layout{Model: RGB, Alpha: Premultiplied, Samples: 4})
	case *image.RGBA64:
		return paint(m.Pix, m.Stride, Layout{Model: RGB, Alpha: Premultiplied, Samples: 4, Depth: 16})
	case *image.NRGBA:
		return paint(m.Pix, m.Stride, Layout{Model: RGB, Alpha: Straight, Samples: 4})
	case *image.NRGBA64:
		return paint(m.Pix, m.Stride, Layout{Model: RGB, Alpha: Straight, Samples: 4, Depth: 16})
	case *image.CMYK:
		return paint(m.Pix, m.Stride, Layout{Model: CMYK, Samples: 4})
	}
	canvas := NewCanvas(size, Layout{Model: RGB, Alpha: Premultiplied, Samples: 4})
	row := image.NewRGBA(image.Rect(0, 0, size.X, 1))
	for y := range size.Y {
		draw.Draw(row, row.Rect, img, bounds.Min.Add(image.Pt(0, y)), draw.Src)
		canvas.SetRow(0, y, row.Pix)
	}
	return canvas.Pixels()
}

var chromaSteps = map[image.YCbCrSubsampleRatio]image.Point{
	image.YCbCrSubsampleRatio444: {1, 1}, image.YCbCrSubsampleRatio422: {2, 1}, image.YCbCrSubsampleRatio420: {2, 2},
	image.YCbCrSubsampleRatio440: {1, 2}, image.YCbCrSubsampleRatio411: {4, 1}, image.YCbCrSubsampleRatio410: {4, 2},
}
