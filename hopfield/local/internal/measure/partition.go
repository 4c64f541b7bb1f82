package measure

import (
	"image"
	"math"
	"slices"
)

const (
	// A cut needs this much [difference]. Chance gives it about once on an evenly flipped page,
	// and joining undoes that.
	leastDifference = 10
	// Rates within this factor are as good as equal: the network leaves the same errors with either.
	leastContrast = 1.4
	// An area under smallArea pixels is cut only where hits all but stop, by the factor sharpContrast.
	// Otherwise a dithered picture would fall into a piece for each of its tones.
	smallArea, sharpContrast = 128 * 128, 3
	// A small patch hardly changes the rows and columns of a large area. So halves are searched
	// too, down to this side, or to this many hits.
	searchSide, searchHits = 384, 500
)

// partition appends rectangles that tile area, each with an even rate of lone pixels. It cuts out
// the strip of rows or columns that differs most from the rest, and does the same to the pieces.
func (e *evidence) partition(parts []image.Rectangle, area image.Rectangle) []image.Rectangle {
	whole := e.sum(area)
	if whole.hits < 3 {
		return append(parts, area)
	}
	if s, ok := e.bestStrip(area, whole); ok {
		first, end := s.axis.extent(area)
		for _, span := range [...][2]int{{first, s.first}, {s.first, s.end}, {s.end, end}} {
			if span[0] < span[1] {
				parts = e.partition(parts, s.axis.slice(area, span[0], span[1]))
			}
		}
		return parts
	}
	if max(area.Dx(), area.Dy()) > searchSide && whole.hits > searchHits {
		longer := rows
		if area.Dx() > area.Dy() {
			longer = columns
		}
		first, end := longer.extent(area)
		middle := (first + end) / 2 / int(longer) * int(longer)
		halves := e.partition(e.partition(parts, longer.slice(area, first, middle)), longer.slice(area, middle, end))
		if len(halves) > len(parts)+2 {
			return halves
		}
	}
	return append(parts, area)
}

// An axis is a direction to cut along. Its value is the size of a block in that direction.
type axis int

const rows, columns axis = blockHeight, blockWidth

func (a axis) extent(area image.Rectangle) (first, end int) {
	if a == rows {
		return area.Min.Y, area.Max.Y
	}
	return area.Min.X, area.Max.X
}

func (a axis) slice(area image.Rectangle, first, end int) image.Rectangle {
	if a == rows {
		area.Min.Y, area.Max.Y = first, end
	} else {
		area.Min.X, area.Max.X = first, end
	}
	return area
}

// A strip is some adjacent rows or columns of an area.
type strip struct {
	axis            axis
	first, end      int
	inside, outside tally
	difference      float64
}

// A profile is an area in slices. Each entry is the edge of a slice, with the tally of all before it.
type profile []edge

type edge struct {
	at     int
	before tally
}

// bestStrip returns the strip that differs most from the rest of area, if that is worth a cut. It
// finds the strip among slices a block thick, and then slices finer and finer around its two ends.
func (e *evidence) bestStrip(area image.Rectangle, whole tally) (best strip, ok bool) {
	var slicing profile
	var thickness int
	for i, a := range [...]axis{rows, columns} {
		first, end := a.extent(area)
		step := int(a)
		if end-first > 2*searchSide {
			step = blockWidth // the halves are sliced finer
		}
		for step > 1 && end-first < 3*step {
			step /= 8
		}
		p := e.subdivide(append(e.profiles[i][:0], edge{first, tally{}}, edge{end, whole}), 0, area, a, step)
		e.profiles[i] = p
		for _, sign := range [...]float64{1, -1} {
			if s := p.strip(a, whole.rate(), sign); s.difference > best.difference {
				best, slicing, thickness = s, p, step
			}
		}
	}
	least := float64(leastContrast)
	if area.Dx()*area.Dy() < smallArea {
		least = sharpContrast
	}
	// Exact ends can double the difference that whole slices show.
	if best.difference < leastDifference/2 || contrast(best.inside, best.outside) < (1+least)/2 {
		return best, false
	}
	for step := thickness / 8; ; step /= 8 {
		for i := len(slicing) - 2; i >= 0 && step > 0; i-- {
			if from, to := slicing[i].at, slicing[i+1].at; from == best.first || from == best.end ||
				to == best.first || to == best.end {
				slicing = e.subdivide(slicing, i, area, best.axis, step)
			}
		}
		rate, sign := dividingRate(best.inside, best.outside)
		if s := slicing.strip(best.axis, rate, sign); s.difference > 0 {
			best = s
		}
		if step <= 1 {
			break
		}
	}
	return best, best.difference >= leastDifference && contrast(best.inside, best.outside) >= least
}

// subdivide cuts slice i of a profile at every multiple of step.
func (e *evidence) subdivide(p profile, i int, area image.Rectangle, a axis, step int) profile {
	last, end := p[i], p[i+1].at
	e.finer = e.finer[:0]
	for at := (last.at/step + 1) * step; at < end; at += step {
		last = edge{at, last.before.plus(e.sum(a.slice(area, last.at, at)))}
		e.finer = append(e.finer, last)
	}
	return slices.Insert(p, i+1, e.finer...)
}

// strip returns the run of slices whose hits most exceed what rate gives, or with a sign of −1 fall
// most short of it. That excess is the rise of a running sum, so the run starts at the lowest point
// before its end.
func (p profile) strip(a axis, rate, sign float64) strip {
	var first, end, lowest int
	var low, rise float64
	for i, edge := range p {
		sum := sign * (float64(edge.before.hits) - float64(rate*float64(edge.before.trials)))
		// Slices without trials go to the side that has fewer hits.
		if sum < low || sum == low && sign > 0 {
			lowest, low = i, sum
		}
		if sum-low > rise || sum-low == rise && sign < 0 {
			first, end, rise = lowest, i, sum-low
		}
	}
	inside := p[end].before.minus(p[first].before)
	outside := p[len(p)-1].before.minus(inside)
	return strip{a, p[first].at, p[end].at, inside, outside, difference(inside, outside)}
}

// dividingRate returns the rate that decides whether a slice goes inside or outside, and the sign of
// inside's rate less outside's. It is well above halfway, so that in doubt a slice goes to the cleaner
// side. A later cut finds any flips that this leaves there.
func dividingRate(inside, outside tally) (rate, sign float64) {
	a, b := inside.rate(), outside.rate()
	return float64(0.65*max(a, b)) + float64(0.35*min(a, b)), math.Copysign(1, a-b)
}
