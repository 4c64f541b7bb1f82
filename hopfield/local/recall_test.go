package local

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/isa"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

func mustRecall(tb testing.TB, n *Network, noisy *hopfield.Pattern, options Options) Result {
	tb.Helper()
	result, err := n.Recall(tb.Context(), noisy, options)
	if err != nil {
		tb.Fatal(err)
	}
	padded := result.Pattern.Clone()
	if padded.ClearPadding(); !padded.Equal(result.Pattern) {
		tb.Fatal("recall set pad bits")
	}
	return result
}

// forget drops the integer layers, which were built for one instruction set.
func forget() {
	for _, family := range builtin {
		family().byBlend.Clear()
	}
}

func TestRecallRemovesMostErrors(t *testing.T) {
	clean := textPage(t, 401, 251, 32, sentence)
	for name, noisy := range map[string]*hopfield.Pattern{
		"1% flips":  noise.Add(clean, noise.Flip, 0.01, 1),
		"20% flips": noise.Add(clean, noise.Flip, 0.2, 1),
		"ink only":  oneSided(clean, 0.1, true),
	} {
		for _, options := range []Options{{}, {Effort: Fast}, {Effort: Best}, {Update: hopfield.Async}} {
			before, after := noisy.Distance(clean), mustRecall(t, Builtin(), noisy, options).Pattern.Distance(clean)
			if 5*after > before {
				t.Errorf("%s, %v, %v: %d errors of %d are left", name, options.Effort, options.Update, after, before)
			}
		}
	}
}

func TestRecallIsTheSameOnEveryPathAndWorkerCount(t *testing.T) {
	defer forget()
	noisy := noise.Add(textPage(t, 1101, 271, 20, sentence), noise.Flip, 0.08, 1)
	for _, options := range []Options{{}, {Effort: Fast, Update: hopfield.Async, Seed: 7}} {
		want := mustRecall(t, Builtin(), noisy, options).Pattern
		isa.Each(func(level isa.Level) {
			forget()
			options.Workers = 1 + int(level)
			if got := mustRecall(t, Builtin(), noisy, options).Pattern; !got.Equal(want) {
				t.Errorf("%v, %+v: %d pixels differ", level, options, got.Distance(want))
			}
		})
	}
}

func TestRecallDoesNotDependOnTheImageBefore(t *testing.T) {
	level, options := Flips(0.2), Options{Workers: 1}
	options.Noise = &level
	for seed := range uint64(30) {
		noisy := noise.Add(hopfield.NewPattern(49+int(seed%4), 80), noise.Flip, 0.2, seed)
		after := func(ink bool) *hopfield.Pattern {
			mustRecall(t, Builtin(), picture(200, 80, func(_, _ int) bool { return ink }), options)
			return mustRecall(t, Builtin(), noisy, options).Pattern
		}
		if !after(true).Equal(after(false)) {
			t.Fatalf("seed %d: the result depends on what the worker did last", seed)
		}
	}
}

func TestTilesLeaveNoSeams(t *testing.T) {
	level := Flips(0.1)
	noisy := noise.Add(textPage(t, 1400, 400, 12, sentence), noise.Flip, 0.1, 1)
	// Four tiles of the page meet in the middle of this part, which is one tile itself.
	part, middle := image.Rect(896, 128, 1152, 384), image.Rect(64, 64, 192, 192)
	whole := mustRecall(t, Builtin(), noisy, Options{Noise: &level}).Pattern.Crop(part).Crop(middle)
	alone := mustRecall(t, Builtin(), noisy.Crop(part), Options{Noise: &level}).Pattern.Crop(middle)
	if !whole.Equal(alone) {
		t.Errorf("%d pixels differ", whole.Distance(alone))
	}
}

