package measure

import (
	"image"
	"math"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// The colours, as indices.
const paper, ink = 0, 1

// A survey tallies an area's pixels under several kinds of surroundings. Flips fall anywhere, so
// they give one rate in all of them, and content does not.
type survey struct {
	all  tally    // of the lone pixels in every row; the rest are from a sample of the rows
	lone [2]tally // the 8 neighbours are all paper, or all ink
	// The next three are against the commoner colour, the background.
	remote       tally // all is background to a distance of 2 to 4 pixels
	paired       tally // one neighbour is not background, and the 10 pixels around the two are
	remotePaired tally // the same, with more background around the two under light flips
	nearby       tally // the trials near a lone pixel, as far off as the next one would lie by chance
	empty        tally // counts rows: those that should have four lone pixels or more, and of those, the ones with none
}

func (s survey) plus(t survey) survey {
	return survey{
		s.all.plus(t.all),
		[2]tally{s.lone[paper].plus(t.lone[paper]), s.lone[ink].plus(t.lone[ink])},
		s.remote.plus(t.remote), s.paired.plus(t.paired), s.remotePaired.plus(t.remotePaired),
		s.nearby.plus(t.nearby), s.empty.plus(t.empty),
	}
}

func (s survey) background() int {
	if s.lone[ink].trials > s.lone[paper].trials {
		return ink
	}
	return paper
}

// flips returns the best evidence for flips in the background. That is the lone pixels, unless those far
// from other marks are clearly rarer. Then some are content, such as the full stops and fragments of tiny
// print, and only the remote ones count.
func (s survey) flips() tally {
	lone := s.lone[s.background()]
	// Under heavier flips, nearly the only remote pixels are in any clean corner of the area.
	if lone.rate() < 0.07 && s.remote.excess(0.85*lone.rate()) < -2 {
		return s.remote
	}
	if difference(s.lone[paper], s.lone[ink]) > 3 {
		return lone
	}
	return s.all
}

// patterned reports whether the lone pixels are clearly not scattered by chance.
func (s survey) patterned() bool {
	rate, either := s.lone[s.background()].rate(), s.lone[paper].plus(s.lone[ink]).rate()
	// Dither dots never touch. Where they and flips are equally many, pairs are at 3/4 of the rate.
	return s.paired.excess(0.75*rate) < -3.5 ||
		// Dirt comes in every size, and so has far more pairs than its single pixels explain.
		s.remotePaired.clearlyAbove(1.5*rate+0.08) ||
		// Dots that are spaced on purpose keep away from other marks, and from each other.
		s.remote.clearlyAbove(1.15*rate) || s.nearby.clearlyBelow(0.6*either) ||
		// Dots on a line each have two others near.
		s.nearby.clearlyAbove(2*either) ||
		// The fragments of tiny print keep to its lines. Chance empties under 2% of the rows.
		s.empty.clearlyAbove(0.05)
}

const (
	// Rows are sampled so as to find about this many hits, which settle a rate to 4%.
	enoughHits = 600
	// From this rate on, pairs are common enough to show a pattern, and nearby is not tallied.
	pairsSuffice = 0.04
	// The surroundings of a pixel reach at most this far.
	reach = 4
)

// survey returns the survey of an area whose lone pixels have the tally whole.
func (e *evidence) survey(area image.Rectangle, whole tally) (s survey) {
	s.all = whole
	step := min(whole.hits/enoughHits, area.Dy()/16) | 1 // odd, so as not to fall in step with a halftone screen
	// By chance, a square of this radius holds 0.64 other hits.
	radius := max(int(0.4/math.Sqrt(whole.rate())), 2)
	for y := area.Min.Y + step/2; y < area.Max.Y; y += step {
		var row tally
		for word := area.Min.X / 64; 64*word < area.Max.X; word++ {
			i := y*e.page.Stride() + word
			trials, hits := e.words[i].trials&packed.Span(area.Min.X-64*word, area.Max.X-64*word), e.words[i].hits
			row.count(trials, hits)
			inInk := e.page.Words()[i] ^ hits
			s.lone[paper].count(trials&^inInk, hits)
			s.lone[ink].count(trials&inInk, hits)
			for hits &= trials; hits != 0 && whole.rate() < pairsSuffice; hits &= hits - 1 {
				x := 64*word + bits.TrailingZeros64(hits)
				around := image.Rect(x, y, x+1, y+1).Inset(-radius).Intersect(area)
				s.nearby = s.nearby.plus(e.count(around).minus(tally{1, 1}))
			}
		}
		if whole.rate()*float64(row.trials) >= 4 {
			s.empty = s.empty.plus(tally{1, 1 - min(row.hits, 1)})
		}
	}
	// The distance is the largest at which the flips themselves leave about a quarter of the paper clear.
	distance := min(max(int(0.6/math.Sqrt(whole.rate())-0.5), 2), reach)
	for y := area.Min.Y + step/2; y < area.Max.Y; y += step {
		for word := area.Min.X / 64; 64*word < area.Max.X; word++ {
			var marks [2*reach + 1]uint64
			e.marks(marks[reach-distance:reach+distance+1], word, y-distance, 1-s.background())
			s.addWord(&marks, distance, innerPixels(area, word))
		}
	}
	return s
}

// marks fills dst with a column of words from row top down, with a bit set for each pixel of a colour.
// Beyond the page there are none.
func (e *evidence) marks(dst []uint64, word, top, colour int) {
	words, stride, invert := e.page.Words(), e.page.Stride(), uint64(0)
	if colour == paper {
		invert = packed.Span(0, e.page.Width()-64*word)
	}
	for y := range dst {
		dst[y] = 0
		if i := (top+y)*stride + word; uint(i) < uint(len(words)) {
			dst[y] = words[i] ^ invert
		}
	}
}

// innerPixels returns the pixels of a word that are in area, and whose surroundings lie in that word.
// The others are passed over, which saves reading the words beside it.
func innerPixels(area image.Rectangle, word int) uint64 {
	return packed.Span(area.Min.X-64*word, area.Max.X-64*word) & packed.Span(reach, 64-reach)
}

// beside returns the pixels that have a set bit exactly that far to their left or right.
func beside(word uint64, distance int) uint64 { return word<<distance | word>>distance }

// spread returns the pixels that have a set bit from 1 to distance pixels to their left or right.
func spread(word uint64, distance int) (near uint64) {
	for d := 1; d <= distance; d++ {
		near |= beside(word, d)
	}
	return near
}

// addWord adds the remote and paired trials among some pixels of the middle row of marks, in which
// a set bit is not background. Pairs are rarer than lone pixels, so remote ones get a pixel less of
// clear ground. With ? for the trial, # for a mark and . for background:
//
//	remote at 2     paired at 1
//	. . . . .     . . . .     . . .
//	. . . . .     . ? # .     . ? .
//	. . ? . .     . . . .     . # .
//	. . . . .                 . . .
//	. . . . .
func (s *survey) addWord(marks *[2*reach + 1]uint64, distance int, pixels uint64) {
	row, others := marks[reach], uint64(0)
	for d := 1; d <= distance; d++ {
		others |= marks[reach-d] | marks[reach+d]
	}
	s.remote.count(pixels&^(others|spread(others|row, distance)), row)
	s.paired = s.paired.plus(pairs(marks, 1, pixels))
	s.remotePaired = s.remotePaired.plus(pairs(marks, distance-1, pixels))
}

// pairs tallies the pixels that have a mark below them or to their right, and none else within distance of the two.
func pairs(marks *[2*reach + 1]uint64, distance int, pixels uint64) (sum tally) {
	row, below, others := marks[reach], marks[reach+1], marks[reach-1]
	for d := 2; d <= distance; d++ {
		others |= marks[reach-d] | marks[reach+d]
	}
	column := others | marks[reach+distance+1]
	sum.count(pixels&below&^(column|spread(column|row|below, distance)), row)

	column = others | below
	blocked := column | column>>1
	for d := 1; d <= distance; d++ {
		blocked |= (column|row)<<d | (column|row)>>(d+1)
	}
	sum.count(pixels&(row>>1)&^blocked, row)
	return sum
}

// straightEdges tallies the pixels of an area on the straight edges of strokes of a colour. Unlike
// lone pixels, they exist in the thinnest stroke. The stroke # runs three pixels each way from the
// trial, with five of background along one side, and three that are alike along the other:
//
//	  . . . . .
//	# # # ? # # #
//	    a a a
func (e *evidence) straightEdges(area image.Rectangle, colour int) (level, upright tally) {
	blank := func(row uint64) uint64 { return ^(row | spread(row, 2)) }
	alike := func(row uint64) uint64 { return ^((row ^ row<<1) | (row ^ row>>1)) }
	column := make([]uint64, area.Dy()+6)
	for word := area.Min.X / 64; 64*word < area.Max.X; word++ {
		pixels := innerPixels(area, word)
		e.marks(column, word, area.Min.Y-3, colour)
		for y := range area.Dy() {
			r := (*[7]uint64)(column[y:]) // the rows from three above the trial to three below
			sides := blank(r[2])&alike(r[4]) | blank(r[4])&alike(r[2])
			level.count(pixels&sides&^spread(^r[3], 3), ^r[3])
			blankColumn, alikeColumn := ^(r[1] | r[2] | r[3] | r[4] | r[5]), ^((r[2] ^ r[3]) | (r[3] ^ r[4]))
			sides = (blankColumn<<1)&(alikeColumn>>1) | (blankColumn>>1)&(alikeColumn<<1)
			upright.count(pixels&sides&r[0]&r[1]&r[2]&r[4]&r[5]&r[6], ^r[3])
		}
	}
	return level, upright
}
