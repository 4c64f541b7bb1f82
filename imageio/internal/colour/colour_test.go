package colour

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

type rgb [3]float64

var (
	white, black = rgb{248, 248, 248}, rgb{15, 15, 15}
	yellow, gold = rgb{255, 255, 0}, rgb{255, 215, 0}
	// text has lines 60 pixels apart, the first between rows 15 and 57.
	text = pagetest.Text(480, 270)
)

// scanned returns a page with a sensor's grain, saved as JPEG unless quality is zero.
func scanned(tb testing.TB, size image.Point, quality int, paint func(x, y int) rgb) raster.Pixels {
	tb.Helper()
	page, random := image.NewNRGBA(image.Rectangle{Max: size}), rand.New(rand.NewPCG(1, 1))
	for i := range size.X * size.Y {
		c, grain := paint(i%size.X, i/size.X), 2*random.NormFloat64()
		level := func(channel int) uint8 { return raster.Clamp(int(c[channel] + grain)) }
		page.SetNRGBA(i%size.X, i/size.X, color.NRGBA{level(0), level(1), level(2), 255})
	}
	if quality == 0 {
		return raster.FromImage(page)
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, page, &jpeg.Options{Quality: quality}); err != nil {
		tb.Fatal(err)
	}
	decoded, err := jpeg.Decode(&file)
	if err != nil {
		tb.Fatal(err)
	}
	return raster.FromImage(decoded)
}

// strengthen returns the luma that the page had before.
func strengthen(p raster.Pixels) []byte {
	before := bytes.Clone(p.Grey.Pix)
	Strengthen(p.Grey, p.Chroma)
	return before
}

func written(ink rgb, ground func(x, y int) rgb) func(x, y int) rgb {
	return func(x, y int) rgb {
		if text.Ink(x%text.Width(), y%text.Height()) {
			return ink
		}
		return ground(x, y)
	}
}

func even(c rgb) func(x, y int) rgb { return func(int, int) rgb { return c } }

// expectLegible cuts a part of the page halfway between its mean ink and paper.
// It allows for strokes of three pixels whose chroma has been halved.
func expectLegible(t *testing.T, grey *image.Gray, part image.Rectangle) {
	t.Helper()
	var levels [2][]int
	var means [2]int
	for i := range part.Dx() * part.Dy() {
		x, y := part.Min.X+i%part.Dx(), part.Min.Y+i/part.Dx()
		ink, level := text.ColorIndexAt(x%text.Width(), y%text.Height()), int(grey.GrayAt(x, y).Y)
		levels[ink], means[ink] = append(levels[ink], level), means[ink]+level
	}
	means[0], means[1] = means[0]/len(levels[0]), means[1]/len(levels[1])
	wrong := 0
	for ink := range levels {
		for _, level := range levels[ink] {
			if abs(level-means[ink]) > abs(level-means[1-ink]) {
				wrong++
			}
		}
	}
	if contrast := abs(means[0] - means[1]); contrast < 64 || 6*wrong > len(levels[1]) {
		t.Errorf("%v: contrast %d, and %d pixels wrong for %d of ink", part, contrast, wrong, len(levels[1]))
	}
}

func TestWritingThatLumaLoses(t *testing.T) {
	for name, c := range map[string]struct{ ink, ground rgb }{
		"yellow on white": {yellow, white}, "gold on white": {gold, white}, "cyan on white": {rgb{0, 255, 255}, white},
		"red on black": {rgb{200, 0, 0}, black}, "blue on black": {rgb{0, 0, 255}, black},
		"red on green": {rgb{220, 30, 30}, rgb{0, 148, 0}}, "red on grey": {rgb{220, 30, 30}, rgb{87, 87, 87}},
	} {
		for _, quality := range []int{0, 90} {
			t.Run(fmt.Sprint(name, " at ", quality), func(t *testing.T) {
				p := scanned(t, text.Size(), quality, written(c.ink, even(c.ground)))
				strengthen(p)
				expectLegible(t, p.Grey, p.Grey.Rect)
			})
		}
	}
}

func TestStampOverPrintIsDarkened(t *testing.T) {
	cream := rgb{236, 226, 200}
	onRing := func(x, y int) bool { return math.Abs(math.Hypot(float64(x-240), float64(y-135))-100) < 3 }
	for name, dye := range map[string]rgb{"violet": {186, 166, 208}, "red": {228, 143, 135}, "blue": {161, 169, 200}} {
		p := scanned(t, text.Size(), 85, written(black, func(x, y int) rgb {
			return map[bool]rgb{true: dye, false: cream}[onRing(x, y)]
		}))
		var ring, dark, elsewhere int
		for i, before := range strengthen(p) {
			x, y, level := i%text.Width(), i/text.Width(), p.Grey.Pix[i]
			if onRing(x, y) {
				if ring++; level < 110 {
					dark++
				}
			} else if level < 110 && before > 200 {
				elsewhere++
			}
		}
		if 4*dark < 3*ring || 20*elsewhere > ring {
			t.Errorf("%s: %d of the ring's %d pixels are dark, and %d of paper", name, dark, ring, elsewhere)
		}
	}
}

