package hopfield

import (
	"context"
	"math/bits"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/overlap"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/parallel"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// A state holds the neurons during one recall. Each is +1, −1 or, until its
// first update, 0 for unknown.
type state struct {
	ctx     context.Context
	workers int
	neurons int
	ink     vector // the neurons at +1
	unknown vector // the neurons at 0; nil if there never were any
}

func (s *state) value(i int) int {
	if s.unknown != nil && s.unknown.bit(i) != 0 {
		return 0
	}
	return s.ink.sign(i)
}

// wordsPerTask is about the least work that repays handing it to another core.
const wordsPerTask = 1 << 15

// spread runs n tasks that read about that many words each, on as many cores
// as the work deserves. It stops early, with tasks undone, once the context
// is done; the recall then returns the context's error and nothing else.
func (s *state) spread(n, words int, task func(worker, i int)) {
	batch := max(1, wordsPerTask/words)
	_ = parallel.For(s.ctx, s.workers, packed.CeilDiv(n, batch), func(worker, b int) {
		for i := b * batch; i < min(n, (b+1)*batch); i++ {
			task(worker, i)
		}
	})
}

// overlaps returns the product of the state with each vector of x.
func (s *state) overlaps(x stack) []int64 {
	const span = 2048 // words of the state that stay in the first-level cache
	starts := make([]int, 0, 1)
	for start := 0; start < x.stride; start += span {
		starts = append(starts, start)
	}
	return s.overlapsIn(x, starts, span, int64(s.neurons))
}

// overlapsIn returns, for each vector of x, offset minus twice its distance
// from the state in the spans of words at the given starts. An unknown neuron
// is half a pixel from either value.
func (s *state) overlapsIn(x stack, starts []int, span int, offset int64) []int64 {
	m := s.distances(x, s.ink, starts, span)
	other := m
	if s.unknown != nil {
		inked := slices.Clone(s.ink)
		for i, word := range s.unknown {
			inked[i] |= word
		}
		other = s.distances(x, inked, starts, span)
	}
	for i := range m {
		m[i] = offset - m[i] - other[i]
	}
	return m
}

// distances returns the distance from probe to each vector of x, within the
// spans of words at the given starts.
func (s *state) distances(x stack, probe vector, starts []int, span int) []int64 {
	count, span := x.len(), min(span, x.stride)
	rows := min(count, packed.RoundUp(wordsPerTask/span, 4))
	bands := packed.CeilDiv(count, rows)
	// Tasks on different spans add to the same rows, so each worker has its own sums.
	sums := make([][]int64, s.workers)
	sums[0] = make([]int64, count)
	clear(sums[0]) // fresh memory that is read before it is written faults twice
	s.spread(len(starts)*bands, rows*span, func(worker, task int) {
		if len(starts) == 1 {
			worker = 0
		} else if sums[worker] == nil {
			sums[worker] = make([]int64, count)
		}
		start, first := starts[task/bands], task%bands*rows
		overlap.AddDistances(sums[worker][first:min(first+rows, count)],
			x.words[first*x.stride+start:], x.stride, probe[start:min(start+span, len(probe))])
	})
	for _, part := range sums[1:] {
		for i, sum := range part {
			sums[0][i] += sum
		}
	}
	return sums[0]
}

// changes counts the neurons of block b that differ from those of next.
func (s *state) changes(next vector, b int) int {
	count, ink := 0, s.ink.block(b)
	for i, word := range next.block(b) {
		differing := word ^ ink[i]
		if s.unknown != nil {
			differing |= s.unknown[b*blockWords+i]
		}
		count += bits.OnesCount64(differing)
	}
	return count
}

// assign gives block b the values of next.
func (s *state) assign(next vector, b int) {
	copy(s.ink.block(b), next.block(b))
	if s.unknown != nil {
		clear(s.unknown.block(b))
	}
}

// A coupling is what a rule makes of its references.
type coupling interface {
	// track returns a tracker for one recall.
	track(s *state) tracker
}

// A tracker keeps the fields of one state up to date. It is all that the
// update schedules know of a rule.
type tracker interface {
	// prepare readies the tracker for calls to propose, and returns about how
	// many words each will read.
	prepare() int
	// propose writes to block b of next the signs of the fields. It returns a
	// slack: those signs hold as long as fewer neurons than that take their
	// proposed values. Calls for different blocks may be concurrent.
	propose(next vector, b int) (slack float64)
	// accept is told that the given blocks are about to take the values of
	// next, each of which is a proposal or unchanged.
	accept(next vector, blocks []int)
	// wantsInk reports whether the field of neuron i is zero or more.
	wantsInk(i int) bool
	// field returns half of what the energy gains when neuron i goes from +1 to −1.
	field(i int) float64
	// shift is told that neuron i is about to change by delta.
	shift(i, delta int)
	energy() float64
}

// A prefetcher is a tracker that gains from knowing the order of a sweep.
type prefetcher interface {
	// prefetch is told that neuron i is soon to be updated, and whether it is likely to change.
	prefetch(i int, changes bool)
}
