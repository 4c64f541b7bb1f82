package layered_test

import (
	"context"
	"fmt"
	"image"
	"log"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
)

func ExampleNetwork_Binarize() {
	// A line that runs into a shadow, where the paper is darker than the line is in the light.
	scan := image.NewGray(image.Rect(0, 0, 300, 100))
	for i := range scan.Pix {
		x, y := i%300, i/300
		if scan.Pix[i] = uint8(250 - x*3/5); y/4 == 12 {
			scan.Pix[i] /= 3
		}
	}
	page, err := layered.Builtin().Binarize(context.Background(), scan, layered.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.Pattern.Ink(20, 50), page.Pattern.Ink(280, 50), page.Pattern.Ink(280, 20))
	// Output: true true false
}

func ExampleNetwork_Despeckle() {
	page := hopfield.NewPattern(300, 200)
	for x := 20; x < 280; x += 5 { // a dotted line
		page.Set(x, 40, true)
	}
	page.Set(150, 140, true) // and the same dot on its own
	cleaned, err := layered.Builtin().Despeckle(context.Background(), page, layered.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cleaned.Marks, cleaned.Pattern.Ink(150, 40), cleaned.Pattern.Ink(150, 140))
	// Output: 1 true false
}