func TestWatchingChangesNothing(t *testing.T) {
	noisy := noise.Add(textPage(t, 300, 200, 24, sentence), noise.Flip, 0.1, 1)
	for _, update := range []hopfield.Update{hopfield.Sync, hopfield.Async} {
		var states []*hopfield.Pattern
		want := mustRecall(t, Builtin(), noisy, Options{Update: update, Effort: Best})
		got := mustRecall(t, Builtin(), noisy, Options{Update: update, Effort: Best, RecordEnergy: true,
			Observe: func(_ int, state *hopfield.Pattern) { states = append(states, state) }})
		if !got.Pattern.Equal(want.Pattern) || len(states) != 3 || !states[0].Equal(noisy) ||
			!states[2].Equal(want.Pattern) {
			t.Errorf("%v: %d pixels differ, in %d states", update, got.Pattern.Distance(want.Pattern), len(states))
		}
		if slices.Reverse(got.Energy); len(got.Energy) != 3 || !slices.IsSorted(got.Energy) {
			t.Errorf("%v: energies, last first: %v", update, got.Energy)
		}
	}
}

func TestMaxStepsOnlyStopsEarly(t *testing.T) {
	noisy := noise.Add(textPage(t, 200, 150, 24, sentence), noise.Flip, 0.1, 1)
	for limit, want := range map[int]int{0: 2, 1: 1, 99: 2} {
		if got := mustRecall(t, Builtin(), noisy, Options{Effort: Best, MaxSteps: limit}).Steps; got != want {
			t.Errorf("MaxSteps %d took %d steps, want %d", limit, got, want)
		}
	}
}

func TestAsyncFollowsItsSeed(t *testing.T) {
	noisy := noise.Add(textPage(t, 200, 150, 24, sentence), noise.Flip, 0.2, 1)
	with := func(seed uint64) *hopfield.Pattern {
		return mustRecall(t, Builtin(), noisy, Options{Update: hopfield.Async, Seed: seed}).Pattern
	}
	if first := with(1); !first.Equal(with(1)) || first.Equal(with(2)) {
		t.Error("want the same result for a seed, and another for another")
	}
}

func TestThinLinesAndLoneDotsSurviveSkipping(t *testing.T) {
	for name, ink := range map[string]func(x, y int) bool{
		"level":    func(_, y int) bool { return y%97 == 40 },
		"upright":  func(x, _ int) bool { return x%97 == 40 },
		"diagonal": func(x, y int) bool { return (x+y)%97 == 40 },
		"dots":     func(x, y int) bool { return x%97 < 3 && y%97 < 3 && min(x, y) > 3 },
	} {
		clean, level := picture(500, 400, ink), Flips(0.03)
		for effort, percent := range map[Effort]int{Default: 93, Fast: 85} {
			noisy := noise.Add(clean, noise.Flip, 0.03, 1)
			restored := mustRecall(t, Builtin(), noisy, Options{Effort: effort, Noise: &level}).Pattern
			kept := picture(500, 400, func(x, y int) bool { return clean.Ink(x, y) && restored.Ink(x, y) })
			if 100*kept.InkCount() < percent*clean.InkCount() {
				t.Errorf("%s, %v: %d of %d pixels are left", name, effort, kept.InkCount(), clean.InkCount())
			}
		}
	}
}

func TestDelicatePicturesAreNeverMadeWorse(t *testing.T) {
	for name, clean := range delicatePictures(t) {
		for _, rate := range []float64{0, 0.005, 0.02, 0.1} {
			for _, effort := range []Effort{Default, Fast} {
				noisy := noise.Add(clean, noise.Flip, rate, 1)
				result := mustRecall(t, Builtin(), noisy, Options{Effort: effort})
				if before, after := noisy.Distance(clean), result.Pattern.Distance(clean); after > before+before/20 {
					t.Errorf("%s, %v flips, %v: %d errors became %d (measured %v)",
						name, rate, effort, before, after, result.Noise)
				}
			}
		}
	}
}

func TestGrainThatNoiseCannotExplainIsSpared(t *testing.T) {
	random, grainy := rand.New(rand.NewPCG(1, 1)), image.Rect(128, 128, 256, 192)
	clean := picture(512, 384, func(x, y int) bool { return image.Pt(x, y).In(grainy) && random.IntN(25) == 0 })
	noisy := noise.Add(clean, noise.Flip, 0.01, 1)
	result := mustRecall(t, Builtin(), noisy, Options{Noise: new(Flips(0.01))})
	if result.Spared != 2 || !result.Pattern.Crop(grainy).Equal(noisy.Crop(grainy)) ||
		result.Pattern.InkCount() > noisy.Crop(grainy).InkCount()+50 {
		t.Errorf("spared %d regions and left %d pixels of ink, want the 2 grainy ones alone",
			result.Spared, result.Pattern.InkCount())
	}
}

