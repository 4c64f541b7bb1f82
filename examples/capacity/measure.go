package main

import (
	"context"
	"math/rand/v2"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

// An experiment stores fresh random patterns in several networks, and tries
// some of the patterns in each.
type experiment struct {
	neurons, networks int
	probes            int // patterns tried in each network, at most
	seed              uint64
}

// A measurement is a set of means over the patterns tried.
type measurement struct {
	unstableBits float64 // the share of a pattern's bits that an update would flip
	stable       float64 // the share of patterns with no such bit
	overlap      float64 // of the final state with the pattern: 1 if equal, 0 if unrelated
	exact        float64 // the share of recalls that end on the pattern
}

// measure stores load patterns per neuron, and recalls asynchronously from
// copies with the given share of flips.
func (e experiment) measure(ctx context.Context, rule hopfield.Rule, load, flips float64) (measurement, error) {
	random := rand.New(rand.NewPCG(e.seed, 0))
	patterns := make([]*hopfield.Pattern, int(load*float64(e.neurons)+0.5))
	probes := min(e.probes, len(patterns))
	share, neurons := 1/float64(e.networks*probes), float64(e.neurons)
	var m measurement
	for range e.networks {
		for i := range patterns {
			patterns[i] = noise.Add(hopfield.NewPattern(e.neurons, 1), noise.Flip, 0.5, random.Uint64())
		}
		network, err := hopfield.New(rule, patterns...)
		if err != nil {
			return m, err
		}
		for i := range probes {
			p := patterns[i*len(patterns)/probes] // evenly spaced, as Storkey's rule favours the last
			unstable, err := network.UnstablePixels(p)
			if err != nil {
				return m, err
			}
			start := noise.Add(p, noise.Flip, flips, random.Uint64())
			result, err := network.Recall(ctx, start, hopfield.Options{Update: hopfield.Async, Seed: random.Uint64()})
			if err != nil {
				return m, err
			}
			m.unstableBits += share * float64(unstable) / neurons
			m.overlap += share * (1 - 2*float64(result.Pattern.Distance(p))/neurons)
			if unstable == 0 {
				m.stable += share
			}
			if result.Pattern.Equal(p) {
				m.exact += share
			}
		}
	}
	return m, nil
}
