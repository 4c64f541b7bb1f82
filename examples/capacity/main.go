// Command capacity reproduces the published capacities of Hopfield networks on
// random patterns.
//
//	go run ./examples/capacity
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// published is the chance that a stored bit is unstable under the Hebb rule,
// ½ erfc(√(1/(2·load))), at the loads that textbooks tabulate.
var published = []struct{ load, unstableBits float64 }{
	{0.105, 0.001}, {0.138, 0.0036}, {0.185, 0.01}, {0.37, 0.05}, {0.61, 0.1},
}

func main() {
	e := experiment{probes: 25}
	flag.IntVar(&e.neurons, "neurons", 2000, "neurons in each network")
	flag.IntVar(&e.networks, "networks", 2, "networks for each figure")
	flag.Uint64Var(&e.seed, "seed", 1, "seed of the patterns, the noise and the order of updates")
	flag.Parse()
	measure := func(rule hopfield.Rule, load, flips float64) measurement {
		m, err := e.measure(context.Background(), rule, load, flips)
		if err != nil {
			log.Fatal(err)
		}
		return m
	}

	fmt.Println("Hebb: the chance that a stored bit is unstable\n load  published  measured")
	for _, row := range published {
		fmt.Printf("%5.3f  %9.4f  %8.4f\n",
			row.load, row.unstableBits, measure(hopfield.Hebb, row.load, 0).unstableBits)
	}

	fmt.Println("\nHebb: the overlap with a stored pattern after settling from it\n load  overlap")
	for _, load := range []float64{0.1, 0.12, 0.138, 0.15, 0.16, 0.18, 0.2} {
		fmt.Printf("%5.3f  %7.2f\n", load, measure(hopfield.Hebb, load, 0).overlap)
	}

	fmt.Println("\nPatterns that are stable / recalled exactly from 10% flips, in percent")
	rules := []hopfield.Rule{hopfield.Hebb, hopfield.Storkey, hopfield.PseudoInverse, hopfield.Dense}
	fmt.Printf(" load%11v%11v%11v%11v\n", rules[0], rules[1], rules[2], rules[3])
	for _, load := range []float64{0.05, 0.1, 0.2, 0.3, 0.5, 0.9} {
		fmt.Printf("%5.2f", load)
		for _, rule := range rules {
			m := measure(rule, load, 0.1)
			fmt.Printf("  %3.0f / %3.0f", 100*m.stable, 100*m.exact)
		}
		fmt.Println()
	}
	fmt.Printf("\nDense with 50 patterns per neuron recalls %.0f%% exactly from 30%% flips\n",
		100*measure(hopfield.Dense, 50, 0.3).exact)
}
