package local

import (
	"image"
	"math"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// A region is a square that is spared or restored as one. A row of it is a word.
const regionSide = 64

// A strip is the same words of the noisy image and of the restored one.
type strip struct {
	before, after []uint64
	stride        int // between the strip's words
	pixels        int
}

// restrain undoes, within area, the changes that noise cannot explain, and
// returns the number of rows and regions that it left as they came. Too many
// changes along a row mean dot leaders; in a region, a picture whose grain the
// network takes for noise.
func restrain(restored, noisy *hopfield.Pattern, noise Noise, area image.Rectangle) (spared int) {
	area = area.Intersect(noisy.Bounds())
	cut := func(r image.Rectangle, stride int) strip {
		r = r.Intersect(area)
		first, last := r.Min.Y*noisy.Stride()+r.Min.X/64, (r.Max.Y-1)*noisy.Stride()+(r.Max.X-1)/64
		return strip{noisy.Words()[first : last+1], restored.Words()[first : last+1], stride, r.Dx() * r.Dy()}
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := cut(image.Rect(area.Min.X, y, area.Max.X, y+1), 1)
		row.undoBackward(noise)
		if row.undoExcess(noise) {
			spared++
		}
	}
	for y := area.Min.Y; y < area.Max.Y; y += regionSide {
		for x := area.Min.X; x < area.Max.X; x += regionSide {
			if cut(image.Rect(x, y, x+regionSide, y+regionSide), noisy.Stride()).undoExcess(noise) {
				spared++
			}
		}
	}
	spareMazes(restored, noisy, noise, area)
	return spared
}

// undoBackward undoes changes of a direction that the noise gives no cause for.
func (s strip) undoBackward(noise Noise) {
	for i := 0; noise.InkLost == 0 && i < len(s.after); i += s.stride {
		s.after[i] &= s.before[i]
	}
	for i := 0; noise.InkAdded == 0 && noise.Specks == 0 && i < len(s.after); i += s.stride {
		s.after[i] |= s.before[i]
	}
}

// undoExcess undoes every change if there are more than the noise explains.
func (s strip) undoExcess(noise Noise) bool {
	changed, ink := 0, 0
	for i := 0; i < len(s.after); i += s.stride {
		changed, ink = changed+bits.OnesCount64(s.after[i]^s.before[i]), ink+bits.OnesCount64(s.after[i])
	}
	if float64(changed) <= noise.mostChanges(ink, s.pixels-ink) {
		return false
	}
	for i := 0; i < len(s.after); i += s.stride {
		s.after[i] = s.before[i]
	}
	return true
}

// mostChanges returns how many pixels the noise can have changed in a region
// with that much ink and paper. Chance alone all but never passes it.
func (n Noise) mostChanges(ink, paper int) float64 {
	const (
		flipSlack  = 1.4 // for an error in the measured rate
		speckSlack = 3   // specks vary in size, and dust gathers
		speckArea  = 9
		deviations = 4
	)
	flips := float64(float64(paper)*n.InkAdded) + float64(float64(ink)*n.InkLost)
	specks := float64(float64(paper) * n.Specks)
	most := float64(flipSlack*flips) + float64(speckSlack*specks) + deviations*math.Sqrt(flips+float64(speckArea*specks)) + 2
	if n.Specks > 0 {
		most += 2 * speckArea
	}
	return most
}
