package local

import (
	"image"
	"math"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// regionSides are those of the squares that are spared or restored as one. The
// small ones follow a picture's outline, and the large ones show a slighter excess.
var regionSides = [...]int{64, 256}

// A region is the same rectangle of the noisy image and of the restored one. It
// starts on a word, and ends on one or at the page's edge.
type region struct {
	before, after []uint64
	words, stride int // in a row of the region, and of the page
	size          image.Point
}

// eachRow calls f with the words of each row.
func (r region) eachRow(f func(before, after []uint64)) {
	for i := 0; i < len(r.after); i += r.stride {
		f(r.before[i:][:r.words], r.after[i:][:r.words])
	}
}

// restrain undoes, within area, the changes that noise cannot explain, and
// returns the number of regions that it left as they came. Too many changes
// along a row or a column mean a dotted line; in a square, a picture whose grain
// the network takes for noise.
func restrain(restored, noisy *hopfield.Pattern, noise Noise, area image.Rectangle) (spared int) {
	area = area.Intersect(noisy.Bounds())
	cut := func(r image.Rectangle) region {
		r = r.Intersect(area)
		first, words, stride := r.Min.Y*noisy.Stride()+r.Min.X/64, ceilDiv(r.Dx(), 64), noisy.Stride()
		end := first + (r.Dy()-1)*stride + words
		return region{noisy.Words()[first:end], restored.Words()[first:end], words, stride, r.Size()}
	}
	cut(area).undoBackward(noise)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		spared += cut(image.Rect(area.Min.X, y, area.Max.X, y+1)).undoExcess(noise)
	}
	// Under heavier noise, a dotted column of a tile's height does not stand out.
	for x := area.Min.X; x < area.Max.X && max(noise.InkAdded, noise.InkLost) < 0.04; x += 64 {
		spared += cut(image.Rect(x, area.Min.Y, x+64, area.Max.Y)).undoExcessInColumns(noise)
	}
	for _, side := range regionSides {
		for y := area.Min.Y; y < area.Max.Y; y += side {
			for x := area.Min.X; x < area.Max.X; x += side {
				spared += cut(image.Rect(x, y, x+side, y+side)).undoExcess(noise)
			}
		}
	}
	spareMazes(restored, noisy, noise, area)
	return spared
}

// undoBackward undoes changes of a direction that the noise gives no cause for.
func (r region) undoBackward(noise Noise) {
	onlyRemove, onlyAdd := noise.InkLost == 0, noise.InkAdded == 0 && noise.Specks == 0
	r.eachRow(func(before, after []uint64) {
		for i := 0; onlyRemove && i < len(after); i++ {
			after[i] &= before[i]
		}
		for i := 0; onlyAdd && i < len(after); i++ {
			after[i] |= before[i]
		}
	})
}

// undoExcess undoes every change, and returns 1, if there are more than the noise explains.
func (r region) undoExcess(noise Noise) int {
	changed, ink := 0, 0
	r.eachRow(func(before, after []uint64) {
		for i, word := range after {
			changed, ink = changed+bits.OnesCount64(word^before[i]), ink+bits.OnesCount64(word)
		}
	})
	if float64(changed) <= noise.mostChanges(ink, r.size.X*r.size.Y-ink, min(r.size.Y, 3)*min(r.size.X, 3)) {
		return 0
	}
	r.eachRow(func(before, after []uint64) { copy(after, before) })
	return 1
}

// undoExcessInColumns does so for each column of pixels in a region one word wide.
func (r region) undoExcessInColumns(noise Noise) int {
	var changed [64]int
	r.eachRow(func(before, after []uint64) {
		for changes := before[0] ^ after[0]; changes != 0; changes &= changes - 1 {
			changed[bits.TrailingZeros64(changes)]++
		}
	})
	var excess uint64
	most := max(noise.mostChanges(r.size.Y, 0, 3), noise.mostChanges(0, r.size.Y, 3))
	for x, count := range changed {
		if float64(count) > most {
			excess |= 1 << x
		}
	}
	if excess != 0 {
		r.eachRow(func(before, after []uint64) { after[0] ^= (after[0] ^ before[0]) & excess })
	}
	return bits.OnesCount64(excess)
}

// mostChanges returns how many pixels the noise can have changed in a region with
// that much ink and paper, of which one speck can cover speckArea. Chance alone
// all but never passes it.
func (n Noise) mostChanges(ink, paper, speckArea int) float64 {
	const (
		flipSlack  = 1.4 // for an error in the measured rate
		speckSlack = 1.6 // and because dust gathers
		deviations = 4
	)
	flips, specks := float64(float64(paper)*n.InkAdded)+float64(float64(ink)*n.InkLost), float64(float64(paper)*n.Specks)
	most := float64(flipSlack*flips) + float64(speckSlack*specks) + deviations*math.Sqrt(flips+float64(float64(speckArea)*specks)) + 2
	if n.Specks > 0 {
		most += 2 * float64(speckArea)
	}
	return most
}
