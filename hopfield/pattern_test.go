package hopfield

import (
	"image"
	"image/color"
	"slices"
	"testing"
)

// eachWidth runs test on random patterns whose rows end on both sides of a word.
func eachWidth(t *testing.T, test func(p *Pattern)) {
	for _, width := range []int{1, 7, 63, 64, 65, 127, 128, 129} {
		p := randomPatterns(seeded(uint64(width)), 1, width, 5, 0.5)[0]
		test(p)
		checkPadding(t, p)
	}
}

func checkPadding(t *testing.T, p *Pattern) {
	t.Helper()
	for y := range p.Height() {
		for x := p.Width(); x < 64*p.Stride(); x++ {
			if vector(p.Row(y)).bit(x) != 0 {
				t.Fatalf("%v: pad bit %d of row %d is set", p.Size(), x, y)
			}
		}
	}
}

func TestBitLayout(t *testing.T) {
	p := NewPattern(65, 2)
	p.Set(1, 0, true)
	p.Set(64, 1, true)
	if want := []uint64{2, 0, 0, 1}; !slices.Equal(p.Words(), want) {
		t.Errorf("got words %x, want %x", p.Words(), want)
	}
	if p.At(1, 0) != (color.Gray{}) || p.At(0, 0) != (color.Gray{Y: 255}) {
		t.Errorf("ink is %v and paper %v, want black and white", p.At(1, 0), p.At(0, 0))
	}
}

func TestOutsideIsPaper(t *testing.T) {
	eachWidth(t, func(p *Pattern) {
		before := p.Clone()
		for _, at := range []image.Point{{-1, 0}, {0, -1}, {p.Width(), 0}, {0, p.Height()}} {
			p.Flip(at.X, at.Y)
			if p.Set(at.X, at.Y, true); p.Ink(at.X, at.Y) || !p.Equal(before) {
				t.Errorf("%v: writing at %v had an effect", p.Size(), at)
			}
		}
	})
}

func TestInvertAndCount(t *testing.T) {
	eachWidth(t, func(p *Pattern) {
		before, ink := p.Clone(), 0
		for _, value := range p.Binary() {
			ink += int(value)
		}
		p.Invert()
		if before.InkCount() != ink || p.InkCount() != p.Len()-ink || p.Distance(before) != p.Len() {
			t.Errorf("%v with %d of ink: counts %d and %d, distance %d",
				p.Size(), ink, before.InkCount(), p.InkCount(), p.Distance(before))
		}
	})
}

func TestCrop(t *testing.T) {
	eachWidth(t, func(p *Pattern) {
		for _, left := range []int{-3, 0, 1, 63, 64, 65} {
			for _, width := range []int{0, 1, 63, 64, 65, 200} {
				r := image.Rect(left, 1, left+width, 9)
				crop := p.Crop(r)
				checkPadding(t, crop)
				if r = r.Intersect(p.Bounds()); crop.Size() != r.Size() {
					t.Fatalf("%v of %v has size %v", r, p.Size(), crop.Size())
				}
				for i := range crop.Len() {
					if x, y := i%r.Dx(), i/r.Dx(); crop.Ink(x, y) != p.Ink(r.Min.X+x, r.Min.Y+y) {
						t.Fatalf("%v of %v is wrong at (%d, %d)", r, p.Size(), x, y)
					}
				}
			}
		}
	})
}

func TestConversionsRoundTrip(t *testing.T) {
	eachWidth(t, func(p *Pattern) {
		for name, back := range map[string]*Pattern{
			"text":    MustParsePattern(p.String()),
			"binary":  must(FromValues(p.Width(), p.Height(), p.Binary())),
			"bipolar": must(FromValues(p.Width(), p.Height(), p.Bipolar())),
			"vector":  vectorOf(p).pattern(p.Size()),
		} {
			if checkPadding(t, back); !back.Equal(p) {
				t.Errorf("through %s, got\n%v\nwant\n%v", name, back, p)
			}
		}
	})
}

func TestEqualNeedsTheSameSize(t *testing.T) {
	if NewPattern(3, 2).Equal(NewPattern(4, 2)) {
		t.Error("blank patterns of different widths are equal")
	}
}

func TestBadPatterns(t *testing.T) {
	for text, want := range map[string]string{"": "no rows", "##/#": `"#" is not 2`, "#x#": `"#x#"`} {
		_, err := ParsePattern(text)
		wantError(t, err, want)
	}
	_, err := FromValues(2, 2, []int{1, 0, 1})
	wantError(t, err, "3 values", "2x2")
}
