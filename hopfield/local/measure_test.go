package local

import (
	"fmt"
	"image"
	"math"
	"math/cmplx"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

// oneSided keeps the flips that add ink, or else those that remove it.
func oneSided(clean *hopfield.Pattern, rate float64, addsInk bool) *hopfield.Pattern {
	noisy := noise.Add(clean, noise.Flip, rate, 1)
	return picture(clean.Width(), clean.Height(), func(x, y int) bool {
		if addsInk {
			return clean.Ink(x, y) || noisy.Ink(x, y)
		}
		return clean.Ink(x, y) && noisy.Ink(x, y)
	})
}

func inside(r image.Rectangle) func(x, y int) bool {
	return func(x, y int) bool { return image.Pt(x, y).In(r) }
}

func flipsWithin(clean *hopfield.Pattern, rate float64, where func(x, y int) bool) *hopfield.Pattern {
	noisy := noise.Add(clean, noise.Flip, rate, 1)
	return picture(clean.Width(), clean.Height(), func(x, y int) bool {
		return where(x, y) && noisy.Ink(x, y) || !where(x, y) && clean.Ink(x, y)
	})
}

// changesOutside counts the pixels that differ where where is false.
func changesOutside(a, b *hopfield.Pattern, where func(x, y int) bool) int {
	changed := func(x, y int) bool { return !where(x, y) && a.Ink(x, y) != b.Ink(x, y) }
	return picture(a.Width(), a.Height(), changed).InkCount()
}

const figures = "652.89   106.38   985.60   "

func TestMeasureFindsEvenFlips(t *testing.T) {
	page := textPage(t, 1000, 800, 56, sentence)
	negative := page.Clone()
	negative.Invert()
	flipped := func(rate float64) *hopfield.Pattern { return noise.Add(page, noise.Flip, rate, 1) }
	specked, heavy := noise.Add(page, noise.Specks, 0.02, 1), flipped(0.05)
	for name, test := range map[string]struct {
		noisy *hopfield.Pattern
		want  Noise
	}{
		"0.1%":             {flipped(0.001), Flips(0.001)},
		"1%":               {flipped(0.01), Flips(0.01)},
		"10%":              {flipped(0.1), Flips(0.1)},
		"35%":              {flipped(0.35), Flips(0.35)},
		"white on black":   {noise.Add(negative, noise.Flip, 0.05, 1), Flips(0.05)},
		"ink only":         {oneSided(page, 0.05, true), Noise{InkAdded: 0.05}},
		"specks and flips": {noise.Add(specked, noise.Flip, 0.02, 1), Flips(0.02)},
		"a clean border":   {picture(1200, 1000, func(x, y int) bool { return heavy.Ink(x-100, y-100) }), Flips(0.05)},
	} {
		got, _ := meanNoise(findRegions(test.noisy))
		near := func(got, want float64) bool { return math.Abs(got-want) <= 0.25*want }
		if !near(got.InkAdded, test.want.InkAdded) || !near(got.InkLost, test.want.InkLost) {
			t.Errorf("%s: measured %v, want %v", name, got, test.want)
		}
	}
}

func TestMeasureFindsNoneOnCleanPictures(t *testing.T) {
	pictures := delicatePictures(t)
	pictures["one pixel"], pictures["nothing"] = hopfield.MustParsePattern("#"), hopfield.NewPattern(0, 0)
	pictures["a lone dot"] = picture(28, 28, func(x, y int) bool { return x == 9 && y == 9 })
	pictures["a clock's ticks"] = picture(64, 64, func(x, y int) bool {
		radius, angle := cmplx.Polar(complex(float64(x)-31.5, float64(y)-31.5))
		return math.Abs(radius-24) < 1.5 && math.Abs(math.Remainder(angle, math.Pi/6)) < 0.05
	})
	for _, kind := range []noise.Kind{noise.Flip, noise.Specks} {
		points := noise.Add(hopfield.NewPattern(500, 300), kind, 0.008, 1)
		pictures["a scatter plot of "+kind.String()] = picture(640, 400, func(x, y int) bool {
			return points.Ink(x-70, y-50)
		})
	}
	text := textPage(t, 800, 600, 28, sentence)
	pictures["specks"] = noise.Add(text, noise.Specks, 0.02, 1)
	for _, shade := range []float64{0.03, 0.2} {
		grain := noise.Add(hopfield.NewPattern(800, 600), noise.Flip, shade, 1)
		cell := inside(image.Rect(40, 130, 760, 300))
		pictures[fmt.Sprint("text on a shade of ", shade)] = picture(800, 600, func(x, y int) bool {
			return text.Ink(x, y) || cell(x, y) && grain.Ink(x, y)
		})
	}
	ledger, grain := textPage(t, 800, 600, 16, figures), noise.Add(hopfield.NewPattern(800, 600), noise.Flip, 0.1, 1)
	pictures["shaded rows"] = picture(800, 600, func(x, y int) bool {
		return ledger.Ink(x, y) || y/64%2 == 1 && grain.Ink(x, y)
	})
	for name, clean := range pictures {
		if got, err := Measure(clean); got != nil || err != nil {
			t.Errorf("%s: measured %v", name, got)
		}
	}
}

func TestAGrainyBarChangesNothing(t *testing.T) {
	for _, size := range []float64{12, 20} {
		ledger := textPage(t, 900, 500, size, figures)
		for _, shade := range []float64{0.05, 0.2, 0.5, 0.8, 0.95} {
			grain := noise.Add(hopfield.NewPattern(900, 500), noise.Flip, shade, 1)
			for _, bar := range []image.Rectangle{image.Rect(60, 101, 840, 163), image.Rect(30, 20, 90, 480)} {
				page := picture(900, 500, func(x, y int) bool {
					return inside(bar)(x, y) && grain.Ink(x, y) || !inside(bar)(x, y) && ledger.Ink(x, y)
				})
				if result := mustRecall(t, Builtin(), page, Options{}); !result.Pattern.Equal(page) {
					t.Errorf("size %v, shade %v at %v: changed in %v", size, shade, bar, result.Regions)
				}
			}
		}
	}
}

func TestBandsAndPatchesAreCleanedToTheirEdges(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes under emulation")
	}
	clean := textPage(t, 1100, 600, 22, sentence)
	for _, area := range []image.Rectangle{
		image.Rect(0, 201, 1100, 333), image.Rect(333, 0, 610, 600),
		image.Rect(171, 99, 703, 411), image.Rect(0, 0, 1100, 25),
	} {
		for _, rate := range []float64{0.01, 0.05, 0.2} {
			noisy := flipsWithin(clean, rate, inside(area))
			result := mustRecall(t, Builtin(), noisy, Options{})
			told := mustRecall(t, Builtin(), noisy, Options{Noise: new(Flips(rate))}).Pattern.
				Crop(area).Distance(clean.Crop(area))
			if left := result.Pattern.Distance(clean); left > told+noisy.Distance(clean)/50 {
				t.Errorf("%v, %v: %d errors are left, and %d when told the rate", area, rate, left, told)
			}
			if changed := changesOutside(result.Pattern, clean, inside(area)); changed > 0 {
				t.Errorf("%v, %v: %d pixels outside it changed, in %v", area, rate, changed, result.Regions)
			}
			share := float64(area.Dx()*area.Dy()) / float64(clean.Len())
			if math.Abs(result.Share/share-1) > 0.05 || math.Abs(result.Noise.InkAdded/rate-1) > 0.15 {
				t.Errorf("%v, %v: found %v on %.3f of the page, want %.3f",
					area, rate, result.Noise, result.Share, share)
			}
		}
	}
}

