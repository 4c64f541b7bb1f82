// Unseen cleans one image with the built-in local network, which has never seen
// it. It reads the image from standard input and writes a PNG to standard output.
//
//	go run ./examples/unseen < scan.png > clean.png
package main

import (
	"context"
	"log"
	"os"

	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/imageio"
)

func main() {
	log.SetFlags(0)
	page, err := imageio.Decode(os.Stdin, imageio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := local.Builtin().Recall(context.Background(), page.Pattern, local.Options{})
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("noise: %v; %d pixels changed", result.Noise, result.Pattern.Distance(page.Pattern))
	page.Pattern = result.Pattern
	if err := imageio.Encode(os.Stdout, imageio.PNG, page); err != nil {
		log.Fatal(err)
	}
}