func TestCellsSideBySide(t *testing.T) {
	fills := []rgb{yellow, {0, 0, 255}, {225, 40, 40}, gold, {0, 160, 80}, {140, 0, 0}, {170, 120, 200}, {0, 255, 255}}
	size := image.Pt(240, 60)
	for _, ink := range []rgb{black, white} {
		p := scanned(t, image.Pt(480, 240), 0, written(ink, func(x, y int) rgb { return fills[y/size.Y*2+x/size.X] }))
		strengthen(p)
		for i := range fills {
			expectLegible(t, p.Grey, image.Rectangle{Max: size}.Add(image.Pt(i%2*size.X, i/2*size.Y)).Inset(4))
		}
	}
}

// On a large page each cell is several pixels, and the page is no whole number of them.
func TestLargePageStaysWithinMemory(t *testing.T) {
	size := image.Pt(1701, 1663)
	p := scanned(t, size, 0, written(yellow, even(white)))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	Strengthen(p.Grey, p.Chroma)
	runtime.ReadMemStats(&after)
	if used := int64(after.TotalAlloc - before.TotalAlloc); used > Memory(size) {
		t.Errorf("used %d bytes, past the bound of %d", used, Memory(size))
	}
	expectLegible(t, p.Grey, p.Grey.Rect)
}

func TestWhatIsNotWritingKeepsItsLuma(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	const pencil = "highlighted pencil"
	highlight := func(x, y int) rgb {
		if y%60 > 22 && y%60 < 52 && x%200 < 40*(y/60+1) {
			return yellow
		}
		return white
	}
	for name, paint := range map[string]func(x, y int) rgb{
		"black on cream": written(black, even(rgb{245, 240, 220})),
		"a narrow highlight": written(black, func(x, y int) rgb {
			return map[bool]rgb{true: {255, 130, 190}, false: white}[y%60 > 32 && y%60 <= 40 && x > 40 && x < 400]
		}),
		"a highlight": written(black, highlight),
		pencil:        written(rgb{140, 140, 140}, highlight),
		"an empty field": func(x, y int) rgb {
			return map[bool]rgb{true: yellow, false: white}[x > 50 && x < 300 && y%100 > 75]
		},
		"foxed paper": written(rgb{90, 60, 30}, func(x, y int) rgb {
			stain := min(max(float64(x/70+1)*3-math.Hypot(float64(x%70-35), float64(y%50-25)), 0)/2, 1)
			return rgb{232 - 18*stain, 215 - 43*stain, 170 - 70*stain}
		}),
		"chroma noise": written(black, func(int, int) rgb {
			return rgb{220 + 6*random.NormFloat64(), 220 + 3*random.NormFloat64(), 210 + 7*random.NormFloat64()}
		}),
		"a photograph": func(x, y int) rgb {
			if !image.Pt(x, y).In(image.Rect(40, 40, 400, 230)) {
				return white
			}
			wave := func(a, b float64) float64 { return 128 + 100*math.Sin(float64(x)/a+math.Cos(float64(y)/b)*3) }
			return rgb{wave(9, 14), wave(23, 31), wave(5, 19)}
		},
	} {
		for _, quality := range []int{0, 85} {
			p := scanned(t, text.Size(), quality, paint)
			changed, allowed := 0, 0
			if name == pencil && quality > 0 {
				allowed = text.InkCount() / 50 // the rim that JPEG smears
			}
			for i, level := range strengthen(p) {
				now := p.Grey.Pix[i]
				// Pencil on yellow differs from it in colour too, and may darken.
				darkerPencil := name == pencil && now < level && text.Ink(i%text.Width(), i/text.Width())
				if now != level && !darkerPencil {
					changed++
				}
			}
			if changed > allowed {
				t.Errorf("%s at quality %d: %d pixels changed", name, quality, changed)
			}
		}
	}
}

func TestEverySizeAndSubsampling(t *testing.T) {
	for i := range 300 {
		size, ratio := image.Pt(1+i%71, 1+i*7%53), image.YCbCrSubsampleRatio(i%6)
		page := image.NewYCbCr(image.Rectangle{Max: size}, ratio)
		for j := range page.Cb {
			page.Cb[j] = uint8(j % page.CStride % 9 / 8 * 120)
		}
		p := raster.FromImage(page)
		if strengthen(p); size.X > 40 && size.Y > 8 && ratio == image.YCbCrSubsampleRatio444 && p.Grey.Pix[8] < 64 {
			t.Errorf("%v: a blue rule on black came out at level %d", size, p.Grey.Pix[8])
		}
	}
}

func BenchmarkStrengthen(b *testing.B) {
	for name, ink := range map[string]rgb{"brown on yellowed": {90, 60, 30}, "yellow on yellowed": yellow} {
		p := scanned(b, image.Pt(2480, 3508), 85, written(ink, even(rgb{235, 225, 200})))
		luma := bytes.Clone(p.Grey.Pix)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				copy(p.Grey.Pix, luma)
				Strengthen(p.Grey, p.Chroma)
			}
		})
	}
}
