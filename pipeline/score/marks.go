package score

import (
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// maxMarkSide admits the dots and accents of body text at 200 to 400 dpi.
const maxMarkSide = 12

// A mark is a small connected piece of ink.
type mark struct {
	left, top int
	rows      [maxMarkSide]uint16 // bit 0 is at left
}

// findMarks returns the small marks of p. Only a pixel with no ink to its left
// or in the three places above it can be the first of a mark, and those are
// found a word at a time.
func findMarks(p *hopfield.Pattern) []mark {
	side := min(maxMarkSide, max(p.Width(), p.Height())/4)
	if side == 0 {
		return nil
	}
	var marks []mark
	above := make([]uint64, p.Stride())
	for y := range p.Height() {
		row := p.Row(y)
		for i, word := range row {
			if word == 0 {
				continue
			}
			joined := word<<1 | above[i]<<1 | above[i] | above[i]>>1
			if i > 0 {
				joined |= (row[i-1] | above[i-1]) >> 63
			}
			if i+1 < len(row) {
				joined |= above[i+1] << 63
			}
			for firsts := word &^ joined; firsts != 0; firsts &= firsts - 1 {
				if m, ok := markFrom(p, 64*i+bits.TrailingZeros64(firsts), y, side); ok {
					marks = append(marks, m)
				}
			}
		}
		above = row
	}
	return marks
}

// markFrom floods the ink at (x, y). It gives up once the piece outgrows a
// square of the given side, or proves to have a pixel that comes before (x, y).
func markFrom(p *hopfield.Pattern, x, y, side int) (m mark, ok bool) {
	// The window starts a row above the pixel, and maxMarkSide to its left.
	const first = 1 << maxMarkSide
	var ink, piece [maxMarkSide + 3]uint32
	for r := range side + 2 {
		ink[r] = bitsFrom(p, x-maxMarkSide, y+r-1)
	}
	piece[1] = first
	columns := uint32(first)
	for r := 0; r <= side+1; r++ {
		near := piece[max(r-1, 0)] | piece[r] | piece[r+1]
		if near == 0 {
			break
		}
		grown := spread(near) & ink[r]
		for wider := spread(grown) & ink[r]; wider != grown; wider = spread(grown) & ink[r] {
			grown = wider
		}
		if grown == piece[r] {
			continue
		}
		piece[r], columns = grown, columns|grown
		if r == 0 || r > side || piece[1]&(first-1) != 0 || bits.OnesCount32(columns) > side {
			return mark{}, false
		}
		r -= 2 // the row above may now have more to add
	}
	shift := bits.TrailingZeros32(columns)
	m.left, m.top = x-maxMarkSide+shift, y
	for r := range side {
		m.rows[r] = uint16(piece[r+1] >> shift)
	}
	return m, true
}

func spread(row uint32) uint32 { return row<<1 | row | row>>1 }

// bitsFrom returns the 32 pixels that start at (x, y), with paper outside p.
func bitsFrom(p *hopfield.Pattern, x, y int) uint32 {
	if y < 0 || y >= p.Height() {
		return 0
	}
	return uint32(packed.Word(p.Row(y), x))
}

// countLost counts the marks of which p has less than half.
func countLost(marks []mark, p *hopfield.Pattern) (lost int64) {
	for _, m := range marks {
		area, kept := 0, 0
		for r := 0; r < len(m.rows) && m.rows[r] != 0; r++ {
			area += bits.OnesCount16(m.rows[r])
			kept += bits.OnesCount16(m.rows[r] & uint16(bitsFrom(p, m.left, m.top+r)))
		}
		if 2*kept < area {
			lost++
		}
	}
	return lost
}
