package imageio_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
)

func TestBlackAndWhitePassesThrough(t *testing.T) {
	for _, method := range append(binarizers, imageio.Level(1), imageio.Level(255)) {
		for _, rate := range []float64{0, 0.001, 0.5, 0.999, 1} {
			want := pagetest.Random(131, 67, rate)
			for _, img := range []image.Image{want, pagetest.Grey(want), struct{ image.Image }{want}} {
				got, err := imageio.FromImage(img, imageio.Options{Binarize: method})
				if err != nil || got == want || !got.Equal(want) {
					t.Errorf("%v on %T with %v ink: pixels differ or are shared, or error %v", method, img, rate, err)
				}
			}
		}
	}
}

func TestTwoColourPalettes(t *testing.T) {
	pale, white := color.Gray{Y: 200}, color.White
	for _, c := range []struct {
		palette color.Palette
		options imageio.Options
		want    string
	}{
		{color.Palette{white, color.Black}, imageio.Options{}, ".#"},
		{color.Palette{pale, white}, imageio.Options{}, "#."},
		{color.Palette{pale, white}, midGrey, ".."},
		{color.Palette{color.Black, color.Gray{Y: 90}}, midGrey, "##"},
		{color.Palette{color.Transparent, color.Black}, imageio.Options{}, ".#"},
		{color.Palette{white, white}, imageio.Options{}, ".."},
	} {
		img := &image.Paletted{Pix: []byte{0, 1}, Stride: 2, Rect: image.Rect(0, 0, 2, 1), Palette: c.palette}
		for _, file := range []string{encodeWith(t, png.Encode, img), encodeWith(t, encodeGIF, img)} {
			expectPattern(t, pagesOf(t, []byte(file), c.options)[0].Pattern, hopfield.MustParsePattern(c.want))
		}
	}
}

func TestWhiteMarksOnAClearGroundAreKept(t *testing.T) {
	text := pagetest.Text(200, 90)
	straight, indexed := image.NewNRGBA(text.Bounds()), image.NewPaletted(text.Bounds(), color.Palette{
		color.Transparent, color.White,
	})
	if got, err := imageio.FromImage(straight, imageio.Options{}); err != nil || got.InkCount() > 0 {
		t.Errorf("a clear page is not blank: %v", err)
	}
	sheet := image.NewNRGBA(text.Bounds())
	draw.Draw(sheet, sheet.Rect.Inset(1), image.White, image.Point{}, draw.Src)
	if got, err := imageio.FromImage(sheet, imageio.Options{}); err != nil || got.InkCount() > 0 {
		t.Errorf("a white sheet with clear edges is not blank: %v", err)
	}
	for i := range text.Len() {
		if x, y := i%text.Width(), i/text.Width(); text.Ink(x, y) {
			straight.Set(x, y, color.White)
			indexed.Set(x, y, color.White)
		}
	}
	text.Invert()
	for _, img := range []image.Image{straight, indexed} {
		var file bytes.Buffer
		if err := png.Encode(&file, img); err != nil {
			t.Fatal(err)
		}
		if got, err := imageio.Decode(&file, imageio.Options{}); err != nil || !got.Pattern.Equal(text) {
			t.Errorf("%T did not come out white on black: %v", img, err)
		}
	}
}

func TestIndexPastThePaletteIsInk(t *testing.T) {
	img := &image.Paletted{
		Pix: []byte{0, 9}, Stride: 2, Rect: image.Rect(0, 0, 2, 1), Palette: color.Palette{color.White},
	}
	got, err := imageio.FromImage(img, imageio.Options{Size: image.Pt(4, 1)})
	if err != nil {
		t.Fatal(err)
	}
	expectPattern(t, got, hopfield.MustParsePattern("..##"))
}

func TestNames(t *testing.T) {
	for text, valid := range map[string]bool{"auto": true, "otsu": true, "sauvola": true, "dither": true, "1": true, "255": true, "0": false, "256": false, "": false} {
		var b imageio.Binarizer
		if err := b.UnmarshalText([]byte(text)); (err == nil) != valid || valid && b.String() != text {
			t.Errorf("binarizer %q: got %v and error %v", text, b, err)
		}
	}
	for text, want := range map[string]imageio.Format{
		"png": imageio.PNG, "TIF": imageio.TIFF, "tiff": imageio.TIFF, "pbm": imageio.PBM, "pgm": 0, "jpeg": 0,
	} {
		var f imageio.Format
		if err := f.UnmarshalText([]byte(text)); f != want || (err == nil) != (want != 0) {
			t.Errorf("format %q: got %v and error %v", text, f, err)
		}
	}
	for text, valid := range map[string]bool{
		"64x48": true, "64X48": true, "64×48": true, "64": false, "0x0": false, "-64x48": false, "99999x99999": false,
	} {
		if size, err := imageio.ParseSize(text); (err == nil) != valid || valid && size != image.Pt(64, 48) {
			t.Errorf("size %q: got %v and error %v", text, size, err)
		}
	}
}
