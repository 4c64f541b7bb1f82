// Folder cleans a folder of scans with the built-in network, in one call.
//
//	go run ./examples/folder scans clean
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"

	"github.com/hopdenoise/hopdenoise/pipeline"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: folder IN OUT")
	}
	if err := clean(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func clean(in, out string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	result, err := pipeline.Denoise(ctx, in, out, pipeline.DenoiseOptions{Options: pipeline.Options{
		Resume:    true, // so that running it again finishes an interrupted job
		OnFailure: func(p report.Problem) { log.Printf("%s: %s", p.Name, p.Reason) },
	}})
	if err != nil {
		return err
	}
	for _, row := range result.Rows {
		fmt.Printf("%s: %d ink pixels removed, %d added\n", row.Label(), row.Change.InkRemoved, row.Change.InkAdded)
	}
	if len(result.Failed) > 0 {
		return fmt.Errorf("%d files failed", len(result.Failed))
	}
	return nil
}
