package graded_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/graded"
)

// Two neurons that excite each other fall silent at a gain below 1. Above it,
// they rest together where v = tanh(λv).
func ExampleContinuous() {
	weights := mat.NewSymDense(2, []float64{0, 1, 1, 0})
	for _, gain := range []float64{0.5, 2} {
		result, err := graded.Continuous(weights, nil, gain).Settle(context.Background(), []float64{0.3, -0.1},
			graded.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("gain %v: %.4f\n", gain, result.Outputs)
	}
	// Output:
	// gain 0.5: [0.0000 0.0000]
	// gain 2: [0.9575 0.9575]
}

// Lotka and Volterra's competing species are a Cohen–Grossberg system:
// du/dt = u·(r − u − ½·rival). These two come to live side by side.
func ExampleNetwork() {
	species := graded.Network{
		Weights:       mat.NewSymDense(2, []float64{0, -0.5, -0.5, 0}),
		Bias:          []float64{0.8, 0.7},
		Transfer:      graded.Satlin,
		Amplification: func(_ int, population float64) float64 { return population },
		Step:          0.1,
	}
	result, err := species.Settle(context.Background(), []float64{0.01, 0.9}, graded.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", result.Outputs)
	// Output: [0.600 0.400]
}

func ExampleNewHop() {
	network, err := graded.NewHop([][]float64{{1, -1}, {-1, 1}}, graded.NewHopOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n", mat.Formatted(network.Weights, mat.FormatMATLAB()))
	result, err := network.Settle(context.Background(), []float64{0.2, 0.3}, graded.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Outputs)
	// Output:
	// [0.6925 -0.4694; -0.4694 0.6925]
	// [-1 1]
}

// A faint, partly wrong trace of a pattern grows into the pattern.
func ExampleBrainStateInABox() {
	stored := mat.NewVecDense(4, []float64{1, 1, -1, -1})
	var weights mat.SymDense
	weights.SymOuterK(0.25, stored)
	result, err := graded.BrainStateInABox(&weights, 0.3).Settle(context.Background(), []float64{0.2, -0.1, -0.1, 0},
		graded.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Outputs)
	// Output: [1 1 -1 -1]
}

func ExampleNetwork_Recall() {
	n := hopfield.MustParsePattern("#...#/##..#/#.#.#/#..##/#...#")
	e := hopfield.MustParsePattern("#####/#..../#####/#..../#####")
	o := hopfield.MustParsePattern(".###./#...#/#...#/#...#/.###.")
	network, err := graded.NewHop([][]float64{n.Bipolar(), e.Bipolar(), o.Bipolar()}, graded.NewHopOptions{})
	if err != nil {
		log.Fatal(err)
	}
	noisy := hopfield.MustParsePattern("##.##/#..#./####./...../#####")
	restored, _, err := network.Recall(context.Background(), noisy, graded.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(restored)
	// Output:
	// #####
	// #....
	// #####
	// #....
	// #####
}
