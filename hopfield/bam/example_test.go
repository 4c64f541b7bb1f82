package bam_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/bam"
)

// label spells a word as a pattern, with a row of eight bits for each letter.
func label(word string) *hopfield.Pattern {
	p := hopfield.NewPattern(8, len(word))
	for y, letter := range []byte(word) {
		p.Row(y)[0] = uint64(letter)
	}
	return p
}

// read is the inverse of label.
func read(p *hopfield.Pattern) string {
	word := make([]byte, p.Height())
	for y := range word {
		word[y] = byte(p.Row(y)[0])
	}
	return string(word)
}

// A noisy glyph calls up its label, and a misspelt label its glyph.
func Example() {
	memory, err := bam.New([]bam.Pair{
		{X: hopfield.MustParsePattern("..#../.###./#.#.#/..#../..#.."), Y: label("arrow")},
		{X: hopfield.MustParsePattern(".#.#./#####/#####/.###./..#.."), Y: label("heart")},
		{X: hopfield.MustParsePattern("#...#/.#.#./..#../.#.#./#...#"), Y: label("cross")},
	}, hopfield.Dense)
	if err != nil {
		log.Fatal(err)
	}

	noisy := hopfield.MustParsePattern(`
		##.#.
		##.##
		#####
		.##..
		..#.#`)
	result, err := memory.FromX(context.Background(), noisy)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(read(result.Y))

	result, err = memory.FromY(context.Background(), label("kross"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.X)
	// Output:
	// heart
	// #...#
	// .#.#.
	// ..#..
	// .#.#.
	// #...#
}
