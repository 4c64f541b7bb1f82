package pipeline_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/hopdenoise/hopdenoise/pipeline"
)

func ExampleRun() {
	out, err := os.MkdirTemp("", "results")
	if err != nil {
		log.Fatal(err)
	}
	report, err := pipeline.Run(context.Background(), "../testdata/samples/icons", out,
		pipeline.RunOptions{Noise: []float64{0.3}})
	os.RemoveAll(out)
	if err != nil {
		log.Fatal(err)
	}
	exact := 0
	for _, row := range report.Rows {
		if row.After.Exact() {
			exact++
		}
	}
	fmt.Printf("%d of %d icons came back exactly\n", exact, len(report.Rows))
	// Output: 12 of 12 icons came back exactly
}
