package hopfield

import (
	"slices"
	"testing"
)

func TestBasinsAgreeWithRecall(t *testing.T) {
	for _, rule := range rules {
		n := must(New(rule, randomPatterns(seeded(1), 3, 3, 3, 0.5)...))
		for _, update := range []Update{Sync, Sequential} {
			var states []uint32
			for _, a := range must(n.Attractors(t.Context(), update)) {
				states = append(states, a.Basin...)
				for _, code := range a.Basin {
					result := must(n.Recall(t.Context(), vector{uint64(code)}.pattern(n.size), Options{Update: update}))
					if !slices.ContainsFunc(a.States, result.Pattern.Equal) ||
						(result.Ending == TwoCycle) != (len(a.States) == 2) {
						t.Fatalf("%v, %v: state %d ends as %v at\n%v\nnot at %v",
							rule, update, code, result.Ending, result.Pattern, a.States)
					}
				}
			}
			if slices.Sort(states); len(states) != 512 || len(slices.Compact(states)) != 512 {
				t.Errorf("%v, %v: the basins do not share out the 512 states", rule, update)
			}
		}
	}
}

func TestAttractorsRefused(t *testing.T) {
	_, err := must(New(Hebb, nero...)).Attractors(t.Context(), Sync)
	wantError(t, err, "25 neurons", "BasinRadius")
	_, err = must(New(Hebb, NewPattern(2, 2))).Attractors(t.Context(), Async)
	wantError(t, err, "sync or sequential")
}

func TestBasinRadius(t *testing.T) {
	refs := randomPatterns(seeded(1), 2, 50, 50, 0.5)
	twin := refs[0].Clone()
	for x := range 3 {
		twin.Flip(x, 0)
	}
	for _, c := range []struct {
		n         *Network
		p         *Pattern
		low, high float64
	}{
		{must(New(Hebb, refs...)), refs[0], 0.45, 0.5},
		{must(New(Hebb, refs[0])), refs[1], 0, 0}, // not a fixed point
		// Noise must spare two of three pixels: 3p² − 2p³ = 0.1 at p = 0.196.
		{must(New(Dense, refs[0], twin)), twin, 0.16, 0.23},
	} {
		if got := must(c.n.BasinRadius(t.Context(), c.p, BasinOptions{Trials: 300})); got < c.low || got > c.high {
			t.Errorf("%v: got %.3f, want %v to %v", c.n.Rule(), got, c.low, c.high)
		}
	}
}
