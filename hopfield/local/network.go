package local

import (
	_ "embed"
	"errors"
	"fmt"
	"sync"

	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
	"gonum.org/v1/gonum/mat"
)

// A Network holds weights for every [Effort]: those that [Train] gave it for
// one, and the built-in ones for the others. The zero value is the built-in network.
type Network struct {
	effort  Effort
	trained *quantizedFamily // nil if there are only built-in weights
}

// Builtin returns the network that comes with the package. It was trained on
// generated text, line art, music and pictures.
func Builtin() *Network { return &Network{} }

var (
	//go:embed builtin/default.weights
	defaultWeights []byte
	//go:embed builtin/fast.weights
	fastWeights []byte
	//go:embed builtin/best.weights
	bestWeights []byte

	builtin = [...]func() *quantizedFamily{
		Default: lazily(defaultWeights), Fast: lazily(fastWeights), Best: lazily(bestWeights),
	}
)

func lazily(data []byte) func() *quantizedFamily {
	return sync.OnceValue(func() *quantizedFamily {
		family, err := weights.Decode(data)
		if err != nil {
			panic("local: built-in network: " + err.Error())
		}
		return &quantizedFamily{family: family}
	})
}

func (n *Network) at(effort Effort) *quantizedFamily {
	if n.trained != nil && n.effort == effort {
		return n.trained
	}
	return builtin[effort]()
}

// Trained reports whether the network has weights of its own, beside the built-in ones.
func (n *Network) Trained() bool { return n.trained != nil }

// Effort returns the effort that the network was trained for.
func (n *Network) Effort() Effort { return n.effort }

// String describes the network in a line.
func (n *Network) String() string {
	origin, shape := "trained", n.at(n.effort).family.Shape
	if n.trained == nil {
		origin = "built-in"
	}
	side := 2 * shape.Window
	return fmt.Sprintf("%s local network, effort %v: %d filters of %d×%d pixels, steps: %d",
		origin, n.effort, shape.Maps, side, side, shape.Updates())
}

// Filters returns the symmetric filters W, as they are for 5% flips.
func (n *Network) Filters() []*mat.Dense {
	w := n.at(n.effort).forNoise(Flips(0.05)).weights
	filters := make([]*mat.Dense, w.Maps)
	for k := range filters {
		filters[k] = mat.NewDense(2*w.Window, 2*w.Window, nil)
		for i, v := range w.Update.Up[k*w.Inputs():][:w.Inputs()] {
			cell, pixel := i/weights.CellPixels, i%weights.CellPixels
			filters[k].Set(cell/w.Window*2+pixel/2, cell%w.Window*2+pixel%2, float64(v))
		}
	}
	return filters
}

// MarshalBinary returns the network's effort and its weights for that effort.
// Package model wraps them in a file with a version and a checksum.
func (n *Network) MarshalBinary() ([]byte, error) {
	return n.at(n.effort).family.Append([]byte{byte(n.effort)}), nil
}

// UnmarshalBinary sets n from what [Network.MarshalBinary] returned.
func (n *Network) UnmarshalBinary(data []byte) error {
	if len(data) == 0 {
		return errors.New("local: the network is empty")
	}
	effort := Effort(data[0])
	if err := effort.check(); err != nil {
		return err
	}
	family, err := weights.Decode(data[1:])
	if err != nil {
		return fmt.Errorf("local: %w", err)
	}
	*n = Network{effort, &quantizedFamily{family: family}}
	return nil
}
