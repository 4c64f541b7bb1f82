package conv

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/isa"
)

func randomTaps(random *rand.Rand, count int) Taps {
	offsets := make([]int, count)
	for i := range offsets {
		offsets[i] = random.IntN(200)
	}
	return NewTaps(offsets)
}

func fill[T any](n int, next func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = next()
	}
	return values
}

// Small whole numbers make float sums exact in any order.
func wholeFloats(random *rand.Rand, n int) []float32 {
	return fill(n, func() float32 { return float32(random.IntN(9) - 4) })
}

func randomNeurons(random *rand.Rand, count, taps int, weight func() float64) []Neuron {
	return fill(count, func() Neuron {
		return Neuron{Weights: fill(4*taps, weight), Bias: Full * random.Float64()}
	})
}

// naiveState returns a neuron's state from its rounded weights and from its exact ones.
func naiveState(neuron Neuron, src []uint32, taps Taps) (rounded int, exact float64) {
	weights, bias, gain := neuron.round(Full)
	sum, exact := int(bias), neuron.Bias
	for i, w := range neuron.Weights {
		input := int(src[taps.offsets[i/4]] >> (8 * (i % 4)) & 255)
		sum += int(weights[i]) * input
		exact += w * float64(input)
	}
	return min(max((sum>>narrowing*int(gain)+1<<14)>>15, 0), Full), min(max(exact, 0), Full)
}

func TestFireMatchesNaiveSum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	const sentinel = 0xdeadbeef
	for trial := range 120 {
		n, planes, taps := CellBlock*(1+trial%9), 1+trial%3, randomTaps(random, 1+random.IntN(21))
		weight := func() float64 { return random.NormFloat64() * 0.1 }
		state := func() uint32 { return random.Uint32N(Full + 1) }
		if trial%4 == 0 { // the largest sums that 16 bits must hold
			sign := float64(trial%8/2 - 1)
			weight, state = func() float64 { return sign * 0.01 }, func() uint32 { return Full }
		}
		neurons := randomNeurons(random, 4*planes, taps.Len(), weight)
		src := fill(taps.reach+n, func() uint32 { return state() | state()<<8 | state()<<16 | state()<<24 })
		pitch := n + 3
		want := slices.Repeat([]uint32{sentinel}, planes*pitch)
		for p := range planes {
			for i := range n {
				want[p*pitch+i] = 0
				for c, neuron := range neurons[4*p : 4*p+4] {
					rounded, exact := naiveState(neuron, src[i:], taps)
					want[p*pitch+i] |= uint32(rounded) << (8 * c)
					if math.Abs(float64(rounded)-exact) > 2 {
						t.Fatalf("trial %d: state %d, but %.2f before rounding", trial, rounded, exact)
					}
				}
			}
		}
		isa.Each(func(level isa.Level) {
			got := slices.Repeat([]uint32{sentinel}, planes*pitch)
			NewLayer(neurons).Fire(got, pitch, src, taps, n)
			if !slices.Equal(got, want) {
				t.Fatalf("trial %d, %v:\ngot  %08x\nwant %08x", trial, level, got, want)
			}
		})
	}
}

// Each neuron meets the states that give its highest sum and its lowest, so a span too long for 16 bits would show.
func TestFireHoldsTheMostExtremeSums(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	for _, count := range []int{1, 5, 26, 64, 257} {
		offsets := make([]int, count)
		for tap := range offsets {
			offsets[tap] = tap * CellBlock
		}
		taps, src := NewTaps(offsets), make([]uint32, count*CellBlock)
		// Weights this small leave every sum between the limits of a state.
		neurons := randomNeurons(random, 4, count, func() float64 {
			return random.NormFloat64() * 0.2 / float64(count)
		})
		for c := range neurons {
			neurons[c].Bias = Full / 2
			for j, w := range neurons[c].Weights {
				src[offsets[j/4]+2*c+int(math.Float64bits(w)>>63)] |= Full << (j % 4 * 8)
			}
		}
		isa.Each(func(level isa.Level) {
			got := make([]uint32, CellBlock)
			NewLayer(neurons).Fire(got, CellBlock, src, taps, CellBlock)
			for j := range 4 * CellBlock {
				if want, _ := naiveState(neurons[j%4], src[j/4:], taps); byteOf(got[j/4], j%4) != want {
					t.Fatalf("%d taps, %v: state %d is %d, want %d", count, level, j, byteOf(got[j/4], j%4), want)
				}
			}
		})
	}
}

