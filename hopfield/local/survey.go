package local

import (
	"math/bits"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// The views of a pixel against a background colour. Each applies where some
// surroundings are background, and hits where the pixel is not.
const (
	lone     = iota // its 8 neighbours are background
	remote          // so are the 16 around those
	paired          // it has one neighbour, and the 10 around the two are background
	openLone        // it is lone, and in the open: nothing lies 3 to 10 pixels to a side, or up to 14 rows away
	// The 24 pixels at distance 3 are background, and a hit has a neighbour. No speck
	// that covers the pixel reaches that ring, so hits are the share under specks.
	clump
	crowdedClump // the same, with more than a lone flip 4 or 5 pixels to a side
	openClump    // the same, in the open
	viewCount
)

type views [viewCount]tally

// surveyRows are the rows that the views read, relative to the pixel's.
var surveyRows = [...]int{-3, -2, -1, 0, 1, 2, 3, -6, 6, -10, 10, -14, 14}

// A census holds the tallies for one background colour, by row and by square.
type census struct{ rows, squares []views }

// survey takes the views of evenly spaced rows, about that many words in all.
func survey(page *hopfield.Pattern, words int) (paper, ink views) {
	step := ceilDiv(max(len(page.Words()), 1), words) | 1 // odd, not to keep time with a screen
	count, squareRows, stride := ceilDiv(page.Height(), step), max(64/step, 10), page.Stride()
	var colours [2]census
	for i := range colours {
		colours[i] = census{make([]views, count), make([]views, ceilDiv(count, squareRows)*stride)}
	}
	for row := range count {
		for column := range stride {
			// A word's outer three pixels have surroundings in the next word, and are passed over.
			inside, surveyed := ^uint64(0), ^uint64(0)
			if column > 0 {
				surveyed <<= 3
			}
			if column < stride-1 {
				surveyed &= 1<<61 - 1
			} else {
				inside = page.LastWordMask()
			}
			var marks [2][len(surveyRows)]uint64 // what is not background; beyond the page, nothing
			for i, dy := range surveyRows {
				if y := row*step + dy; 0 <= y && y < page.Height() {
					word := page.Words()[y*stride+column]
					marks[0][i], marks[1][i] = word, ^word&inside
				}
			}
			for i, c := range colours {
				look(&marks[i], surveyed&inside, &c.rows[row], &c.squares[row/squareRows*stride+column])
			}
		}
	}
	return colours[0].typical(), colours[1].typical()
}

// look adds the views of one word of pixels to two tallies.
func look(r *[len(surveyRows)]uint64, surveyed uint64, row, square *views) {
	sides := func(word uint64, distance int) uint64 { return word<<distance | word>>distance }
	centre, near, middle, far := r[3], r[2]|r[4], r[1]|r[5], r[0]|r[6]
	if near&centre&surveyed == surveyed {
		return
	}
	add := func(view int, applies, hits uint64) {
		trials, found := bits.OnesCount64(applies&surveyed), bits.OnesCount64(applies&surveyed&hits)
		row[view].trials, row[view].hits = row[view].trials+trials, row[view].hits+found
		square[view].trials, square[view].hits = square[view].trials+trials, square[view].hits+found
	}
	ring1 := near | sides(near|centre, 1)
	ring2 := middle | sides(middle, 1) | sides(middle|near|centre, 2)
	ring3 := far | sides(far, 1) | sides(far, 2) | sides(far|middle|near|centre, 3)
	add(lone, ^ring1, centre)
	add(remote, ^(ring1 | ring2), centre)
	add(paired, centre>>1&^(near|sides(near, 1)|centre<<1|(near|centre)>>2), centre)
	add(paired, r[4]&^(r[2]|r[5]|sides(near|centre|r[5], 1)), centre)
	if ring3 == ^uint64(0) {
		return
	}
	column, beyond := far|middle|near|centre, r[7]|r[8]|r[9]|r[10]|r[11]|r[12]
	stretch := column | sides(column, 1) | sides(column, 2) | sides(column, 3)
	const wordMiddle = 1<<54 - 1<<10
	open := wordMiddle &^ (ring3 | sides(stretch, 7) | beyond | sides(beyond, 1) | sides(beyond, 2) | sides(beyond, 4))
	add(openLone, open&^(ring1|ring2), centre)
	add(clump, ^ring3, centre&ring1)
	stacked := r[1]&r[2] | near&centre | r[4]&r[5]
	add(crowdedClump, (sides(stacked, 4)|sides(stacked, 5))&^ring3, centre&ring1)
	add(openClump, open, centre&ring1)
}

// typical returns each view's tally without the page's content. Pictures stand
// out among squares, and leaders among rows.
func (c census) typical() (v views) {
	for view := range v {
		byRows, setAside := withoutOutliers(c.rows, view)
		v[view], _ = withoutOutliers(c.squares, view)
		// Every row crosses a clean border, so rows are believed only for what they found.
		if 4*setAside > byRows.hits && byRows.rate() < v[view].rate() {
			v[view] = byRows
		}
	}
	return v
}

// withoutOutliers sums the parts whose rate is near the typical one. Far above
// it is content, and far below it a border that was added after scanning.
// It also returns the hits that it set aside.
func withoutOutliers(parts []views, view int) (total tally, setAside int) {
	most, hits := 0, 0
	for i := range parts {
		most, hits = max(most, parts[i][view].trials), hits+parts[i][view].hits
	}
	rates := make([]float64, 0, len(parts))
	for i := range parts {
		if t := parts[i][view]; 16*t.trials > most {
			rates = append(rates, t.rate())
		}
	}
	if most == 0 {
		return tally{}, 0
	}
	slices.Sort(rates)
	// Rare noise has a median of zero, from which a second round recovers.
	for round, rate := 0, rates[(len(rates)-1)/2]; round < 2; round, rate = round+1, max(rate, total.rate()) {
		total = tally{clumped: view >= clump}
		for i := range parts {
			t := parts[i][view]
			if t.clumped = total.clumped; t.trials > 0 && !t.clearlyAbove(1.5*rate) && t.surprise(rate/2) > -3 {
				total.trials, total.hits = total.trials+t.trials, total.hits+t.hits
			}
		}
	}
	return total, hits - total.hits
}
