package hopfield

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/overlap"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/parallel"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// factored is a coupling whose weights are XᵀKX with the diagonal taken out,
// and are never formed. K is the identity for Hebb, and the inverse of the Gram
// matrix, scaled and rounded, for the pseudo-inverse. All of it is integers, so
// a field is the same number however it is worked out.
type factored struct {
	rows    stack          // X
	columns overlap.Sparse // X again
	mixing  []int64        // K, its rows padded to columns.Rows(); nil for the identity
	rowSums []int64        // of K, padded like its rows
	total   int64          // of K
	unit    float64        // the integer that stands for a weight of 1
	tie     int64          // fields this close below zero are zero but for rounding

	diagonal []int64 // of XᵀKX; nil for the identity, where it is P throughout
	heaviest int64   // the greatest of the diagonal, which bounds every weight
	trace    float64 // the sum of the diagonal

	// KX by columns, if it is worth keeping: a neuron's change adds its column to Km.
	mixedOnce sync.Once
	mixed     []int64
	workers   int // for working it out
}

func newHebb(refs stack, neurons int) *factored {
	return &factored{
		rows: refs, columns: overlap.Sparse{Columns: refs.transpose()}, unit: float64(neurons),
		heaviest: int64(refs.len()), trace: float64(refs.len()) * float64(neurons),
	}
}

func (f *factored) selfWeight(i int) int64 {
	if f.diagonal == nil {
		return f.heaviest
	}
	return f.diagonal[i]
}

// mix returns Km, padded to the length of a column.
func (f *factored) mix(m []int64) []int64 {
	width := f.columns.Rows()
	padded := append(m, make([]int64, width-len(m))...) //nolint:gocritic // m is not used again
	if f.mixing == nil {
		return padded
	}
	a := make([]int64, width)
	for r := range m {
		a[r] = overlap.Dot(f.mixing[r*width:][:width], padded)
	}
	return a
}

// mixBatch is the number of columns that share each pass over K, which can be
// far larger than the cache.
const mixBatch = 16

// mixColumns fills dst with K times each of the given columns of X, end to end.
func (f *factored) mixColumns(dst []int64, neurons ...int) {
	width := f.columns.Rows()
	for r := range f.rows.len() {
		for k, i := range neurons {
			dst[k*width+r] = f.columns.DotWithTotal(i, f.mixing[r*width:][:width], f.rowSums[r])
		}
	}
}

// worthCaching reports whether KX is slow to work out, and fits in 256 MiB.
func (f *factored) worthCaching(neurons int) bool {
	const cacheLimit = 256 << 20 / 8
	width := f.columns.Rows()
	return width > overlap.Group && neurons <= cacheLimit/width
}

func sumOf(values []int64) (total int64) {
	for _, value := range values {
		total += value
	}
	return total
}

// cachedColumn returns K times column i of X, or nil if that is not worth keeping.
func (f *factored) cachedColumn(s *state, i int) []int64 {
	width := f.columns.Rows()
	f.mixedOnce.Do(func() {
		if !f.worthCaching(s.neurons) {
			return
		}
		f.mixed = make([]int64, s.neurons*width)
		batches := slices.Collect(slices.Chunk(count[int](s.neurons), mixBatch))
		// Other recalls wait for the cache and will use it, so no context may cut it short.
		_ = parallel.For(context.Background(), f.workers, len(batches), func(_, b int) {
			f.mixColumns(f.mixed[b*mixBatch*width:], batches[b]...)
		})
	})
	if f.mixed == nil {
		return nil
	}
	return f.mixed[i*width:][:width]
}

func (f *factored) track(s *state) tracker {
	a := f.mix(s.overlaps(f.rows))
	t := &factoredTracker{state: s, factored: f, a: a, sumOfA: sumOf(a), scratch: make([]int64, f.columns.Rows())}
	if f.mixing != nil && f.worthCaching(s.neurons) {
		return cachingTracker{t}
	}
	return t
}

// A cachingTracker reads columns of KX, at random, from a matrix far larger than the CPU's caches.
type cachingTracker struct{ *factoredTracker }

func (t cachingTracker) prefetch(i int, changes bool) {
	t.columns.Prefetch(i)
	overlap.Prefetch(t.diagonal[i : i+1])
	if changes {
		overlap.Prefetch(t.cachedColumn(t.state, i))
	}
}

