package hopfield

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/isa"
)

var (
	nero = parseAll("#...#/##..#/#.#.#/#..##/#...#", "#####/#..../#####/#..../#####", "####./#...#/####./#..#./#...#",
		".###./#...#/#...#/#...#/.###.")
	abc = parseAll(".###./#...#/#####/#...#/#...#", "####./#...#/####./#...#/####.", ".####/#..../#..../#..../.####")
)

func TestRulesMatchTheTextbook(t *testing.T) {
	for _, rule := range rules {
		t.Run(rule.String(), func(t *testing.T) {
			random := seeded(1)
			for trial := range 60 {
				width, height, count := 2+random.IntN(12), 1+random.IntN(6), 1+random.IntN(45)
				if trial%10 == 0 {
					width, height = 63+trial/10%3, 2
				}
				refs := randomPatterns(random, count, width, height, 0.1+0.4*random.Float64())
				refs = append(refs, refs[0], flipped(random, refs[0], 1)) // a duplicate and an inverse
				n, book := must(New(rule, refs...)), newTextbook(t, rule, refs)
				if !mat.EqualApprox(must(n.Weights()), naiveWeights(t, rule, refs), 1e-9) {
					t.Fatalf("trial %d: the weights differ", trial)
				}
				for _, opts := range []Options{{Update: Sync}, {Update: Sequential}} {
					if trial%3 == 0 {
						opts.Unknown = flipped(random, NewPattern(width, height), 0.3)
					}
					if trial%6 == 0 {
						opts.Clamped = flipped(random, NewPattern(width, height), 0.3)
						for i, word := range opts.Unknown.words {
							opts.Clamped.words[i] &^= word
						}
					}
					followTextbook(t, n, book, flipped(random, refs[0], 0.3), opts)
				}
			}
		})
	}
}

// followTextbook checks every state and energy of one recall.
func followTextbook(t *testing.T, n *Network, book textbook, input *Pattern, opts Options) {
	t.Helper()
	s := input.Bipolar()
	if opts.Unknown != nil {
		for i, unknown := range opts.Unknown.Binary() {
			s[i] *= float64(1 - unknown)
		}
	}
	var energies []float64
	opts.RecordEnergy = true
	opts.Observe = func(step int, state *Pattern) {
		if step > 0 {
			s = book.step(s, opts.Update, opts.Clamped)
		}
		if want := must(FromValues(input.width, input.height, s)); !state.Equal(want) {
			t.Fatalf("%v, %d references, step %d from\n%v\ngot\n%v\nwant\n%v",
				opts.Update, n.Len(), step, input, state, want)
		}
		energies = append(energies, book.energy(s))
	}
	result := must(n.Recall(t.Context(), input, opts))
	if !slices.EqualFunc(result.Energy, energies, func(a, b float64) bool { return math.Abs(a-b) < 1e-7 }) ||
		len(energies) != result.Steps+1 {
		t.Fatalf("%v: %d steps with energies %v, want %v", opts.Update, result.Steps, result.Energy, energies)
	}
	next := book.step(s, opts.Update, opts.Clamped)
	if slices.Equal(next, s) == (result.Ending == TwoCycle) ||
		!slices.Equal(book.step(next, opts.Update, opts.Clamped), s) {
		t.Fatalf("%v: the ending %v is wrong", opts.Update, result.Ending)
	}
}

