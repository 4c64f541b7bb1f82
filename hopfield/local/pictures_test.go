package local

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

func picture(width, height int, ink func(x, y int) bool) *hopfield.Pattern {
	p := hopfield.NewPattern(width, height)
	for y := range height {
		for x := range width {
			p.Set(x, y, ink(x, y))
		}
	}
	return p
}

const sentence = "Jim's quick fox, i.e. No. 468, vexed a big dwarf; why? Blitz. "

// textPage sets lines of text inside margins, each starting further into text.
func textPage(tb testing.TB, width, height int, size float64, text string) *hopfield.Pattern {
	tb.Helper()
	parsed, err := opentype.Parse(goregular.TTF)
	if err != nil {
		tb.Fatal(err)
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: size, DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		tb.Fatal(err)
	}
	cover := image.NewAlpha(image.Rect(0, 0, width, height))
	for line := 0; int(size)*2*(line+1) < height*9/10; line++ {
		drawer := font.Drawer{Dst: cover, Src: image.Opaque, Face: face, Dot: fixed.P(width/10, int(size)*2*(line+1))}
		for i := 7 * line; drawer.Dot.X.Ceil() < width*8/10; i++ {
			drawer.DrawString(text[i%len(text):][:1])
		}
	}
	return picture(width, height, func(x, y int) bool { return cover.AlphaAt(x, y).A >= 128 })
}

// delicatePictures are clean, and look like noise to a filter.
func delicatePictures(tb testing.TB) map[string]*hopfield.Pattern {
	tb.Helper()
	random := rand.New(rand.NewPCG(1, 1))
	tones := func() texture.Field {
		return texture.NewField(400).Fill(func(x, y int) float32 {
			return float32(0.5 + 0.48*math.Sin(float64(x)/50)*math.Sin(float64(y)/60))
		})
	}
	code := func(quiet int) *hopfield.Pattern {
		return picture(90+2*quiet, 90+2*quiet, func(x, y int) bool {
			return min(x, y) >= quiet && max(x, y) < 90+quiet && random.IntN(2) == 0
		})
	}
	return map[string]*hopfield.Pattern{
		"dithering":      tones().Diffuse(1).Threshold(0.5),
		"pale dithering": texture.NewField(300).Fill(func(_, _ int) float32 { return 0.02 }).Diffuse(1).Threshold(0.5),
		"pale halftone":  picture(300, 300, func(x, y int) bool { return (x+y/8%2*8)%16 < 2 && y%8 < 2 }),
		"hairlines":      picture(400, 300, func(x, y int) bool { return y%37 == 0 || (x+2*y)%61 < 2 }),
		"one-pixel dots": picture(600, 400, func(x, y int) bool { return y%24 == 9 && x%7 == 0 }),
		"dot leaders":    textPage(tb, 800, 500, 18, "Index . . . . . . . . . . . . . . . . . . . . . . . . . . 12 "),
		"small text":     textPage(tb, 800, 500, 15, sentence),
		"tiny text":      textPage(tb, 600, 400, 9, sentence),
		"high dots": picture(900, 700, func(x, y int) bool { // as in Arabic script
			drop := x / 30 * 7 % 23
			return (y+drop)%70 > 64 || x%30 < 3 && 50 < (y+drop)%70 && (y+drop)%70 < 54
		}),
		"dotted columns":   picture(500, 400, func(x, y int) bool { return x%60 == 20 && y%6 < 2 }),
		"matrix code":      code(4),
		"code on a margin": code(60),
	}
}
