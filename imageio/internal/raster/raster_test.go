package raster_test

import (
	"bytes"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"math/rand/v2"
	"testing"

	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

func TestUpright(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {63, 65}, {64, 128}, {131, 70}} {
		stored, right, bottom := pagetest.Random(size.X, size.Y, 0.5), size.X-1, size.Y-1
		for orientation := range raster.Orientation(10) {
			got := orientation.Upright(stored.Clone())
			for i := range stored.Len() {
				x, y := i%size.X, i/size.X
				shown := []image.Point{
					{x, y}, {x, y}, {right - x, y}, {right - x, bottom - y}, {x, bottom - y},
					{y, x}, {bottom - y, x}, {bottom - y, right - x}, {y, right - x}, {x, y},
				}[orientation]
				if got.Ink(shown.X, shown.Y) != stored.Ink(x, y) {
					t.Fatalf("%v, orientation %d: (%d,%d) is not at %v", size, orientation, x, y, shown)
				}
			}
			if got.InkCount() != stored.InkCount() {
				t.Errorf("%v, orientation %d: pad bits are set", size, orientation)
			}
		}
	}
}

// unknown is a type of image that has no fast path.
type unknown struct{ *image.NRGBA }

func (u unknown) SubImage(r image.Rectangle) image.Image {
	return unknown{u.NRGBA.SubImage(r).(*image.NRGBA)}
}

func TestToGreyAgreesWithDrawingOverWhite(t *testing.T) {
	bounds, part, random := image.Rect(-2, 3, 20, 12), image.Rect(1, 4, 18, 11), rand.New(rand.NewPCG(1, 1))
	type picture interface {
		draw.Image
		SubImage(image.Rectangle) image.Image
	}
	for _, img := range []picture{
		image.NewGray(bounds), image.NewGray16(bounds), image.NewRGBA(bounds), image.NewRGBA64(bounds),
		image.NewNRGBA(bounds),
		image.NewNRGBA64(bounds), image.NewCMYK(bounds), unknown{image.NewNRGBA(bounds)},
		image.NewPaletted(bounds, append(color.Palette{color.Transparent}, palette.WebSafe...)),
	} {
		for i := range bounds.Dx() * bounds.Dy() {
			c := random.Uint32()
			img.Set(bounds.Min.X+i%bounds.Dx(), bounds.Min.Y+i/bounds.Dx(),
				color.NRGBA{uint8(c), uint8(c >> 8), uint8(c >> 16), uint8(c >> 24)})
		}
		paper, got := image.NewRGBA64(part), raster.FromImage(img.SubImage(part)).Grey
		draw.Draw(paper, part, image.White, image.Point{}, draw.Src)
		draw.Draw(paper, part, img, part.Min, draw.Over)
		for i := range part.Dx() * part.Dy() {
			x, y := i%part.Dx(), i/part.Dx()
			want := color.GrayModel.Convert(paper.At(part.Min.X+x, part.Min.Y+y)).(color.Gray).Y
			if level := got.GrayAt(x, y).Y; max(level, want)-min(level, want) > 2 {
				t.Fatalf("%T: (%d,%d) is %d, want %d", img, x, y, level, want)
			}
		}
	}
}

func TestResizeAveragesAreas(t *testing.T) {
	old := &image.Gray{Pix: []byte{0, 90, 180, 60, 150, 240}, Stride: 3, Rect: image.Rect(0, 0, 3, 2)}
	for size, want := range map[image.Point][]byte{
		{1, 1}: {120},
		{2, 1}: {60, 180},
		{6, 2}: {0, 0, 90, 90, 180, 180, 60, 60, 150, 150, 240, 240},
		{1, 3}: {90, 120, 150},
	} {
		if got := raster.Resize(size, image.Pt(3, 2), raster.GreyParts(old)); !bytes.Equal(got.Pix, want) {
			t.Errorf("%v: got %v, want %v", size, got.Pix, want)
		}
	}
}

// The sizes need several bands on each axis, in both orders.
func TestResizeHasNoSeams(t *testing.T) {
	p := pagetest.Random(1500, 900, 0.5)
	for _, size := range []image.Point{{3000, 300}, {500, 1800}} {
		got := raster.Resize(size, p.Size(), raster.PatternParts(p))
		for i, level := range got.Pix {
			// Each new pixel covers three old ones, along the axis that shrinks.
			from, step := image.Pt(i%size.X/2, i/size.X*3), image.Pt(0, 1)
			if size.X < p.Width() {
				from, step = image.Pt(i%size.X*3, i/size.X/2), image.Pt(1, 0)
			}
			want := 255
			for n := range 3 {
				at := from.Add(step.Mul(n))
				want -= 85 * int(p.ColorIndexAt(at.X, at.Y))
			}
			if int(level) != want {
				t.Fatalf("%v: pixel %d is %d, want %d", size, i, level, want)
			}
		}
	}
}

func TestGreyTurnsAsPatternsDo(t *testing.T) {
	stored := pagetest.Random(600, 301, 0.5)
	for orientation := range raster.Orientation(10) {
		got, want := orientation.UprightGrey(pagetest.Grey(stored)), pagetest.Grey(orientation.Upright(stored.Clone()))
		if got.Rect != want.Rect || !bytes.Equal(got.Pix, want.Pix) {
			t.Errorf("orientation %d: pixels differ", orientation)
		}
	}
}
