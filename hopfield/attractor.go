package hopfield

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/chance"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/parallel"
)

// MaxEnumerated is the most neurons for which [Network.Attractors] will try
// every state.
const MaxEnumerated = 20

// An Attractor is a fixed point or a cycle, with the states that lead to it.
type Attractor struct {
	// States has one state for a fixed point and two for a cycle.
	States []*Pattern
	// Energy is that of the first of States.
	Energy float64
	// Basin lists the states that end here, States among them. In each, bit
	// y*width+x is set if the pixel at (x, y) is ink.
	Basin []uint32
}

// Attractors follows every state of a small network to its end, and returns
// the attractors, those with the largest basins first. The schedule must be
// one without chance: [Sync] or [Sequential].
func (n *Network) Attractors(ctx context.Context, update Update) ([]Attractor, error) {
	if !n.made() {
		return nil, errUnmade
	}
	if n.Neurons() > MaxEnumerated {
		return nil, fmt.Errorf(
			"hopfield: %d neurons have too many states to enumerate (the limit is %d neurons); use BasinRadius",
			n.Neurons(), MaxEnumerated)
	}
	if update != Sync && update != Sequential {
		return nil, fmt.Errorf("hopfield: a state has no one attractor under %v updates; use sync or sequential",
			update)
	}
	decode := func(code uint32) *Pattern { return vector{uint64(code)}.pattern(n.size) }
	successor := make([]uint32, 1<<n.Neurons())
	err := parallel.For(ctx, 0, len(successor), func(_, code int) {
		// This cannot fail, since the size and options have been checked.
		r, _ := n.begin(ctx, decode(uint32(code)), Options{Update: update, Workers: 1})
		r.step(r.propose(r.blocks))
		successor[code] = uint32(r.ink[0])
	})
	if err != nil {
		return nil, err
	}
	var attractors []Attractor
	byLeastState := map[uint32]int{}
	for code := range uint32(len(successor)) {
		end := code
		for successor[successor[end]] != end { // symmetric weights allow no longer cycle
			end = successor[end]
		}
		end = min(end, successor[end])
		i, seen := byLeastState[end]
		if !seen {
			a := Attractor{States: []*Pattern{decode(end)}}
			if successor[end] != end {
				a.States = append(a.States, decode(successor[end]))
			}
			if a.Energy, err = n.Energy(a.States[0]); err != nil {
				return nil, err
			}
			i, byLeastState[end], attractors = len(attractors), len(attractors), append(attractors, a)
		}
		attractors[i].Basin = append(attractors[i].Basin, code)
	}
	slices.SortStableFunc(attractors, func(a, b Attractor) int { return cmp.Compare(len(b.Basin), len(a.Basin)) })
	return attractors, nil
}

// BasinOptions configures [Network.BasinRadius].
type BasinOptions struct {
	Update Update
	// Trials is the number of noisy copies tried at each flip rate. The default is 10.
	Trials int
	// Success is the share of them that must come back exactly. The default is 0.9.
	Success float64
	Seed    uint64
	// Workers limits the cores used; zero means all. It never changes a result.
	Workers int
}

// BasinRadius estimates how much noise the fixed point p survives: the greatest
// flip rate, up to 0.5 and to within 0.004, from which recall returns to it.
// It is 0 if p is not a fixed point.
func (n *Network) BasinRadius(ctx context.Context, p *Pattern, opts BasinOptions) (float64, error) {
	trials, success := cmp.Or(opts.Trials, 10), cmp.Or(opts.Success, 0.9)
	if trials < 0 || !(success > 0 && success <= 1) {
		return 0, fmt.Errorf(
			"hopfield: a basin needs a positive number of trials and a success between 0 and 1, not %d and %v",
			trials, success)
	}
	if unstable, err := n.UnstablePixels(p); unstable > 0 || err != nil {
		return 0, err
	}
	source := rand.NewPCG(opts.Seed, recallStream)
	survives := func(rate float64) (bool, error) {
		failures := 0
		for range trials {
			noisy := p.Clone()
			for i := range noisy.words {
				noisy.words[i] ^= chance.Bits(source, rate)
			}
			noisy.ClearPadding()
			result, err := n.Recall(ctx, noisy,
				Options{Update: opts.Update, Seed: source.Uint64(), Workers: opts.Workers})
			if err != nil {
				return false, err
			}
			if !result.Pattern.Equal(p) {
				if failures++; float64(trials-failures)/float64(trials) < success {
					return false, nil
				}
			}
		}
		return true, nil
	}
	radius := 0.0
	for step := 0.25; step > 0.003; step /= 2 {
		ok, err := survives(radius + step)
		if err != nil {
			return 0, err
		}
		if ok {
			radius += step
		}
	}
	return radius, nil
}
