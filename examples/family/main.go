// Family sets the library's associative memories side by side. Each stores random
// patterns of 100 neurons, and the table gives the share of copies with 10% flips
// that come back exactly:
//
//	go run ./examples/family
package main

import (
	"fmt"
	"log"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

func main() {
	log.SetFlags(0)
	counts := []int{5, 10, 20, 40, 80}
	fmt.Printf("%-26s", "patterns stored")
	for _, count := range counts {
		fmt.Printf("%6d", count)
	}
	for _, m := range memories() {
		fmt.Printf("\n%-26s", m.name)
		for _, count := range counts {
			share, err := exactShare(m.store, count, 400)
			if err != nil {
				log.Fatal(err)
			}
			fmt.Printf("%5.0f%%", 100*share)
		}
	}
	fmt.Println()
}

type (
	recall func(noisy *hopfield.Pattern) (*hopfield.Pattern, error)
	store  func(refs []*hopfield.Pattern) (recall, error)
	memory struct {
		name  string
		store store
	}
)

func memories() []memory {
	return []memory{
		{"discrete, dense", discrete(hopfield.Dense)},
		{"discrete, pinv", discrete(hopfield.PseudoInverse)},
		{"discrete, hebb", discrete(hopfield.Hebb)},
		{"NewHop", newHop},
		{"continuous, hebb", fromHebb(continuous)},
		{"brain state in a box, hebb", fromHebb(brainState)},
		{"bidirectional, dense", bidirectional(hopfield.Dense)},
		{"bidirectional, hebb", bidirectional(hopfield.Hebb)},
	}
}

// exactShare stores new sets of count patterns until it has tried enough copies.
func exactShare(store store, count, copies int) (float64, error) {
	exact, tried := 0, 0
	for tried < copies {
		refs := make([]*hopfield.Pattern, count)
		for i := range refs {
			refs[i] = random(tried + i)
		}
		recall, err := store(refs)
		if err != nil {
			return 0, err
		}
		for _, ref := range refs {
			restored, err := recall(noise.Add(ref, noise.Flip, 0.1, uint64(1<<30+tried)))
			if err != nil {
				return 0, err
			}
			if tried++; restored.Equal(ref) {
				exact++
			}
		}
	}
	return float64(exact) / float64(tried), nil
}

func random(seed int) *hopfield.Pattern {
	return noise.Add(hopfield.NewPattern(10, 10), noise.Flip, 0.5, uint64(seed))
}
