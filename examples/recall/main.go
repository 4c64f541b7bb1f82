// Command recall stores four letters, corrupts one, and shows each step of its
// recall side by side.
//
//	go run ./examples/recall
package main

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

func main() {
	ctx := context.Background()
	letters := []hopfield.Reference{
		{Name: "N", Pattern: hopfield.MustParsePattern("#...#/##..#/#.#.#/#..##/#...#")},
		{Name: "E", Pattern: hopfield.MustParsePattern("#####/#..../#####/#..../#####")},
		{Name: "R", Pattern: hopfield.MustParsePattern("####./#...#/####./#..#./#...#")},
		{Name: "O", Pattern: hopfield.MustParsePattern(".###./#...#/#...#/#...#/.###.")},
	}
	memory, err := hopfield.Store(ctx, letters, hopfield.StoreOptions{Rule: hopfield.Hebb})
	if err != nil {
		log.Fatal(err)
	}

	strip := make([][]string, 5)
	result, err := memory.Recall(ctx, noise.Add(letters[0].Pattern, noise.Flip, 0.2, 1), hopfield.Options{
		Update:       hopfield.Partial,
		Fraction:     0.4,
		RecordEnergy: true,
		Observe: func(_ int, state *hopfield.Pattern) {
			for y, row := range strings.Fields(state.String()) {
				strip[y] = append(strip[y], row)
			}
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, rows := range strip {
		fmt.Println(strings.Join(rows, "   "))
	}
	fmt.Printf("energy %.2f\n%v %s after %d steps\n", result.Energy, result.Ending, result.Name, result.Steps)
}
