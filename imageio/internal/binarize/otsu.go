// Package binarize has the classical ways to decide which pixels of a grey image are ink. Each
// leaves an image of pure black and white as it is, and takes images whose
// corner is (0, 0).
package binarize

import (
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// MidGrey is the level for an image of one tone.
const MidGrey = 128

// Otsu cuts at the level that makes the variance between ink and paper largest
// (Otsu, 1979).
func Otsu(g *image.Gray) *hopfield.Pattern {
	counts := histogram(g)
	var all, allSum int64
	for level, count := range counts {
		all += count
		allSum += count * int64(level)
	}
	var dark, darkSum int64
	level, best := uint8(MidGrey), 0.0
	for last, count := range counts {
		dark += count
		darkSum += count * int64(last)
		if count == 0 || dark == all {
			continue
		}
		apart := float64(allSum-darkSum)/float64(all-dark) - float64(darkSum)/float64(dark)
		if variance := float64(dark) * float64(all-dark) * apart * apart; variance > best {
			level, best = uint8(last+1), variance
		}
	}
	return hopfield.Threshold(g, level)
}

func histogram(g *image.Gray) (counts [256]int64) {
	// On even paper, one table would make each increment wait for the last.
	var tables [4][256]uint32
	for y := range g.Rect.Dy() {
		row := raster.Row(g, y)
		for ; len(row) >= 4; row = row[4:] {
			tables[0][row[0]]++
			tables[1][row[1]]++
			tables[2][row[2]]++
			tables[3][row[3]]++
		}
		for _, level := range row {
			tables[0][level]++
		}
	}
	for i := range tables {
		for level, count := range &tables[i] {
			counts[level] += int64(count)
		}
	}
	return counts
}
