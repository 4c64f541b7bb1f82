package hopfield_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

var (
	letterN = hopfield.MustParsePattern("#...#/##..#/#.#.#/#..##/#...#")
	letterE = hopfield.MustParsePattern("#####/#..../#####/#..../#####")
	letterO = hopfield.MustParsePattern(".###./#...#/#...#/#...#/.###.")
)

func Example() {
	network, err := hopfield.New(hopfield.Hebb, letterN, letterE, letterO)
	if err != nil {
		log.Fatal(err)
	}
	noisy := hopfield.MustParsePattern("#.#.#/##..#/#...#/#..##/##..#")
	result, err := network.Recall(context.Background(), noisy, hopfield.Options{RecordEnergy: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Pattern)
	fmt.Println(result.Ending, result.Reference, result.Energy)
	// Output:
	// #...#
	// ##..#
	// #.#.#
	// #..##
	// #...#
	// stored 0 [-6.4 -11.04]
}

func ExampleStore() {
	ctx := context.Background()
	memory, err := hopfield.Store(ctx, []hopfield.Reference{
		{Name: "N", Pattern: letterN},
		{Name: "E", Pattern: letterE},
		{Name: "plus", Pattern: hopfield.MustParsePattern(".#./###/.#.")},
	}, hopfield.StoreOptions{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := memory.Recall(ctx, hopfield.MustParsePattern("##./###/.#."), hopfield.Options{})
	fmt.Println(result.Name, err)
	_, err = memory.Recall(ctx, hopfield.NewPattern(8, 8), hopfield.Options{})
	fmt.Println(err)
	// Output:
	// plus <nil>
	// hopfield: the image is 8x8, but the references are 5x5, 3x3; resize it, or store a reference of its size
}

// The lower rows are missing. They count as 0, and the rest is clamped.
func ExampleOptions_completion() {
	network, err := hopfield.New(hopfield.Dense, letterN, letterE, letterO)
	if err != nil {
		log.Fatal(err)
	}
	torn := hopfield.MustParsePattern(".###./#...#/...../...../.....")
	result, err := network.Recall(context.Background(), torn, hopfield.Options{
		Unknown: hopfield.MustParsePattern("...../...../#####/#####/#####"),
		Clamped: hopfield.MustParsePattern("#####/#####/...../...../....."),
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Pattern)
	// Output:
	// .###.
	// #...#
	// #...#
	// #...#
	// .###.
}

// The majority of three references is a spurious fixed point. Heat shakes the
// network out of it.
func ExampleAnnealing() {
	stripes := func(period int) *hopfield.Pattern {
		p := hopfield.NewPattern(256, 1)
		for x := range 256 {
			p.Set(x, 0, x&period != 0)
		}
		return p
	}
	network, err := hopfield.New(hopfield.Hebb, stripes(1), stripes(2), stripes(4))
	if err != nil {
		log.Fatal(err)
	}
	mixture := hopfield.NewPattern(256, 1)
	for x := range 256 {
		mixture.Set(x, 0, x&1+x>>1&1+x>>2&1 >= 2)
	}
	for _, annealing := range []hopfield.Annealing{{}, {Start: 0.8}} {
		result, err := network.Recall(context.Background(), mixture,
			hopfield.Options{Update: hopfield.Async, Annealing: annealing})
		fmt.Println(result.Ending, err)
	}
	// Output:
	// spurious <nil>
	// stored <nil>
}

// Two neurons that repel each other swap for ever if they move together.
func ExampleUpdate() {
	network, err := hopfield.FromWeights(2, 1, mat.NewSymDense(2, []float64{0, -1, -1, 0}), nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, update := range []hopfield.Update{hopfield.Sync, hopfield.Async, hopfield.Sequential, hopfield.Partial} {
		result, err := network.Recall(context.Background(), hopfield.NewPattern(2, 1), hopfield.Options{Update: update})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(update, "settles:", result.Ending != hopfield.TwoCycle)
	}
	// Output:
	// sync settles: false
	// async settles: true
	// sequential settles: true
	// partial settles: true
}

func ExampleNetwork_Attractors() {
	network, err := hopfield.New(hopfield.Hebb, hopfield.MustParsePattern("#."), hopfield.MustParsePattern(".#"))
	if err != nil {
		log.Fatal(err)
	}
	attractors, err := network.Attractors(context.Background(), hopfield.Sync)
	if err != nil {
		log.Fatal(err)
	}
	for _, a := range attractors {
		fmt.Println(a.States, "energy", a.Energy, "basin", len(a.Basin))
	}
	// Output:
	// [.. ##] energy 1 basin 2
	// [#.] energy -1 basin 1
	// [.#] energy -1 basin 1
}

func ExampleNetwork_BasinRadius() {
	network, err := hopfield.New(hopfield.Dense, letterN, letterE, letterO)
	if err != nil {
		log.Fatal(err)
	}
	radius, err := network.BasinRadius(context.Background(), letterN, hopfield.BasinOptions{Trials: 1000})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("nine in ten copies of N survive %.0f%% flips\n", 100*radius)
	// Output: nine in ten copies of N survive 27% flips
}

func ExampleFromValues() {
	p, err := hopfield.FromValues(3, 1, []int{1, 0, 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v %d %v\n", p, p.Binary(), p.Bipolar())
	// Output: #.# [1 0 1] [1 -1 1]
}
