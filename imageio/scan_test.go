package imageio_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/tiff"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
)

func scan(t *testing.T, file string, options imageio.Options) imageio.Page {
	t.Helper()
	r, err := imageio.NewReader(strings.NewReader(file), options)
	if err != nil {
		t.Fatal(err)
	}
	page, err := r.Scan(0)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func encodeTIFF(w io.Writer, img image.Image) error { return tiff.Encode(w, img, nil) }

// pngHeaderEnd is where a chunk can be put into a PNG file.
const pngHeaderEnd = 33

func withChunk(file, kind, body string) string {
	return file[:pngHeaderEnd] + pagetest.Chunk(kind, body) + file[pngHeaderEnd:]
}

func TestScanLeavesTonesUndecided(t *testing.T) {
	grey := &image.Gray{Pix: []byte{10, 100, 200, 250, 240, 20}, Stride: 3, Rect: image.Rect(0, 0, 3, 2)}
	file := withChunk(encodeWith(t, png.Encode, grey), "eXIf", pagetest.EXIF(6))
	upright := []byte{250, 10, 240, 100, 20, 200}
	if page := scan(t, file, imageio.Options{}); page.Pattern != nil || !bytes.Equal(page.Tones.Pix, upright) {
		t.Errorf("auto: got pattern %v and tones %v", page.Pattern, page.Tones)
	}
	if page := scan(t, file, imageio.Options{Size: image.Pt(1, 3)}); !bytes.Equal(page.Tones.Pix, []byte{130, 170, 110}) {
		t.Errorf("resized: got tones %v", page.Tones)
	}
	page := scan(t, file, midGrey)
	expectPattern(t, page.Pattern, hopfield.MustParsePattern(".#/.#/#."))
	if !bytes.Equal(page.Tones.Pix, upright) {
		t.Errorf("a level: got tones %v", page.Tones)
	}
	if page = scan(t, string(encode(t, imageio.PNG, page)), imageio.Options{}); page.Tones != nil ||
		page.Pattern == nil {
		t.Errorf("a 1-bit file: got pattern %v and tones %v", page.Pattern, page.Tones)
	}
}

func TestAnyTwoValuesPassThrough(t *testing.T) {
	want := pagetest.Random(70, 30, 0.3)
	bounds := want.Bounds()
	red, green := color.NRGBA{R: 255, A: 255}, color.NRGBA{G: 130, A: 255} // both have luma 76
	for name, c := range map[string]struct {
		img        draw.Image
		ink, paper color.Color
	}{
		"0 and 1":          {image.NewGray(bounds), color.Gray{Y: 0}, color.Gray{Y: 1}},
		"254 and 255":      {image.NewGray(bounds), color.Gray{Y: 254}, color.Gray{Y: 255}},
		"16-bit 0 and 1":   {image.NewGray16(bounds), color.Gray16{Y: 0}, color.Gray16{Y: 1}},
		"16-bit, high":     {image.NewGray16(bounds), color.Gray16{Y: 65500}, color.Gray16{Y: 65535}},
		"yellow on white":  {image.NewNRGBA(bounds), color.NRGBA{R: 255, G: 255, A: 255}, color.White},
		"red on green":     {image.NewNRGBA(bounds), red, green},
		"green on red":     {image.NewNRGBA(bounds), green, red},
		"a 1-bit palette":  {image.NewPaletted(bounds, color.Palette{red, green}), red, green},
		"a longer palette": {image.NewPaletted(bounds, color.Palette{color.White, green, red}), red, green},
	} {
		for i := range want.Len() {
			x, y := i%bounds.Dx(), i/bounds.Dx()
			c.img.Set(x, y, map[bool]color.Color{true: c.ink, false: c.paper}[want.Ink(x, y)])
		}
		for _, file := range []string{encodeWith(t, png.Encode, c.img), encodeWith(t, encodeTIFF, c.img)} {
			if got := scan(t, file, imageio.Options{}).Pattern; got == nil || !got.Equal(want) {
				t.Errorf("%s in %q: the pattern is missing or differs", name, file[:4])
			}
		}
	}
}

func TestOneValueIsPaperUnlessDark(t *testing.T) {
	for level, want := range map[byte]string{0: "##", 79: "##", 80: "..", 255: ".."} {
		file := "P5 2 1 255\n" + string([]byte{level, level})
		expectPattern(t, scan(t, file, imageio.Options{}).Pattern, hopfield.MustParsePattern(want))
	}
}

func TestDPIAppliesOnlyWhereTheFileHasNone(t *testing.T) {
	type resolution = imageio.Resolution
	for _, c := range []struct {
		stored imageio.Page
		size   image.Point
		want   resolution
	}{
		{want: resolution{X: 300, Y: 300}},
		{size: image.Pt(4, 8), want: resolution{X: 150, Y: 300}},
		{stored: imageio.Page{Resolution: resolution{X: 72, Y: 96}}, want: resolution{X: 72, Y: 96}},
		{stored: imageio.Page{Aspect: resolution{X: 2, Y: 1}}, want: resolution{X: 300, Y: 150}},
	} {
		c.stored.Pattern = hopfield.NewPattern(8, 8)
		got := pagesOf(t, encode(t, imageio.PNG, c.stored), imageio.Options{DPI: 300, Size: c.size})[0]
		if got.Resolution != c.want || got.Aspect != (resolution{}) {
			t.Errorf("got %v and aspect %v, want %v", got.Resolution, got.Aspect, c.want)
		}
	}
}

func TestErrorsAreTyped(t *testing.T) {
	page := imageio.Page{Pattern: hopfield.NewPattern(10, 10)}
	file := encode(t, imageio.TIFF, page, page)
	r, err := imageio.NewReader(bytes.NewReader(file), imageio.Options{MaxPixels: 100})
	if err != nil {
		t.Fatal(err)
	}
	second := func(_ any, err error) error { return err }
	open := func(file []byte, options imageio.Options) error {
		return second(imageio.Decode(bytes.NewReader(file), options))
	}
	for want, errs := range map[error][]error{
		imageio.ErrManyPages: {open(file, imageio.Options{}), imageio.Encode(io.Discard, imageio.PNG, page, page)},
		imageio.ErrDamaged:   {open(file[:20], imageio.Options{})},
		imageio.ErrTooLarge:  {second(imageio.FromImage(page.Pattern, imageio.Options{MaxPixels: 99}))},
		imageio.ErrInvalid: {
			second(r.Page(2)), second(r.Page(-1)), second(r.Scan(2)), second(new(imageio.Reader).Page(0)),
			second(imageio.NewReader(nil, imageio.Options{})), second(imageio.ReadComment(nil, 0)),
			second(imageio.FromImage(nil, imageio.Options{})),
			second(imageio.FromImage((*image.Gray)(nil), imageio.Options{})),
			second(imageio.FromImage(new(hopfield.Pattern), imageio.Options{})),
			imageio.Encode(nil, imageio.PNG, page), imageio.Encode(io.Discard, 0, page),
			imageio.Encode(io.Discard, imageio.PNG, imageio.Page{}), new(imageio.Writer).Write(page),
			open(file, imageio.Options{DPI: math.NaN()}), open(file, imageio.Options{DPI: -1}),
			open(file, imageio.Options{MaxPixels: -1}), open(file, imageio.Options{MaxPixels: imageio.MaxPixels + 1}),
		},
	} {
		for i, err := range errs {
			if !errors.Is(err, want) {
				t.Errorf("case %d: got %v, want %v", i, err, want)
			}
		}
	}
	got, _ := errors.AsType[*imageio.SizeError](open(file, imageio.Options{MaxPixels: 99}))
	if got == nil || *got != (imageio.SizeError{Size: image.Pt(10, 10), Limit: 99}) {
		t.Errorf("a lowered limit: got %v", got)
	}
	if h := r.Header(2); h != (imageio.Header{}) {
		t.Errorf("a page past the end has the header %+v", h)
	}
	var copied bytes.Buffer
	if _, err := r.WriteTo(&copied); err != nil || !bytes.Equal(copied.Bytes(), file) {
		t.Errorf("the copy differs, or error %v", err)
	}
}

func TestColourCountsOnlyUnderAuto(t *testing.T) {
	text := pagetest.Text(200, 120)
	img := image.NewNRGBA(text.Bounds())
	for i, level := range pagetest.Grey(text).Pix {
		copy(img.Pix[4*i:], []byte{255, 255 - uint8(i%3), level, 255}) // yellow on white, with some grain
	}
	file := encodeWith(t, png.Encode, img)
	darkest := func(options imageio.Options) byte { return slices.Min(scan(t, file, options).Tones.Pix) }
	if auto, plain := darkest(imageio.Options{}), darkest(midGrey); auto > 64 || plain != 225 {
		t.Errorf("the darkest tone is %d under auto, and %d under a level", auto, plain)
	}
}
