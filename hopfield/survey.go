package hopfield

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/parallel"
)

// UnstablePixels returns the number of neurons that an update would change in
// the state p. It is zero exactly when p is a fixed point.
func (n *Network) UnstablePixels(p *Pattern) (int, error) {
	r, err := n.begin(context.Background(), p, Options{})
	if err != nil {
		return 0, err
	}
	return r.propose(r.blocks).changes, nil
}

// Stable reports for each reference whether it is a fixed point. The network
// can never give back one that is not.
func (n *Network) Stable(ctx context.Context, workers int) ([]bool, error) {
	if !n.made() {
		return nil, errUnmade
	}
	stable := make([]bool, n.Len())
	err := parallel.For(ctx, workers, n.Len(), func(_, i int) { stable[i] = n.holds(ctx, i) })
	return stable, err
}

func (n *Network) holds(ctx context.Context, ref int) bool {
	if n.rule == Dense {
		return true // by the choice of β; see TestDenseHoldsEveryReference
	}
	r, err := n.begin(ctx, n.Reference(ref), Options{Workers: 1})
	return err == nil && r.propose(r.blocks).changes == 0
}

// A NearDuplicate is a pair of references so alike that noise may turn one
// into the other.
type NearDuplicate struct {
	First, Second int // indices of the references; First is the lower
	Distance      int // in pixels
}

// NearDuplicates pairs each reference with the nearest one before it, if they
// differ in at most maxDistance pixels. The closest pairs come first.
func (n *Network) NearDuplicates(ctx context.Context, maxDistance, workers int) ([]NearDuplicate, error) {
	if !n.made() {
		return nil, errUnmade
	}
	pairs := make([]NearDuplicate, max(0, n.Len()-1))
	scratch := make([][]int64, parallel.Workers(workers))
	err := parallel.For(ctx, workers, len(pairs), func(worker, i int) {
		scratch[worker] = n.refs.distances(scratch[worker], n.refs.row(i+1), i+1)
		least := slices.Min(scratch[worker])
		pairs[i] = NearDuplicate{slices.Index(scratch[worker], least), i + 1, int(least)}
	})
	if err != nil {
		return nil, err
	}
	pairs = slices.DeleteFunc(pairs, func(pair NearDuplicate) bool { return pair.Distance > maxDistance })
	slices.SortStableFunc(pairs, func(a, b NearDuplicate) int { return cmp.Compare(a.Distance, b.Distance) })
	return pairs, nil
}

// Fit says how well a rule holds its references.
type Fit struct {
	Rule Rule
	// Checked references were tried, and Unstable of them are not fixed points.
	Checked, Unstable int
	// Better is a rule that holds them all. It is Rule if none was unstable.
	Better Rule
}

// Warning returns advice in a line, or "" if the rule holds its references.
func (f Fit) Warning() string {
	if f.Unstable == 0 {
		return ""
	}
	return fmt.Sprintf("the %v rule cannot hold these references: "+
		"%d of the %d checked are unstable and can never be recalled; the %v rule holds them all",
		f.Rule, f.Unstable, f.Checked, f.Better)
}

// Fit checks quickly whether the rule holds the references. It tries at most
// 64 of each size, evenly spaced; [Network.Stable] tries them all.
func (m *Memory) Fit(ctx context.Context, workers int) (Fit, error) {
	if !m.made() {
		return Fit{}, errUnmade
	}
	const sample = 64
	fit := Fit{Rule: m.Rule(), Better: m.Rule()}
	var unstable atomic.Int64
	for _, n := range m.networks {
		checked := min(sample, n.Len())
		err := parallel.For(ctx, workers, checked, func(_, i int) {
			if !n.holds(ctx, i*n.Len()/checked) {
				unstable.Add(1)
			}
		})
		if err != nil {
			return Fit{}, err
		}
		fit.Checked += checked
	}
	if fit.Unstable = int(unstable.Load()); fit.Unstable > 0 {
		fit.Better = Dense
	}
	return fit, nil
}
