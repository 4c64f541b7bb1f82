// Package raster holds what the file formats have in common: access to a
// file's bytes, the description of a page, and the conversions of stored rows
// to packed patterns and grey levels.
package raster

import (
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// The limits on one page, which package imageio publishes.
const (
	MaxPixels = 800_000_000
	MaxSide   = 1 << 20
)

// The errors that package imageio publishes.
var (
	ErrTooLarge    = errors.New("image too large")
	ErrUnsupported = errors.New("unsupported format")
)

// Unsupported reports a valid file that cannot be read. The arguments, as for
// fmt.Sprintf, name its kind.
func Unsupported(format string, args ...any) error {
	return fmt.Errorf("%w: %s; convert it with `magick FILE out.tif`", ErrUnsupported, fmt.Sprintf(format, args...))
}

// Animated reports a file of several frames, whose first alone is not the whole.
func Animated(format string) error {
	return fmt.Errorf("%w: an animation in %s; make its frames pages with `magick %[2]s:FILE -coalesce out.tif`",
		ErrUnsupported, format)
}

// A SizeError is for a page that has more than Limit pixels, or too long a side.
type SizeError struct {
	Size  image.Point
	Limit int64
}

func (e *SizeError) Error() string {
	limit := fmt.Sprintf("%d pixels", e.Limit)
	switch {
	case Area(e.Size) <= e.Limit:
		limit = fmt.Sprintf("%d pixels on a side", MaxSide)
	case e.Limit%1_000_000 == 0:
		limit = fmt.Sprintf("%d million pixels", e.Limit/1_000_000)
	}
	return fmt.Sprintf("%v: %dx%d is past the limit of %s; cut it into tiles or scan it at a lower resolution",
		ErrTooLarge, e.Size.X, e.Size.Y, limit)
}

func (e *SizeError) Unwrap() error { return ErrTooLarge }

// CheckSize refuses a size that is empty or past the limits.
func CheckSize(size image.Point) error {
	switch {
	case size.X <= 0 || size.Y <= 0:
		return fmt.Errorf("its size is %dx%d", size.X, size.Y)
	case size.X > MaxSide || size.Y > MaxSide || Area(size) > MaxPixels:
		return &SizeError{size, MaxPixels}
	}
	return nil
}

// Area returns the number of pixels in an image of the given size.
func Area(size image.Point) int64 { return int64(size.X) * int64(size.Y) }

// PackedBytes returns the memory that a pattern of the given size takes.
func PackedBytes(size image.Point) int64 { return int64(packed.Words(size.X)) * 8 * int64(size.Y) }

// Resolution is in pixels per inch. Zero means unknown.
type Resolution struct{ X, Y float64 }

// Units of length, in inches.
const (
	Inch       = 1
	Centimetre = 1 / 2.54
	Metre      = 100 / 2.54
)

// Known reports whether both axes have a value that every format can store.
func (r Resolution) Known() bool { return min(r.X, r.Y) >= 0.1 && max(r.X, r.Y) <= 1e6 }

// Density converts whole pixels per unit to a Resolution. It prefers a whole
// number of pixels per inch that would be stored the same way, so that 11811
// to the metre is 300.
func Density(x, y uint32, unit float64) Resolution {
	perInch := func(stored float64) float64 {
		if whole := math.Round(stored / unit); math.Abs(float64(whole*unit)-stored) < min(1, stored/1000) {
			return whole
		}
		return stored / unit
	}
	return Resolution{perInch(float64(x)), perInch(float64(y))}
}

// A Page is one image in a file, as its header describes it. Size and
// Resolution are as stored, before Orientation is applied.
type Page struct {
	Size        image.Point
	Resolution  Resolution
	Aspect      Resolution // pixels per unit, where the file names no unit
	Orientation Orientation
	Metadata    func() Metadata // may be nil
	Bilevel     bool            // whether Decode is sure to give Bits
	Colourless  bool            // whether it is sure to give no Chroma
	Memory      int64           // the most that Decode holds at once, in bytes
	Decode      func() (Pixels, error)
}

// Pixels is a decoded page. Exactly one of Bits and Grey is set.
type Pixels struct {
	Bits        *hopfield.Pattern // the bits as stored
	Tones       [2]uint8          // the grey levels of a clear bit and a set one
	Grey        *image.Gray       // luma, with its corner at (0, 0) and no gap between rows
	Chroma      *Chroma           // the colour that goes with Grey; nil if there is none
	Lossy       bool              // whether small differences in Grey may be the coding's own
	DamagedRows int
}

// Size returns the width and height of the page.
func (p Pixels) Size() image.Point {
	if p.Bits != nil {
		return p.Bits.Size()
	}
	return p.Grey.Rect.Max
}

// Chroma holds one pair of colour differences for each Step of pixels. That of
// pixel (x, y) is at y/Step.Y*Stride + x/Step.X.
type Chroma struct {
	Cb, Cr []byte
	Stride int
	Step   image.Point
}

// Library describes a page that a general decoder reads whole, at the given
// cost in bytes for each pixel.
func Library(size image.Point, bytesPerPixel int64, decode func() (image.Image, error)) Page {
	return Page{Size: size, Memory: Area(size) * (bytesPerPixel + 3), Decode: func() (Pixels, error) {
		img, err := decode()
		if err != nil {
			return Pixels{}, err
		}
		if got := img.Bounds().Size(); got != size {
			return Pixels{}, fmt.Errorf("its header says %v but its pixels are %v", size, got)
		}
		return FromImage(img), nil
	}}
}