// Large networks take shortcuts through a sweep. They must end where visiting
// each neuron does.
func TestShortcutsKeepTheOrder(t *testing.T) {
	random := seeded(2)
	for _, rule := range rules {
		for _, c := range []struct {
			count, width, height int
			ink, noise           float64
		}{{3, 500, 350, 0.5, 0.05}, {6, 500, 350, 0.1, 0.3}, {40, 230, 200, 0.5, 0.48}, {2, 170, 161, 0.3, 0.5}, {9, 30, 31, 0.5, 0.3}} {
			if rule == Storkey && c.width*c.height > MaxMatrix {
				continue
			}
			refs := randomPatterns(random, c.count, c.width, c.height, c.ink)
			n, input := must(New(rule, refs...)), flipped(random, refs[1], c.noise)
			opts := Options{Update: Async, Seed: 5, MaxSteps: 4}
			if c.count == 6 {
				opts.Unknown = refs[5]
			}
			slow := must(n.begin(t.Context(), input, opts))
			opts.Observe = func(step int, state *Pattern) {
				if step > 0 {
					visit := slow.shuffle()
					for _, b := range slow.blocks {
						visit(b, slow.fields.wantsInk)
					}
				}
				if d := state.Distance(slow.ink.pattern(n.size)); d != 0 {
					t.Errorf("%v, %+v: step %d differs in %d pixels", rule, c, step, d)
				}
			}
			must(n.Recall(t.Context(), input, opts))
		}
	}
}

func TestSameResultOnAnyCoresAndCPU(t *testing.T) {
	random := seeded(3)
	for _, rule := range rules {
		refs := randomPatterns(random, 35, 421, 333, 0.4)
		if rule == Storkey {
			refs = randomPatterns(random, 35, 40, 33, 0.4)
		}
		n, input := must(New(rule, refs...)), flipped(random, refs[3], 0.4)
		for _, update := range updates {
			opts := Options{Update: update, Seed: 7, MaxSteps: 3, RecordEnergy: true, Workers: 1}
			want := must(n.Recall(t.Context(), input, opts))
			isa.Each(func(level isa.Level) {
				opts.Workers = 2 + int(level)
				if got := must(n.Recall(t.Context(), input, opts)); !reflect.DeepEqual(got, want) {
					t.Errorf("%v, %v: %v on %d workers differs: energies %v, want %v",
						rule, update, level, opts.Workers, got.Energy, want.Energy)
				}
			})
		}
	}
}

func TestEnergyNeverRisesInTurn(t *testing.T) {
	random := seeded(4)
	for _, rule := range rules {
		for trial := range 20 {
			n := must(New(rule, randomPatterns(random, 1+2*trial, 9, 7, 0.4)...))
			input := flipped(random, NewPattern(9, 7), 0.5)
			r := must(n.begin(t.Context(), input, Options{}))
			for _, i := range append(random.Perm(63), random.Perm(63)...) {
				before := r.fields.energy()
				if r.set(i, r.fields.wantsInk(i)); r.fields.energy() > before+1e-9 {
					t.Fatalf("%v: updating neuron %d raised the energy from %v to %v",
						rule, i, before, r.fields.energy())
				}
			}
			result := must(
				n.Recall(t.Context(), input, Options{Update: Async, Seed: uint64(trial), RecordEnergy: true}))
			for step := range result.Steps {
				if result.Energy[step+1] > result.Energy[step]+1e-9 || result.Ending > Spurious {
					t.Fatalf("%v: %v with energies %v", rule, result.Ending, result.Energy)
				}
			}
		}
	}
}

func TestTwoNeuronsThatRepel(t *testing.T) {
	n, start := must(FromWeights(2, 1, mat.NewSymDense(2, []float64{0, -1, -1, 0}), nil)), MustParsePattern("..")
	for _, opts := range []Options{{}, {Update: Partial, Fraction: 1, MaxSteps: 100}} {
		if result := must(n.Recall(t.Context(), start, opts)); result.Ending != TwoCycle {
			t.Errorf("%v, all at once: got %v, want a two-cycle", opts.Update, result.Ending)
		}
	}
	for _, update := range updates[1:] {
		result := must(n.Recall(t.Context(), start, Options{Update: update}))
		if result.Ending != Spurious || result.Pattern.InkCount() != 1 {
			t.Errorf("%v: got %v at %v, want a fixed point with one pixel of ink",
				update, result.Ending, result.Pattern)
		}
	}
}

