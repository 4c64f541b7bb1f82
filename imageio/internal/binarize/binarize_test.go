package binarize

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

func randomGrey(width, height int) *image.Gray {
	random := rand.New(rand.NewPCG(1, uint64(width)))
	return pagetest.Paint(hopfield.NewPattern(width, height), func(x, _ int, _ bool) float64 {
		return float64(200 - x%60*3 + int(random.NormFloat64()*float64(x%90)))
	})
}

func expectInk(t *testing.T, got *hopfield.Pattern, ink func(x, y int) bool) {
	t.Helper()
	want := hopfield.NewPattern(got.Width(), got.Height())
	for i := range want.Len() {
		want.Set(i%want.Width(), i/want.Width(), ink(i%want.Width(), i/want.Width()))
	}
	if !got.Equal(want) {
		t.Errorf("%d pixels of %v differ", got.Distance(want), got.Size())
	}
}

func TestOtsuLeavesLeastVariance(t *testing.T) {
	g := randomGrey(131, 20)
	best, least := 0, math.Inf(1)
	for level := 1; level < 256; level++ {
		classes := map[bool][]float64{}
		for _, p := range g.Pix {
			classes[int(p) < level] = append(classes[int(p) < level], float64(p))
		}
		within := 0.0
		for _, class := range classes {
			within += float64(len(class)) * stat.PopVariance(class, nil)
		}
		if within < least {
			best, least = level, within
		}
	}
	expectInk(t, Otsu(g), func(x, y int) bool { return int(g.GrayAt(x, y).Y) < best })
}

func TestSauvolaFollowsItsFormula(t *testing.T) {
	for _, g := range []*image.Gray{randomGrey(130, 40), randomGrey(5, 3)} {
		r := sauvolaRadius(g.Rect.Max)
		expectInk(t, Sauvola(g), func(x, y int) bool {
			var window []float64
			area := image.Rect(x-r, y-r, x+r+1, y+r+1).Intersect(g.Rect)
			for row := area.Min.Y; row < area.Max.Y; row++ {
				for _, p := range raster.Row(g, row)[area.Min.X:area.Max.X] {
					window = append(window, float64(p))
				}
			}
			mean, deviation := stat.PopMeanStdDev(window, nil)
			return float64(g.GrayAt(x, y).Y) <= mean*(1+0.2*(deviation/128-1))
		})
	}
}