func TestARoundPatchIsCleaned(t *testing.T) {
	clean := textPage(t, 800, 600, 28, sentence)
	within := func(radius float64) func(x, y int) bool {
		return func(x, y int) bool { return math.Hypot(float64(x-400), float64(y-300)) < radius }
	}
	noisy := flipsWithin(clean, 0.05, within(200))
	restored := mustRecall(t, Builtin(), noisy, Options{}).Pattern
	if before, after := noisy.Distance(clean), restored.Distance(clean); 5*after > before {
		t.Errorf("%d errors of %d are left", after, before)
	}
	if changed := changesOutside(restored, clean, within(232)); changed > 0 {
		t.Errorf("%d pixels changed far from it", changed)
	}
}

func TestFlipsAroundALargePictureAreCleaned(t *testing.T) {
	text, code := textPage(t, 800, 600, 28, sentence), noise.Add(hopfield.NewPattern(800, 600), noise.Flip, 0.5, 2)
	inCode := inside(image.Rect(100, 150, 700, 520))
	clean := picture(800, 600, func(x, y int) bool {
		return inCode(x, y) && code.Ink(x, y) || !inCode(x, y) && text.Ink(x, y)
	})
	noisy := noise.Add(clean, noise.Flip, 0.03, 1)
	restored := mustRecall(t, Builtin(), noisy, Options{}).Pattern
	before, after := changesOutside(noisy, clean, inCode), changesOutside(restored, clean, inCode)
	if 5*after > before {
		t.Errorf("%d errors of %d are left around the picture", after, before)
	}
	if within := image.Rect(116, 166, 684, 504); !restored.Crop(within).Equal(noisy.Crop(within)) {
		t.Error("the picture changed")
	}
}

func TestEachRegionHasItsOwnRate(t *testing.T) {
	band := inside(image.Rect(0, 200, 800, 390))
	noisy := flipsWithin(textPage(t, 800, 600, 28, sentence), 0.15, band)
	noisy = flipsWithin(noisy, 0.01, func(x, y int) bool { return !band(x, y) })
	result := mustRecall(t, Builtin(), noisy, Options{Workers: 3})
	for _, r := range result.Regions {
		want := 0.01
		if band(r.Bounds.Min.X, (r.Bounds.Min.Y+r.Bounds.Max.Y)/2) {
			want = 0.15
		}
		if math.Abs(r.Noise.InkAdded/want-1) > 0.1 {
			t.Errorf("%v, want %v", r, Flips(want))
		}
	}
	if result.Share < 0.99 || result.Share > 1 {
		t.Errorf("the regions cover %v of the page", result.Share)
	}
}

func TestNoiseString(t *testing.T) {
	for want, n := range map[string]Noise{"none": {}, "5% flips": Flips(0.05), "0.12% ink added": {InkAdded: 0.0012}} {
		if got := n.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
