package conv

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/isa"
)

func byteOf(cell uint32, c int) int { return int(cell >> (8 * c) & 255) }

func TestSumsAreCentredAndLimited(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	taps := randomTaps(random, 7)
	neurons := randomNeurons(random, 4, taps.Len(), func() float64 { return random.NormFloat64() * 0.6 })
	src := fill(taps.reach+80, func() uint32 { return random.Uint32() & 0x3f3f3f3f })
	var first []uint32
	isa.Each(func(level isa.Level) {
		got := make([]uint32, 80)
		NewSums(neurons).Fire(got, 80, src, taps, 80)
		for i, cell := range got {
			for c, neuron := range neurons {
				want := 128 + neuron.Bias
				for j, w := range neuron.Weights {
					want += w * float64(byteOf(src[int(taps.offsets[j/4])+i], j%4))
				}
				if math.Abs(float64(byteOf(cell, c))-min(max(want, 0), 255)) > 4 {
					t.Fatalf("%v: sum %d of cell %d is %d, want %.1f", level, c, i, byteOf(cell, c), want)
				}
			}
		}
		if first == nil {
			first = got
		} else if !slices.Equal(got, first) {
			t.Errorf("%v differs from plain Go", level)
		}
	})
}

func TestSplitAndMergeMatchNaiveStates(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for n := 8; n <= 40; n += 8 {
		sums, more := fill(2*n, random.Uint32), [2][]uint32{fill(n, random.Uint32), fill(n, random.Uint32)}
		isa.Each(func(level isa.Level) {
			merged, dealt := slices.Clone(sums), [2][]uint32{make([]uint32, n), make([]uint32, n)}
			Split(dealt[0], dealt[1], sums)
			Merge(merged, more[0], more[1])
			for j := range 8 * n {
				i, c := j/4, j%4
				sum := byteOf(sums[i], c) - 128
				if got := byteOf(dealt[i%2][i/2], c); got != min(max(sum, 0), Full) {
					t.Fatalf("%v: Split gives %d for the sum %d", level, got, sum)
				}
				sum += byteOf(more[i%2][i/2], c) - 128
				if got := byteOf(merged[i], c); got != min(max(sum, 0), Full) {
					t.Fatalf("%v: Merge gives %d for the sum %d", level, got, sum)
				}
			}
		})
	}
}

func TestExtremesMatchNaiveOnesInPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for n := range 100 {
		values := fill(n+6, func() uint8 { return uint8(random.Uint32()) })
		isa.Each(func(level isa.Level) {
			high, low := slices.Clone(values), slices.Clone(values)
			Highest(high[:n], high, high[3:], high[6:])
			Lowest(low[:n], low, low[3:], low[6:])
			for i, v := range values {
				wantHigh, wantLow := v, v
				if i < n {
					wantHigh, wantLow = max(v, values[i+3], values[i+6]), min(v, values[i+3], values[i+6])
				}
				if high[i] != wantHigh || low[i] != wantLow {
					t.Fatalf("%v, byte %d of %d: got %d and %d, want %d and %d",
						level, i, n, high[i], low[i], wantHigh, wantLow)
				}
			}
		})
	}
}
