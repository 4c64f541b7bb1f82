package paint

import (
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

func TestChangesAgainstNaive(t *testing.T) {
	from := noise.Add(hopfield.NewPattern(131, 9), noise.Flip, 0.5, 1)
	to := noise.Add(from, noise.Flip, 0.3, 2)
	for _, scale := range []int{1, 3} {
		c, at := New(200, 20), image.Pt(-4, 2) // clipped on three sides
		c.Changes(at, from, to, scale)
		for i, got := range c.Pix {
			want := Paper
			if p := image.Pt(i%200, i/200).Sub(at); p.Y >= 0 {
				p = p.Div(scale)
				want = [2][2]Color{
					{Paper, Added}, {Removed, unchangedInk},
				}[from.ColorIndexAt(p.X, p.Y)][to.ColorIndexAt(p.X, p.Y)]
			}
			if Color(got) != want {
				t.Fatalf("scale %d: pixel %d is %d, want %d", scale, i, got, want)
			}
		}
	}
}

func TestThumbnailAgainstNaive(t *testing.T) {
	p := noise.Add(hopfield.NewPattern(333, 150), noise.Flip, 0.4, 1)
	for _, shrink := range []int{1, 2, 7, 63, 64, 65, 140} {
		size := Shrunk(p.Size(), shrink)
		c := New(size.X, size.Y)
		c.Thumbnail(image.Point{}, p, shrink)
		for i, got := range c.Pix {
			box := p.Crop(image.Rect(0, 0, shrink, shrink).Add(image.Pt(i%size.X, i/size.X).Mul(shrink)))
			if want := Grey(float64(box.InkCount()) / float64(box.Len())); Color(got) != want {
				t.Fatalf("shrink %d: pixel %d is %d, want %d", shrink, i, got, want)
			}
		}
	}
}

func TestOneChangeTintsAThumbnail(t *testing.T) {
	from, to := hopfield.NewPattern(100, 50), hopfield.NewPattern(100, 50)
	from.Flip(3, 3)
	to.Flip(70, 3)
	c := New(2, 1)
	c.ChangesThumbnail(image.Point{}, from, to, 50)
	if removed, added := Color(c.Pix[0]), Color(c.Pix[1]); removed < Removed || removed > Diverging(-0.25) ||
		added < Diverging(0.25) {
		t.Errorf("the colours are %d and %d", removed, added)
	}
}

func TestWrapKeepsEveryLetter(t *testing.T) {
	for _, text := range []string{
		"scans/box 12/folder 3/a rather long name.png", strings.Repeat("W", 99), "文字化け\xff.png", "a · bb cc · d",
	} {
		for _, width := range []int{1, 60, 200} {
			lines := Body.Wrap(text, width)
			tooWide := func(line string) bool { return Body.Width(line) > width && len([]rune(line)) > 1 }
			if strings.Join(lines, "") != text || slices.ContainsFunc(lines, tooWide) {
				t.Errorf("%q in %d pixels is %q", text, width, lines)
			}
		}
	}
}

func TestAccentsAreComposed(t *testing.T) {
	composed, decomposed := New(60, 20), New(60, 20)
	composed.Text(image.Point{}, Body, Ink, "café")
	decomposed.Text(image.Point{}, Body, Ink, "cafe\u0301")
	if !slices.Equal(composed.Pix, decomposed.Pix) || slices.Max(composed.Pix) == 0 {
		t.Error("a name as macOS stores it is drawn differently")
	}
}
