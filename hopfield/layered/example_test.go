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
	dot := func(x, y int) {
		for i := range 4 {
			page.Set(x+i%2, y+i/2, true)
		}
	}
	for x := 22; x < 280; x += 8 { // a dotted line
		dot(x, 40)
	}
	for _, at := range []image.Point{{150, 140}, {61, 118}, {97, 171}, {203, 109}, {231, 163}, {180, 181}} {
		dot(at.X, at.Y) // and the same dots with no design
	}
	cleaned, err := layered.Builtin().Despeckle(context.Background(), page, layered.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cleaned.Pattern.Ink(150, 40), cleaned.Pattern.Ink(150, 140))
	// Output: true false
}
