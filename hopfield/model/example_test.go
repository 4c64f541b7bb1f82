package model_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
)

func Example() {
	ctx := context.Background()
	memory, err := hopfield.Store(ctx, []hopfield.Reference{
		{Name: "plus", Pattern: hopfield.MustParsePattern(".#./###/.#.")},
		{Name: "cross", Pattern: hopfield.MustParsePattern("#.#/.#./#.#")},
	}, hopfield.StoreOptions{})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := model.Write(&file, model.Whole{Memory: memory}); err != nil {
		log.Fatal(err)
	}

	m, err := model.Read(&file)
	if err != nil {
		log.Fatal(err)
	}
	result, err := m.Restore(ctx, hopfield.MustParsePattern("#.#/.#./#.."), model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m)
	fmt.Println(result.Recall.Ending, result.Recall.Reference)
	// Output:
	// whole-image network, dense rule, 2 references of 3x3
	// stored cross
}
