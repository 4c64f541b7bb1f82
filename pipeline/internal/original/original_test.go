package original

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
	"github.com/hopdenoise/hopdenoise/imageio"
)

func each(area image.Rectangle, visit func(x, y int)) {
	for i := range area.Dx() * area.Dy() {
		visit(area.Min.X+i%area.Dx(), area.Min.Y+i/area.Dx())
	}
}

// grainyPage returns paper that has a shadow over its right third.
func grainyPage(width, height int) *image.Gray {
	page, random := image.NewGray(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(1, 1))
	each(page.Rect, func(x, y int) {
		page.Pix[y*width+x] = uint8(215 + random.IntN(9) - 70*(3*x/width/2))
	})
	return page
}

func TestInkShowsWhatTheResultDroppedOrBlackedOut(t *testing.T) {
	page, result, want := grainyPage(601, 403), hopfield.NewPattern(601, 403), hopfield.NewPattern(601, 403)
	draw := func(area image.Rectangle, grey uint8, patterns ...*hopfield.Pattern) {
		each(area, func(x, y int) {
			page.Pix[y*page.Stride+x] = grey
			for _, p := range patterns {
				p.Set(x, y, true)
			}
		})
	}
	for y := 20; y < 100; y += 20 { // kept strokes with soft edges
		draw(image.Rect(19, y-1, 581, y+7), 110)
		draw(image.Rect(20, y, 580, y+6), 40, result, want)
	}
	draw(image.Rect(30, 150, 90, 153), 140, want)  // a faint stroke
	draw(image.Rect(500, 150, 601, 152), 90, want) // another, in the shadow
	draw(image.Rect(100, 200, 260, 360), 35, want) // a shape wider than the search for paper
	blackedOut := image.Rect(300, 200, 330, 230)
	each(blackedOut, func(x, y int) {
		result.Set(x, y, true)
		want.Set(x, y, !image.Pt(x, y).In(blackedOut.Inset(outline)))
	})
	if wrong := Ink(page, result).Distance(want); wrong > 0 {
		t.Errorf("%d pixels differ from the marks that were drawn", wrong)
	}

	// With no ink kept, there is only the paper to go by.
	if lost := Ink(page, hopfield.NewPattern(601, 403)); !lost.Ink(40, 151) || !lost.Ink(300, 22) ||
		lost.Ink(300, 380) {
		t.Error("a page that lost everything does not show it")
	}
}

func TestInkOfAPartOfAnImage(t *testing.T) {
	page := grainyPage(90, 90)
	page.Pix[page.PixOffset(20, 30)], page.Pix[page.PixOffset(21, 29)] = 0, 0
	for _, area := range []image.Rectangle{image.Rect(15, 25, 50, 33), image.Rect(18, 28, 23, 31)} {
		ink := Ink(Crop(page, area), hopfield.NewPattern(area.Dx(), area.Dy()))
		if ink.InkCount() != 2 || !ink.Ink(20-area.Min.X, 30-area.Min.Y) {
			t.Errorf("the ink of %v is\n%v", area, ink)
		}
	}
}

func TestWordArithmeticAgainstNaive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 10_000 {
		greys, limit := random.Uint64(), uint8(random.Uint32())
		var sum, want uint64
		for i := range 8 {
			if sum += greys >> (8 * i) & 255; uint8(greys>>(8*i)) < limit {
				want |= 1 << i
			}
		}
		if packed.BytesBelow(greys, limit) != want || mean(greys) != uint8(sum/8) {
			t.Fatalf("%016x: %08b are below %d and the mean is %d",
				greys, packed.BytesBelow(greys, limit), limit, mean(greys))
		}
	}
}

func TestNeighbourhoodsAgainstNaive(t *testing.T) {
	p := noise.Add(hopfield.NewPattern(131, 40), noise.Flip, 0.05, 1)
	grown, joined := p.Clone(), p.Clone()
	each(p.Bounds(), func(x, y int) {
		within := func(reach int) int { return p.Crop(image.Rect(x, y, x+1, y+1).Inset(-reach)).InkCount() }
		grown.Set(x, y, within(outline) > 0)
		joined.Set(x, y, p.Ink(x, y) && within(1) > 1)
	})
	if !grow(p).Equal(grown) {
		t.Error("the grown pattern differs")
	}
	if !withoutLonePixels(p).Equal(joined) {
		t.Error("the pattern without lone pixels differs")
	}
}

func TestProportioned(t *testing.T) {
	for resolution, want := range map[imageio.Resolution]image.Point{
		{}: {100, 98}, {X: 300}: {100, 98}, {X: 300, Y: 300}: {100, 98}, {X: 1e6, Y: 1}: {100, 98},
		{X: 204, Y: 98}: {100, 204}, {X: 200, Y: 400}: {200, 98},
	} {
		if got := Proportioned(image.Pt(100, 98), resolution); got != want {
			t.Errorf("at %v the size is %v, want %v", resolution, got, want)
		}
	}
}

func BenchmarkInk(b *testing.B) {
	page, result := grainyPage(2480, 3508), noise.Add(hopfield.NewPattern(2480, 3508), noise.Specks, 0.05, 1)
	for b.Loop() {
		Ink(page, result)
	}
}