func TestOppositePairDrawsEveryStart(t *testing.T) {
	for _, rule := range []Rule{Hebb, PseudoInverse, Storkey} {
		n, reached := must(New(rule, parseAll("#.", ".#")...)), map[int]bool{}
		for _, start := range parseAll("..", "#.", ".#", "##") {
			for seed := range uint64(8) {
				result := must(n.Recall(t.Context(), start, Options{Update: Async, Seed: seed}))
				if result.Ending != Stored {
					t.Errorf("%v from %v: %v at %v", rule, start, result.Ending, result.Pattern)
				}
				if start.InkCount() == 0 {
					reached[result.Reference] = true
				}
			}
		}
		if len(reached) != 2 {
			t.Errorf("%v: the seed does not change the order", rule)
		}
	}
}

func TestLettersUnderHebb(t *testing.T) {
	for _, set := range []struct {
		letters  []*Pattern
		energies []float64
	}{{nero, []float64{-11.52, -13.92, -13.92, -11.52}}, {abc, []float64{-14.56, -15.36, -12.16}}} {
		n := must(New(Hebb, set.letters...))
		for i, letter := range set.letters {
			if energy := must(n.Energy(letter)); math.Abs(energy-set.energies[i]) > 1e-12 {
				t.Errorf("\n%v\nhas energy %v, want %v", letter, energy, set.energies[i])
			}
			if result := must(n.Recall(t.Context(), letter, Options{})); result.Ending != Stored ||
				result.Reference != i || result.Steps != 0 {
				t.Errorf("\n%v\nis not stable: %+v", letter, result)
			}
		}
	}
}

func TestEndings(t *testing.T) {
	random := seeded(5)
	refs := randomPatterns(random, 3, 20, 20, 0.5)
	n := must(New(Hebb, refs...))
	for _, c := range []struct {
		input     *Pattern
		opts      Options
		ending    Ending
		reference int
	}{
		{flipped(random, refs[2], 0.2), Options{MaxSteps: 1}, Stored, 2},
		{flipped(random, refs[2], 0.2), Options{Update: Partial}, Stored, 2},
		{flipped(random, refs[1], 0.8), Options{}, Inverse, 1},
		{mixture(refs), Options{}, Spurious, -1},
		{flipped(random, refs[2], 0.2), Options{Update: Partial, MaxSteps: 2}, OutOfSteps, -1},
	} {
		if got := must(n.Recall(t.Context(), c.input, c.opts)); got.Ending != c.ending || got.Reference != c.reference {
			t.Errorf("got %v of %d, want %v of %d", got.Ending, got.Reference, c.ending, c.reference)
		}
	}
}

// mixture returns the majority of three patterns.
func mixture(refs []*Pattern) *Pattern {
	mix := refs[0].Clone()
	for i, a := range refs[0].words {
		mix.words[i] = a&refs[1].words[i] | a&refs[2].words[i] | refs[1].words[i]&refs[2].words[i]
	}
	return mix
}

func TestHalfAnImageIsEnough(t *testing.T) {
	random := seeded(6)
	refs, torn := randomPatterns(random, 8, 20, 20, 0.5), NewPattern(20, 20)
	for i := range 200 {
		torn.Set(i%20, i/20, true)
	}
	input := refs[4].Clone()
	copy(input.words, refs[0].words[:10]) // misleading, unless it counts as unknown
	input.Flip(3, 17)
	for _, rule := range rules {
		n := must(New(rule, refs...))
		for _, update := range updates {
			opts := Options{Update: update, Unknown: torn}
			if got := must(n.Recall(t.Context(), input, opts)); got.Reference != 4 || got.Doubt != NoDoubt {
				t.Errorf("%v, %v: got %v of %d, doubt %v", rule, update, got.Ending, got.Reference, got.Doubt)
			}
			opts.Clamped = flipped(random, torn, 1)
			opts.Annealing = Annealing{Start: 0.1, Steps: 2}
			got := must(n.Recall(t.Context(), input, opts)).Pattern
			if got.Flip(3, 17); !got.Equal(refs[4]) {
				t.Errorf("%v, %v, clamped: %d pixels are wrong", rule, update, got.Distance(refs[4]))
			}
		}
	}
}

