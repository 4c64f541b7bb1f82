package score

import (
	"encoding/json"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

func near(a, b float64) bool { return a == b || math.Abs(a-b) <= 1e-9*math.Abs(b) }

// The figures are worked out on paper. The 24 weights of DRD add up to
// 4 + 4/√2 + 4/2 + 8/√5 + 4/√8 = 13.8203494511 before they are scaled.
func TestKnownValues(t *testing.T) {
	const weights = 13.8203494511
	for _, c := range []struct {
		name, clean, got                          string
		accuracy, precision, recall, f, psnr, drd float64
	}{
		{"exact", "#./.#", "#./.#", 1, 1, 1, 1, math.Inf(1), 0},
		{"blank and exact", "../..", "../..", 1, 1, 1, 1, math.Inf(1), 0},
		{"speck on blank paper", "...../...../...../...../.....", "...../...../..#../...../.....", 0.96, 0, 1, 0, 13.9794000867, 1},
		{"lone dot lost", "...../...../..#../...../.....", "...../...../...../...../.....", 0.96, 1, 0, 0, 13.9794000867, 0},
		// The gap has clean ink at distances 1, 1, 2 and 2.
		{"gap in a line", "...../...../#####/...../.....", "...../...../##.##/...../.....", 0.96, 1, 0.8, 8.0 / 9, 13.9794000867, 3 / weights},
		// The lost pixel has clean ink at 1; the added ones have paper at 1 and 2, and at 1 and 1.
		{"both kinds", "##...", "#.##.", 0.4, 1.0 / 3, 0.5, 0.4, 2.21848749616, (1 + 1.5 + 2) / weights},
		// Both blocks are mixed, the second two pixels wide. The speck has paper at 1, 1, 2 and 2.
		{"partial block", "#........#", "#...#....#", 0.9, 2.0 / 3, 1, 0.8, 10, 3 / weights / 2},
	} {
		s := NewTruth(hopfield.MustParsePattern(c.clean)).Score(hopfield.MustParsePattern(c.got))
		got := []float64{s.Accuracy(), s.Precision(), s.Recall(), s.FMeasure(), s.PSNR(), s.DRD()}
		if want := []float64{
			c.accuracy, c.precision, c.recall, c.f, c.psnr, c.drd,
		}; !slices.EqualFunc(got, want, near) {
			t.Errorf("%s: accuracy, precision, recall, F, PSNR and DRD are\n%v, want\n%v", c.name, got, want)
		}
	}
}

func TestMarks(t *testing.T) {
	square := func(p *hopfield.Pattern, left, top, side int, ink bool) {
		for i := range side * side {
			p.Set(left+i%side, top+i/side, ink)
		}
	}
	clean := hopfield.NewPattern(130, 40)
	square(clean, 0, 0, 2, true)
	square(clean, 10, 10, 2, true)
	square(clean, 58, 20, 12, true) // across two words
	square(clean, 100, 20, 13, true)
	got := clean.Clone()
	got.Flip(0, 0) // half is left
	got.Flip(0, 1)
	square(got, 58, 20, 9, false)
	square(got, 100, 20, 13, false)
	if s := NewTruth(clean).Score(got); s.Marks != 3 || s.MarksLost != 1 {
		t.Errorf("%d of %d marks lost, want 1 of 3", s.MarksLost, s.Marks)
	}
	if letter := hopfield.MustParsePattern(".###./#...#/#...#/#...#/.###."); NewTruth(letter).Score(letter).Marks != 0 {
		t.Error("a letter that fills its image counts as a small mark")
	}
}

func TestAgainstNaive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, width := range []int{1, 2, 3, 7, 8, 9, 31, 62, 63, 64, 65, 66, 127, 128, 129, 200} {
		for _, height := range []int{1, 2, 5, 8, 17, 60} {
			for _, density := range []float64{0, 0.05, 0.25, 0.38, 0.6, 1} {
				clean := noise.Add(hopfield.NewPattern(width, height), noise.Flip, density, random.Uint64())
				got := noise.Add(clean, noise.Flip, random.Float64()/2, random.Uint64())
				name := fmt.Sprintf("%dx%d at %v", width, height, density)
				s, want := NewTruth(clean).Score(got), naiveScore(clean, got)
				if near(s.Distortion, want.Distortion) {
					want.Distortion = s.Distortion
				}
				if s != want {
					t.Errorf("%s: score is\n%+v, want\n%+v", name, s, want)
				}
				if !Median(got).Equal(naiveMedian(got)) {
					t.Errorf("%s: the median differs", name)
				}
			}
		}
	}
}