func TestDottedLinesKeepTheirDotsAtAnySlant(t *testing.T) {
	for _, step := range [][2]float64{{10.5, 0}, {0, 9}, {7.3, 5.1}, {-4, 11.7}} {
		clean, dots := hopfield.NewPattern(900, 700), []image.Rectangle(nil)
		for i := range 12 * 40 {
			line, along := float64(i/40), float64(i%40)
			at := image.Pt(int(450+along*step[0]-line*2.5*step[1]), int(130+along*step[1]+line*2.5*step[0]))
			dots = append(dots, image.Rectangle{at, at.Add(image.Pt(2, 2))})
			for j := range 4 {
				clean.Set(at.X+j%2, at.Y+j/2, true)
			}
		}
		noisy := noise.Add(clean, noise.Flip, 0.02, 1)
		for _, effort := range []Effort{Default, Fast} {
			restored := mustRecall(t, Builtin(), noisy, Options{Effort: effort}).Pattern
			lost := 0
			for _, dot := range dots {
				if dot.In(clean.Bounds()) && restored.Crop(dot).InkCount() == 0 {
					lost++
				}
			}
			if left := restored.Distance(clean); 30*lost > len(dots) || 20*left > noisy.Distance(clean) {
				t.Errorf("step %v, %v: %d dots of %d are lost, and %d errors left", step, effort, lost, len(dots), left)
			}
		}
	}
}

func TestRecallTakesAnySize(t *testing.T) {
	level := Flips(0.2)
	for _, size := range []image.Point{{0, 0}, {1, 1}, {1, 70}, {63, 2}, {64, 3}, {65, 5}, {1025, 1}} {
		black := picture(size.X, size.Y, func(_, _ int) bool { return true })
		options := Options{Noise: &level, Effort: Best, Update: hopfield.Async, RecordEnergy: true}
		if got := mustRecall(t, Builtin(), black, options).Pattern; !got.Equal(black) {
			t.Errorf("%v: solid ink became\n%v", size, got)
		}
	}
}

func TestRecallRefuses(t *testing.T) {
	page, half := hopfield.NewPattern(9, 9), Flips(0.5)
	for _, options := range []Options{{Effort: 9}, {Update: hopfield.Partial}, {MaxSteps: -1}, {Noise: &half}} {
		if _, err := Builtin().Recall(t.Context(), page, options); err == nil {
			t.Errorf("%+v: no error", options)
		}
	}
	if _, err := Builtin().Recall(t.Context(), nil, Options{}); err == nil {
		t.Error("no page: no error")
	}
	if _, err := (*Network)(nil).Recall(t.Context(), page, Options{}); err == nil {
		t.Error("no network: no error")
	}
	if _, err := Measure(nil); err == nil {
		t.Error("measuring no page: no error")
	}
	if _, _, err := Train(t.Context(), []*hopfield.Pattern{page, nil}, TrainOptions{}); err == nil {
		t.Error("training on no page: no error")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Builtin().Recall(ctx, page, Options{Noise: &Noise{InkAdded: 0.1}}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

// BenchmarkRecall measures and cleans a fax page of text with 5% flips, on one core.
func BenchmarkRecall(b *testing.B) {
	defer forget()
	noisy := noise.Add(textPage(b, 1728, 2376, 30, sentence), noise.Flip, 0.05, 1)
	isa.Each(func(level isa.Level) {
		forget()
		for _, options := range []Options{{Effort: Fast}, {}, {Update: hopfield.Async}, {Effort: Best}} {
			options.Workers = 1
			b.Run(fmt.Sprintf("%v/%v/%v", options.Effort, options.Update, level), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					mustRecall(b, Builtin(), noisy, options)
				}
			})
		}
	})
}
