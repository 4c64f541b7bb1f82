package weights

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// Values are stored as 16-bit multiples of 1/unit, which is four times finer
// than the finest step of the 8-bit weights that recall uses.
const unit = 2048

// Limits on a stored shape.
const (
	MostWindow = 8
	MostSteps  = 8
	mostMaps   = 1024
)

func fixed(v float32) int16 {
	return int16(min(max(math.Round(float64(v)*unit), math.MinInt16), math.MaxInt16))
}

// Round drops the precision that [Family.Append] would lose.
func (f *Family) Round() {
	for _, term := range f.Terms {
		for i, v := range term.Values {
			term.Values[i] = float32(fixed(v)) / unit
		}
	}
}

// Append appends the window, the maps, the steps and then each term's values,
// all as little-endian 16-bit numbers.
func (f *Family) Append(data []byte) []byte {
	for _, n := range []int{f.Window, f.Maps, f.Steps} {
		data = binary.LittleEndian.AppendUint16(data, uint16(n))
	}
	for _, term := range f.Terms {
		for _, v := range term.Values {
			data = binary.LittleEndian.AppendUint16(data, uint16(fixed(v)))
		}
	}
	return data
}

// Decode reads what [Family.Append] wrote.
func Decode(data []byte) (*Family, error) {
	const header = 6
	if len(data) < header {
		return nil, errors.New("the weights are cut short")
	}
	next := func() uint16 {
		n := binary.LittleEndian.Uint16(data)
		data = data[2:]
		return n
	}
	shape := Shape{Window: int(next()), Maps: int(next()), Steps: int(next())}
	if shape.Window < 1 || shape.Window > MostWindow || shape.Steps < 1 || shape.Steps > MostSteps ||
		shape.Maps < 4 || shape.Maps > mostMaps || shape.Maps%4 != 0 {
		return nil, fmt.Errorf("no network has the shape %+v", shape)
	}
	if want := 2 * Terms * shape.Len(); len(data) != want {
		return nil, fmt.Errorf("the weights take %d bytes, want %d", len(data), want)
	}
	f := NewFamily(shape)
	for _, term := range f.Terms {
		for i := range term.Values {
			term.Values[i] = float32(int16(next())) / unit
		}
	}
	return f, nil
}
