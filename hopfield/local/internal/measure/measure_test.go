package measure

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

// boxes returns a page of overlapping boxes and lines, with flips.
func boxes(width, height int, rate float64, random *rand.Rand) *hopfield.Pattern {
	page := hopfield.NewPattern(width, height)
	for range 12 {
		box := randomArea(page, random)
		for i := range box.Dx() * box.Dy() {
			page.Flip(box.Min.X+i%box.Dx(), box.Min.Y+i/box.Dx())
		}
	}
	return noise.Add(page, noise.Flip, rate, random.Uint64())
}

func randomArea(page *hopfield.Pattern, random *rand.Rand) image.Rectangle {
	w, h := page.Width()+1, page.Height()+1
	return image.Rect(random.IntN(w), random.IntN(h), random.IntN(w), random.IntN(h))
}

// all reports whether the pixels of r that are on the page, other than those excepted, have a colour.
func all(page *hopfield.Pattern, r image.Rectangle, colour int, except ...image.Point) bool {
	r = r.Intersect(page.Bounds())
	for i := range r.Dx() * r.Dy() {
		p := r.Min.Add(image.Pt(i%r.Dx(), i/r.Dx()))
		if int(page.ColorIndexAt(p.X, p.Y)) != colour && !slices.Contains(except, p) {
			return false
		}
	}
	return true
}

func around(p image.Point, distance int) image.Rectangle {
	return image.Rectangle{p, p.Add(image.Pt(1, 1))}.Inset(-distance)
}

// naive tallies the pixels of area that are trials. Those without the colour are hits.
func naive(page *hopfield.Pattern, area image.Rectangle, colour int, trial func(p image.Point) bool) (sum tally) {
	for i := range area.Dx() * area.Dy() {
		if p := area.Min.Add(image.Pt(i%area.Dx(), i/area.Dx())); trial(p) {
			sum = sum.plus(tally{1, int(page.ColorIndexAt(p.X, p.Y)) ^ colour})
		}
	}
	return sum
}

func TestLonePixelsMatchTheirDefinition(t *testing.T) {
	random, e := rand.New(rand.NewPCG(1, 1)), new(evidence)
	for _, size := range []image.Point{{200, 41}, {8, 8}, {63, 17}, {64, 16}, {65, 9}, {128, 30}} {
		page := boxes(size.X, size.Y, 0.05, random)
		e.read(page)
		for area, round := page.Bounds(), 0; round < 30; area, round = randomArea(page, random), round+1 {
			var both tally
			for colour := range 2 {
				want := naive(page, area, colour, func(p image.Point) bool {
					return all(page, around(p, 1), colour, p)
				})
				if both = both.plus(want); e.loneIn(area, colour) != want {
					t.Fatalf("%v of %v, colour %d: %v, want %v", area, size, colour, e.loneIn(area, colour), want)
				}
			}
			if got := e.sum(area); got != both {
				t.Fatalf("%v of %v: %v, want %v", area, size, got, both)
			}
		}
	}
}