func naiveScore(clean, got *hopfield.Pattern) Score {
	s := Score{Pixels: int64(clean.Len())}
	blocks, seen := map[image.Point]int{}, map[image.Point]bool{}
	for i := range clean.Len() {
		at := image.Pt(i%clean.Width(), i/clean.Width())
		want, have := clean.Ink(at.X, at.Y), got.Ink(at.X, at.Y)
		blocks[at.Div(8)] |= 1 << clean.ColorIndexAt(at.X, at.Y)
		if want {
			s.Ink++
		}
		if want && !have {
			s.InkMissing++
		}
		if have && !want {
			s.InkExtra++
		}
		if want != have {
			s.Distortion += naiveDistortion(clean, at, have)
		}
		if want && !seen[at] {
			box, area, kept := naivePiece(clean, got, at, seen)
			if max(box.Dx(), box.Dy()) <= min(12, max(clean.Width(), clean.Height())/4) {
				s.Marks++
				if 2*kept < area {
					s.MarksLost++
				}
			}
		}
	}
	for _, colours := range blocks {
		if colours == 3 {
			s.MixedBlocks++
		}
	}
	return s
}

func naiveDistortion(clean *hopfield.Pattern, at image.Point, have bool) float64 {
	var sum, all float64
	for i := range 25 {
		if d := image.Pt(i%5-2, i/5-2); i != 12 {
			weight := 1 / math.Hypot(float64(d.X), float64(d.Y))
			all += weight
			if n := at.Add(d); n.In(clean.Bounds()) && clean.Ink(n.X, n.Y) != have {
				sum += weight
			}
		}
	}
	return sum / all
}

func naivePiece(
	clean, got *hopfield.Pattern, at image.Point, seen map[image.Point]bool,
) (box image.Rectangle, area, kept int) {
	if seen[at] || !clean.Ink(at.X, at.Y) {
		return box, 0, 0
	}
	seen[at] = true
	box, area, kept = image.Rect(0, 0, 1, 1).Add(at), 1, int(got.ColorIndexAt(at.X, at.Y))
	for i := range 9 {
		b, a, k := naivePiece(clean, got, at.Add(image.Pt(i%3-1, i/3-1)), seen)
		box, area, kept = box.Union(b), area+a, kept+k
	}
	return box, area, kept
}

func naiveMedian(p *hopfield.Pattern) *hopfield.Pattern {
	filtered := hopfield.NewPattern(p.Width(), p.Height())
	for i := range p.Len() {
		x, y, ink := i%p.Width(), i/p.Width(), 0
		for j := range 9 {
			ink += int(p.ColorIndexAt(min(max(x+j%3-1, 0), p.Width()-1), min(max(y+j/3-1, 0), p.Height()-1)))
		}
		filtered.Set(x, y, ink >= 5)
	}
	return filtered
}

func TestTotalsPoolCounts(t *testing.T) {
	total := Score{10, 4, 1, 2, 0.5, 1, 3, 1}.Add(Score{90, 6, 0, 1, 1.5, 3, 2, 0})
	if want := (Score{100, 10, 1, 3, 2, 4, 5, 1}); total != want {
		t.Fatalf("total is %+v, want %+v", total, want)
	}
	if got := ErrorsRemoved(Score{InkExtra: 16}, total); got != 0.75 {
		t.Errorf("errors removed is %v, want 0.75", got)
	}
	if got := ErrorsRemoved(Score{}, total); !math.IsNaN(got) {
		t.Errorf("errors removed from none is %v, want NaN", got)
	}
}

func TestJSONKeepsCounts(t *testing.T) {
	for _, want := range []Score{{Pixels: 4}, {100, 10, 1, 3, 2.25, 4, 5, 1}} {
		var got Score
		text, err := json.Marshal(want)
		if err == nil {
			err = json.Unmarshal(text, &got)
		}
		if err != nil || got != want {
			t.Errorf("%+v came back from %s as %+v, %v", want, text, got, err)
		}
	}
}

func Example() {
	clean := hopfield.MustParsePattern("#####/#..../#####/#..../#####")
	restored := hopfield.MustParsePattern("#####/#..../####./#..../#####")
	s := NewTruth(clean).Score(restored)
	fmt.Printf("%d wrong, F-measure %.3f\n", s.Errors(), s.FMeasure())
	// Output: 1 wrong, F-measure 0.970
}

func BenchmarkPage(b *testing.B) {
	clean := noise.Add(hopfield.NewPattern(1728, 2376), noise.Specks, 0.03, 1)
	noisy, truth := noise.Add(clean, noise.Flip, 0.1, 1), NewTruth(clean)
	for _, step := range []struct {
		name string
		run  func()
	}{
		{"NewTruth", func() { NewTruth(clean) }},
		{"Score", func() { truth.Score(noisy) }},
		{"Median", func() { Median(noisy) }},
	} {
		b.Run(step.name, func(b *testing.B) {
			b.SetBytes(int64(clean.Len() / 8))
			for b.Loop() {
				step.run()
			}
		})
	}
}
