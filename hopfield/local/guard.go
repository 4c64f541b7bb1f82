package local

import (
	"math"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// Changes are counted in squares of guardSide pixels, which follow a picture's outline, and in
// squares of four times that side, which show a slighter excess. A tile is one large square high.
const (
	guardSide    = 64
	guardSquares = 2 * tileHeight / guardSide
)

// A guard undoes the changes in one patch that its flips cannot explain. Too many changes along a
// row or a column mean a dotted line; in a square, a picture whose grain the network takes for flips.
type guard struct {
	restored, noisy *hopfield.Pattern
	noise           Noise
	mask            [][tileWords]uint64 // the patch's pixels, for each of its rows
	top, left       int                 // in the page, the first row and word of mask
	words           int                 // in a row of mask
}

// apply returns the number of rows, columns and squares that it left as they came.
func (g *guard) apply() (spared int) {
	spared = g.checkRows()
	// Under heavier flips, a dotted column of a tile's height does not stand out.
	if g.noise.highest() < 0.04 {
		spared += g.checkColumns()
	}
	spared += g.checkSquares()
	g.spareBusyBlocks()
	g.restoreDots()
	return spared
}

// row returns the words of the patch's row y.
func (g *guard) row(y int) (after, before, mask []uint64) {
	return g.restored.Row(g.top + y)[g.left:][:g.words], g.noisy.Row(g.top + y)[g.left:][:g.words], g.mask[y][:g.words]
}

// undo puts back some pixels of one word in each row from first up to end.
func (g *guard) undo(word, first, end int, pixels uint64) {
	for y := first; y < min(end, len(g.mask)); y++ {
		after, before, mask := g.row(y)
		after[word] ^= (after[word] ^ before[word]) & mask[word] & pixels
	}
}

// A changeCount counts some pixels, the ink among them after recall, and those that recall changed.
type changeCount struct{ pixels, ink, changed int }

func (c *changeCount) add(after, before, mask uint64) {
	c.pixels += bits.OnesCount64(mask)
	c.ink += bits.OnesCount64(after & mask)
	c.changed += bits.OnesCount64((after ^ before) & mask)
}

// exceeds reports whether there are more changes than flips explain.
func (c changeCount) exceeds(n Noise) bool {
	return c.changed > mostChanges(float64(float64(c.pixels-c.ink)*n.InkAdded)+float64(float64(c.ink)*n.InkLost))
}

// mostChanges returns a count that chance all but never passes, where that many flips are expected.
func mostChanges(flips float64) int {
	const (
		slack      = 1.4 // for an error in the measured rate
		deviations = 4
	)
	return int(float64(slack*flips) + float64(deviations*math.Sqrt(flips)) + 2)
}

// checkRows also takes back the ink that was added where none was lost, and the reverse.
func (g *guard) checkRows() (spared int) {
	for y := range g.mask {
		after, before, mask := g.row(y)
		var count changeCount
		for i := range after {
			switch {
			case g.noise.InkLost == 0:
				after[i] &= before[i] | ^mask[i]
			case g.noise.InkAdded == 0:
				after[i] |= before[i] & mask[i]
			}
			count.add(after[i], before[i], mask[i])
		}
		if count.exceeds(g.noise) {
			for word := range g.words {
				g.undo(word, y, y+1, ^uint64(0))
			}
			spared++
		}
	}
	return spared
}

func (g *guard) checkColumns() (spared int) {
	var changed [tileWords][64]int16
	for y := range g.mask {
		after, before, mask := g.row(y)
		for i := range after {
			for changes := (after[i] ^ before[i]) & mask[i]; changes != 0; changes &= changes - 1 {
				changed[i][bits.TrailingZeros64(changes)]++
			}
		}
	}
	most := mostChanges(float64(len(g.mask)) * g.noise.highest())
	for word := range g.words {
		var excess uint64
		for x, count := range changed[word] {
			if int(count) > most {
				excess |= 1 << x
			}
		}
		if excess != 0 {
			g.undo(word, 0, len(g.mask), excess)
			spared += bits.OnesCount64(excess)
		}
	}
	return spared
}

func (g *guard) checkSquares() (spared int) {
	var small [guardSquares][tileWords]changeCount
	for y := range g.mask {
		after, before, mask := g.row(y)
		for i := range after {
			small[y/guardSide][i].add(after[i], before[i], mask[i])
		}
	}
	for first := 0; first < g.words; first += guardSquares {
		var large changeCount
		end := min(first+guardSquares, g.words)
		for row := range small {
			for word := first; word < end; word++ {
				c := small[row][word]
				if c.exceeds(g.noise) {
					g.undo(word, row*guardSide, (row+1)*guardSide, ^uint64(0))
					c.changed, spared = 0, spared+1
				}
				large = changeCount{large.pixels + c.pixels, large.ink + c.ink, large.changed + c.changed}
			}
		}
		if large.exceeds(g.noise) {
			for word := first; word < end; word++ {
				g.undo(word, 0, len(g.mask), ^uint64(0))
			}
			spared++
		}
	}
	return spared
}
