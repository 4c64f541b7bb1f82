package binarize

import (
	"bytes"
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// Levels and shares that TestAuto's pages pin from both sides.
const (
	faintestMark = 14 // levels below the paper, however smooth it is
	roughestDip  = 96 // levels below the paper that count, however rough it is
)

// Auto finds how bright the paper is under each part of the page, and cuts
// near the midpoint between that and the ink nearby.
//
// Light fades gradually and ink starts abruptly, so paper is whatever can be
// reached from a sure piece of it without going down a steep step. Shadows are
// reached, and solid black is not: it is judged against the paper around it.
// Marks must stand out from the page's own grain, so blank paper stays blank.
func Auto(g *image.Gray) *hopfield.Pattern {
	if dark, light, ok := raster.TwoLevels(g); ok && light-dark >= faintestMark {
		return Level(g, light)
	}
	s := survey{grid: newGrid(g), grain: grain(g)}
	for _, t := range s.tiles {
		s.white = max(s.white, int(t.brightest))
	}
	s.contrast = s.inkContrast()
	levels := s.levels(s.paper())
	return cut(g, s.side, func(y int) []uint8 { return levels[y*s.across:] })
}

// grain estimates the standard deviation of the paper's noise, in sixteenths of
// a level, from the median difference between nearby pixels.
func grain(g *image.Gray) int {
	const apart = 5 // scanners and JPEG make adjacent pixels alike
	var counts [256]int
	total, clipped := 0, 0
	for y := 0; y < g.Rect.Dy(); y += 1 + g.Rect.Dy()/64 {
		row := raster.Row(g, y)
		for x := apart; x < len(row); x++ {
			// Clipped white hides its noise.
			if a, b := row[x], row[x-apart]; a&b != 255 {
				counts[max(a, b)-min(a, b)]++
				total++
			} else {
				clipped++
			}
		}
	}
	// Anything rougher is content. An icon, or a drawing on pure white, may show
	// little else, so it gets less benefit of the doubt.
	roughest := 40
	if total < 4096 || 8*clipped > total {
		roughest = 8
	}
	left := total / 2
	for difference, count := range counts[:roughest] {
		if left < count {
			return max(16*difference-8+16*left/count, 0)
		}
		left -= count
	}
	return 0
}

// A survey is what is known of a page as a whole.
type survey struct {
	*grid
	grain    int // see the function
	white    int // the brightest level
	contrast int // how much darker than its paper the ink is, in percent
}

// noise returns so many standard deviations of the grain, in levels.
func (s *survey) noise(deviations int) int { return deviations * s.grain / 16 }

// faintest returns how far below its paper a mark must reach to count. Marks
// far fainter than the page's ink are stains, or show through from the back.
func (s *survey) faintest(paper int) int {
	return max(faintestMark, min(s.noise(7), roughestDip), paper*min(max(s.contrast/3, 10), 20)/100)
}

// marked reports whether t holds dark marks on a mostly light ground, which
// neither a gradient nor grain does.
func (s *survey) marked(t tile) bool {
	depth := int(t.brightest - t.darkest)
	abrupt := 3*depth > 2*int(t.brightestNear-t.darkestNear)
	sparse := 5*int(t.brightest-t.mean) < 2*depth
	return abrupt && sparse && depth >= s.faintest(int(t.brightest))+s.noise(2)
}

// inkContrast returns the contrast that the stronger marks reach.
func (s *survey) inkContrast() int {
	var counts [101]int
	total := 0
	for _, t := range s.tiles {
		if s.marked(t) {
			counts[100*max(int(t.brightest-t.darkest)-s.noise(4), 0)/int(t.brightest)]++
			total++
		}
	}
	contrast := 100
	for left := total/4 - counts[contrast]; total > 0 && left >= 0; left -= counts[contrast] {
		contrast--
	}
	return contrast
}

// paper returns the brightness of the paper under each tile.
func (s *survey) paper() []uint8 {
	paper := make([]uint8, len(s.tiles)) // zero until known
	known := make([]int32, 0, len(s.tiles))
	// The tiles just inside a dark area all fail this test, and fence it off.
	step := min(s.contrast/2, 25)
	gentle := func(t tile) bool {
		return 100*(int(t.brightest)+s.noise(2)) >= (100-step)*int(t.brightestNear) && 8*int(t.brightest) > s.white
	}
	for i, t := range s.tiles {
		level := int(t.brightest)
		bright := 100*level >= (100-s.contrast/2)*s.white
		written := s.marked(t) && 4*level > s.white && 7*int(t.brightest-t.darkest) > s.white
		if gentle(t) && (bright || written) {
			paper[i], known = t.light(), append(known, int32(i))
		}
	}
	for next := 0; next < len(known); next++ {
		for j := range s.near(int(known[next])) {
			if t := s.tiles[j]; paper[j] == 0 && gentle(t) {
				paper[j], known = t.light(), append(known, int32(j))
			}
		}
	}
	s.spread(paper, known)
	return paper
}

// spread gives each unknown tile the paper of the nearest known one, the
// darkest of several: the rim of a hard shadow belongs to the shadow.
func (s *survey) spread(paper []uint8, known []int32) {
	inRing := make([]bool, len(paper))
	for ring := known; 0 < len(ring) && len(known) < len(paper); {
		start := len(known)
		for _, i := range ring {
			for j := range s.near(int(i)) {
				if paper[j] == 0 {
					paper[j], inRing[j], known = paper[i], true, append(known, int32(j))
				} else if inRing[j] {
					paper[j] = min(paper[j], paper[i])
				}
			}
		}
		ring = known[start:]
		for _, i := range ring {
			inRing[i] = false
		}
	}
}

// levels returns the level at which to cut each tile.
func (s *survey) levels(paper []uint8) []uint8 {
	levels, anyMark := make([]uint8, len(paper)), false
	for i, t := range s.tiles {
		// A tile's brightest pixel overstates its paper by the grain. On a slope
		// or a shadow's edge, part of the tile is as dim as its neighbours.
		light, dim := int(paper[i])-s.noise(2), 255
		for j := range s.near(i) {
			dim = min(dim, int(paper[j])-s.noise(2))
		}
		ink := int(t.darkestNear)
		if dim-ink < s.faintest(dim) {
			continue
		}
		// A little above the midpoint, since blur pales thin strokes.
		drop := min(max((light-ink-s.noise(2))*9/20, s.noise(3)), (light-ink)*2/3)
		levels[i], anyMark = uint8(min(light-drop, dim-min(drop, s.faintest(dim))+1)), true
	}
	if !anyMark && s.white < darkestPaper {
		return bytes.Repeat([]byte{255}, len(levels))
	}
	return levels
}
