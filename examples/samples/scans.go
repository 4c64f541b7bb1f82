package main

import (
	"bytes"
	"image"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"codeberg.org/go-fonts/liberation/liberationserifitalic"
	"codeberg.org/go-fonts/liberation/liberationserifregular"
	"codeberg.org/go-pdf/fpdf"
	"github.com/disintegration/imaging"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// The leaves of a harbour master's log. The first line of each is its heading.
const (
	march = `Harbour log, March 1887
The schooner Marianne came in on the morning tide with 42.5 tons of salt, eleven days out of Setúbal. Her master
reports thick fog off the point, and no light to be seen until he was within a cable of it. I have written again to
the trustees about the lamp. Dues of £3 7s. 6d. were paid in full. In the night the wind went round to the
north-east, and the sea came over the quay and into this office, where the books lay open on the desk.`
	april = `Harbour log, April 1887
Two colliers and the mail packet are waiting on the weather. The new lamp arrived by carrier on the 9th, with one
pane cracked, and was lit on the 12th at 7.15 in the evening. It can be seen from the bar in all but the worst of
the fog. The mason asks £18 to make good the quay, which I think is fair. We dried the books by the stove for a
week, and most of what was in them can still be read, though the ink has come through the paper.`
	may = `Harbour log, May 1887
Soundings were taken along the channel at low water: 2.5 fathoms at the buoy, 1.75 off the steps, and less than 1
at the old slip, where the sand is gaining. The Marianne sailed for Bergen in ballast. A boy was fined 6d. for
diving from the crane. Herring are plentiful, and forty boats landed on Friday alone; the curers have run short of
barrels, and are sending to the next port for more. Nothing else to report.`
)

const (
	scanDPI     = 200
	leafMargin  = 70
	textSize    = 38
	headingSize = 54
)

// drawScans returns the files of the grey scans, by their paths. Their damage is drawn here, and not
// by package noise, so that it is not the damage that the built-in network was trained on.
func drawScans() (map[string][]byte, error) {
	stained, err := encodeJPEG(scanLeaf(image.Pt(1300, 640), march, april, 1))
	if err != nil {
		return nil, err
	}
	size := image.Pt(1100, 720)
	book, err := encodePDF(scanLeaf(size, april, march, 2), scanLeaf(size, may, april, 3))
	return map[string][]byte{"scans/stained.jpg": stained, "scans/book.pdf": book}, err
}

// drawLeaf sets a heading and its text in black on white.
func drawLeaf(size image.Point, text string) canvas {
	heading, body, _ := strings.Cut(text, "\n")
	c := newCanvas(size.X, size.Y)
	c.SetFontFace(newFace(liberationserifitalic.TTF, headingSize))
	c.DrawString(heading, leafMargin, 110)
	c.line(2, leafMargin, 135, float64(size.X-leafMargin), 135)
	c.SetFontFace(newFace(liberationserifregular.TTF, textSize))
	for i, line := range c.WordWrap(strings.ReplaceAll(body, "\n", " "), float64(size.X-2*leafMargin)) {
		c.DrawString(line, leafMargin, float64(205+58*i))
	}
	return c
}

// scanLeaf returns a grey scan of a leaf that has been wet: its ink is uneven, the text on its
// back shows through, and it has a water stain, foxing and the shadow of the binding.
func scanLeaf(size image.Point, front, back string, seed uint64) *image.Gray {
	random := rand.New(rand.NewPCG(seed, 0))
	ink := imaging.Blur(drawLeaf(size, front).Image(), 0.7)
	behind := imaging.Blur(imaging.FlipH(drawLeaf(size, back).Image()), 1.6)
	fading, outline := smoothNoise(random, size, 160), smoothNoise(random, size, 70)
	mottle, spots := smoothNoise(random, size, 9), smoothNoise(random, size, 14)
	centreX, centreY := float64(size.X)*(0.25+0.3*random.Float64()), float64(size.Y)*(0.5+0.3*random.Float64())

	scan := image.NewGray(image.Rectangle{Max: size})
	for i := range scan.Pix {
		x, y := i%size.X, i/size.X
		inside := 210 + 45*outline(x, y) - math.Hypot(0.8*(float64(x)-centreX), float64(y)-centreY) // in pixels
		wet := 1 / (1 + math.Exp(-inside/3))
		light := 225 + 4*mottle(x, y)
		for _, absorbed := range []float64{
			wet * (0.24 + 0.2*math.Exp(-math.Abs(inside)/12)), // the stain dries darkest at its rim
			0.9 * max(spots(x, y)-0.78, 0),
			0.4 * math.Exp(-float64(x)/70),
			(0.36 + 0.12*wet) * cover(behind, x, y-21),
			(0.7 + 0.1*fading(x, y)) * cover(ink, x, y),
		} {
			light *= 1 - absorbed
		}
		scan.Pix[i] = uint8(min(max(light+2*random.NormFloat64(), 0), 255))
	}
	return scan
}

// cover returns the share of a pixel that is inked, which is 0 outside the drawing.
func cover(drawing *image.NRGBA, x, y int) float64 {
	pixel := drawing.NRGBAAt(x, y)
	return float64(pixel.A-pixel.G) / 255
}

// smoothNoise returns a random function of position, from −1 to 1, whose hills are about scale pixels wide.
func smoothNoise(random *rand.Rand, size image.Point, scale int) func(x, y int) float64 {
	coarse := image.NewGray(image.Rect(0, 0, size.X/scale, size.Y/scale))
	for i := range coarse.Pix {
		coarse.Pix[i] = uint8(random.UintN(256))
	}
	fine := imaging.Resize(coarse, size.X, size.Y, imaging.MitchellNetravali)
	return func(x, y int) float64 { return float64(fine.NRGBAAt(x, y).G)/127.5 - 1 }
}

// drawDirty returns a 1-bit scan with dust of many sizes on it.
func drawDirty() *hopfield.Pattern {
	size, random := image.Pt(1200, 680), rand.New(rand.NewPCG(4, 0))
	c := drawLeaf(size, may)
	for range 2200 {
		x, y := random.Float64()*float64(size.X), random.Float64()*float64(size.Y)
		radius := 0.6 + 0.35*random.ExpFloat64()
		for range 3 {
			c.disc(x+0.6*radius*random.NormFloat64(), y+0.6*radius*random.NormFloat64(), radius)
		}
	}
	return c.pattern()
}

func encodeJPEG(scan *image.Gray) ([]byte, error) {
	var file bytes.Buffer
	err := jpeg.Encode(&file, scan, &jpeg.Options{Quality: 70})
	return file.Bytes(), err
}

// encodePDF returns a document as scanners make them, with one JPEG on each page.
func encodePDF(scans ...*image.Gray) ([]byte, error) {
	book, date := fpdf.New("P", "in", "", ""), time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	book.SetCreationDate(date)
	book.SetModificationDate(date)
	book.SetCatalogSort(true)
	for i, scan := range scans {
		data, err := encodeJPEG(scan)
		if err != nil {
			return nil, err
		}
		name, options := strconv.Itoa(i), fpdf.ImageOptions{ImageType: "JPEG"}
		size := fpdf.SizeType{Wd: float64(scan.Rect.Dx()) / scanDPI, Ht: float64(scan.Rect.Dy()) / scanDPI}
		book.AddPageFormat("P", size)
		book.RegisterImageOptionsReader(name, options, bytes.NewReader(data))
		book.ImageOptions(name, 0, 0, size.Wd, size.Ht, false, options, 0, "")
	}
	var file bytes.Buffer
	err := book.Output(&file)
	return file.Bytes(), err
}
