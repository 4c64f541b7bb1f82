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

func TestLevel(t *testing.T) {
	g := pagetest.Paint(hopfield.NewPattern(261, 1), func(x, _ int, _ bool) float64 { return float64(x * 7 % 256) })
	for level := range 256 {
		expectInk(t, Level(g, uint8(level)), func(x, y int) bool { return int(g.GrayAt(x, y).Y) < level })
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

func TestDitherKeepsTheTone(t *testing.T) {
	for level := 0.0; level < 256; level += 17 {
		p := Dither(pagetest.Paint(hopfield.NewPattern(200, 200), func(int, int, bool) float64 { return level }))
		if got := 255 * (1 - float64(p.InkCount())/float64(p.Len())); math.Abs(got-level) > 2 {
			t.Errorf("level %v came out as %.1f", level, got)
		}
	}
}

func TestAuto(t *testing.T) {
	const width, height = 640, 400
	text, blank := pagetest.Text(width, height), hopfield.NewPattern(width, height)
	solid, reversed, black := text.Clone(), text.Clone(), blank.Clone()
	for y := 90; y < 330; y++ {
		for x := 200 + y/20; x < 560+y/20; x++ {
			solid.Set(x, y, true)
		}
	}
	reversed.Invert()
	black.Invert()

	type shape func(x, y float64) float64
	even := func(v float64) shape { return func(_, _ float64) float64 { return v } }
	fading := func(x, _ float64) float64 { return 70 + 180*x/width }
	hand := func(x, y float64) float64 { return 235 - 140*math.Exp(-math.Pow(math.Hypot(x-320, y-200)/170, 2)) }
	edge := func(x, y float64) float64 { return 170 - 65*math.Tanh((x+0.4*y-400)/4) }
	halves := func(_, y float64) float64 { return 0.56 - 0.29*math.Copysign(1, y-190) }
	for name, c := range map[string]struct {
		want            *hopfield.Pattern
		light, contrast shape
		grain           float64
		wrong           int // per thousand pixels of text
	}{
		"shadow":                {text, fading, even(0.7), 3, 0},
		"a hand's shadow":       {text, hand, even(0.8), 3, 0},
		"a hard shadow":         {text, edge, even(0.8), 3, 5},
		"pencil":                {text, even(235), even(0.17), 3, 1},
		"pencil in shadow":      {text, fading, even(0.3), 2, 5},
		"pencil below print":    {text, even(235), halves, 3, 1},
		"rough paper":           {text, even(200), even(0.7), 16, 20},
		"heavy grain":           {text, even(200), even(0.9), 30, 250},
		"solid black":           {solid, even(230), even(0.85), 4, 0},
		"solid and faint":       {solid, even(220), even(0.3), 3, 0},
		"solid in shadow":       {solid, fading, even(0.9), 2, 0},
		"white on black":        {reversed, even(230), even(0.9), 4, 0},
		"grey on black":         {reversed, even(100), even(0.7), 3, 0},
		"blank":                 {blank, even(235), even(0), 3, 0},
		"blank and rough":       {blank, even(200), even(0), 10, 0},
		"blank and overexposed": {blank, even(258), even(0), 8, 0},
		"blank in shadow":       {blank, fading, even(0), 3, 0},
		"blank under a hand":    {blank, hand, even(0), 3, 0},
		"all black":             {black, even(20), even(0), 4, 0},
	} {
		random := rand.New(rand.NewPCG(1, 1))
		got := Auto(pagetest.Paint(c.want, func(x, y int, ink bool) float64 {
			level := c.light(float64(x), float64(y))
			if ink {
				level *= 1 - c.contrast(float64(x), float64(y))
			}
			return level + c.grain*random.NormFloat64()
		}))
		if wrong, most := got.Distance(c.want), c.wrong*text.InkCount()/1000; wrong > most {
			t.Errorf("%s: %d pixels wrong, want at most %d", name, wrong, most)
		}
	}
}

func TestAutoOnSmallImages(t *testing.T) {
	for width := 1; width < 40; width++ {
		want := pagetest.Random(width, 41-width, 0.4)
		got := Auto(pagetest.Paint(want, func(x, y int, ink bool) float64 {
			if ink {
				return float64(20 + (x+y)%9)
			}
			return float64(230 + (x+y)%9)
		}))
		expectInk(t, got, want.Ink)
	}
}
