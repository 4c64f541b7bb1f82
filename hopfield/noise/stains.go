package noise

import (
	"image"
	"math/rand/v2"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/damage"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
)

// StainMemory is the most that [Stain] holds at once, in bytes for each pixel.
const StainMemory = 48

// Stain returns clean as a grey scan of an old page. At a rate of 0.2 it has the usual
// chance of each kind of damage, and from 0.5 up nearly every kind. The page's own
// mirror image shows through. Its levels may differ by one between CPUs.
func Stain(clean *hopfield.Pattern, rate float64, seed uint64) *image.Gray {
	const focus = 0.7 // the scanner's blur, in pixels
	if clean.Len() == 0 {
		return image.NewGray(clean.Bounds())
	}
	sampler, cover := texture.Sampler{Rand: rand.New(rand.NewPCG(seed, uint64(Stains)))}, texture.FromPattern(clean)
	darkness := float32(0.9 - 0.6*rate)
	paper := damage.NewPaper(sampler, clean.Width(), clean.Height(), float32(0.92-0.3*rate), darkness, min(5*rate, 1.5))
	if paper.Age(8 * rate); sampler.Chance(1.5 * rate) {
		paper.Shadow()
	}
	if sampler.Chance(4 * rate) {
		paper.ShowThrough(cover.Clone().Mirror(), focus)
	}
	soft := cover.Blur(focus)
	paper.Darken(func(i int) float32 { return darkness * soft.Values[i] })
	return damage.Capture(sampler, paper.Field, darkness)
}
