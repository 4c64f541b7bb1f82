// Package bam is the bidirectional associative memory (Kosko, 1988). It stores
// pairs of patterns, and recalls a pair from a noisy copy of either half.
//
// The halves x and y are two layers, which may differ in size and which update
// in turn until neither changes. With the stored halves as the rows of X and Y:
//
//	y ← sgn(Yᵀ f(Xx))
//	x ← sgn(Xᵀ f(Yy))
//
// A field of exactly zero gives +1. Under [hopfield.Hebb], f is the identity,
// which is Kosko's memory with the weights W = YᵀX; no update raises its energy
// E = −yᵀWx. Under [hopfield.Dense], f(m) = softmax(βm) with β = 1 + ln P for P
// pairs, so that a pair whose halves are in no other pair is always stable,
// however alike the patterns are. W is never formed.
package bam

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// A Pair is two patterns that belong together, or a state of the two layers.
type Pair struct{ X, Y *hopfield.Pattern }

// A Memory holds pairs. Many goroutines may share one.
type Memory struct {
	x, y layer
	rule hopfield.Rule
}

// A layer is the stored halves of one side.
type layer []*hopfield.Pattern

// New stores copies of the pairs under the rule, which is Dense or Hebb. Every X
// must have one size, and so must every Y.
func New(pairs []Pair, rule hopfield.Rule) (*Memory, error) {
	if rule != hopfield.Dense && rule != hopfield.Hebb {
		return nil, fmt.Errorf("bam: the %v rule has no bidirectional form; use dense or hebb", rule)
	}
	if len(pairs) == 0 {
		return nil, errors.New("bam: there are no pairs to store")
	}
	memory := &Memory{rule: rule}
	for i, pair := range pairs {
		if pair.X == nil || pair.Y == nil {
			return nil, fmt.Errorf("bam: pair %d has a nil pattern", i)
		}
		memory.x, memory.y = append(memory.x, pair.X.Clone()), append(memory.y, pair.Y.Clone())
		if err := memory.check(pair); err != nil {
			return nil, fmt.Errorf("%w, in pair %d", err, i)
		}
	}
	return memory, nil
}

// A Result is the state in which recall ended.
type Result struct {
	Pair
	// Stored is the index of the stored pair that the state equals, or −1.
	Stored int
	// Steps counts round trips between the layers, with the last, which changed nothing.
	Steps int
	// Settled is false if the layers were still changing after 1,000 round trips.
	Settled bool
}

const maxSteps = 1000

// FromX recalls a pair from a noisy copy of its X.
func (m *Memory) FromX(ctx context.Context, x *hopfield.Pattern) (Result, error) {
	if err := m.x.check("X", x); err != nil {
		return Result{}, err
	}
	return m.settle(ctx, m.x, m.y, x)
}

// FromY recalls a pair from a noisy copy of its Y.
func (m *Memory) FromY(ctx context.Context, y *hopfield.Pattern) (Result, error) {
	if err := m.y.check("Y", y); err != nil {
		return Result{}, err
	}
	result, err := m.settle(ctx, m.y, m.x, y)
	result.X, result.Y = result.Y, result.X
	return result, err
}

// Energy returns Kosko's energy −yᵀWx of a state. Recall is sure not to raise it
// only under the Hebb rule.
func (m *Memory) Energy(state Pair) (float64, error) {
	if err := m.check(state); err != nil {
		return 0, err
	}
	return -floats.Dot(m.x.overlaps(state.X), m.y.overlaps(state.Y)), nil
}

// settle starts from a cue on the near layer, whose state it returns as X.
func (m *Memory) settle(ctx context.Context, near, far layer, cue *hopfield.Pattern) (Result, error) {
	result := Result{Pair: Pair{X: cue}, Stored: -1}
	for ; !result.Settled && result.Steps < maxSteps; result.Steps++ {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		result.Y = m.pass(near, far, result.X)
		next := m.pass(far, near, result.Y)
		result.X, result.Settled = next, next.Equal(result.X)
	}
	for i := range near {
		if near[i].Equal(result.X) && far[i].Equal(result.Y) {
			result.Stored = i
			break
		}
	}
	return result, nil
}

// pass returns the state that one layer's state produces in the other.
func (m *Memory) pass(from, to layer, state *hopfield.Pattern) *hopfield.Pattern {
	votes := from.overlaps(state)
	if m.rule == hopfield.Dense {
		// The softmax's divisor changes no sign.
		beta, best := 1+math.Log(float64(len(votes))), slices.Max(votes)
		for i, overlap := range votes {
			votes[i] = math.Exp(beta * (overlap - best))
		}
	}
	fields := make([]float64, to[0].Len())
	for i, vote := range votes {
		if vote != 0 {
			floats.AddScaled(fields, vote, to[i].Bipolar())
		}
	}
	return to.signs(fields)
}

// signs returns the layer's state for the given fields.
func (l layer) signs(fields []float64) *hopfield.Pattern {
	state := hopfield.NewPattern(l[0].Width(), l[0].Height())
	for i, field := range fields {
		state.Set(i%state.Width(), i/state.Width(), field >= 0)
	}
	return state
}

func (m *Memory) check(pair Pair) error {
	return errors.Join(m.x.check("X", pair.X), m.y.check("Y", pair.Y))
}

func (l layer) check(name string, p *hopfield.Pattern) error {
	switch {
	case len(l) == 0:
		return errors.New("bam: the memory is empty; make one with New")
	case p == nil:
		return fmt.Errorf("bam: %s is nil", name)
	case p.Size() != l[0].Size():
		return fmt.Errorf("bam: %s is %dx%d, want %dx%d", name, p.Width(), p.Height(), l[0].Width(), l[0].Height())
	}
	return nil
}

func (l layer) overlaps(state *hopfield.Pattern) []float64 {
	overlaps := make([]float64, len(l))
	for i, stored := range l {
		overlaps[i] = float64(state.Len() - 2*state.Distance(stored))
	}
	return overlaps
}
