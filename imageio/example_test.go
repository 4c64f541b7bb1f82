package imageio_test

import (
	"bytes"
	"fmt"
	"image"
	"log"
	"strings"

	"github.com/hopdenoise/hopdenoise/imageio"
)

func ExampleFromImage() {
	pencil := &image.Gray{Pix: []byte{170, 236, 175, 233, 168, 235}, Stride: 3, Rect: image.Rect(0, 0, 3, 2)}
	pattern, err := imageio.FromImage(pencil, imageio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pattern)
	// Output:
	// #.#
	// .#.
}

// This copies every page of a stream to a Group 4 TIFF, one at a time.
func ExampleReader() {
	r, err := imageio.NewReader(strings.NewReader("P1 3 1 101\nP1 2 2 1001\n"), imageio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	w := imageio.NewWriter(&file, imageio.TIFF)
	for i := range r.Len() {
		page, err := r.Page(i)
		if err != nil {
			log.Fatal(err)
		}
		if err := w.Write(page); err != nil {
			log.Fatal(err)
		}
		fmt.Println("page", i+1, "is", page.Pattern.Size())
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// page 1 is (3,1)
	// page 2 is (2,2)
}
