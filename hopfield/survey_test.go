package hopfield

import (
	"slices"
	"strings"
	"testing"
)

// The hardest case for β: every neighbour of a reference is stored, many times over.
func TestDenseHoldsEveryReference(t *testing.T) {
	refs := []*Pattern{NewPattern(4, 3)}
	for i := range 12 * 20 {
		refs = append(refs, NewPattern(4, 3))
		refs[i+1].Flip(i%4, i/4%3)
	}
	n, book := must(New(Dense, refs...)), newTextbook(t, Dense, refs)
	for _, ref := range refs[:13] {
		if s := ref.Bipolar(); must(n.UnstablePixels(ref)) != 0 || !slices.Equal(book.step(s, Sync, nil), s) {
			t.Errorf("\n%v\nis unstable", ref)
		}
	}
}

func TestFitNamesARuleThatHolds(t *testing.T) {
	refs := named(randomPatterns(seeded(1), 70, 30, 30, 0.1)...) // mostly paper, like real images
	for rule, unstable := range map[Rule]int{Dense: 0, PseudoInverse: 0, Hebb: 64} {
		m := must(Store(t.Context(), refs, StoreOptions{Rule: rule}))
		fit, stable := must(m.Fit(t.Context(), 0)), must(m.Networks()[0].Stable(t.Context(), 0))
		if fit.Checked != 64 || fit.Unstable != unstable || slices.Contains(stable, unstable > 0) {
			t.Errorf("%v: got %+v and %v", rule, fit, stable)
		}
		if strings.Contains(fit.Warning(), "the dense rule holds") != (unstable > 0) {
			t.Errorf("%v: the warning is %q", rule, fit.Warning())
		}
	}
}

func TestNearDuplicates(t *testing.T) {
	nearE := nero[1].Clone()
	nearE.Flip(4, 2)
	n := must(New(Dense, nero[0], nero[1], nearE, nero[3], nero[0]))
	if got, want := must(n.NearDuplicates(t.Context(), 1, 0)), []NearDuplicate{{0, 4, 0}, {1, 2, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
