// Package paint draws patterns, their differences and text on a canvas of one
// byte a pixel, which is quick to fill and to encode.
package paint

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
	"sync"
)

// A Color is an index into the palette that all canvases share: greys from
// paper to ink, then a scale from [Removed] through white to [Added].
type Color uint8

const tints = 32 // on each side of white

// The named colours. Removed and Added are the vermilion and blue of Okabe and
// Ito's palette, which stay distinct under each common colour blindness.
const (
	Paper    Color = 0
	Backdrop Color = 8
	Rule     Color = 29
	Muted    Color = 94
	Ink      Color = 127
	Removed        = Ink + 1
	Added          = Removed + 2*tints
)

// Grey returns the grey that is the given share of the way from paper to ink.
func Grey(share float64) Color {
	return Color(math.Round(min(max(share, 0), 1) * float64(Ink)))
}

// Diverging returns [Removed] for −1, white for 0, [Added] for 1, and tints between.
func Diverging(value float64) Color {
	return Removed + Color(tints+math.Round(min(max(value, -1), 1)*tints))
}

var palette = sync.OnceValue(func() color.Palette {
	tint := func(r, g, b, step, steps int) color.Color {
		mix := func(full int) uint8 { return uint8(255 - (255-full)*step/steps) }
		return color.RGBA{mix(r), mix(g), mix(b), 255}
	}
	colors := make(color.Palette, Added+1)
	for i := range int(Ink) + 1 {
		colors[i] = tint(0, 0, 0, i, int(Ink))
	}
	for i := range tints + 1 {
		colors[int(Removed)+tints-i] = tint(0xd5, 0x5e, 0x00, i, tints)
		colors[int(Removed)+tints+i] = tint(0x00, 0x72, 0xb2, i, tints)
	}
	return colors
})

// A Canvas is a picture whose corner is (0, 0). Drawing is clipped to it.
type Canvas struct{ *image.Paletted }

// New returns a white canvas.
func New(width, height int) *Canvas {
	c := &Canvas{&image.Paletted{Palette: palette()}}
	c.Reset(width, height)
	return c
}

// Reset makes c a white canvas of another size, in the same memory if it fits.
func (c *Canvas) Reset(width, height int) {
	c.Pix = slices.Grow(c.Pix[:0], width*height)[:width*height]
	clear(c.Pix)
	c.Stride, c.Rect = width, image.Rect(0, 0, width, height)
}

// Fill paints r.
func (c *Canvas) Fill(r image.Rectangle, with Color) {
	r = r.Intersect(c.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		fill(c.Pix[c.PixOffset(r.Min.X, y):][:r.Dx()], with)
	}
}

func fill(pixels []uint8, with Color) {
	for i := range pixels {
		pixels[i] = uint8(with)
	}
}

// Frame draws a line one pixel wide just outside r.
func (c *Canvas) Frame(r image.Rectangle, with Color) {
	c.Fill(image.Rect(r.Min.X-1, r.Min.Y-1, r.Max.X+1, r.Min.Y), with)
	c.Fill(image.Rect(r.Min.X-1, r.Max.Y, r.Max.X+1, r.Max.Y+1), with)
	c.Fill(image.Rect(r.Min.X-1, r.Min.Y, r.Min.X, r.Max.Y), with)
	c.Fill(image.Rect(r.Max.X, r.Min.Y, r.Max.X+1, r.Max.Y), with)
}

// Line draws a line one pixel wide, including both ends.
func (c *Canvas) Line(from, to image.Point, with Color) {
	d := to.Sub(from)
	steps := max(d.X, -d.X, d.Y, -d.Y, 1)
	along := func(whole, i int) int { return int(math.Round(float64(whole*i) / float64(steps))) }
	for i := range steps + 1 {
		c.SetColorIndex(from.X+along(d.X, i), from.Y+along(d.Y, i), uint8(with))
	}
}

// Paste copies rows of the given width, as in Pix, to the canvas.
func (c *Canvas) Paste(at image.Point, pixels []uint8, width int) {
	if width == 0 {
		return
	}
	r := image.Rect(0, 0, width, len(pixels)/width).Add(at).Intersect(c.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		copy(c.Pix[c.PixOffset(r.Min.X, y):][:r.Dx()], pixels[(y-at.Y)*width+r.Min.X-at.X:])
	}
}

// PNG returns the canvas as a PNG file. It panics if the canvas is empty.
func (c *Canvas) PNG() []byte {
	var file bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if err := encoder.Encode(&file, c.Paletted); err != nil {
		panic(err)
	}
	return file.Bytes()
}
