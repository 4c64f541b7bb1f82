package local_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

func Example() {
	grid := hopfield.NewPattern(600, 400)
	for y := range grid.Height() {
		for x := range grid.Width() {
			grid.Set(x, y, x%50 == 25 || y%50 == 25)
		}
	}
	noisy := noise.Add(grid, noise.Flip, 0.05, 1)

	result, err := local.Builtin().Recall(context.Background(), noisy, local.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("measured %.0f%% flips\n", 100*result.Noise.InkAdded)
	fmt.Println("nine errors in ten are gone:", 10*result.Pattern.Distance(grid) < noisy.Distance(grid))
	// Output:
	// measured 5% flips
	// nine errors in ten are gone: true
}
