package main

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/bam"
	"github.com/hopdenoise/hopdenoise/hopfield/graded"
)

func discrete(rule hopfield.Rule) store {
	return func(refs []*hopfield.Pattern) (recall, error) {
		network, err := hopfield.New(rule, refs...)
		return func(noisy *hopfield.Pattern) (*hopfield.Pattern, error) {
			result, err := network.Recall(context.Background(), noisy, hopfield.Options{})
			return result.Pattern, err
		}, err
	}
}

func newHop(refs []*hopfield.Pattern) (recall, error) {
	var targets [][]float64
	for _, ref := range refs {
		targets = append(targets, ref.Bipolar())
	}
	network, err := graded.NewHop(targets, graded.NewHopOptions{})
	return settle(network), err
}

func continuous(weights mat.Symmetric) graded.Network { return graded.Continuous(weights, nil, 4) }

func brainState(weights mat.Symmetric) graded.Network { return graded.BrainStateInABox(weights, 0.3) }

// fromHebb gives a graded network the weights of a discrete one.
func fromHebb(build func(mat.Symmetric) graded.Network) store {
	return func(refs []*hopfield.Pattern) (recall, error) {
		network, err := hopfield.New(hopfield.Hebb, refs...)
		if err != nil {
			return nil, err
		}
		weights, err := network.Weights()
		if err != nil {
			return nil, err
		}
		return settle(build(weights)), nil
	}
}

func settle(network graded.Network) recall {
	return func(noisy *hopfield.Pattern) (*hopfield.Pattern, error) {
		restored, _, err := network.Recall(context.Background(), noisy, graded.Options{Tolerance: 1e-3})
		return restored, err
	}
}

// bidirectional pairs each reference with another random pattern.
func bidirectional(rule hopfield.Rule) store {
	return func(refs []*hopfield.Pattern) (recall, error) {
		var pairs []bam.Pair
		for i, ref := range refs {
			pairs = append(pairs, bam.Pair{X: ref, Y: random(1<<20 + i)})
		}
		memory, err := bam.New(pairs, rule)
		return func(noisy *hopfield.Pattern) (*hopfield.Pattern, error) {
			result, err := memory.FromX(context.Background(), noisy)
			return result.X, err
		}, err
	}
}
