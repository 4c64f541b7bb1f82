// Package mirror reads a pattern as if it were reflected without end at its edges.
// The pixels on an edge are not repeated: that would turn each flip there into a pair.
package mirror

import (
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// Word returns the 64 pixels that start at (x, y), the first in the lowest bit.
func Word(p *hopfield.Pattern, x, y int) uint64 {
	row, width := p.Row(index(y, p.Height())), p.Width()
	period := periodOf(width)
	at := (x%period + period) % period
	var word uint64
	for done := 0; done < 64; {
		var run int
		if at < width {
			run = min(width-at, 64-done)
			word |= span(row, at, run) << done
		} else {
			run = min(period-at, 64-done)
			word |= bits.Reverse64(span(row, period-at-run+1, run)) >> (64 - run) << done
		}
		if done, at = done+run, at+run; at == period {
			at = 0
		}
	}
	return word
}

// span returns n bits of row from x on, for n from 1 to 64.
func span(row []uint64, x, n int) uint64 { return packed.Word(row, x) & packed.Span(0, n) }

// Words fills dst with row y, from the pixel at 64·first on.
func Words(dst []uint64, p *hopfield.Pattern, first, y int) {
	whole := p.Row(index(y, p.Height()))[:p.Width()/64]
	for i := range dst {
		if j := first + i; uint(j) < uint(len(whole)) {
			dst[i] = whole[j]
		} else {
			dst[i] = Word(p, 64*j, y)
		}
	}
}

func index(i, n int) int {
	if uint(i) < uint(n) {
		return i
	}
	period := periodOf(n)
	i = max(i, -i) % period
	return min(i, period-i)
}

func periodOf(n int) int { return max(2*(n-1), 1) }
