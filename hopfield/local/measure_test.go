package local

import (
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

func TestMeasureFindsTheNoise(t *testing.T) {
	page := textPage(t, 1000, 800, 56, sentence)
	negative := page.Clone()
	negative.Invert()
	flipped := func(rate float64) *hopfield.Pattern { return noise.Add(page, noise.Flip, rate, 1) }
	specked, heavy := noise.Add(page, noise.Specks, 0.02, 1), flipped(0.05)
	centres := noise.Add(hopfield.NewPattern(334, 267), noise.Flip, 0.018, 1)
	solid := picture(1000, 800, func(x, y int) bool { return page.Ink(x, y) || centres.Ink(x/3, y/3) })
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
		"paper only":       {oneSided(page, 0.05, false), Noise{InkLost: 0.05}},
		"specks":           {specked, Noise{Specks: 0.02}},
		"few specks":       {noise.Add(page, noise.Specks, 0.002, 1), Noise{Specks: 0.002}},
		"specks and flips": {noise.Add(specked, noise.Flip, 0.01, 1), Noise{0.01, 0.01, 0.02}},
		"solid specks":     {solid, Noise{Specks: 0.018}},
		"a clean border":   {picture(1200, 1000, func(x, y int) bool { return heavy.Ink(x-100, y-100) }), Flips(0.05)},
	} {
		got := Measure(test.noisy)
		near := func(got, want float64) bool { return math.Abs(got-want) <= 0.25*want }
		if !near(got.InkAdded, test.want.InkAdded) || !near(got.InkLost, test.want.InkLost) || !near(got.Specks, test.want.Specks) {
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
		pictures["a scatter plot of "+kind.String()] = picture(640, 400, func(x, y int) bool { return points.Ink(x-70, y-50) })
	}
	for name, clean := range pictures {
		if got := Measure(clean); got != (Noise{}) {
			t.Errorf("%s: measured %v", name, got)
		}
	}
}

func TestNoiseString(t *testing.T) {
	for want, n := range map[string]Noise{"none": {}, "5% flips": Flips(0.05), "0.12% ink added, 2% specks": {InkAdded: 0.0012, Specks: 0.02}} {
		if got := n.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
