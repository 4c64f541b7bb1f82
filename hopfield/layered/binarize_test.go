package layered_test

import (
	"context"
	"errors"
	"image"
	"math"
	"testing"

	"github.com/disintegration/imaging"
	"gonum.org/v1/gonum/stat"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/damage"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/isa"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

func binarize(t *testing.T, tones *image.Gray, options layered.Options) layered.Binarized {
	t.Helper()
	result, err := layered.Builtin().Binarize(t.Context(), tones, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// needsKernels skips a test of what the weights have learned where recall is slow, since all paths give the same
// pixels.
func needsKernels(t *testing.T) {
	if testing.Short() {
		t.Skip("recalls many pages")
	}
}

func TestBinarizeKeepsContent(t *testing.T) {
	needsKernels(t)
	text, few, blank := prose(24, 12), prose(24, 2), texture.NewRect(width, height)
	inBand := func(x, y int) bool { return y >= 100 && y < 138 && x > 25 && x < 625 }
	band := where(inBand)
	fading := func(x, _ int) float64 { return 70 + 180*float64(x)/width }
	rules := where(func(_, y int) bool { return y%36 < 3 && y > 30 })
	shapes := union(few, where(func(x, y int) bool {
		return distance(x, y, 480, 260) < 90 || image.Pt(x, y).In(image.Rect(50, 190, 300, 330))
	}))
	table := where(func(x, y int) bool { return (x+20)%70 < 3 || (y+20)%50 < 3 })
	back := prose(24, 12).Mirror().Blur(1.5)
	ghost := func(x, y int) float64 { return 230 * (1 - 0.2*float64(back.At(x, y))) }
	panel := text.Clone().Map(func(i int, v float32) float32 { return v + band.Values[i]*(1-2*v) })
	onPanel := func(ground float64) *image.Gray {
		return inked(panel, even(240), func(x, y int) float64 { return 0.9 - float64(band.At(x, y))*(0.9-ground) })
	}
	negative := text.Clone().Map(func(_ int, v float32) float32 { return 1 - v })
	heading := cover(64, "Deed of sale", "for the mill", "in 1874")
	inside := heading.Blur(1.2)
	frame := where(func(x, y int) bool { return inBand(x, y) && (!inBand(x, y-2) || !inBand(x, y+2)) })
	hairlines := where(func(x, y int) bool { return (x+2*y)%90 < 2 && y < 200 || x%14 < 2 && y%40 < 2 && y > 220 })
	for name, c := range map[string]struct {
		want  texture.Field
		tones *image.Gray
	}{
		"a soft shadow": {text, inked(text, fading, even(0.7))},
		"a hard shadow": {text, inked(
			text, func(x, y int) float64 { return 170 - 65*math.Tanh(float64(5*x+2*y-2000)/20) }, even(0.8))},
		"a stain": {text, inked(
			text, func(x, y int) float64 { return 175 + 50*math.Tanh(distance(x, y, 300, 200)/4-25) }, even(0.7))},
		"faint print": {text, inked(text, even(235), even(0.22))},
		"ten bits stored in sixteen": {text, text.Blur(0.6).Map(func(_ int, v float32) float32 {
			return (3.4 - 3*v) / 255
		}).AddGrain(sampler().Rand, 0.1/255, 1).Gray()},
		"faded, soft print":       {text, inked(text.Blur(1), even(235), even(0.2))},
		"faded print upside down": {text.Turn(180), inked(text.Turn(180).Blur(1), even(235), even(0.2))},
		"faded print below black": {text, inked(text.Blur(0.6), even(235), func(_, y int) float64 {
			return 0.55 - math.Copysign(0.35, float64(y-135))
		})},
		"letters with pale feet": {text, inked(text, even(235), func(_, y int) float64 {
			return 0.6 - math.Copysign(0.27, float64((y+6)%36)-17.5)
		})},
		"pale strokes with a dark rim": {heading, inked(heading, even(220), func(x, y int) float64 {
			return 0.22 + 0.03*math.Sin(float64(x+2*y)/3) + 0.4*float64(1-inside.At(x, y))
		})},
		"ruled, shaded cells": {union(text, frame), inked(
			union(text, frame), func(x, y int) float64 { return 240 - 105*float64(band.At(x, y)) }, even(0.85))},
		"grey print below black": {text, inked(text, even(235), func(_, y int) float64 {
			return 0.6 - math.Copysign(0.3, float64(y-207))
		})},
		"grey print between black rules": {union(text, rules), inked(union(text, rules), even(240), func(x, y int) float64 {
			return 0.4 + 0.5*float64(max(rules.At(x, y-1), rules.At(x, y), rules.At(x, y+1)))
		})},
		"a shaded cell": {text, inked(
			text, func(x, y int) float64 { return 240 - 120*float64(band.At(x, y)) }, even(0.9))},
		"a dark panel":             {panel, onPanel(0.8)},
		"a pale panel":             {panel, onPanel(0.42)},
		"white on black":           {negative, inked(negative, even(230), even(0.9))},
		"grey on black":            {negative, inked(negative, even(100), even(0.8))},
		"solid shapes":             {shapes, inked(shapes, even(235), even(0.9))},
		"hairlines and dots":       {hairlines, inked(hairlines, even(235), even(0.7))},
		"a close-up":               {cover(260, "Ag."), inked(cover(260, "Ag.").Blur(2), even(220), even(0.8))},
		"tiny print":               {prose(11, 30), inked(prose(11, 30), even(235), even(0.85))},
		"show-through beside text": {few, inked(few, ghost, even(0.85))},
		"show-through alone":       {blank, scanned(ghost)},
		"a table in a shadow":      {table, inked(table, fading, even(0.7))},
		"blank":                    {blank, scanned(even(235))},
		"blank in a shadow":        {blank, scanned(fading)},
	} {
		for _, fast := range []bool{false, true} {
			got := binarize(t, c.tones, layered.Options{Fast: fast})
			missing, excess := faults(got.Pattern, c.want.Threshold(0.5))
			// The small network may leave more, but it may not take more.
			if missing > 0.02 || excess > 0.03 && !fast || len(got.Pictures) > 0 {
				t.Errorf("%s, fast %v: %.1f%% of the ink is missing, %.1f%% in excess, and %d pictures",
					name, fast, 100*missing, 100*excess, len(got.Pictures))
			}
		}
	}
}

func TestOnlyPaleMirroredPrintGoes(t *testing.T) {
	needsKernels(t)
	back := prose(24, 12).Mirror()
	got := binarize(t, inked(back.Blur(1), even(235), even(0.2)), layered.Options{})
	if got.Pattern.InkCount() > 300 || len(got.Removals) == 0 || got.Removals[0].Box.Dx() < width/2 {
		t.Errorf("%d pixels of show-through are left, and the removals are %v", got.Pattern.InkCount(), got.Removals)
	}
	got = binarize(t, inked(back, even(235), even(0.7)), layered.Options{})
	if missing, _ := faults(got.Pattern, back.Threshold(0.5)); missing > 0.005 {
		t.Errorf("a film that was scanned from the wrong side lost %.1f%% of its ink", 100*missing)
	}
	mixed := prose(24, 12).Mirror()
	mixed.Paint(image.Rect(0, 172, width, 210), 0)
	line := cover(24, "", "", "", "", "received of the miller, twelve shillings in full")
	got = binarize(t, inked(union(mixed, line).Blur(1), even(235), even(0.2)), layered.Options{})
	if missing, _ := faults(got.Pattern, line.Threshold(0.5)); missing > 0.005 {
		t.Errorf("a faded line among show-through lost %.1f%% of its ink", 100*missing)
	}
	note, soft := cover(30, "", "", "", "            See folio 12"), back.Blur(1.2)
	ghost := func(x, y int) float64 { return 235 * (1 - 0.16*float64(soft.At(x, y))) }
	got = binarize(t, inked(note, ghost, even(0.25)), layered.Options{})
	if lost := marksLost(got.Pattern, note.Threshold(0.5)); lost > 0 {
		t.Errorf("a pale note among show-through lost %d marks", lost)
	}
}

func TestPicturesKeepTheirTones(t *testing.T) {
	needsKernels(t)
	area, few := image.Rect(120, 140, 520, 370), prose(24, 2)
	clouds := few.Clouds(sampler().Rand, 130, 5, 0.55)
	for name, picture := range map[string]func(x, y int) float64{
		"photograph": func(x, y int) float64 { return min(max(120+55*float64(clouds.At(x, y)), 10), 230) },
		"bar chart": func(x, y int) float64 {
			if bar := (x - area.Min.X) / 80; (x-area.Min.X)%80 < 60 && y > area.Min.Y+bar*3%5*35 {
				return 200 - 30*float64(bar)
			}
			return 240
		},
	} {
		tones := inked(few, func(x, y int) float64 {
			if image.Pt(x, y).In(area) {
				return picture(x, y)
			}
			return 240
		}, even(0.9))
		got := binarize(t, tones, layered.Options{})
		dots, levels := texture.FromPattern(got.Pattern).Blur(4), texture.FromGray(tones).Blur(4)
		var a, b []float64
		for i := range area.Dx() * area.Dy() {
			x, y := area.Min.X+i%area.Dx(), area.Min.Y+i/area.Dx()
			a, b = append(a, float64(dots.At(x, y))), append(b, float64(1-levels.At(x, y)))
		}
		top := image.Rect(0, 0, width, 110)
		missing, excess := faults(got.Pattern.Crop(top), few.Threshold(0.5).Crop(top))
		if likeness := stat.Correlation(a, b, nil); !(likeness > 0.95) || missing+excess > 0.01 {
			t.Errorf("%s: its tones correlate at %.2f, and the text above has %.1f%% of faults",
				name, likeness, 100*(missing+excess))
		}
	}
}

func light(ink texture.Field) *image.Gray {
	return ink.Clone().Map(func(_ int, v float32) float32 { return 1 - v }).Gray()
}

func TestTwoTonesAreCutAtTheirMidpoint(t *testing.T) {
	text := prose(20, 8)
	ring := texture.NewField(32).Fill(func(x, y int) float32 {
		return texture.Unit(float32(3 - math.Abs(distance(x, y, 15, 16)-10)))
	})
	bits := text.Threshold(0.5)
	for name, tones := range map[string]*image.Gray{
		"an icon": light(ring), "a screenshot": light(text), "light on dark": text.Gray(),
		"nearly two values": texture.NewRect(40, 30).Map(func(i int, _ float32) float32 { return float32(i*i%7%2*230+10+i%9) / 255 }).Gray(),
		"1-bit as JPEG":     damage.Compress(light(texture.FromPattern(bits)), 85),
	} {
		if got := binarize(t, tones, layered.Options{}); !got.Cut ||
			!got.Pattern.Equal(hopfield.Threshold(tones, 128)) {
			t.Errorf("%s was not cut at mid-grey", name)
		}
	}
	withGrey := text.Clone().Map(func(i int, v float32) float32 { return v * (1 - 0.65*float32(min(i/width/150, 1))) })
	if missing, _ := faults(binarize(t, light(withGrey), layered.Options{}).Pattern, bits); missing > 0.01 {
		t.Errorf("a screenshot with grey text lost %.1f%% of it", 100*missing)
	}
}

func TestScaleRecoversSmallPrint(t *testing.T) {
	needsKernels(t)
	text := prose(36, 8)
	small := texture.FromGray(light(text)).Resize(width/4, height/4, imaging.Box).Gray()
	got := binarize(t, small, layered.Options{Scale: 4})
	if got.Pattern.Size() != image.Pt(width, height) {
		t.Fatalf("the page is %v", got.Pattern.Size())
	}
	if missing, excess := faults(got.Pattern, text.Threshold(0.5)); missing+excess > 0.03 {
		t.Errorf("%.1f%% missing and %.1f%% in excess", 100*missing, 100*excess)
	}
	for size, want := range map[float64]bool{10: true, 28: false} {
		if got := binarize(t, inked(prose(size, 30), even(235), even(0.9)), layered.Options{}); got.BetterScale > 1 != want {
			t.Errorf("print of %v pixels: BetterScale is %d", size, got.BetterScale)
		}
	}
}

func TestDoubtPointsAtWhatWasNearlyWriting(t *testing.T) {
	needsKernels(t)
	few := prose(24, 2)
	if got := binarize(t, inked(few, even(235), even(0.9)), layered.Options{}); got.Doubt > 0.05 {
		t.Errorf("a clean page has a doubt of %.2f", got.Doubt)
	}
	// Somewhere between black and invisible, soft writing must be a close call.
	area, fades := image.Rect(0, 130, width, height), prose(24, 12).Blur(1.3)
	fades.Paint(image.Rect(0, 0, width, 135), 0)
	paper := func(x, y int) float64 { return 235 * (1 - 0.6*float64(x)/width*float64(fades.At(x, y))) }
	got := binarize(t, inked(few, paper, even(0.9)), layered.Options{})
	if got.Doubt < layered.NeedsALook || len(got.Removals) == 0 {
		t.Fatalf("fading text has a doubt of %.2f", got.Doubt)
	}
	for i, r := range got.Removals {
		if !r.Box.In(area) || i > 0 && r.Doubt > got.Removals[i-1].Doubt {
			t.Errorf("removal %d is %+v", i, r)
		}
	}
}

func TestBinarizeIsTheSameEverywhere(t *testing.T) {
	tones := noise.Stain(prose(20, 12).Threshold(0.5), 0.3, 1).SubImage(image.Rect(7, 20, 208, 151)).(*image.Gray)
	want := binarize(t, texture.FromGray(tones).Gray(), layered.Options{}).Pattern
	isa.Each(func(level isa.Level) {
		if got := binarize(t, tones, layered.Options{Update: hopfield.Async, Seed: 5, Workers: 3}); !got.Pattern.Equal(want) {
			t.Errorf("%v: %d pixels differ", level, got.Pattern.Distance(want))
		}
	})
}

func TestAnySizeAndBadArguments(t *testing.T) {
	for _, size := range []image.Point{{0, 0}, {1, 1}, {1, 70}, {70, 1}, {3, 3}, {9, 17}, {1700, 3}} {
		grain := texture.NewRect(size.X, size.Y).AddGrain(sampler().Rand, 0.2, 1)
		tones := grain.Map(func(_ int, v float32) float32 { return v + 0.5 }).Gray()
		if got := binarize(t, tones, layered.Options{}); got.Pattern.Size() != size {
			t.Errorf("%v came out as %v", size, got.Pattern.Size())
		}
	}
	n, page := layered.Builtin(), scanned(even(200))
	for _, options := range []layered.Options{{Scale: 9}, {Scale: -1}, {Update: hopfield.Partial}, {Strength: 7}} {
		if _, err := n.Binarize(t.Context(), page, options); err == nil {
			t.Errorf("%+v was taken", options)
		}
	}
	if _, err := n.Binarize(t.Context(), nil, layered.Options{}); err == nil {
		t.Error("a nil page was binarized")
	}
	if _, err := n.Despeckle(t.Context(), nil, layered.Options{}); err == nil {
		t.Error("a nil page was despeckled")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := n.Binarize(ctx, page, layered.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling, got %v", err)
	}
}

func TestTraceHasFallingEnergy(t *testing.T) {
	needsKernels(t)
	tones := noise.Stain(prose(20, 12).Threshold(0.5), 0.3, 1)
	trace, err := layered.Builtin().TraceTones(t.Context(), tones, layered.Options{})
	if err != nil || len(trace.Energy) != 2*len(trace.Layers)+1 {
		t.Fatalf("%d energies for %d layers: %v", len(trace.Energy), len(trace.Layers), err)
	}
	for i, energy := range trace.Energy[1:] {
		if energy >= trace.Energy[i] {
			t.Errorf("update %d raised the energy: %v", i+1, trace.Energy)
		}
	}
}

func BenchmarkBinarize(b *testing.B) {
	tones := noise.Stain(prose(28, 12).Resize(4*width, 4*height, imaging.Box).Threshold(0.5), 0.2, 1)
	for name, fast := range map[string]bool{"default": false, "fast": true} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(tones.Pix)))
			for b.Loop() {
				if _, err := layered.Builtin().Binarize(b.Context(), tones, layered.Options{Fast: fast, Workers: 1}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