func TestRecallAllMatchesRecall(t *testing.T) {
	random := seeded(7)
	n, inputs := must(New(Hebb, randomPatterns(random, 20, 10, 10, 0.5)...)), randomPatterns(random, 9, 10, 10, 0.5)
	for i, got := range must(n.RecallAll(t.Context(), inputs, Options{Update: Async, Seed: 3, Workers: 4})) {
		if want := must(n.Recall(t.Context(), inputs[i], Options{Update: Async, Seed: 3 + uint64(i)})); !reflect.DeepEqual(got, want) {
			t.Errorf("input %d: got %+v, want %+v", i, got, want)
		}
	}
	var size *SizeError
	if _, err := n.RecallAll(t.Context(), append(inputs, nero[0]), Options{}); !errors.As(err, &size) ||
		!strings.Contains(err.Error(), "input 9") {
		t.Errorf("got %v, want a size error for input 9", err)
	}
}

func TestCancelStopsRecall(t *testing.T) {
	for _, rule := range rules {
		for _, update := range updates {
			ctx, cancel := context.WithCancel(t.Context())
			opts := Options{Update: update, Observe: func(int, *Pattern) { cancel() }}
			if _, err := must(New(rule, nero...)).Recall(ctx, abc[0], opts); !errors.Is(err, context.Canceled) {
				t.Errorf("%v, %v: got %v", rule, update, err)
			}
		}
	}
}

func TestBadOptions(t *testing.T) {
	n := must(New(Dense, nero...))
	for want, opts := range map[string]Options{
		"not an update":       {Update: 9},
		"fraction NaN":        {Fraction: math.NaN()},
		"annealing":           {Annealing: Annealing{Start: -1}},
		"step limit -1":       {MaxSteps: -1},
		"the mask is 2x3":     {Unknown: NewPattern(2, 3)},
		"unknown and clamped": {Unknown: nero[0], Clamped: nero[1]},
	} {
		_, err := n.Recall(t.Context(), nero[0], opts)
		wantError(t, err, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

// benchmarkSets are references that share most of their pixels, as images do.
func benchmarkSets(b *testing.B, run func(b *testing.B, rule Rule, refs []*Pattern)) {
	for _, size := range []struct{ count, side int }{
		{10, 28}, {300, 28}, {100_000, 28}, {50, 64}, {600, 105}, {10, 2048},
	} {
		var refs []*Pattern
		for _, rule := range rules {
			if rule == Storkey && (size.side > 64 || size.count > 300) ||
				rule == PseudoInverse && size.count > MaxPseudoInverse {
				continue
			}
			b.Run(fmt.Sprintf("%dx%dx%d/%v", size.count, size.side, size.side, rule), func(b *testing.B) {
				if refs == nil {
					refs = randomPatterns(seeded(1), size.count, size.side, size.side, 0.1)
				}
				b.ReportAllocs()
				run(b, rule, refs)
			})
		}
	}
}

func BenchmarkNew(b *testing.B) {
	benchmarkSets(b, func(b *testing.B, rule Rule, refs []*Pattern) {
		for b.Loop() {
			must(New(rule, refs...))
		}
	})
}

func BenchmarkRecall(b *testing.B) {
	benchmarkSets(b, func(b *testing.B, rule Rule, refs []*Pattern) {
		n, input := must(New(rule, refs...)), flipped(seeded(2), refs[0], 0.2)
		for _, update := range []Update{Sync, Async} {
			isa.Each(func(level isa.Level) {
				b.Run(fmt.Sprintf("%v/%v", update, level), func(b *testing.B) {
					must(n.Recall(b.Context(), input, Options{Update: update})) // fills any cache
					for b.Loop() {
						must(n.Recall(b.Context(), input, Options{Update: update}))
					}
				})
			})
		}
	})
}
