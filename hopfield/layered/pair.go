package layered

import (
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// A Pair is a damaged page, and the same page as it should come out.
type Pair struct {
	// Tones is the damaged page if it is grey. Otherwise it is nil, and the page is Dirty.
	Tones *image.Gray
	Dirty *hopfield.Pattern
	Clean *hopfield.Pattern
}

// ErrMismatch is returned by [Pair.Check] for two pages that are not copies of one scan.
var ErrMismatch = errors.New("layered: the pages do not match")

// Check refuses a pair whose pages differ in size, or are plainly out of register.
func (p Pair) Check() error {
	var size image.Point
	var darkness func(at image.Point) float64
	switch {
	case p.Clean == nil || p.Tones == nil && p.Dirty == nil:
		return errNoPage
	case p.Tones != nil:
		size = p.Tones.Rect.Size()
		darkness = func(at image.Point) float64 { return 1 - float64(p.Tones.Pix[at.Y*p.Tones.Stride+at.X])/255 }
	default:
		size, darkness = p.Dirty.Size(), func(at image.Point) float64 {
			return float64(p.Dirty.ColorIndexAt(at.X, at.Y))
		}
	}
	if size != p.Clean.Size() {
		return fmt.Errorf("%w: the clean one is %dx%d, and the damaged one %dx%d",
			ErrMismatch, p.Clean.Width(), p.Clean.Height(), size.X, size.Y)
	}
	return checkRegister(p.Clean, darkness)
}

// checkRegister tests that the damaged page is darker under the clean page's ink than beside
// it, and that no shift of more than a pixel makes it much darker still.
func checkRegister(clean *hopfield.Pattern, darkness func(image.Point) float64) error {
	const reach, mostSamples, leastSamples = 12, 4000, 200
	var samples []image.Point
	inner, step := clean.Bounds().Inset(reach), clean.InkCount()/mostSamples+1
	for y, seen := inner.Min.Y, 0; y < inner.Max.Y; y++ {
		for x := inner.Min.X; x < inner.Max.X; x++ {
			if clean.Ink(x, y) {
				if seen++; seen%step == 0 {
					samples = append(samples, image.Pt(x, y))
				}
			}
		}
	}
	if len(samples) < leastSamples {
		return nil // too little ink to tell
	}
	under := func(shift image.Point) (mean, deviation float64) {
		for _, at := range samples {
			d := darkness(at.Add(shift))
			mean, deviation = mean+d/float64(len(samples)), deviation+d*d/float64(len(samples))
		}
		return mean, math.Sqrt(max(deviation-mean*mean, 0))
	}
	inPlace, _ := under(image.Point{})
	best, bestShift := inPlace, image.Point{}
	for i := range (2*reach + 1) * (2*reach + 1) {
		shift := image.Pt(i%(2*reach+1)-reach, i/(2*reach+1)-reach)
		if mean, _ := under(shift); mean > best {
			best, bestShift = mean, shift
		}
	}
	// Shifts are nearly along the lines, since two pages of one book share their lines but not their letters.
	beside, spread := under(image.Pt(reach, reach/4))
	switch far := max(bestShift.X, -bestShift.X, bestShift.Y, -bestShift.Y) > 1; {
	case best-beside <= 0.3*spread:
		return fmt.Errorf("%w: the clean one's ink is not where the damaged one's is", ErrMismatch)
	case far && best-inPlace > 0.15*(best-beside):
		return fmt.Errorf("%w: they are out of register by about %d pixels across and %d down",
			ErrMismatch, bestShift.X, bestShift.Y)
	}
	return nil
}
