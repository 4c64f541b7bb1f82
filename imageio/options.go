package imageio

import (
	"cmp"
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// The limits on one page, checked from its header. An A0 sheet at 600 dpi has
// 558 million pixels.
const (
	MaxPixels = raster.MaxPixels
	MaxSide   = raster.MaxSide
)

// Options say how an image becomes a pattern. The zero value suits documents.
type Options struct {
	// Binarize decides which pixels are ink. The default is Auto.
	Binarize Binarizer
	// Size, unless zero, is the width and height to which the upright image is
	// stretched or shrunk before it is binarized.
	Size image.Point
	// Invert takes the negative of each image before it is binarized, so that light strokes become ink.
	Invert bool
	// DPI, unless zero, is the resolution of a page whose file gives none, in
	// pixels per inch before any resizing. If the file says that its pixels are
	// oblong, it is the resolution across.
	DPI float64
	// MaxPixels, unless zero, lowers the limit on one page from [MaxPixels].
	MaxPixels int64
	// Password opens a locked PDF. It is the user's or the owner's.
	Password string
	// Scans opens a PDF to be rewritten, and has no effect on other formats. The
	// Reader then has a page for each scan that a [Rewriter] can replace.
	Scans bool
}

// Validate reports whether the options can be used. Its errors match [ErrInvalid].
func (o Options) Validate() error {
	switch {
	case o.Binarize < Dither || o.Binarize > math.MaxUint8:
		return errorOf(ErrInvalid, "unknown binarizer %d", int(o.Binarize))
	case o.DPI != 0 && !(raster.Resolution{X: o.DPI, Y: o.DPI}).Known():
		return errorOf(ErrInvalid, "cannot use a resolution of %v dpi; give one from 0.1 to a million", o.DPI)
	case o.MaxPixels < 0 || o.MaxPixels > MaxPixels:
		return errorOf(ErrInvalid, "cannot limit a page to %d pixels; give a limit from 1 to %d",
			o.MaxPixels, MaxPixels)
	case o.Size != (image.Point{}) && o.checkSize(o.Size) != nil:
		return errorOf(ErrInvalid, "cannot resize to %dx%d; give sides from 1 to %d, and at most %d pixels",
			o.Size.X, o.Size.Y, MaxSide, cmp.Or(o.MaxPixels, MaxPixels))
	}
	return nil
}

// checkSize refuses a size that is empty or past the limits.
func (o Options) checkSize(size image.Point) error {
	if err := raster.CheckSize(size); err != nil || o.MaxPixels == 0 || raster.Area(size) <= o.MaxPixels {
		return err
	}
	return &SizeError{Size: size, Limit: o.MaxPixels}
}

// ParseSize reads a size for [Options], such as "64x48".
func ParseSize(text string) (image.Point, error) {
	width, height, _ := strings.Cut(strings.NewReplacer("X", "x", "×", "x").Replace(text), "x")
	x, xErr := strconv.Atoi(width)
	y, yErr := strconv.Atoi(height)
	if xErr != nil || yErr != nil || x < 1 || y < 1 {
		return image.Point{}, errorOf(ErrInvalid,
			"%q is not a size; give width x height in pixels, such as 64x48", text)
	}
	return image.Pt(x, y), Options{Size: image.Pt(x, y)}.Validate()
}

// A Binarizer decides which pixels are ink. It is one of the constants, or a
// [Level].
type Binarizer int

const (
	// Auto is the built-in network of package layered. It drops stains, shadows
	// and show-through, and dithers pictures.
	Auto Binarizer = -iota
	// Otsu picks one level for the whole page from its histogram.
	Otsu
	// Sauvola picks a level for each pixel from a window around it.
	Sauvola
	// Dither renders grey as a density of dots, which suits photographs.
	Dither
)

// Level makes ink of every pixel darker than level, from 1 to 255. A level of 0
// would leave no ink at all, and is taken as 1.
func Level(level uint8) Binarizer { return Binarizer(max(level, 1)) }

// String returns the binarizer's name, or its level.
func (b Binarizer) String() string {
	if b < Dither || b > Auto {
		return strconv.Itoa(int(b))
	}
	return [...]string{"auto", "otsu", "sauvola", "dither"}[-b]
}

// MarshalText returns the same as String.
func (b Binarizer) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText accepts a name or a level.
func (b *Binarizer) UnmarshalText(text []byte) error {
	for named := Dither; named <= Auto; named++ {
		if strings.EqualFold(string(text), named.String()) {
			*b = named
			return nil
		}
	}
	level, err := strconv.ParseUint(string(text), 10, 8)
	if err != nil || level == 0 {
		return errorOf(ErrInvalid,
			"unknown binarizer %q; use auto, otsu, sauvola, dither or a level from 1 to 255", text)
	}
	*b = Level(uint8(level))
	return nil
}