type factoredTracker struct {
	*state
	*factored
	a       []int64 // Km: the fields are Xᵀa less the diagonal's share
	sumOfA  int64   // kept up to date only where there is a K
	scratch []int64

	table   overlap.Table // a, cut to fit 32 bits
	dropped int           // the bits cut off
}

func (t *factoredTracker) prepare() int {
	var total uint64
	for _, a := range t.a {
		total += uint64(max(a, -a))
	}
	t.dropped = max(0, bits.Len64(total)-30)
	t.table.Fill(t.a, t.dropped)
	return blockWords * len(t.a) * 4
}

// propose estimates the fields side by side in 32 bits, and works out exactly
// only those that are too close to call.
func (t *factoredTracker) propose(next vector, b int) float64 {
	var buffer [1024]int32
	inexact, margin := int64(t.rows.len())*(1<<t.dropped-1), int64(math.MaxInt64)
	for first := b * blockNeurons; first < min(t.neurons, (b+1)*blockNeurons); first += len(buffer) {
		neurons := min(len(buffer), t.neurons-first)
		signs := next[first/64:][:packed.Words(neurons)]
		sums := buffer[:64*len(signs)]
		t.columns.Combine(sums, first, &t.table)
		for i := neurons; i < len(sums); i++ {
			sums[i] = math.MaxInt32
		}
		least := int64(overlap.Signs(signs, sums))<<t.dropped - inexact - t.heaviest - t.tie
		if least <= 0 {
			least = t.proposeClosely(signs, sums[:neurons], first, inexact)
		}
		margin = min(margin, least)
	}
	// A change moves a field by twice a weight; the rest allows for K's rounding.
	return float64(margin) / (2.01 * float64(t.heaviest))
}

// proposeClosely sets signs with regard to each neuron's own diagonal term,
// and returns a lower bound on the magnitudes of their fields.
func (t *factoredTracker) proposeClosely(signs vector, sums []int32, first int, inexact int64) int64 {
	margin := int64(math.MaxInt64)
	for w := range signs {
		var negative uint64
		for j, sum := range sums[64*w : min(64*w+64, len(sums))] {
			i := first + 64*w + j
			field := int64(sum)<<(t.dropped&63) - t.selfWeight(i)*int64(t.value(i)) + t.tie
			size := max(field, -field) - inexact
			if size < 0 {
				field = t.exactField(i)
			}
			negative |= uint64(field) >> 63 << (j & 63)
			margin = min(margin, size)
		}
		signs[w] = ^negative
	}
	return margin
}

func (t *factoredTracker) accept(next vector, blocks []int) {
	starts := slices.Clone(blocks)
	for i := range starts {
		starts[i] *= blockWords
	}
	change := t.overlapsIn(t.rows, starts, blockWords, 0)
	for ref, distance := range t.distances(t.rows, next, starts, blockWords) {
		change[ref] = -2*distance - change[ref]
	}
	overlap.AddScaled(t.a, t.mix(change), 1)
	t.sumOfA = sumOf(t.a)
}

func (t *factoredTracker) exactField(i int) int64 {
	return t.columns.DotWithTotal(i, t.a, t.sumOfA) - t.selfWeight(i)*int64(t.value(i)) + t.tie
}

func (t *factoredTracker) wantsInk(i int) bool { return t.exactField(i) >= 0 }
func (t *factoredTracker) field(i int) float64 { return float64(t.exactField(i)) / t.unit }

func (t *factoredTracker) shift(i, delta int) {
	if t.mixing != nil {
		column := t.cachedColumn(t.state, i)
		if column == nil {
			t.mixColumns(t.scratch, i)
			column = t.scratch
		}
		overlap.AddScaled(t.a, column, int64(delta))
		t.sumOfA += int64(delta) * t.columns.DotWithTotal(i, t.rowSums, t.total) // as K is symmetric
		return
	}
	t.columns.AddTo(t.a, i, int64(delta))
	clear(t.a[t.rows.len():])
}

func (t *factoredTracker) energy() float64 {
	sum := -t.trace
	for i := range t.unknown.ones() {
		sum += float64(t.selfWeight(i))
	}
	for ref, m := range t.overlaps(t.rows) {
		sum += float64(float64(m) * float64(t.a[ref]))
	}
	return -sum / (2 * t.unit)
}
