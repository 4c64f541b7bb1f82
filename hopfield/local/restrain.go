package local

import (
	"image"
	"math"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// regionSide is the side of a region that is spared or restored as one. A row of it is a word.
const regionSide = 64

// restrain undoes, within area, the changes that noise cannot explain: those in a
// direction that the noise does not take, and all of those in a region that has too
// many, such as a picture whose grain the network mistakes for noise. It returns
// the number of such regions.
func restrain(restored, noisy *hopfield.Pattern, noise Noise, area image.Rectangle) (spared int) {
	var mayRemove, mayAdd uint64
	if noise.InkAdded > 0 || noise.Specks > 0 {
		mayRemove = ^uint64(0)
	}
	if noise.InkLost > 0 {
		mayAdd = ^uint64(0)
	}
	area = area.Intersect(noisy.Bounds())
	after, before, stride := restored.Words(), noisy.Words(), noisy.Stride()
	for top := area.Min.Y; top < area.Max.Y; top += regionSide {
		for left := area.Min.X; left < area.Max.X; left += regionSide {
			height := min(regionSide, area.Max.Y-top)
			first, end := top*stride+left/64, (top+height)*stride
			changed, ink := 0, 0
			for i := first; i < end; i += stride {
				changes := (after[i] ^ before[i]) & (before[i]&mayRemove | after[i]&mayAdd)
				after[i] = before[i] ^ changes
				changed, ink = changed+bits.OnesCount64(changes), ink+bits.OnesCount64(after[i])
			}
			if float64(changed) > noise.mostChanges(ink, height*min(regionSide, area.Max.X-left)-ink) {
				spared++
				for i := first; i < end; i += stride {
					after[i] = before[i]
				}
			}
		}
	}
	return spared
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