func TestFloatKernelsMatchNaiveSums(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for trial := range 12 {
		n, taps := FloatBlock*(1+trial%3), randomTaps(random, 4+4*(trial%4))
		pitch := n + 5
		planes, src, weights := wholeFloats(random, 4*pitch), wholeFloats(random, taps.reach+n), wholeFloats(random,
			4*taps.Len())
		wantPlanes, wantSums := slices.Clone(planes), slices.Clone(weights)
		for j, w := range weights {
			for i := range n {
				input := src[int(taps.offsets[j/4])+i]
				wantPlanes[j%4*pitch+i] += w * input
				wantSums[j] += planes[j%4*pitch+i] * input
			}
		}
		isa.Each(func(level isa.Level) {
			gotPlanes, gotSums := slices.Clone(planes), slices.Clone(weights)
			Accumulate(gotPlanes, pitch, src, taps, weights, n)
			Correlate(gotSums, planes, pitch, src, taps, n)
			if !slices.Equal(gotPlanes, wantPlanes) || !slices.Equal(gotSums, wantSums) {
				t.Fatalf("trial %d, %v: got %v and %v, want %v and %v",
					trial, level, gotPlanes, gotSums, wantPlanes, wantSums)
			}
		})
	}
}

func TestClampAndGate(t *testing.T) {
	isa.Each(func(level isa.Level) {
		states := []float32{-3, -1, -0.5, 0, 0.5, 1, 2, 0.75, 9}
		gradient := []float32{1, 2, 3, 4, 5, 6, 7, 8, 9}
		Clamp(states[:8], -1, 1)
		Gate(gradient[:8], states, -1, 1)
		if !slices.Equal(states, []float32{-1, -1, -0.5, 0, 0.5, 1, 1, 0.75, 9}) ||
			!slices.Equal(gradient, []float32{0, 0, 3, 4, 5, 0, 0, 8, 9}) {
			t.Errorf("%v: states %v, gradient %v", level, states, gradient)
		}
	})
}

func TestUnpackAndPack(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	isa.Each(func(level isa.Level) {
		cut := 1 + random.Uint32N(Full)
		rows := [2][]uint64{fill(3, random.Uint64), fill(3, random.Uint64)}
		cells := make([]uint32, 3*WordCells+1)
		Unpack(cells, rows[0], rows[1])
		for i := range 4 * 3 * WordCells {
			x, shift := i/4*2+i%2, 8*(i%4)
			bit := uint32(rows[i%4/2][x/64] >> (x % 64) & 1)
			if got := cells[i/4] >> shift & 255; got != bit*Full {
				t.Fatalf("%v: state %d is %d, want %d", level, i, got, bit*Full)
			}
			cells[i/4] = cells[i/4]&^(255<<shift) | []uint32{random.Uint32N(cut), cut + random.Uint32N(Full+1-cut)}[bit]<<shift
		}
		upper, lower := make([]uint64, 3), make([]uint64, 3)
		Pack(upper, lower, cells, uint8(cut))
		if !slices.Equal(upper, rows[0]) || !slices.Equal(lower, rows[1]) || cells[3*WordCells] != 0 {
			t.Errorf("%v: packed %x and %x, want %x", level, upper, lower, rows)
		}
	})
}

// BenchmarkKernels reports multiply-adds a second, on layers of the default network's size.
func BenchmarkKernels(b *testing.B) {
	const n, planes = 512, 16
	random := rand.New(rand.NewPCG(3, 3))
	taps := randomTaps(random, 32)
	cells, out := make([]uint32, taps.reach+n), make([]uint32, planes*(n+16))
	floats, sums, src := make([]float32, 4*(n+16)), make([]float32, 4*taps.Len()), make([]float32, taps.reach+n)
	isa.Each(func(level isa.Level) {
		layer := NewLayer(randomNeurons(random, 4*planes, taps.Len(), random.NormFloat64))
		run := func(name string, products int, kernel func()) {
			b.Run(fmt.Sprintf("%s/%v", name, level), func(b *testing.B) {
				for b.Loop() {
					kernel()
				}
				b.ReportMetric(float64(b.N*products*n*taps.Len())/b.Elapsed().Seconds()/1e9, "GMAC/s")
			})
		}
		run("fire", 16*planes, func() { layer.Fire(out, n+16, cells, taps, n) })
		run("accumulate", 4, func() { Accumulate(floats, n+16, src, taps, sums, n) })
		run("correlate", 4, func() { Correlate(sums, floats, n+16, src, taps, n) })
	})
}
