// Package binarize decides which pixels of a grey image are ink. Every method
// leaves an image of pure black and white as it is, and takes images whose
// corner is (0, 0).
package binarize

import (
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// MidGrey divides an image that gives no better clue.
const MidGrey = 128

// Level makes ink of everything darker than level.
func Level(g *image.Gray, level uint8) *hopfield.Pattern {
	return cut(g, raster.MaxSide, func(int) []uint8 { return []uint8{level} })
}

// cut makes ink of each pixel darker than the level for its square tile, whose
// side is a power of two from 8 up. levels gives one row of tiles.
func cut(g *image.Gray, side int, levels func(tileY int) []uint8) *hopfield.Pattern {
	p := hopfield.NewPattern(g.Rect.Dx(), g.Rect.Dy())
	limits := make([]lanes, 8*p.Stride())
	for y := range p.Height() {
		if y%side == 0 {
			tiles := levels(y / side)
			for i := range raster.RowBytes(p.Width()) {
				limits[i] = repeat(tiles[8*i/side])
			}
		}
		row, words := raster.Row(g, y), p.Row(y)
		whole := len(row) / 64
		for i := range words[:whole] {
			words[i] = darker((*[64]byte)(row[64*i:]), (*[8]lanes)(limits[8*i:]))
		}
		if whole < len(words) {
			var tail [64]byte
			copy(tail[:], row[64*whole:])
			words[whole] = darker(&tail, (*[8]lanes)(limits[8*whole:])) & p.LastWordMask()
		}
	}
	return p
}

func darker(pixels *[64]byte, limits *[8]lanes) uint64 {
	eight := func(i int) uint64 { return load(pixels[8*i:]).below(limits[i]).gather() << (8 * i) }
	return eight(0) | eight(1) | eight(2) | eight(3) | eight(4) | eight(5) | eight(6) | eight(7)
}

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
	return Level(g, level)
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
