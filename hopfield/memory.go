package hopfield

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"
)

// A Reference is a clean pattern to store, and the name that results call it by.
type Reference struct {
	Name    string
	Pattern *Pattern
}

// A Memory stores named references of any sizes, in one [Network] for each
// size. It never changes, and may be used from many goroutines.
type Memory struct {
	networks []*Network
	bySize   map[image.Point]*Network
}

// Store returns a memory of copies of refs.
func Store(ctx context.Context, refs []Reference, opts StoreOptions) (*Memory, error) {
	if len(refs) == 0 {
		return nil, errNoReferences
	}
	var sizes []image.Point
	patterns, names := map[image.Point][]*Pattern{}, map[image.Point][]string{}
	for i, ref := range refs {
		if ref.Pattern == nil {
			return nil, fmt.Errorf("hopfield: reference %d, %q, has a nil pattern", i, ref.Name)
		}
		size := ref.Pattern.Size()
		if patterns[size] == nil {
			sizes = append(sizes, size)
		}
		patterns[size], names[size] = append(patterns[size], ref.Pattern), append(names[size], ref.Name)
	}
	if opts.Rule == Storkey {
		if err := checkStorkeySizes(sizes...); err != nil {
			return nil, err
		}
	}
	m := &Memory{bySize: map[image.Point]*Network{}}
	for _, size := range sizes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		n, err := newNetwork(ctx, patterns[size], opts)
		if err != nil {
			return nil, err
		}
		n.names = names[size]
		m.networks, m.bySize[size] = append(m.networks, n), n
	}
	return m, nil
}

func (m *Memory) made() bool { return m != nil && len(m.networks) > 0 }

// Rule returns the rule that the networks learned by.
func (m *Memory) Rule() Rule { return m.networks[0].rule }

// Len returns the number of references of all sizes.
func (m *Memory) Len() int {
	total := 0
	for _, n := range m.networks {
		total += n.Len()
	}
	return total
}

// Networks returns the networks, in the order in which their sizes first came.
func (m *Memory) Networks() []*Network { return slices.Clone(m.networks) }

// Network returns the network for a size, or a [*SizeError].
func (m *Memory) Network(size image.Point) (*Network, error) {
	if !m.made() {
		return nil, errUnmade
	}
	if n := m.bySize[size]; n != nil {
		return n, nil
	}
	err := &SizeError{Size: size}
	for _, n := range m.networks {
		err.Stored = append(err.Stored, n.size)
	}
	return nil, err
}

// Recall is [Network.Recall] on the network of the input's size.
func (m *Memory) Recall(ctx context.Context, input *Pattern, opts Options) (Result, error) {
	if input == nil {
		return Result{}, errNilInput
	}
	n, err := m.Network(input.Size())
	if err != nil {
		return Result{}, err
	}
	return n.Recall(ctx, input, opts)
}

// RecallAll is [Network.RecallAll] for inputs of any of the stored sizes.
func (m *Memory) RecallAll(ctx context.Context, inputs []*Pattern, opts Options) ([]Result, error) {
	return recallAll(ctx, inputs, opts, m.Recall)
}

// String describes the memory in a line.
func (m *Memory) String() string {
	references, sizes := "references", formatSize(m.networks[0].size)
	if m.Len() == 1 {
		references = "reference"
	}
	if len(m.networks) > 1 {
		sizes = fmt.Sprintf("%d sizes", len(m.networks))
	}
	return fmt.Sprintf("whole-image network, %v rule, %d %s of %s", m.Rule(), m.Len(), references, sizes)
}

// A SizeError reports an input whose size no reference has.
type SizeError struct {
	Size   image.Point   // of the input
	Stored []image.Point // the sizes that exist
}

func (e *SizeError) Error() string {
	const most = 8
	var sizes []string
	for _, size := range e.Stored[:min(most, len(e.Stored))] {
		sizes = append(sizes, formatSize(size))
	}
	if len(e.Stored) > most {
		sizes = append(sizes, fmt.Sprintf("and %d more sizes", len(e.Stored)-most))
	}
	return fmt.Sprintf("hopfield: the image is %s, but the references are %s; resize it, "+
		"or store a reference of its size",
		formatSize(e.Size), strings.Join(sizes, ", "))
}
