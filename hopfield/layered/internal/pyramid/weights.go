// Package pyramid is the layered network itself, apart from what it is used for:
// its weights, its recall in integers, and its energy.
//
// Lengths are in cells. A cell is 2×2 pixels, which are the four neurons of x at
// one position. Hidden layer 0 has a position for each cell, and each layer above
// has half as many across and down. Beyond the page, every neuron and field is zero.
package pyramid

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/darkness"
)

// The windows of the filters.
const (
	// CellTaps are the 3×3 cells, row by row, that a neuron of layer 0 is joined to.
	CellTaps = 9
	// LayerTaps are the 4×4 positions, row by row from (2x−1, 2y−1), that a higher neuron at (x, y) is joined to.
	LayerTaps = 16
)

// The scales between the numbers of the equations and the integer states, which run from 0 to 64.
const (
	FieldUnit  = darkness.Unit // the state of a field of 1
	HiddenUnit = 16            // the state of a hidden neuron of 1
	Ceiling    = 4             // the highest value of a hidden neuron
	// Confidence is the log odds of ink for each unit of a pixel's input.
	Confidence = 4
	// A pixel's state is Undecided at even odds, and rises by OddsUnit for each unit of log odds.
	Undecided = 32
	OddsUnit  = 4
)

// A Shape is the size of a network.
type Shape struct {
	// The field has planes of cells. Layer 0 sees the first Near through its whole
	// window, and the other Far, which vary slowly, only at its own cell.
	Near, Far int
	Maps      []int // of each hidden layer, in multiples of four
}

const mostLayers, mostMaps, mostPlanes = 6, 256, 8

// Planes returns the number of the field's planes.
func (s Shape) Planes() int { return s.Near + s.Far }

// FieldTaps returns the number of cells that a neuron of layer 0 reads from the field.
func (s Shape) FieldTaps() int { return CellTaps*s.Near + s.Far }

// FieldTap returns the plane and the offset of one of those cells.
func (s Shape) FieldTap(tap int) (plane, dx, dy int) {
	if tap >= CellTaps*s.Near {
		return tap - (CellTaps-1)*s.Near, 0, 0
	}
	return tap / CellTaps, tap%3 - 1, tap%CellTaps/3 - 1
}

// Stride returns the distance in cells between neurons of the top layer.
func (s Shape) Stride() int { return 1 << (len(s.Maps) - 1) }

// Below returns the taps and the channels that join a layer to the one below it, which for layer 0 is x.
func (s Shape) Below(layer int) (taps, channels int) {
	if layer == 0 {
		return CellTaps, 4
	}
	return LayerTaps, s.Maps[layer-1]
}

func (s Shape) valid() bool {
	badMaps := func(n int) bool { return n < 4 || n > mostMaps || n%4 != 0 }
	return s.Near > 0 && s.Planes() <= mostPlanes && len(s.Maps) >= 3 && len(s.Maps) <= mostLayers &&
		!slices.ContainsFunc(s.Maps, badMaps)
}

// Weights are those of one network, or their gradients. The slices are views of Values.
type Weights struct {
	Shape
	Values []float32

	Input   []float32   // U, by map, field tap and byte
	Filters [][]float32 // W of each layer, by map, tap and channel below
	Rest    []float32   // all that follows, which is not banks of filters

	Bias, LogGain [][]float32 // b and −log m of each layer, by map
	Direct        []float32   // e, by pixel of the cell, field plane and byte
	PixelBias     []float32   // a, by pixel of the cell
}

// New returns weights of zero.
func New(shape Shape) *Weights {
	w := &Weights{Shape: shape}
	// The first round only counts.
	for round, used := 0, 0; round < 2; round++ {
		w.Values, w.Filters, w.Bias, w.LogGain, used = make([]float32, used), nil, nil, nil, 0
		take := func(n int) []float32 {
			used += n
			return w.Values[(used-n)*round : used*round]
		}
		w.Input = take(shape.Maps[0] * shape.FieldTaps() * 4)
		for layer, maps := range shape.Maps {
			taps, channels := shape.Below(layer)
			w.Filters = append(w.Filters, take(maps*taps*channels))
		}
		w.Rest = w.Values[used*round:]
		for _, maps := range shape.Maps {
			w.Bias, w.LogGain = append(w.Bias, take(maps)), append(w.LogGain, take(maps))
		}
		w.Direct, w.PixelBias = take(4*shape.Planes()*4), take(4)
	}
	return w
}

// Clone returns a copy that shares no weights with w.
func (w *Weights) Clone() *Weights {
	clone := New(w.Shape)
	copy(clone.Values, w.Values)
	return clone
}

// Filter returns the weights between one map of a layer and the channels below it, at one tap.
func (w *Weights) Filter(layer, m, tap int) []float32 {
	taps, channels := w.Below(layer)
	return w.Filters[layer][(m*taps+tap)*channels:][:channels]
}

// Gain returns 1/m for one map. It is (1 + g/64)⁶⁴ in place of the exponential of the
// log gain g, because multiplying rounds alike on every CPU, and math.Exp does not.
func (w *Weights) Gain(layer, m int) float64 {
	gain := 1 + float64(float64(w.LogGain[layer][m])/64)
	for range 6 {
		gain = float64(gain * gain)
	}
	return gain
}

// storedUnit is the stored number for a weight of one.
const storedUnit = 2048

func stored(v float32) int16 {
	return int16(min(max(math.Round(float64(v)*storedUnit), math.MinInt16), math.MaxInt16))
}

// Round changes the weights to what storing them would leave.
func (w *Weights) Round() {
	for i, v := range w.Values {
		w.Values[i] = float32(stored(v)) / storedUnit
	}
}

// Append adds the stored form of w to data: Near, Far and the number of layers in a byte each, and
// then, in 16 bits each, the maps of each layer and the weights. Numbers are little-endian.
func (w *Weights) Append(data []byte) []byte {
	data = append(data, byte(w.Near), byte(w.Far), byte(len(w.Maps)))
	for _, maps := range w.Maps {
		data = binary.LittleEndian.AppendUint16(data, uint16(maps))
	}
	for _, v := range w.Values {
		data = binary.LittleEndian.AppendUint16(data, uint16(stored(v)))
	}
	return data
}

// Decode undoes [Weights.Append].
func Decode(data []byte) (*Weights, error) {
	if len(data) < 3 || len(data) < 3+2*int(data[2]) {
		return nil, errors.New("the network's shape is cut short")
	}
	shape := Shape{int(data[0]), int(data[1]), make([]int, data[2])}
	data = data[3:]
	for i := range shape.Maps {
		shape.Maps[i], data = int(binary.LittleEndian.Uint16(data)), data[2:]
	}
	if !shape.valid() {
		return nil, fmt.Errorf("no network has the shape %v", shape)
	}
	w := New(shape)
	if len(data) != 2*len(w.Values) {
		return nil, fmt.Errorf("a network of shape %v has %d bytes of weights, not %d",
			shape, 2*len(w.Values), len(data))
	}
	for i := range w.Values {
		w.Values[i] = float32(int16(binary.LittleEndian.Uint16(data[2*i:]))) / storedUnit
	}
	return w, nil
}
