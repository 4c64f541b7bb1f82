package hopfield

import (
	"image"
	"iter"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/overlap"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// A vector has a bit for each neuron. Neuron y*width+x is the pixel at (x, y):
// unlike a Pattern's, the rows have no gaps between them. Zeros pad it to a
// length that the kernels take.
type vector []uint64

// A block is a run of neurons: the unit of work for a core, and of the shuffling
// in an asynchronous step. It holds a whole glyph or icon, as the pseudo-inverse
// recalls those a little better in a uniformly random order than band by band.
const (
	blockWords   = 256
	blockNeurons = 64 * blockWords
)

func vectorWords(neurons int) int { return packed.RoundUp(neurons, 64*overlap.Lanes) / 64 }

// vectorOf returns the pixels of p as a new vector, and nil for nil.
func vectorOf(p *Pattern) vector {
	if p == nil {
		return nil
	}
	v := make(vector, vectorWords(p.Len()))
	v.pack(p)
	return v
}

// pack fills v, which must be clear, with the pixels of p.
func (v vector) pack(p *Pattern) {
	for y := range p.height {
		packed.Or(v, p.Row(y), y*p.width)
	}
}

// pattern is the inverse of pack.
func (v vector) pattern(size image.Point) *Pattern {
	p := NewPattern(size.X, size.Y)
	for y := range p.height {
		packed.Copy(p.Row(y), v, y*p.width)
	}
	p.ClearPadding()
	return p
}

func (v vector) bit(i int) int { return int(v[i>>6] >> (i & 63) & 1) }

// sign returns neuron i as ±1.
func (v vector) sign(i int) int { return 2*v.bit(i) - 1 }

func (v vector) set(i int, on bool) {
	v[i>>6] &^= 1 << (i & 63)
	if on {
		v[i>>6] |= 1 << (i & 63)
	}
}

// trim clears every bit from the given one on.
func (v vector) trim(neurons int) {
	if w := neurons >> 6; w < len(v) {
		v[w] &= 1<<(neurons&63) - 1
		clear(v[w+1:])
	}
}

func (v vector) count() int {
	count := 0
	for _, word := range v {
		count += bits.OnesCount64(word)
	}
	return count
}

// block returns the words of block b.
func (v vector) block(b int) vector { return v[b*blockWords : min((b+1)*blockWords, len(v))] }

// ones yields the indices of the set bits.
func (v vector) ones() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range v {
			for ; word != 0; word &= word - 1 {
				if !yield(64*w + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// A stack holds vectors of one length, end to end.
type stack struct {
	words  []uint64
	stride int
}

func newStack(vectors, neurons int) stack {
	return stack{make([]uint64, vectors*vectorWords(neurons)), vectorWords(neurons)}
}

func (x stack) len() int         { return len(x.words) / x.stride }
func (x stack) row(i int) vector { return x.words[i*x.stride:][:x.stride] }

// distances returns the distance from probe to each of the first few vectors,
// in the storage of scratch if that is large enough.
func (x stack) distances(scratch []int64, probe vector, few int) []int64 {
	distances := append(scratch[:0], make([]int64, few)...) //nolint:gocritic // scratch is given up
	overlap.AddDistances(distances, x.words, x.stride, probe)
	return distances
}

func (x stack) transpose() overlap.Columns {
	rows := make([][]uint64, x.len())
	for i := range rows {
		rows[i] = x.row(i)
	}
	return overlap.Transpose(rows)
}