func TestSurroundingsMatchTheirDiagrams(t *testing.T) {
	page, e := boxes(64, 600, 0.03, rand.New(rand.NewPCG(2, 2))), new(evidence)
	e.read(page)
	area := page.Bounds().Inset(reach)
	for colour := range 2 {
		for distance := 2; distance <= reach; distance++ {
			var got, want survey
			for y := area.Min.Y; y < area.Max.Y; y++ {
				var marks [2*reach + 1]uint64
				e.marks(marks[:], 0, y-reach, 1-colour)
				got.addWord(&marks, distance, innerPixels(area, 0))
			}
			want.remote = naive(page, area, colour, func(p image.Point) bool {
				return all(page, around(p, distance), colour, p)
			})
			for _, step := range []image.Point{{1, 0}, {0, 1}} {
				want.remotePaired = want.remotePaired.plus(naive(page, area, colour, func(p image.Point) bool {
					q := p.Add(step)
					ground := around(p, distance-1).Union(around(q, distance-1))
					return all(page, around(q, 0), 1-colour) && all(page, ground, colour, p, q)
				}))
			}
			if got.remote != want.remote || got.remotePaired != want.remotePaired || want.remotePaired.trials == 0 {
				t.Errorf("colour %d, distance %d: %+v, want %+v", colour, distance, got, want)
			}
		}
		var want [2]tally
		for i, along := range []image.Point{{1, 0}, {0, 1}} {
			line := func(p image.Point, half int) image.Rectangle {
				return around(p.Sub(along.Mul(half)), 0).Union(around(p.Add(along.Mul(half)), 0))
			}
			sides := func(a, b image.Point) bool {
				return all(page, line(a, 2), 1-colour) && (all(page, line(b, 1), ink) || all(page, line(b, 1), paper))
			}
			want[i] = naive(page, area, colour, func(p image.Point) bool {
				a, b := p.Add(image.Pt(along.Y, along.X)), p.Sub(image.Pt(along.Y, along.X))
				return all(page, line(p, 3), colour, p) && (sides(a, b) || sides(b, a))
			})
		}
		if level, upright := e.straightEdges(area, colour); [2]tally{level, upright} != want || level.trials == 0 {
			t.Errorf("colour %d: straight edges %v and %v, want %v", colour, level, upright, want)
		}
	}
}

func TestPartitionTilesThePage(t *testing.T) {
	random, e := rand.New(rand.NewPCG(3, 3)), new(evidence)
	for range 10 {
		page := hopfield.NewPattern(100+random.IntN(900), 100+random.IntN(900))
		for range 5 {
			patch := randomArea(page, random)
			for range patch.Dx() * patch.Dy() / (5 + random.IntN(100)) {
				page.Flip(patch.Min.X+random.IntN(patch.Dx()), patch.Min.Y+random.IntN(patch.Dy()))
			}
		}
		e.read(page)
		areas, pixels := e.partition(nil, page.Bounds()), 0
		for i, area := range areas {
			pixels += area.Dx() * area.Dy()
			if area.Empty() || !area.In(page.Bounds()) || slices.ContainsFunc(areas[:i], area.Overlaps) {
				t.Fatalf("%v is empty, off the page or on another area", area)
			}
		}
		if pixels != page.Len() || len(areas) < 5 {
			t.Errorf("%d areas cover %d pixels of %d", len(areas), pixels, page.Len())
		}
	}
}

func TestEvenFlipsAreFoundUnderAnySeed(t *testing.T) {
	for _, rate := range []float64{0.001, 0.003, 0.01, 0.1, 0.35} {
		for seed := range uint64(40) {
			page, pixels := boxes(500, 400, rate, rand.New(rand.NewPCG(seed, 4))), 0
			for _, r := range Regions(page) {
				if min(r.Rates[paper], r.Rates[ink]) > rate/2 && max(r.Rates[paper], r.Rates[ink]) < 1.5*rate {
					pixels += r.Bounds.Dx() * r.Bounds.Dy()
				}
			}
			if 20*pixels < 19*page.Len() {
				t.Errorf("%v, seed %d: found %v", rate, seed, Regions(page))
			}
		}
	}
}

func TestStatisticsHaveKnownValues(t *testing.T) {
	for name, test := range map[string][2]float64{
		"no hits where eight are expected": {tally{800, 0}.excess(0.01), -4},
		"as many as expected":              {tally{800, 8}.excess(0.01), 0},
		"all hits in one half":             {difference(tally{500, 10}, tally{500, 0}), 10 * math.Ln2},
		"two hits of three":                {tally{3, 2}.odds(0.5, 0.25), math.Log(0.125 / (0.25 * 0.25 * 0.75))},
	} {
		if math.Abs(test[0]-test[1]) > 0.001 {
			t.Errorf("%s: %v, want %v", name, test[0], test[1])
		}
	}
}
