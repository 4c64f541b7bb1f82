// Package noise corrupts patterns in seeded, repeatable ways.
package noise

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/chance"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/enum"
)

// Kind is a way to corrupt a pattern.
type Kind int

// The kinds of noise. Each says what its rate means.
const (
	// Flip inverts each pixel with probability rate.
	Flip Kind = iota
	// Specks drops blots of one to nine ink pixels, until they cover that
	// share of the paper.
	Specks
	// Block erases one rectangle, which has that share of the area.
	Block
	// Stains fades the ink, and adds stains, shadows and show-through, all the more as the
	// rate rises. [Stain] gives the grey page, and [Add] what a cut at mid-grey leaves of it.
	Stains
)

var kindNames = []string{"flip", "specks", "block", "stains"}

func (k Kind) String() string { return enum.Name(k, kindNames) }

// MarshalText returns the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText sets k to the kind that text names.
func (k *Kind) UnmarshalText(text []byte) error {
	return enum.Parse(k, "kind of noise", kindNames, text)
}

// Add returns a corrupted copy of clean. It panics unless kind is known and rate is in [0, 1].
func Add(clean *hopfield.Pattern, kind Kind, rate float64, seed uint64) *hopfield.Pattern {
	if !(0 <= rate && rate <= 1) {
		panic(fmt.Sprintf("noise: rate %v is not in [0, 1]", rate))
	}
	noisy, source := clean.Clone(), rand.NewPCG(seed, uint64(kind))
	switch kind {
	case Flip:
		for i := range noisy.Words() {
			noisy.Words()[i] ^= chance.Bits(source, rate)
		}
		noisy.ClearPadding()
	case Specks:
		addSpecks(noisy, rate, source)
	case Block:
		eraseBlock(noisy, rate, rand.New(source))
	case Stains:
		return hopfield.Threshold(Stain(clean, rate, seed), 128)
	default:
		panic(fmt.Sprintf("noise: unknown kind %v", kind))
	}
	return noisy
}

// addSpecks inks random centres and some of their eight neighbours: half on
// average, but fewer in a ragged speck and more in a solid one.
func addSpecks(p *hopfield.Pattern, rate float64, source *rand.PCG) {
	const meanArea = 5
	centreRate := 1 - math.Pow(1-rate, 1.0/meanArea) // specks overlap
	for y := range p.Height() {
		for left := 0; left < p.Width(); left += 64 {
			centres := chance.Bits(source, centreRate)
			for x := left; centres != 0 && x < p.Width(); x, centres = x+1, centres>>1 {
				if centres&1 != 0 {
					fill := [...]float64{0.25, 0.5, 0.5, 0.75}[source.Uint64()%4]
					drawSpeck(p, x, y, chance.Bits(source, fill)|1<<4)
				}
			}
		}
	}
}

// drawSpeck inks the pixels of the 3×3 square at (x, y) whose bits are set in shape.
func drawSpeck(p *hopfield.Pattern, x, y int, shape uint64) {
	for i := range 9 {
		if shape>>i&1 != 0 {
			p.Set(x+i%3-1, y+i/3-1, true)
		}
	}
}

func eraseBlock(p *hopfield.Pattern, rate float64, random *rand.Rand) {
	side := func(whole int) int { return int(math.Round(float64(whole) * math.Sqrt(rate))) }
	width, height := side(p.Width()), side(p.Height())
	left, top := random.IntN(p.Width()-width+1), random.IntN(p.Height()-height+1)
	for y := top; y < top+height; y++ {
		for x := left; x < left+width; x++ {
			p.Set(x, y, false)
		}
	}
}
