package hopfield

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
)

// MaxNeurons is the most pixels that a reference may have.
const MaxNeurons = 1<<30 - 1

// A Network has one neuron for each pixel of patterns of one size. It never
// changes, and may be used from many goroutines.
type Network struct {
	size      image.Point
	rule      Rule
	refs      stack
	inkCounts []int32  // of the references, to find one quickly
	names     []string // of the references, or nil
	coupling  coupling
}

// StoreOptions configures learning. The zero value is the [Dense] rule on all cores.
type StoreOptions struct {
	Rule Rule
	// Workers limits the cores used; zero means all. It never changes a result.
	Workers int
}

var (
	errNoReferences = errors.New("hopfield: no references to store; give at least one")
	errNilInput     = errors.New("hopfield: the input pattern is nil")
	errUnmade       = errors.New("hopfield: the network is nil or zero; make one with New, Store or FromWeights")
)

// New returns a network that stores copies of refs, which have one size.
// [Store] takes several sizes, names and a context.
func New(rule Rule, refs ...*Pattern) (*Network, error) {
	return newNetwork(context.Background(), refs, StoreOptions{Rule: rule})
}

func newNetwork(ctx context.Context, refs []*Pattern, opts StoreOptions) (*Network, error) {
	if len(refs) == 0 {
		return nil, errNoReferences
	}
	if i := slices.Index(refs, nil); i >= 0 {
		return nil, fmt.Errorf("hopfield: reference %d is nil", i)
	}
	size, neurons := refs[0].Size(), refs[0].Len()
	if neurons == 0 || neurons > MaxNeurons {
		return nil, fmt.Errorf("hopfield: a reference is %s; it must have from 1 to %d pixels",
			formatSize(size), MaxNeurons)
	}
	n := &Network{size: size, rule: opts.Rule, refs: newStack(len(refs), neurons), inkCounts: make([]int32, len(refs))}
	for i, ref := range refs {
		if ref.Size() != size {
			return nil, fmt.Errorf("hopfield: reference %d is %s, want %s; Store takes several sizes",
				i, formatSize(ref.Size()), formatSize(size))
		}
		n.refs.row(i).pack(ref)
		n.inkCounts[i] = int32(n.refs.row(i).count())
	}
	var err error
	switch opts.Rule {
	case Dense:
		n.coupling = dense{n.refs}
	case Hebb:
		// With many more references than neurons, the matrix is the cheaper
		// form of the same integers. See BenchmarkRecall.
		if len(refs) >= 8*neurons && neurons <= MaxMatrix {
			n.coupling = newMatrix(correlations(n.refs, count[int](neurons)), make([]float64, neurons),
				float64(neurons))
		} else {
			n.coupling = newHebb(n.refs, neurons)
		}
	case PseudoInverse:
		n.coupling, err = newPseudoInverse(ctx, n.refs, neurons, opts.Workers)
	case Storkey:
		n.coupling, err = newStorkey(ctx, n.refs, size, opts.Workers)
	default:
		err = fmt.Errorf("hopfield: %v is not a learning rule; use dense, hebb, pinv or storkey", opts.Rule)
	}
	if err != nil {
		return nil, err
	}
	return n, nil
}

func (n *Network) made() bool { return n != nil && n.coupling != nil }

// Size returns the width and height of the network's patterns.
func (n *Network) Size() image.Point { return n.size }

// Neurons returns the number of neurons.
func (n *Network) Neurons() int { return n.size.X * n.size.Y }

// Rule returns the rule that the network learned by.
func (n *Network) Rule() Rule { return n.rule }

// Len returns the number of references.
func (n *Network) Len() int { return n.refs.len() }

// Load returns the number of references per neuron.
func (n *Network) Load() float64 { return float64(n.Len()) / float64(n.Neurons()) }

// Reference returns a copy of reference i.
func (n *Network) Reference(i int) *Pattern { return n.refs.row(i).pattern(n.size) }

// Name returns the name that reference i has in a [Memory], and "" in a
// network from [New].
func (n *Network) Name(i int) string {
	if n.names == nil {
		return ""
	}
	return n.names[i]
}

func formatSize(size image.Point) string { return strconv.Itoa(size.X) + "x" + strconv.Itoa(size.Y) }
