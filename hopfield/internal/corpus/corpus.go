// Package corpus generates the pages that the networks learn from: clean 1-bit
// ones, dirty 1-bit ones and damaged grey ones. Each kind is an endless sequence,
// which the same fonts repeat exactly.
package corpus

import (
	"image"
	"math/rand/v2"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
)

// A sheet is a square of ink being drawn. Its values are the share of each pixel that ink covers.
type sheet struct {
	texture.Field
	texture.Sampler
	fonts *Fonts
}

// The kinds of page, which keep their random streams apart.
const (
	cleanStream = iota
	dirtyStream
	greyStream
	layoutStream
	enlargedStream
	sideStream
)

func newSheet(fonts *Fonts, side, page int, stream uint64) sheet {
	return sheet{texture.NewField(side), texture.Sampler{Rand: rand.New(rand.NewPCG(uint64(page), stream))}, fonts}
}

// with returns a sheet that draws on f.
func (s sheet) with(f texture.Field) sheet { return sheet{f, s.Sampler, s.fonts} }

// fresh returns a blank sheet of the same size.
func (s sheet) fresh() sheet { return s.with(s.Blank()) }

func (s sheet) side() float64 { return float64(s.Width) }

// box returns a rectangle within the sheet, whose sides are each a share of the sheet's from low to high.
func (s sheet) box(low, high float64) image.Rectangle {
	size := image.Pt(int(s.side()*s.LogBetween(low, high)), int(s.side()*s.LogBetween(low, high)))
	corner := image.Pt(s.IntN(s.Width-size.X+1), s.IntN(s.Height-size.Y+1))
	return image.Rectangle{corner, corner.Add(size)}
}

// strip returns a band along one edge, as deep as that share of the side.
func (s sheet) strip(share float64) image.Rectangle {
	n, depth := s.Width, int(share*s.side())
	return pick(s, []image.Rectangle{
		image.Rect(0, 0, n, depth), image.Rect(0, n-depth, n, n), image.Rect(0, 0, depth, n),
		image.Rect(n-depth, 0, n, n),
	})
}

// keepOnly erases everything outside r.
func (s sheet) keepOnly(r image.Rectangle) {
	n := s.Width
	for _, outside := range []image.Rectangle{
		image.Rect(0, 0, n, r.Min.Y), image.Rect(0, r.Max.Y, n, n), image.Rect(0, 0, r.Min.X, n),
		image.Rect(r.Max.X, 0, n, n),
	} {
		s.Paint(outside, 0)
	}
}

// add lays other ink over the sheet.
func (s sheet) add(ink texture.Field) {
	for i, v := range ink.Values {
		if v > s.Values[i] {
			s.Values[i] = v
		}
	}
}

func pick[T any](s sheet, from []T) T { return from[s.IntN(len(from))] }
