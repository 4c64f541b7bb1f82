// Package measure finds where a page has flipped pixels, and at what rates, from the page alone.
//
// A pixel whose eight neighbours have one colour nearly always has that colour too, so the share of
// such pixels that differ, the lone pixels, is the rate of flips there. [Regions] takes four steps:
//
//  1. Cut the page into rectangles, each with an even share of lone pixels (partition.go).
//  2. Join the adjacent ones that have the same share into groups.
//  3. Accept a group if its lone pixels lie as chance would put them (survey.go), and it is not
//     part of the picture (judge.go).
//  4. Give pictures, whose own dots hide any flips, the rate of the flips that surround them.
package measure

import (
	"cmp"
	"image"
	"slices"
	"sync"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// Rates are the chances that a paper pixel was flipped to ink, and an ink pixel to paper.
type Rates [2]float64

// A Region is a rectangle with even flips.
type Region struct {
	Bounds image.Rectangle
	Rates  Rates
}

const (
	// Groups whose rates have [leastContrast] are still joined if their [difference] is under this.
	joinDifference = 6
	// With this many hits, areas have the same rate by more than accident.
	manyHits = 64
)

var evidences = sync.Pool{New: func() any { return new(evidence) }}

// Regions returns the disjoint rectangles of page that have flips.
func Regions(page *hopfield.Pattern) []Region {
	if min(page.Width(), page.Height()) < leastThickness {
		return nil
	}
	e := evidences.Get().(*evidence)
	defer func() {
		e.page = nil
		evidences.Put(e)
	}()
	e.read(page)
	areas := e.partition(nil, page.Bounds())
	borders := findBorders(areas)
	groups := e.join(areas, borders)
	for i, g := range groups {
		if g.areas[0] == areas[i] {
			g.rates = e.judge(g) // once for each group
		}
	}
	inherit(groups, borders)
	var regions []Region
	for i, g := range groups {
		if g.rates != (Rates{}) {
			regions = append(regions, Region{areas[i], g.rates})
		}
	}
	differs := func(r Region) bool { return r.Rates != regions[0].Rates }
	if len(regions) == len(areas) && !slices.ContainsFunc(regions, differs) {
		return []Region{{page.Bounds(), regions[0].Rates}}
	}
	return regions
}

// A border is the indices of two areas that touch.
type border [2]int

// findBorders sorts areas from the top down, and returns the pairs that share part of a side.
func findBorders(areas []image.Rectangle) (borders []border) {
	slices.SortFunc(areas, func(a, b image.Rectangle) int { return cmp.Or(a.Min.Y-b.Min.Y, a.Min.X-b.Min.X) })
	for i, a := range areas {
		for j := i + 1; j < len(areas) && areas[j].Min.Y <= a.Max.Y; j++ {
			if shared := a.Inset(-1).Intersect(areas[j]); shared.Dx()*shared.Dy() > 1 {
				borders = append(borders, border{i, j})
			}
		}
	}
	return borders
}

// A candidate is two areas that may be joined.
type candidate struct {
	border
	difference float64
}

// candidates returns the pairs of groups, each still of one area, that may be joined, the most alike first.
func (e *evidence) candidates(groups []*group, borders []border) []candidate {
	var candidates []candidate
	propose := func(i, j int) {
		if a, b := groups[i], groups[j]; !a.patterned() && !b.patterned() {
			candidates = append(candidates, candidate{border{i, j}, difference(a.flips(), b.flips())})
		}
	}
	for _, b := range borders {
		i, j := b[0], b[1]
		if sideBySide(groups[i].areas[0], groups[j].areas[0]) ||
			min(groups[i].all.hits, groups[j].all.hits) >= manyHits {
			propose(i, j)
		}
	}
	// Pictures and heavier bands can split a page's flips, so the page's edge joins areas too.
	var outer []int
	for i, g := range groups {
		if g.all.hits >= manyHits && !g.areas[0].In(e.page.Bounds().Inset(1)) {
			for _, j := range outer {
				propose(i, j)
			}
			outer = append(outer, i)
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.difference, b.difference) })
	return candidates
}

func alike(a, b tally) bool {
	return difference(a, b) < joinDifference || contrast(a, b) < leastContrast
}

// sideBySide reports whether two areas share a tenth of the shorter outline. A column of decimal
// points that ends at a band of flips does not.
func sideBySide(a, b image.Rectangle) bool {
	shared := a.Inset(-1).Intersect(b)
	return 5*max(shared.Dx(), shared.Dy()) >= min(a.Dx()+a.Dy(), b.Dx()+b.Dy())
}

// A group is adjacent areas with one rate of lone pixels.
type group struct {
	areas  []image.Rectangle
	pixels int
	survey
	rates Rates // zero unless it has flips
}

// join returns the group of each area. The most alike neighbours are joined first, so that a sliver
// with little evidence goes to the side that suits it best. Patterned areas stay alone.
func (e *evidence) join(areas []image.Rectangle, borders []border) []*group {
	groups, members := make([]*group, len(areas)), map[*group][]int{}
	for i, area := range areas {
		g := &group{areas: []image.Rectangle{area}, pixels: area.Dx() * area.Dy()}
		if whole := e.sum(area); whole.rate() < leastRate/2 {
			g.all, g.lone[paper] = whole, whole // clean, and not worth a survey
		} else {
			g.survey = e.survey(area, whole)
		}
		groups[i], members[g] = g, []int{i}
	}
	for _, c := range e.candidates(groups, borders) {
		a, b := groups[c.border[0]], groups[c.border[1]]
		if a == b || !alike(a.flips(), b.flips()) {
			continue
		}
		if len(a.areas) < len(b.areas) {
			a, b = b, a
		}
		a.areas, a.pixels, a.survey = append(a.areas, b.areas...), a.pixels+b.pixels, a.plus(b.survey)
		members[a] = append(members[a], members[b]...)
		for _, i := range members[b] {
			groups[i] = a
		}
	}
	return groups
}
