package local

import (
	"image"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// A dot of 2×2 pixels that has lost one looks to the network like three flips, and is erased. The
// network does not see far enough to know that it stood in a dotted line.
const (
	mostDotSpacing = 24   // pixels from one dot of a line to the next
	mostDots       = 4096 // in a patch; more are a halftone, which the other guards look after
	mostDotFlips   = 0.07 // heavier flips make such dots by chance
)

// A dot is a mark of two to four ink pixels that fits in a square of 2×2.
type dot struct {
	at     image.Point // the square's top left pixel, in the page
	pixels int
}

// restoreDots puts back the erased dots of dotted lines, at any slant. From each dot that is left, it
// steps on as far as the nearest dot lies behind, for as long as it finds an erased dot there.
func (g *guard) restoreDots() {
	if g.noise.highest() > mostDotFlips {
		return
	}
	dots := g.findDots()
	for i := 0; i < len(dots) && len(dots) <= mostDots; i++ {
		step, ok := stepFromNearest(dots, i)
		for at := dots[i].at; ok; {
			at, ok = g.restoreDot(at.Add(step), min(dots[i].pixels, 3))
		}
	}
}

// findDots returns the dots in the patch after recall, from the top down. It passes over those that
// touch the end of a word. A dot's square has ink in its top row and left column, and paper all round:
//
//	. . . .
//	. a b .
//	. c d .
//	. . . .
func (g *guard) findDots() (dots []dot) {
	for y := 1; y < len(g.mask)-2; y++ {
		upper, _, mask := g.row(y)
		above, _, _ := g.row(y - 1)
		lower, _, _ := g.row(y + 1)
		below, _, _ := g.row(y + 2)
		for i, a := range upper {
			if a == 0 {
				continue
			}
			c, outer := lower[i], above[i]|below[i]
			b, d, column := a>>1, c>>1, outer|a|c
			twoOrMore := a&(b|c|d) | b&c
			found := twoOrMore &^ (outer | outer>>1 | column<<1 | column>>2) & mask[i] & (1<<62 - 2)
			for ; found != 0; found &= found - 1 {
				x := bits.TrailingZeros64(found)
				dots = append(dots, dot{image.Pt(64*(g.left+i)+x, g.top+y), bits.OnesCount64(a>>x&3 | c>>x&3<<2)})
			}
		}
	}
	return dots
}

// stepFromNearest returns the step to dots[i] from the nearest other dot, if one is near enough.
func stepFromNearest(dots []dot, i int) (step image.Point, ok bool) {
	least := mostDotSpacing*mostDotSpacing + 1
	for _, direction := range [...]int{-1, 1} {
		for j := i + direction; 0 <= j && j < len(dots); j += direction {
			d := dots[i].at.Sub(dots[j].at)
			if d.Y*d.Y >= least {
				break
			}
			if square := d.X*d.X + d.Y*d.Y; square < least {
				step, least, ok = d, square, true
			}
		}
	}
	return step, ok
}

// restoreDot looks within a pixel of at for a square of 2×2 that had that many ink pixels and now has
// none. If there is one, it puts them back and returns its place.
func (g *guard) restoreDot(at image.Point, pixels int) (image.Point, bool) {
	square := [...]image.Point{{0, 0}, {1, 0}, {0, 1}, {1, 1}}
	ink := func(page *hopfield.Pattern, corner image.Point) (count int) {
		for _, p := range square {
			count += int(page.ColorIndexAt(corner.X+p.X, corner.Y+p.Y))
		}
		return count
	}
	origin := image.Pt(64*g.left, g.top)
	corners := image.Rect(0, 0, 64*g.words-1, len(g.mask)-1).Add(origin)
	nearestFirst := [...]image.Point{{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}
	for _, shift := range nearestFirst {
		corner := at.Add(shift)
		if !corner.In(corners) || ink(g.noisy, corner) < pixels {
			continue
		}
		if ink(g.restored, corner) > 0 {
			break
		}
		for _, p := range square {
			p = p.Add(corner).Sub(origin)
			g.undo(p.X/64, p.Y, p.Y+1, 1<<(p.X%64))
		}
		return corner, true
	}
	return at, false
}
