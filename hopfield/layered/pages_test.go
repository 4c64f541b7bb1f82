package layered_test

import (
	"image"
	"math"
	"math/rand/v2"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/marks"
)

const width, height = 640, 400

var sampler = func() texture.Sampler { return texture.Sampler{Rand: rand.New(rand.NewPCG(1, 1))} }

// cover sets lines of text, 1.5 times their size apart, in a face that the corpus lacks.
func cover(size float64, lines ...string) texture.Field {
	parsed, _ := opentype.Parse(gomedium.TTF)
	face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: size, DPI: 72})
	g := image.NewGray(image.Rect(0, 0, width, height))
	for i, line := range lines {
		if base := 30 + int(size*(1+1.5*float64(i))); base < height-20 {
			for font.MeasureString(face, line).Ceil() > width-70 {
				line = line[:len(line)-1]
			}
			(&font.Drawer{Dst: g, Src: image.White, Face: face, Dot: fixed.P(40, base)}).DrawString(line)
		}
	}
	f := texture.FromGray(g)
	return f
}

func prose(size float64, count int) texture.Field {
	words, random, lines := strings.Fields("paid in full, with interest. Item: 12.50 for ink; joined by six quills, "+
		"it is filed"), sampler(), []string{}
	for range count {
		random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		lines = append(lines, strings.Join(words, " "))
	}
	return cover(size, lines...)
}

// scanned returns a page with a sensor's grain.
func scanned(level func(x, y int) float64) *image.Gray {
	f := texture.NewRect(width, height).Fill(func(x, y int) float32 { return float32(level(x, y) / 255) })
	return f.AddGrain(sampler().Rand, 2.5/255, 1).Gray()
}

// inked is a scanned page of one ink, whose paper and darkness may vary.
func inked(ink texture.Field, paper, darkness func(x, y int) float64) *image.Gray {
	soft := ink.Blur(0.6)
	return scanned(func(x, y int) float64 { return paper(x, y) * (1 - darkness(x, y)*float64(soft.At(x, y))) })
}

func even(v float64) func(x, y int) float64 { return func(int, int) float64 { return v } }

func where(in func(x, y int) bool) texture.Field {
	return texture.NewRect(width, height).Fill(func(x, y int) float32 {
		if in(x, y) {
			return 1
		}
		return 0
	})
}

func union(a, b texture.Field) texture.Field {
	return a.Clone().Map(func(i int, v float32) float32 { return max(v, b.Values[i]) })
}

func distance(x, y, x0, y0 int) float64 { return math.Hypot(float64(x-x0), float64(y-y0)) }

// faults returns the ink missing and the ink in excess, as shares of what is wanted. A stroke may be a pixel
// thinner or two bolder.
func faults(got, want *hopfield.Pattern) (missing, excess float64) {
	total := float64(max(want.InkCount(), 10_000))
	return float64(marks.AndNot(want.Clone(), marks.Grow(got, 1)).InkCount()) / total,
		float64(marks.AndNot(got.Clone(), marks.Grow(want, 2)).InkCount()) / total
}

// marksLost counts the marks of want of which nothing is left.
func marksLost(got, want *hopfield.Pattern) (lost int) {
	for _, left := range marks.Find(want).Overlaps(got) {
		if left == 0 {
			lost++
		}
	}
	return lost
}
