package hopfield

import (
	"math"
	"slices"
)

// dense is the coupling of the Dense rule.
//
// Two overlaps differ by at least 2, so with β = 1 + ln P one reference
// outweighs all those behind it together. The sign of a field is therefore a
// vote among the references with the greatest overlap, with ties passed down to
// the next greatest. That is exact, and needs no exponentials.
type dense struct{ refs stack }

func (d dense) track(s *state) tracker {
	return &denseTracker{state: s, refs: d.refs, beta: 1 + math.Log(float64(d.refs.len()))}
}

type denseTracker struct {
	*state
	refs    stack
	beta    float64
	m       []int64 // the overlaps; nil when out of date
	leaders []int   // the references with the greatest overlap; nil when out of date
	sole    bool    // the leaders are copies of one pattern, so it stays in the lead while the state moves to it
	target  vector  // the signs of all fields, as of the last call to prepare
}

func (t *denseTracker) currentOverlaps() []int64 {
	if t.m == nil {
		t.m = t.overlaps(t.refs)
	}
	return t.m
}

// rank returns the references with the greatest overlap below the limit.
func (t *denseTracker) rank(limit int64) (members []int) {
	best := int64(math.MinInt64)
	for ref, m := range t.currentOverlaps() {
		if m >= best && m < limit {
			if m > best {
				best, members = m, members[:0]
			}
			members = append(members, ref)
		}
	}
	return members
}

func (t *denseTracker) findLeaders() {
	if t.leaders == nil {
		t.leaders = t.rank(math.MaxInt64)
		t.sole = !slices.ContainsFunc(t.leaders[1:], func(ref int) bool {
			return !slices.Equal(t.refs.row(ref), t.refs.row(t.leaders[0]))
		})
	}
}

// vote calls decide with the sign of the field of each of the given neurons.
func (t *denseTracker) vote(neurons []int, decide func(i int, ink bool)) {
	for voters := t.leaders; ; voters = t.rank(t.m[voters[0]]) {
		neurons = slices.DeleteFunc(neurons, func(i int) bool {
			sum := 0
			for _, ref := range voters {
				sum += t.refs.row(ref).sign(i)
			}
			decide(i, sum >= 0)
			return sum != 0
		})
		if len(neurons) == 0 || len(voters) == 0 {
			return
		}
	}
}

func (t *denseTracker) prepare() int {
	t.findLeaders()
	if t.target = t.refs.row(t.leaders[0]); !t.sole {
		disputed := make(vector, len(t.target))
		for _, ref := range t.leaders[1:] {
			for w, word := range t.refs.row(ref) {
				disputed[w] |= word ^ t.target[w]
			}
		}
		t.target = slices.Clone(t.target)
		t.vote(slices.Collect(disputed.ones()), t.target.set)
	}
	return blockWords
}

func (t *denseTracker) propose(next vector, b int) float64 {
	copy(next.block(b), t.target.block(b))
	if t.sole {
		return math.Inf(1)
	}
	return 0
}

func (t *denseTracker) accept(vector, []int) {
	if t.m = nil; !t.sole {
		t.leaders = nil
	}
}

func (t *denseTracker) wantsInk(i int) (ink bool) {
	if t.findLeaders(); t.sole {
		return t.refs.row(t.leaders[0]).bit(i) != 0
	}
	t.vote([]int{i}, func(_ int, vote bool) { ink = vote })
	return ink
}

func (t *denseTracker) shift(i, delta int) {
	if t.leaders != nil && t.sole && t.refs.row(t.leaders[0]).sign(i)*delta > 0 {
		t.m = nil
		return
	}
	t.leaders = nil
	for ref := range t.m {
		t.m[ref] += int64(delta * t.refs.row(ref).sign(i))
	}
}

func (t *denseTracker) field(i int) float64 {
	energyAt := func(value int) float64 {
		delta, m := value-t.value(i), t.currentOverlaps()
		return t.energyOf(func(ref int) int64 { return m[ref] + int64(delta*t.refs.row(ref).sign(i)) })
	}
	return (energyAt(-1) - energyAt(1)) / 2
}

func (t *denseTracker) energy() float64 {
	m := t.currentOverlaps()
	return t.energyOf(func(ref int) int64 { return m[ref] })
}

// energyOf returns −log Σ exp(βm) / β.
func (t *denseTracker) energyOf(m func(ref int) int64) float64 {
	const negligible = 40 // a lead beyond which the terms, all together, are lost in rounding
	count := t.refs.len()
	beta, best, sum := t.beta, m(0), 0.0
	for ref := range count {
		best = max(best, m(ref))
	}
	for ref := range count {
		if lead := best - m(ref); min(beta, 1)*float64(lead) < negligible {
			sum += math.Exp(-beta * float64(lead))
		}
	}
	return -float64(best) - math.Log(sum)/beta
}
