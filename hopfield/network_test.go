package hopfield

import (
	"encoding"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func named(patterns ...*Pattern) (refs []Reference) {
	for i, p := range patterns {
		refs = append(refs, Reference{fmt.Sprint("ref", i), p})
	}
	return refs
}

func TestMemoryHasANetworkForEachSize(t *testing.T) {
	wide := MustParsePattern("##..##../..##..##")
	m := must(Store(t.Context(), named(nero[0], wide, nero[1]), StoreOptions{}))
	results := must(m.RecallAll(t.Context(), []*Pattern{nero[1], wide}, Options{}))
	if len(m.Networks()) != 2 || m.Len() != 3 || results[0].Name != "ref2" || results[1].Name != "ref1" {
		t.Errorf("%v gave %+v", m, results)
	}
	_, err := m.Recall(t.Context(), NewPattern(2, 8), Options{})
	if size, ok := errors.AsType[*SizeError](err); !ok || !slices.Equal(size.Stored, []image.Point{{5, 5}, {8, 2}}) {
		t.Errorf("got %v, want a size error with both sizes", err)
	}
	wantError(t, err, "is 2x8", "5x5, 8x2")
	wantError(t, &SizeError{Stored: make([]image.Point, 100)}, "and 92 more")
}

func TestNetworkCopiesItsArguments(t *testing.T) {
	ref, input := nero[0].Clone(), abc[0].Clone()
	n := must(New(Dense, ref))
	ref.Invert()
	for range 2 {
		got := must(n.Recall(t.Context(), input, Options{})).Pattern
		if !got.Equal(nero[0]) || !input.Equal(abc[0]) {
			t.Fatalf("got\n%v\nand the input is now\n%v", got, input)
		}
		got.Invert()
	}
}

func TestReferencesRefused(t *testing.T) {
	for _, c := range []struct {
		rule Rule
		refs []*Pattern
		want []string
	}{
		{Dense, nil, []string{"no references"}},
		{Dense, []*Pattern{NewPattern(0, 4)}, []string{"0x4"}},
		{Custom, nero, []string{"not a learning rule"}},
		{Storkey, []*Pattern{NewPattern(105, 105)}, []string{"105x105", "64x64", "dense, pinv or hebb"}},
		{Storkey, []*Pattern{NewPattern(90, 90), NewPattern(90, 89), NewPattern(89, 90)}, []string{"3 sizes", "64x64"}},
		{PseudoInverse, slices.Repeat(nero[:1], MaxPseudoInverse+1), []string{"at most 4096", "dense"}},
	} {
		_, err := Store(t.Context(), named(c.refs...), StoreOptions{Rule: c.rule})
		wantError(t, err, c.want...)
	}
	_, err := New(Hebb, nero[0], NewPattern(5, 6))
	wantError(t, err, "is 5x6, want 5x5")
}

func TestThresholds(t *testing.T) {
	weights := mat.NewSymDense(3, []float64{0, 1, -0.5, 1, 0, 0.25, -0.5, 0.25, 0})
	n := must(FromWeights(3, 1, weights, mat.NewVecDense(3, []float64{0.5, 2, -1})))
	// From ##. the fields less the thresholds are 1, −1.25 and 0.75.
	result := must(n.Recall(t.Context(), MustParsePattern("##."), Options{MaxSteps: 1, RecordEnergy: true}))
	if result.Pattern.String() != "#.#" || !slices.Equal(result.Energy, []float64{2.25, -0.75}) {
		t.Errorf("got %v with energies %v", result.Pattern, result.Energy)
	}
	if !mat.Equal(must(n.Weights()), weights) {
		t.Errorf("the weights came back as %v", must(n.Weights()))
	}
}

func TestZeroFieldGivesInk(t *testing.T) {
	n := must(FromWeights(2, 1, mat.NewSymDense(2, nil), nil))
	if got := must(n.Recall(t.Context(), NewPattern(2, 1), Options{})).Pattern; got.String() != "##" {
		t.Errorf("got %v", got)
	}
}

func TestWeightsRefused(t *testing.T) {
	for want, weights := range map[string][]float64{
		"do not fit":        make([]float64, 9),
		"zero the diagonal": {0, 1, 1, 1},
		"must be numbers":   {0, math.NaN(), math.NaN(), 0},
	} {
		_, err := FromWeights(2, 1, mat.NewSymDense(int(math.Sqrt(float64(len(weights)))), weights), nil)
		wantError(t, err, want)
	}
	_, err := FromWeights(2, 1, mat.NewSymDense(2, nil), mat.NewVecDense(3, nil))
	wantError(t, err, "3 thresholds")
	_, err = must(New(Hebb, NewPattern(100, 100))).Weights()
	wantError(t, err, "WeightsAmong")
}

func TestWeightsAmong(t *testing.T) {
	neurons := []int{24, 3, 7, 3}
	for _, rule := range rules {
		n := must(New(rule, nero...))
		all, some := must(n.Weights()), n.WeightsAmong(neurons)
		for i, a := range neurons {
			for j, b := range neurons {
				if some.At(i, j) != all.At(a, b) {
					t.Errorf("%v: between %d and %d got %v, want %v", rule, a, b, some.At(i, j), all.At(a, b))
				}
			}
		}
	}
}

func TestNames(t *testing.T) {
	for text, value := range map[string]interface {
		encoding.TextMarshaler
		encoding.TextUnmarshaler
	}{"pinv": new(Rule), "async": new(Update), "two-cycle": new(Ending), "clumps": new(Doubt)} {
		if err := value.UnmarshalText([]byte(text)); err != nil || string(must(value.MarshalText())) != text {
			t.Errorf("%s came back as %v, %v", text, value, err)
		}
		wantError(t, value.UnmarshalText([]byte("custom")), `"custom"`, text)
	}
}

func TestNilAndZeroArgumentsAreErrors(t *testing.T) {
	ctx, errs := t.Context(), map[string]error{}
	note := func(name string) func(any, error) {
		return func(_ any, err error) { errs[name] = err }
	}
	n, m := must(New(Hebb, nero...)), must(Store(ctx, named(nero...), StoreOptions{}))
	for name, p := range map[string]*Pattern{"nil": nil, "zero": {}} {
		note("New, " + name)(New(Hebb, nero[0], p))
		note("Store, " + name)(Store(ctx, named(nero[0], p), StoreOptions{}))
		note("Recall, " + name)(n.Recall(ctx, p, Options{}))
		note("RecallAll, " + name)(n.RecallAll(ctx, []*Pattern{nero[0], p, p}, Options{}))
		note("Memory.RecallAll, " + name)(m.RecallAll(ctx, []*Pattern{nero[0], p, p}, Options{}))
		note("Energy, " + name)(n.Energy(p))
		note("BasinRadius, " + name)(n.BasinRadius(ctx, p, BasinOptions{}))
	}
	for name, n := range map[string]*Network{"nil network": nil, "zero network": {}} {
		note("RecallAll, " + name)(n.RecallAll(ctx, []*Pattern{{}, {}}, Options{}))
		note("Weights, " + name)(n.Weights())
		note("Attractors, " + name)(n.Attractors(ctx, Sync))
		note("Stable, " + name)(n.Stable(ctx, 0))
		note("NearDuplicates, " + name)(n.NearDuplicates(ctx, 1, 0))
	}
	for name, m := range map[string]*Memory{"nil memory": nil, "zero memory": {}} {
		note("RecallAll, " + name)(m.RecallAll(ctx, nero, Options{}))
		note("Fit, " + name)(m.Fit(ctx, 0))
	}
	note("FromWeights")(FromWeights(1, 1, nil, nil))
	for name, err := range errs {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
