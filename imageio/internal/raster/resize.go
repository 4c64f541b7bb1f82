package raster

import (
	"image"

	"github.com/disintegration/imaging"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// bandPixels is how many pixels go to package imaging at once. It works at four
// bytes a pixel, so a large page goes through it in bands.
const bandPixels = 1 << 20

// Parts gives any part of a grey image, with the part's own corner.
type Parts func(image.Rectangle) *image.Gray

// GreyParts returns the parts of g, which share its storage.
func GreyParts(g *image.Gray) Parts {
	return func(r image.Rectangle) *image.Gray { return g.SubImage(r).(*image.Gray) }
}

// PatternParts returns the parts of p in black and white, so that a packed page
// need not be unpacked whole.
func PatternParts(p *hopfield.Pattern) Parts {
	return func(r image.Rectangle) *image.Gray {
		part := image.NewGray(r)
		for y := r.Min.Y; y < r.Max.Y; y++ {
			words, row := p.Row(y), part.Pix[part.PixOffset(r.Min.X, y):]
			for x := r.Min.X; x < r.Max.X; x++ {
				row[x-r.Min.X] = uint8(words[x>>6]>>(x&63)&1) - 1
			}
		}
		return part
	}
}

// Resize gives each new pixel the mean of the area of the old image that it
// covers. It resizes one axis at a time.
func Resize(size, old image.Point, parts Parts) *image.Gray {
	if between := halfway(size, old); between != old && between != size {
		old, parts = between, GreyParts(resizeAxis(between, old, parts))
	}
	return resizeAxis(size, old, parts)
}

// ResizeMemory returns the most that Resize holds at once, its result included.
func ResizeMemory(size, old image.Point) int64 {
	longest := int64(max(size.X, size.Y, old.X, old.Y))
	// A band and its result, then the weights of each pixel along the axis.
	return Area(size) + Area(halfway(size, old)) + 5*min(max(Area(size), Area(old)), bandPixels) + 160*longest
}

// halfway returns the smaller of the two sizes that have one axis resized.
func halfway(size, old image.Point) image.Point {
	across, down := image.Pt(size.X, old.Y), image.Pt(old.X, size.Y)
	if Area(down) < Area(across) {
		return down
	}
	return across
}

// resizeAxis is Resize for sizes that differ in at most one axis.
func resizeAxis(size, old image.Point, parts Parts) *image.Gray {
	out := NewGrey(size)
	from, to := old.X, size.X
	if from == to {
		from, to = old.Y, size.Y
	}
	filter, lines := areaFilter(from, to), max(bandPixels/max(from, to), 1)
	step, band := image.Pt(0, lines), image.Rect(0, 0, MaxSide, lines)
	if old.X == size.X {
		step, band = image.Pt(lines, 0), image.Rect(0, 0, lines, MaxSide)
	}
	for ; band.Overlaps(out.Rect); band = band.Add(step) {
		part := band.Intersect(out.Rect)
		source := parts(band.Intersect(image.Rectangle{Max: old}))
		paste(out, part.Min, imaging.Resize(source, part.Dx(), part.Dy(), filter))
	}
	return out
}

// areaFilter weighs an old pixel by its overlap with the new one. In units of
// the wider of the two, that is a trapezoid.
func areaFilter(from, to int) imaging.ResampleFilter {
	narrow := float64(min(from, to)) / float64(max(from, to))
	reach := (1 + narrow) / 2
	return imaging.ResampleFilter{
		Support: reach,
		Kernel:  func(x float64) float64 { return min(max(reach-max(x, -x), 0), narrow) },
	}
}

// paste copies a grey image that package imaging returned into dst.
func paste(dst *image.Gray, at image.Point, src *image.NRGBA) {
	for y := range src.Rect.Dy() {
		row, pixels := Row(dst, at.Y+y)[at.X:][:src.Rect.Dx()], src.Pix[y*src.Stride:]
		for x := range row {
			row[x] = pixels[4*x]
		}
	}
}
