package layered_test

import (
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/marks"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

func despeckle(t *testing.T, page *hopfield.Pattern, strength layered.Strength) layered.Despeckled {
	t.Helper()
	result, err := layered.Builtin().Despeckle(t.Context(), page, layered.Options{Strength: strength})
	if err != nil {
		t.Fatal(err)
	}
	if result.Pixels != page.Distance(result.Pattern) {
		t.Fatalf("%d pixels changed, but %d are reported", page.Distance(result.Pattern), result.Pixels)
	}
	return result
}

func ledger(size float64) *hopfield.Pattern {
	return cover(size, slices.Repeat([]string{"652.89    107.30    998.15    441.06    3.75    " +
		"280.44    61.90"}, 20)...).Threshold(0.5)
}

// dots draws round dots at the given places.
func dots(radius float64, count int, at func(i int) (x, y float64)) *hopfield.Pattern {
	p := hopfield.NewPattern(width, height)
	for i := range count {
		x, y := at(i)
		for j := range 15 * 15 {
			if dx, dy := j%15-7, j/15-7; distance(dx, dy, 0, 0) <= radius {
				p.Set(int(x)+dx, int(y)+dy, true)
			}
		}
	}
	return p
}

func TestCleanContentIsUntouched(t *testing.T) {
	needsKernels(t)
	random := sampler()
	tones := texture.NewRect(width, height).Fill(func(x, y int) float32 {
		return float32(0.5 + 0.46*math.Sin(float64(x)/60)*math.Cos(float64(y)/50))
	})
	grainy := where(func(x, y int) bool {
		return y > 20 && y < 80 && x > 30 && x < 600 &&
			random.Chance(0.8)
	}).Threshold(0.5)
	belowBar := marks.AndNot(ledger(16), where(func(_, y int) bool { return y < 103 }).Threshold(0.5))
	axes := where(func(x, y int) bool {
		return x/2 == 20 && y > 20 && y < 370 ||
			y/2 == 184 && x > 40 && x < 610
	}).Threshold(0.5)
	anywhere := func(int) (x, y float64) { return random.Between(20, width-20), random.Between(20, height-20) }
	for name, page := range map[string]*hopfield.Pattern{
		"text":           prose(24, 12).Threshold(0.5),
		"small text":     prose(13, 20).Threshold(0.5),
		"white on black": marks.Not(prose(24, 12).Threshold(0.5)),
		"decimal points": ledger(18),
		"accents":        cover(26, "très déjà naïve; über größer año… příliš", "«où?» ¡sí! i.j: 3·4 ÿ").Threshold(0.5),
		"leaders":        cover(20, slices.Repeat([]string{"Index " + strings.Repeat(". ", 42) + "17"}, 10)...).Threshold(0.5),
		"a grainy bar":   marks.Or(grainy, belowBar),
		"dithering":      hopfield.Dither(tones.Gray()),
		"a halftone": where(func(x, y int) bool {
			return math.Cos(float64(x+y)*0.7)+math.Cos(float64(x-y)*0.7) > 2-4*float64(tones.At(x, y))
		}).Threshold(0.5),
		"a matrix code": where(func(x, y int) bool {
			return x > 200 && x < 380 && y > 100 && y < 280 && (x/3*7919+y/3*y/3*104729+x/3*(y/3)*31)%97 < 48
		}).Threshold(0.5),
		"slanted dotted lines": dots(1.5, 6*60, func(i int) (x, y float64) {
			sin, cos := math.Sincos(0.1 + 0.23*float64(i/60))
			return 20 + 45*float64(i/60) + 9*float64(i%60)*cos, 20 + 9*float64(i%60)*sin
		}),
		"a scatter plot": marks.Or(axes, dots(3, 220, func(int) (x, y float64) {
			x = random.Between(70, 580)
			return x, 320 - 0.4*x + 30*random.NormFloat64()
		})),
		"a map of towns": marks.Or(dots(2.5, 25, anywhere), dots(5, 15, anywhere)),
		"lit windows in a dark picture": marks.AndNot(
			where(func(x, y int) bool { return x > 200 && x < 500 && y > 80 && y < 320 }).Threshold(0.5),
			noise.Add(hopfield.NewPattern(width, height), noise.Specks, 0.03, 1)),
		"Braille": dots(3.5, 1200, func(i int) (x, y float64) {
			cell := i / 6
			return float64(30 + cell%20*30 + i%2*12 + random.IntN(2)*1000), float64(30 + cell/20*50 + i%6/2*12)
		}),
	} {
		if got := despeckle(t, page, layered.Normal); got.Pixels > 0 {
			t.Errorf("%s: %d pixels in %d marks were removed", name, got.Pixels, got.Marks)
		}
	}
}

func TestDirtGoesAndStopsStay(t *testing.T) {
	needsKernels(t)
	text, random := prose(28, 7).Threshold(0.5), sampler()
	specked := noise.Add(text, noise.Specks, 0.01, 1)
	band := where(func(_, y int) bool { return y > 100 && y < 220 }).Threshold(0.5)
	blotches := texture.NewRect(width, height).Clouds(random.Rand, 6, 2, 0.5).Threshold(2.3)
	for name, c := range map[string]struct {
		clean, dirty *hopfield.Pattern
		mostLeft     float64
	}{
		"specks":             {text, specked, 0.15},
		"specks over a band": {text, marks.Or(marks.And(specked.Clone(), band), text), 0.25},
		"blotches":           {text, marks.Or(blotches, text), 0.25},
	} {
		for _, negative := range []bool{false, true} {
			page := c.dirty
			if negative {
				page = marks.Not(page)
			}
			got := despeckle(t, page, layered.Normal).Pattern
			if negative {
				got.Invert()
			}
			before, after := marksLost(c.clean, c.dirty), marksLost(c.clean, got)
			lost := marks.AndNot(c.clean.Clone(), got).InkCount()
			if float64(after) > c.mostLeft*float64(before) || marksLost(got, c.clean) > 1 || lost > 20 {
				t.Errorf("%s, negative %v: %d of %d stray marks are left; %d marks and %d pixels of the text are lost",
					name, negative, after, before, marksLost(got, c.clean), lost)
			}
		}
	}
}

func TestSmallPrintKeepsItsDotsAmongSpecks(t *testing.T) {
	needsKernels(t)
	text := prose(18, 14).Threshold(0.5)
	dirty := noise.Add(text, noise.Specks, 0.01, 1)
	if lost, all := marksLost(despeckle(t, dirty, layered.Normal).Pattern, text), len(marks.Find(text).Marks); 100*lost > all {
		t.Errorf("%d of %d marks were lost", lost, all)
	}
}

func TestDustIsNoReasonToRemoveAStop(t *testing.T) {
	needsKernels(t)
	line := cover(40, "Yours truly")
	stop := dots(3.5, 1, func(int) (x, y float64) { return 275, 67 })
	dust := dots(0, 60, func(i int) (x, y float64) { return float64(i * 97 % 600), float64(100 + i*53%120) })
	got := despeckle(t, marks.Or(marks.Or(line.Threshold(0.5), stop), dust), layered.Normal).Pattern
	if marksLost(got, stop) > 0 || marksLost(got, dust) < 50 {
		t.Errorf("%d stops and %d of 60 specks went", marksLost(got, stop), marksLost(got, dust))
	}
}

func TestStrengthsRemoveMoreInTurn(t *testing.T) {
	needsKernels(t)
	page := marks.Or(texture.NewRect(width, height).Clouds(sampler().Rand, 8, 2, 0.5).Threshold(2),
		prose(28, 7).Threshold(0.5))
	last := -1
	for _, strength := range []layered.Strength{layered.Off, layered.Gentle, layered.Normal, layered.Strong} {
		got := despeckle(t, page, strength)
		if got.Pixels <= last || strength == layered.Off && got.Pixels > 0 {
			t.Errorf("%v removes %d pixels, after %d", strength, got.Pixels, last)
		}
		last = got.Pixels
	}
}

func TestFarDirtChangesNothing(t *testing.T) {
	needsKernels(t)
	near := noise.Add(ledger(18), noise.Specks, 0.002, 1)
	left, right := image.Rect(0, 0, 330, height), where(func(x, _ int) bool { return x > 500 }).Threshold(0.5)
	far := marks.Or(marks.And(noise.Add(near, noise.Specks, 0.1, 2), right), near)
	a, b := despeckle(t, near, layered.Normal).Pattern.Crop(left), despeckle(t, far, layered.Normal).Pattern.Crop(left)
	if !a.Equal(b) {
		t.Errorf("%d pixels depend on dirt far away", a.Distance(b))
	}
}

func TestClearBorders(t *testing.T) {
	text := prose(24, 12).Threshold(0.5)
	margins := where(func(x, y int) bool { return x < 36+y/50 || y > 385-x/100 || x > 633 }).Threshold(0.5)
	rule := where(func(_, y int) bool { return y/2 == 12 }).Threshold(0.5)
	content := marks.Or(text.Clone(), rule)
	page := marks.Or(
		marks.AndNot(margins.Clone(), noise.Add(hopfield.NewPattern(width, height), noise.Specks, 0.01, 1)), content)
	got := layered.ClearBorders(page)
	if left := marks.AndNot(marks.And(got.Clone(), margins), marks.Grow(content, 4)).InkCount(); left > margins.InkCount()/100 {
		t.Errorf("%d of %d pixels of the margins are left", left, margins.InkCount())
	}
	if lost := marks.AndNot(marks.AndNot(content.Clone(), marks.Grow(margins, 1)), got).InkCount(); lost > 0 {
		t.Errorf("%d pixels of the text are lost", lost)
	}
	banner := marks.AndNot(where(func(_, y int) bool { return y < 90 }).Threshold(0.5), prose(24, 1).Threshold(0.5))
	letters := marks.And(marks.Grow(prose(24, 1).Threshold(0.5), 3), banner)
	if lost := marks.AndNot(letters, layered.ClearBorders(banner)).InkCount(); lost > 0 {
		t.Errorf("white letters in a black band lost %d pixels of their ground", lost)
	}
	for name, page := range map[string]*hopfield.Pattern{
		"no margins": content, "white on black": marks.Not(text), "empty": hopfield.NewPattern(0, 0),
	} {
		if !layered.ClearBorders(page).Equal(page) {
			t.Errorf("%s: the page changed", name)
		}
	}
}
