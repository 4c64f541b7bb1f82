package measure

import (
	"image"
	"math"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/mirror"
)

// The colours, as indices.
const paper, ink = 0, 1

// A survey tallies an area's pixels under several kinds of surroundings. Flips fall anywhere, so
// they give one rate in all of them, and content does not.
type survey struct {
	all  tally    // of the lone pixels in every row; the rest are from a sample of the rows
	lone [2]tally // the 8 neighbours are all paper, or all ink
	// The next two are against the commoner colour, the background.
	remote tally // all is background to a distance of 2 to 4 pixels
	paired tally // one neighbour is not background, and all around the two is, to a distance of 1 to 3
	nearby tally // the trials near a lone pixel, as far off as the next one would lie by chance
	empty  tally // counts rows: those that should have four lone pixels or more, and of those, the ones with none
}

func (s survey) plus(t survey) survey {
	return survey{
		s.all.plus(t.all),
		[2]tally{s.lone[paper].plus(t.lone[paper]), s.lone[ink].plus(t.lone[ink])},
		s.remote.plus(t.remote), s.paired.plus(t.paired), s.nearby.plus(t.nearby), s.empty.plus(t.empty),
	}
}

func (s survey) background() int {
	if s.lone[ink].trials > s.lone[paper].trials {
		return ink
	}
	return paper
}

// flips returns the best evidence for flips in the background: the lone pixels, unless they keep
// close to other marks, as the dots of tiny print do.
func (s survey) flips() tally {
	lone := s.lone[s.background()]
	// Under heavier flips, nearly the only remote pixels are in any clean corner of the area.
	if lone.rate() < 0.07 && s.remote.clearlyBelow(0.8*lone.rate()) {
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
		s.paired.clearlyAbove(1.5*rate+0.08) ||
		// Dots on a grid keep their distance, and dots on a line each have two others near.
		s.nearby.clearlyBelow(0.6*either) || s.nearby.clearlyAbove(2*either) ||
		// The fragments of tiny print keep to its lines. Chance empties under 2% of the rows.
		s.empty.clearlyAbove(0.05)
}

const (
	// Rows are sampled so as to find about this many hits, which settle a rate to 4%.
	enoughHits = 600
	// The surroundings of a pixel reach at most this far. Rows are read in windows of 64 pixels, so
	// that many at each end of a window serve only as surroundings.
	reach       = 4
	windowWidth = 64 - 2*reach
)

// survey returns the survey of an area whose lone pixels have the tally whole.
func (e *evidence) survey(area image.Rectangle, whole tally) (s survey) {
	s.all = whole
	step := min(whole.hits/enoughHits, area.Dy()/16) | 1 // odd, not to keep time with a halftone screen
	// By chance, a square of this radius holds 0.64 other hits.
	radius := max(int(0.4/math.Sqrt(whole.rate())), 2)
	for y := area.Min.Y + step/2; y < area.Max.Y; y += step {
		var row tally
		for word := area.Min.X / 64; 64*word < area.Max.X; word++ {
			i := y*e.page.Stride() + word
			trials, hits := e.words[i].trials&Span(area.Min.X-64*word, area.Max.X-64*word), e.words[i].hits
			row.count(trials, hits)
			inInk := e.page.Words()[i] ^ hits
			s.lone[paper].count(trials&^inInk, hits)
			s.lone[ink].count(trials&inInk, hits)
			for hits &= trials; hits != 0; hits &= hits - 1 {
				x := 64*word + bits.TrailingZeros64(hits)
				around := image.Rect(x, y, x+1, y+1).Inset(-radius).Intersect(area)
				s.nearby = s.nearby.plus(e.count(around).minus(tally{1, 1}))
			}
		}
		if whole.rate()*float64(row.trials) >= 4 {
			s.empty = s.empty.plus(tally{1, 1 - min(row.hits, 1)})
		}
	}
	background := -uint64(s.background())
	// The distance is the largest at which the flips themselves leave about a quarter of the paper clear.
	distance := min(max(int(0.6/math.Sqrt(whole.rate())-0.5), 2), reach)
	for y := area.Min.Y + step/2; y < area.Max.Y; y += step {
		for x := area.Min.X; x < area.Max.X; x += windowWidth {
			var marks [2*reach + 1]uint64
			for dy := -distance; dy <= distance; dy++ {
				marks[reach+dy] = mirror.Word(e.page, x-reach, y+dy) ^ background
			}
			s.addWindow(&marks, distance, Span(reach, reach+min(area.Max.X-x, windowWidth)))
		}
	}
	return s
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

// addWindow adds the remote and paired trials among some pixels of the middle row of marks, in
// which a set bit is not background.
func (s *survey) addWindow(marks *[2*reach + 1]uint64, distance int, pixels uint64) {
	// Pairs are rarer than lone pixels, so they need one pixel less of clear ground. At a distance
	// of two, where ? is the trial, # a mark and . background:
	//
	//	. . . . .     . . . .     . . .
	//	. . . . .     . ? # .     . ? .
	//	. . ? . .     . . . .     . # .
	//	. . . . .                 . . .
	//	. . . . .
	near := distance - 1
	row, below, others := marks[reach], marks[reach+1], marks[reach-1]
	for d := 2; d <= near; d++ {
		others |= marks[reach-d] | marks[reach+d]
	}
	column := others | below | marks[reach-distance] | marks[reach+distance]
	s.remote.count(pixels&^(column|spread(column|row, distance)), row)

	column = others | marks[reach+distance]
	s.paired.count(pixels&below&^(column|spread(column|row|below, near)), row)

	column = others | below
	blocked := column | column>>1
	for d := 1; d <= near; d++ {
		blocked |= (column|row)<<d | (column|row)>>(d+1)
	}
	s.paired.count(pixels&(row>>1)&^blocked, row)
}

// straightEdges tallies the pixels of an area on the straight edges of strokes of a colour. Unlike
// lone pixels, they exist in the thinnest stroke. The stroke # runs three pixels each way from the
// trial, with five of background along one side, and three that are alike along the other:
//
//	  . . . . .
//	# # # ? # # #
//	    a a a
func (e *evidence) straightEdges(area image.Rectangle, colour int) (level, upright tally) {
	invert := uint64(colour) - 1
	blank := func(row uint64) uint64 { return ^(row | spread(row, 2)) }
	alike := func(row uint64) uint64 { return ^((row ^ row<<1) | (row ^ row>>1)) }
	for x := area.Min.X; x < area.Max.X; x += windowWidth {
		pixels := Span(reach, reach+min(area.Max.X-x, windowWidth))
		var r [7]uint64 // the rows from three above the trial to three below
		for y := area.Min.Y - 6; y < area.Max.Y; y++ {
			r = [7]uint64{r[1], r[2], r[3], r[4], r[5], r[6], mirror.Word(e.page, x-reach, y+3) ^ invert}
			if y < area.Min.Y {
				continue
			}
			sides := blank(r[2])&alike(r[4]) | blank(r[4])&alike(r[2])
			level.count(pixels&sides&^spread(^r[3], 3), ^r[3])
			blankColumn, alikeColumn := ^(r[1] | r[2] | r[3] | r[4] | r[5]), ^((r[2] ^ r[3]) | (r[3] ^ r[4]))
			sides = (blankColumn<<1)&(alikeColumn>>1) | (blankColumn>>1)&(alikeColumn<<1)
			upright.count(pixels&sides&r[0]&r[1]&r[2]&r[4]&r[5]&r[6], ^r[3])
		}
	}
	return level, upright
}
