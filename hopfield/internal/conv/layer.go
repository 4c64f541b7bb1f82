package conv

import (
	"math"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/isa"
)

// A cell is a uint32 that holds the states of four neurons, the first in the
// lowest byte. A state runs from 0 to Full.
const (
	// Full is the highest state. It is low enough for at least four taps to be summed
	// in 16 bits, which nearly doubles the speed of the AVX2 and Go kernels.
	Full = 64
	// CellBlock divides the length of every run that [Layer.Fire] is given.
	CellBlock = 16
)

// A Neuron takes the state clamp(round(Bias + Σ Weights[4*t+j] * input), 0, Full),
// where the input is byte j of the cell at tap t.
type Neuron struct {
	Weights []float64
	Bias    float64
}

// A Layer is planes of four neurons each, with weights rounded to 8 bits.
type Layer struct {
	planes, taps int
	level        isa.Level
	ceiling      uint32 // of every byte written
	// For the assembly: each plane's biases, gains and weights in turn, as appendPlane packs them.
	program []byte
	// For Go: lanes[4*t+j] has a plane's four weights for one input, 16 bits apart.
	lanes []int64
	bias  []int32
	gain  []int16
}

// NewLayer rounds neurons, which come in fours and share their taps.
func NewLayer(neurons []Neuron) *Layer { return newLayer(neurons, 0, Full) }

// NewSums is [NewLayer] for neurons whose inputs come in two parts. It fires cells of sums: each
// byte is 128 plus the neuron's input, limited to [0, 255]. [Split] and [Merge] make states of them.
func NewSums(neurons []Neuron) *Layer { return newLayer(neurons, zeroSum, math.MaxUint8) }

func newLayer(neurons []Neuron, offset float64, ceiling uint32) *Layer {
	mustDivide(4, len(neurons))
	l := &Layer{planes: len(neurons) / 4, taps: len(neurons[0].Weights) / 4, level: isa.Active, ceiling: ceiling}
	weights := make([][]int8, len(neurons))
	for i, neuron := range neurons {
		neuron.Bias += offset
		rounded, bias, gain := neuron.round(ceiling)
		weights[i], l.bias, l.gain = rounded, append(l.bias, bias), append(l.gain, gain)
	}
	for first := 0; first < len(neurons); first += 4 {
		l.appendPlane(weights[first:first+4], l.bias[first:first+4], l.gain[first:first+4])
	}
	return l
}

// A sum loses this many low bits as it is narrowed to 16, and is then scaled by gain / 2¹⁵.
const (
	narrowing = 3
	unit      = 1 << (15 + narrowing)
)

// round returns integers for which the state is (bias + Σ weights·input)·gain / unit.
func (n Neuron) round(ceiling uint32) (weights []int8, bias int32, gain int16) {
	// The sum is narrowed to 16 bits, so that much must still reach the ceiling.
	least := float64(ceiling + 1)
	for first := 0; first < len(n.Weights); first += 16 {
		var sums [2][2]float64 // of four taps, by pair of bytes and by sign
		for i, w := range n.Weights[first:min(first+16, len(n.Weights))] {
			sums[i>>1&1][math.Float64bits(w)>>63] += math.Abs(w)
			least = max(least, math.Abs(w)*unit/math.MaxInt8)
		}
		const room = math.MaxInt16/Full - 4 // eight weights may each round up by a half
		least = max(least, max(sums[0][0], sums[0][1], sums[1][0], sums[1][1])*unit/room)
	}
	gain = int16(min(math.Ceil(least), math.MaxInt16))
	scale := unit / math.Ceil(least)
	weights = make([]int8, 4*padded(len(n.Weights)/4))
	for i, w := range n.Weights {
		weights[i] = int8(math.RoundToEven(w * scale))
	}
	return weights, int32(math.RoundToEven(min(max(n.Bias*scale, -1<<30), 1<<30))) + 1<<narrowing/2, gain
}

func (l *Layer) appendLanes(weights [][]int8) {
	for i := range weights[0] {
		l.lanes = append(l.lanes,
			int64(weights[0][i])+int64(weights[1][i])<<16+int64(weights[2][i])<<32+int64(weights[3][i])<<48)
	}
}

// Fire sets dst[p*pitch+i], for each plane p and i < n, from the cells
// src[taps[t]+i], which must hold states, and which dst must not overlap.
func (l *Layer) Fire(dst []uint32, pitch int, src []uint32, taps Taps, n int) {
	mustDivide(CellBlock, n)
	if taps.count != l.taps {
		panic("conv: taps do not match the layer")
	}
	l.fire(dst[:(l.planes-1)*pitch+n], pitch, src[:taps.reach+n], taps.offsets, n)
}

// fireGeneric multiplies each input by four weights at once, in the 16-bit lanes of a word.
func (l *Layer) fireGeneric(dst []uint32, pitch int, src, taps []uint32, n int) {
	const (
		centre    = 1<<15 | 1<<31 | 1<<47 | 1<<63 // keeps a negative lane from borrowing
		alternate = 0x0000ffff0000ffff
	)
	for p := range l.planes {
		lanes, bias, gain := l.lanes[4*len(taps)*p:], l.bias[4*p:][:4], l.gain[4*p:][:4]
		for i := range n {
			var even, odd uint64
			for t := 0; t < len(taps); t += 4 {
				w, at := (*[16]int64)(lanes[4*t:]), (*[4]uint32)(taps[t:])
				a, b := int64(src[int(at[0])+i]), int64(src[int(at[1])+i])
				c, d := int64(src[int(at[2])+i]), int64(src[int(at[3])+i])
				low := centre + uint64(a&255*w[0]+a>>8&255*w[1]+b&255*w[4]+b>>8&255*w[5]+
					c&255*w[8]+c>>8&255*w[9]+d&255*w[12]+d>>8&255*w[13])
				high := centre + uint64(a>>16&255*w[2]+a>>24*w[3]+b>>16&255*w[6]+b>>24*w[7]+
					c>>16&255*w[10]+c>>24*w[11]+d>>16&255*w[14]+d>>24*w[15])
				even += low&alternate + high&alternate
				odd += low>>16&alternate + high>>16&alternate
			}
			var cell uint32
			for c, sum := range [4]int32{int32(even), int32(odd), int32(even >> 32), int32(odd >> 32)} {
				sum = min(max((sum-int32(len(taps))<<14+bias[c])>>narrowing, 0), math.MaxInt16)
				cell |= min(uint32(sum*int32(gain[c])+1<<14)>>15, l.ceiling) << (8 * c)
			}
			dst[p*pitch+i] = cell
		}
	}
}
