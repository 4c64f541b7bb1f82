package layered

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
	"sync"

	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/field"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
)

// A Part is one of a network's sets of weights.
type Part int

// The parts. Their numbers are part of the stored form.
const (
	Strokes         Part = iota // finds the ink on a grey page
	FastStrokes                 // does so with a sixth of the work
	Regions                     // tells paper from solid ink and pictures
	Dirt                        // tells marks from dirt on a 1-bit page
	EnlargedStrokes             // finds the ink on a grey page that has been enlarged
	Sides                       // tells print on the front from the mirrored print of the back
	partCount
)

func (p Part) String() string {
	if p < 0 || p >= partCount {
		return fmt.Sprintf("Part(%d)", int(p))
	}
	return [...]string{"strokes", "fast strokes", "regions", "dirt", "enlarged strokes", "sides"}[p]
}

var (
	//go:embed builtin/strokes.weights
	strokeWeights []byte
	//go:embed builtin/fast.weights
	fastWeights []byte
	//go:embed builtin/regions.weights
	regionWeights []byte
	//go:embed builtin/dirt.weights
	dirtWeights []byte
	//go:embed builtin/enlarged.weights
	enlargedWeights []byte
	//go:embed builtin/sides.weights
	sideWeights []byte

	builtin = [partCount]*weights{
		newWeights(strokeWeights), newWeights(fastWeights), newWeights(regionWeights), newWeights(dirtWeights),
		newWeights(enlargedWeights), newWeights(sideWeights),
	}
	// planes are those of the field that each part reads.
	planes = [partCount]pyramid.Shape{
		field.StrokeShape, field.StrokeShape, field.RegionShape, field.BitShape, field.StrokeShape, field.BitShape,
	}
)

// weights are one part in its stored form, which is decoded only for a page that needs it.
type weights struct {
	stored  []byte
	circuit func() *pyramid.Circuit
}

func newWeights(stored []byte) *weights {
	return &weights{stored, sync.OnceValue(func() *pyramid.Circuit {
		w, err := pyramid.Decode(stored)
		if err != nil {
			panic("layered: built-in network: " + err.Error())
		}
		return pyramid.NewCircuit(w)
	})}
}

// A Network has the weights that [Train] gave it for some parts, and the built-in
// ones for the others. The zero value and nil are the built-in network.
type Network struct{ trained [partCount]*weights }

// Builtin returns the network that comes with the package. It was trained on generated pages alone.
func Builtin() *Network { return &Network{} }

// Trained reports whether the network has weights of its own for a part.
func (n *Network) Trained(part Part) bool {
	return n != nil && part >= 0 && part < partCount && n.trained[part] != nil
}

func (n *Network) at(part Part) *weights {
	if n.Trained(part) {
		return n.trained[part]
	}
	return builtin[part]
}

// String describes the network in a line.
func (n *Network) String() string {
	var trained []string
	for part := range partCount {
		if n.Trained(part) {
			trained = append(trained, part.String())
		}
	}
	if trained == nil {
		return "built-in layered network"
	}
	return "layered network, trained for " + strings.Join(trained, " and ")
}

// Checksum returns the CRC-32 of all the weights that the network uses, the built-in ones too.
func (n *Network) Checksum() (sum uint32) {
	for part := range partCount {
		sum = crc32.Update(sum, crc32.IEEETable, n.at(part).stored)
	}
	return sum
}

// MarshalBinary returns the trained parts. Package model wraps them in a file with a version and a checksum.
func (n *Network) MarshalBinary() (data []byte, err error) {
	for part := range partCount {
		if n.Trained(part) {
			stored := n.trained[part].stored
			data = append(binary.LittleEndian.AppendUint32(append(data, byte(part)), uint32(len(stored))), stored...)
		}
	}
	return data, nil
}

// UnmarshalBinary sets n from what [Network.MarshalBinary] returned.
func (n *Network) UnmarshalBinary(data []byte) error {
	const headSize = 5
	var read Network
	for len(data) > 0 {
		if len(data) < headSize || int64(len(data)-headSize) < int64(binary.LittleEndian.Uint32(data[1:])) {
			return errors.New("layered: the network is cut short")
		}
		part, length := Part(data[0]), int(binary.LittleEndian.Uint32(data[1:]))
		w, err := pyramid.Decode(data[headSize:][:length])
		switch {
		case err != nil:
			return fmt.Errorf("layered: %w", err)
		case part >= partCount || w.Near != planes[part].Near || w.Far != planes[part].Far:
			return fmt.Errorf("layered: a network of shape %v cannot be the part %v", w.Shape, part)
		}
		read.trained[part], data = newWeights(w.Append(nil)), data[headSize+length:]
	}
	*n = read
	return nil
}
