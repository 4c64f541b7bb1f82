package task

import (
	"image"
	"math"
	"math/rand/v2"

	"github.com/disintegration/imaging"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/damage"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/field"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/marks"
)

// holdBack chooses a sixteenth of a page, away from its edges so that it is likely to have writing.
func holdBack(size image.Point, random *rand.Rand) image.Rectangle {
	corner := image.Pt(size.X/8+random.IntN(size.X/2+1), size.Y/8+random.IntN(size.Y/2+1))
	return image.Rectangle{corner, corner.Add(size.Div(4))}
}

// DirtPairs is [Dirt] for a user's pair, with a part held back. After the pair itself come
// that many variations, in which the page's own dirt lies somewhere else on it.
func DirtPairs(clean, dirty *hopfield.Pattern, variations int, random *rand.Rand) Pages {
	held := holdBack(clean.Size(), random)
	spared := marks.Grow(clean, 1)
	text := marks.And(dirty.Clone(), spared) // at the stroke weight of the dirty page
	marks.Paint(spared, held)
	// In a real pair, extra ink beside the clean ink is only a bolder stroke.
	loose, pages := marks.AndNot(dirty.Clone(), spared), Pages{dirt(clean, dirty, 0)}
	for range variations {
		moved, shift, turn := text.Clone(), random.IntN(loose.Height()), 1-2*random.IntN(2)
		for y := range moved.Height() {
			for i, word := range loose.Row((shift + turn*y + loose.Height()) % loose.Height()) {
				moved.Row(y)[i] |= word
			}
		}
		pages = append(pages, dirt(clean, moved, 0))
	}
	for _, p := range pages {
		p.Held, p.seeksDirt = held, true
	}
	return pages
}

// StrokePairs is [Strokes] for a user's pair, with a part held back. After the pair itself come
// that many variations: at another size, in another contrast, and with more damage.
func StrokePairs(
	tones *image.Gray, ink *hopfield.Pattern, variations int, random *rand.Rand,
	measure func(*field.Survey) field.Strokes,
) Pages {
	const openPaper = 0.875
	pages, sampler := Pages{Strokes(measure(field.NewSurvey(tones)), ink, openPaper)}, texture.Sampler{Rand: random}
	pages[0].Held = holdBack(ink.Size(), random)
	for range variations {
		light, cover, held := texture.FromGray(tones), texture.FromPattern(ink), pages[0].Held
		if sampler.Chance(0.7) {
			scale := sampler.LogBetween(0.6, 1.35)
			to := func(n int) int { return int(math.Ceil(scale * float64(n))) }
			width, height := to(light.Width), to(light.Height)
			light, cover = light.Resize(width, height, imaging.CatmullRom), cover.Resize(width, height, imaging.Linear)
			held = image.Rect(to(held.Min.X), to(held.Min.Y), to(held.Max.X), to(held.Max.Y))
		}
		truth := cover.Threshold(0.5)
		page := Strokes(measure(field.NewSurvey(addDamage(sampler, light, cover))), truth, openPaper)
		page.Held, pages = held, append(pages, page)
	}
	return pages
}

// addDamage changes the contrast of a real page, and adds generated damage. It changes light and cover.
func addDamage(sampler texture.Sampler, light, cover texture.Field) *image.Gray {
	var sums, counts [2]float64 // of paper, and of ink
	for i, v := range light.Values {
		sums[int(cover.Values[i]+0.5)] += float64(v)
		counts[int(cover.Values[i]+0.5)]++
	}
	paper, ink := float32(sums[0]/max(counts[0], 1)), float32(sums[1]/max(counts[1], 1))
	contrast, brightness := sampler.LogAmount(0.6, 1.25), sampler.Amount(0.7, 1.1)
	light.Map(func(_ int, v float32) float32 { return max(paper+contrast*(v-paper), 0) * brightness })
	sheet := damage.Paper{Field: light, Sampler: sampler, Ink: min(max(contrast*(1-ink/max(paper, 0.01)), 0.1), 0.95)}
	if sampler.Chance(0.5) {
		sheet.Age(1)
	}
	if sampler.Chance(0.5) { // the page's own writing serves for the back
		shift := sampler.IntN(len(cover.Values))
		back := cover.Blank().Map(func(i int, _ float32) float32 { return cover.Values[(i+shift)%len(cover.Values)] })
		sheet.Ink *= 1.2 // the mean of a stroke is paler than its middle
		sheet.ShowThrough(back.Mirror(), 0.8)
	}
	return damage.Capture(sampler, light, sheet.Ink/4)
}
