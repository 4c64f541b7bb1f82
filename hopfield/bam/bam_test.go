package bam

import (
	"context"
	"errors"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

var parse = hopfield.MustParsePattern

func random(width, height int, ink float64, seed uint64) *hopfield.Pattern {
	return noise.Add(hopfield.NewPattern(width, height), noise.Flip, ink, seed)
}

func mustNew(t *testing.T, pairs []Pair, rule hopfield.Rule) *Memory {
	t.Helper()
	memory, err := New(pairs, rule)
	if err != nil {
		t.Fatal(err)
	}
	return memory
}

// These two pairs are small enough to work by hand. Their overlaps with each
// other are 2 in X and 0 in Y, so each has an energy of −(6·4 + 2·0).
func TestKnownPairs(t *testing.T) {
	pairs := []Pair{{parse("#.#.#."), parse("##..")}, {parse("###..."), parse("#.#.")}}
	memory := mustNew(t, pairs, hopfield.Hebb)
	for i, pair := range pairs {
		forward, _ := memory.FromX(t.Context(), pair.X)
		backward, _ := memory.FromY(t.Context(), pair.Y)
		energy, _ := memory.Energy(pair)
		if forward.Stored != i || backward.Stored != i || forward.Steps != 1 || energy != -24 {
			t.Errorf("pair %d: forward %+v, backward %+v, energy %v", i, forward, backward, energy)
		}
	}
	if got, _ := memory.FromX(t.Context(), parse(".##...")); got.Stored != 1 {
		t.Errorf("one bit from the second pair: got %+v", got)
	}
	// A cue nearer to a pair's inverse recalls the inverse.
	if got, _ := memory.FromX(t.Context(), parse("...##.")); got.Stored != -1 || !got.X.Equal(parse("...###")) ||
		!got.Y.Equal(parse(".#.#")) {
		t.Errorf("one bit from the second pair's inverse: got %+v", got)
	}
}

func TestAFieldOfZeroGivesInk(t *testing.T) {
	memory := mustNew(t, []Pair{{parse("#."), parse("#..")}}, hopfield.Hebb)
	if got := memory.pass(memory.x, memory.y, parse("..")); got.String() != "###" {
		t.Errorf("got %v, want ###", got)
	}
}

func TestHebbMatchesTheWeightMatrixAndEnergyNeverRises(t *testing.T) {
	vector := func(p *hopfield.Pattern) *mat.VecDense { return mat.NewVecDense(p.Len(), p.Bipolar()) }
	for seed := range uint64(40) {
		var pairs []Pair
		weights := mat.NewDense(21, 130, nil)
		for i := range 2 + seed/3 { // past its capacity too
			pair := Pair{random(65, 2, 0.5, 100*seed+i), random(7, 3, 0.5, 100*seed+50+i)}
			pairs = append(pairs, pair)
			weights.RankOne(weights, 1, vector(pair.Y), vector(pair.X))
		}
		memory, cue := mustNew(t, pairs, hopfield.Hebb), random(65, 2, 0.5, 100*seed+99)
		got, err := memory.FromX(t.Context(), cue)
		if err != nil || !got.Settled {
			t.Fatalf("seed %d: %+v, %v", seed, got, err)
		}
		want, last := Pair{X: cue}, 0.0
		for range got.Steps {
			var toY, toX mat.VecDense
			toY.MulVec(weights, vector(want.X))
			want.Y = memory.y.signs(toY.RawVector().Data)
			toX.MulVec(weights.T(), vector(want.Y))
			want.X = memory.x.signs(toX.RawVector().Data)
			energy, _ := memory.Energy(want)
			if naive := -mat.Inner(vector(want.Y), weights, vector(want.X)); energy != naive || energy > last {
				t.Fatalf("seed %d: energy %v after %v, want %v", seed, energy, last, naive)
			}
			last = energy
		}
		if !got.X.Equal(want.X) || !got.Y.Equal(want.Y) {
			t.Errorf("seed %d: got %v, want %v", seed, got.Pair, want)
		}
	}
}

// Mostly blank patterns overlap as real images do.
func TestDenseHoldsWhatHebbCannot(t *testing.T) {
	var pairs []Pair
	for i := range uint64(100) {
		pairs = append(pairs, Pair{random(32, 32, 0.15, i), random(64, 1, 0.5, 1000+i)})
	}
	for rule, want := range map[hopfield.Rule]int{hopfield.Dense: len(pairs), hopfield.Hebb: 0} {
		memory, recalled := mustNew(t, pairs, rule), 0
		for i, pair := range pairs {
			forward, _ := memory.FromX(t.Context(), noise.Add(pair.X, noise.Flip, 0.2, uint64(2000+i)))
			backward, _ := memory.FromY(t.Context(), noise.Add(pair.Y, noise.Flip, 0.1, uint64(3000+i)))
			if forward.Stored == i && backward.Stored == i && backward.X.Equal(pair.X) {
				recalled++
			}
		}
		if recalled != want {
			t.Errorf("%v recalled %d pairs both ways, want %d", rule, recalled, want)
		}
	}
}

func TestBadInputIsRefused(t *testing.T) {
	pair := Pair{parse("#.#"), parse("#.")}
	for name, pairs := range map[string][]Pair{"no pairs": nil, "two sizes": {pair, {pair.X, pair.X}}} {
		if _, err := New(pairs, hopfield.Dense); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	if _, err := New([]Pair{pair}, hopfield.Storkey); err == nil {
		t.Error("storkey: no error")
	}
	memory := mustNew(t, []Pair{pair}, hopfield.Dense)
	_, fromX := memory.FromX(t.Context(), pair.Y)
	_, fromY := memory.FromY(t.Context(), pair.X)
	_, energy := memory.Energy(Pair{pair.Y, pair.X})
	if fromX == nil || fromY == nil || energy == nil {
		t.Errorf("swapped halves: got %v, %v and %v", fromX, fromY, energy)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := memory.FromX(ctx, pair.X); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func TestNilAndZeroArgumentsAreErrors(t *testing.T) {
	half := hopfield.MustParsePattern("#.")
	memory, err := New([]Pair{{half, half}}, hopfield.Dense)
	if err != nil {
		t.Fatal(err)
	}
	_, nilHalf := New([]Pair{{X: half}}, hopfield.Dense)
	_, nilCue := memory.FromY(t.Context(), nil)
	_, zeroMemory := new(Memory).FromX(t.Context(), half)
	if nilHalf == nil || nilCue == nil || zeroMemory == nil {
		t.Errorf("the errors are %v, %v and %v", nilHalf, nilCue, zeroMemory)
	}
}
