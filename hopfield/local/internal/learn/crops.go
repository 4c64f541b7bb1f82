package learn

import (
	"image"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/mirror"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

const (
	cropSide = 64 // pixels, so that a row is one word
	rim      = 6  // pixels on each side where the loss is not taken

	blankWeight  = 0.3      // how often a blank crop is drawn, against a busy one
	textureShare = 1.0 / 48 // of crops, so that the network does not forget pictures
	inverseShare = 1.0 / 32 // of crops, for white on black
	heldShare    = 0.1      // of the busy squares
	mostHeld     = 160
)

// A square is one of the crop-sized squares that tile a page.
type square struct {
	page *hopfield.Pattern
	at   image.Point
}

// Examples are clean pages, cut into squares to learn from and squares held back.
type Examples struct {
	busy, blank []square
	held        []square
	isHeld      map[square]bool
	textures    []*hopfield.Pattern
	busyPixels  int
}

// NewExamples sorts the squares of pages, and holds back a seeded choice of them.
func NewExamples(pages []*hopfield.Pattern, seed uint64) *Examples {
	e := &Examples{isHeld: map[square]bool{}}
	for _, page := range pages {
		for y := 0; y < page.Height(); y += cropSide {
			for x := 0; x < page.Width(); x += cropSide {
				part := page.Crop(image.Rect(x, y, x+cropSide, y+cropSide))
				if ink := part.InkCount(); min(ink, part.Len()-ink) > part.Len()/200 {
					e.busy, e.busyPixels = append(e.busy, square{page, image.Pt(x, y)}), e.busyPixels+part.Len()
				} else {
					e.blank = append(e.blank, square{page, image.Pt(x, y)})
				}
			}
		}
	}
	random := rand.New(rand.NewPCG(seed, 0))
	share := min(heldShare, mostHeld/float64(len(e.busy)))
	e.busy, e.blank = e.holdBack(e.busy, share, random), e.holdBack(e.blank, share, random)
	for range 48 {
		e.textures = append(e.textures, texture.Picture(random, 3*cropSide/2))
	}
	return e
}

func (e *Examples) holdBack(squares []square, share float64, random *rand.Rand) (rest []square) {
	random.Shuffle(len(squares), func(i, j int) { squares[i], squares[j] = squares[j], squares[i] })
	count := min(int(math.Ceil(share*float64(len(squares)))), 4*mostHeld)
	for _, s := range squares[:count] {
		e.held, e.isHeld[s] = append(e.held, s), true
	}
	return squares[count:]
}

// BusySquares returns the area that is neither blank nor solid, in squares of 64×64 pixels.
func (e *Examples) BusySquares() int { return e.busyPixels / (cropSide * cropSide) }

// An example is a clean crop, and the pixels of it on which the loss is taken.
type example struct {
	clean  *hopfield.Pattern
	scored [cropSide]uint64
}

func cut(page *hopfield.Pattern, at image.Point) example {
	x := example{clean: hopfield.NewPattern(cropSide, cropSide)}
	for y := range cropSide {
		x.clean.Words()[y] = mirror.Word(page, at.X, at.Y+y)
		if rim <= y && y < cropSide-rim {
			x.scored[y] = 1<<(cropSide-rim) - 1<<rim
		}
	}
	return x
}

// draw returns a crop to learn from, near a random square.
func (e *Examples) draw(random *rand.Rand) example {
	if random.Float64() < textureShare {
		return cut(e.textures[random.IntN(len(e.textures))], image.Pt(random.IntN(cropSide/2), random.IntN(cropSide/2)))
	}
	squares, blank := e.busy, blankWeight*float64(len(e.blank))
	// At least half of the crops have content, even from pages that are nearly all margin.
	if random.Float64() < min(blank/(blank+float64(len(e.busy))), 0.5) {
		squares = e.blank
	}
	s := squares[random.IntN(len(squares))]
	at := s.at.Add(image.Pt(random.IntN(cropSide)-cropSide/2, random.IntN(cropSide)-cropSide/2))
	at.X = min(max(at.X, -rim), max(s.page.Width()-cropSide+rim, 0))
	at.Y = min(max(at.Y, -rim), max(s.page.Height()-cropSide+rim, 0))
	x := cut(s.page, at)
	for y := range x.scored {
		left := square{s.page, image.Pt(at.X&^(cropSide-1), (at.Y+y)&^(cropSide-1))}
		right, inLeft := square{s.page, left.at.Add(image.Pt(cropSide, 0))}, ^uint64(0)>>(at.X-left.at.X)
		if e.isHeld[left] {
			x.scored[y] &^= inLeft
		}
		if e.isHeld[right] {
			x.scored[y] &= inLeft
		}
	}
	if random.Float64() < inverseShare {
		x.clean.Invert()
	}
	return x
}

// drawCondition returns the noise for a crop. Most crops get even flips at a
// common rate, which position, from 0 to 1, spreads over a batch.
func drawCondition(random *rand.Rand, position float64) weights.Condition {
	c := weights.Condition{Rate: 0.012 * math.Pow(0.27/0.012, position)}
	anyRate := func() float64 { return texture.LogBetween(random, weights.LeastRate, weights.MostRate) }
	switch kind := random.IntN(100); {
	case kind < 9:
		c.Rate = anyRate()
	case kind < 13:
		c.Rate, c.Skew = math.Sqrt(c.Rate*anyRate()), 1
	case kind < 16:
		c.Rate, c.Skew = math.Sqrt(c.Rate*anyRate()), -1
	}
	return c
}

func corrupt(clean *hopfield.Pattern, c weights.Condition, random *rand.Rand) *hopfield.Pattern {
	seed := random.Uint64()
	added := noise.Add(clean, noise.Flip, c.Rate*min(1+c.Skew, 1), seed)
	lost := noise.Add(clean, noise.Flip, c.Rate*min(1-c.Skew, 1), seed)
	for i, ink := range clean.Words() {
		added.Words()[i] = added.Words()[i]&^ink | lost.Words()[i]&ink
	}
	return added
}

// present adds noise to an example and makes it the network's input. It returns
// the number of pixels that are scored.
func (u *unrolled) present(x example, c weights.Condition, random *rand.Rand) (scored int) {
	noisy := corrupt(x.clean, c, random)
	for y, mask := range x.scored {
		noisyRow, cleanRow := noisy.Words()[y], x.clean.Words()[y]
		for column := range cropSide {
			i := (y%2*2+column%2)*pitch + padding + y/2*cropCells + column/2
			u.noisy[i] = float32(int(noisyRow>>column&1)*2 - 1)
			u.clean[i] = float32((int(cleanRow>>column&1)*2 - 1) * int(mask>>column&1))
		}
		scored += bits.OnesCount64(mask)
	}
	return scored
}
