package hopfield

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"testing"
)

func TestThresholdMatchesComparingEachPixel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	whole := image.NewGray(image.Rect(0, 0, 140, 9))
	for i := range whole.Pix {
		whole.Pix[i] = uint8(random.Uint32())
	}
	for level := range 256 {
		g := whole.SubImage(image.Rect(3, 1, 4+level%137, 9)).(*image.Gray)
		want := NewPattern(g.Rect.Dx(), g.Rect.Dy())
		for i := range want.Len() {
			x, y := i%want.Width(), i/want.Width()
			want.Set(x, y, int(g.GrayAt(3+x, 1+y).Y) < level)
		}
		if got := Threshold(g, uint8(level)); !got.Equal(want) {
			t.Fatalf("level %d: got\n%v\nwant\n%v", level, got, want)
		}
	}
}

func TestDitherKeepsTheTone(t *testing.T) {
	for level := 0; level < 256; level += 17 {
		p := Dither(
			&image.Gray{Pix: bytes.Repeat([]byte{byte(level)}, 200*200), Stride: 200, Rect: image.Rect(0, 0, 200, 200)})
		if got := 255 * (1 - float64(p.InkCount())/float64(p.Len())); math.Abs(got-float64(level)) > 2 {
			t.Errorf("level %v came out as %.1f", level, got)
		}
	}
}
