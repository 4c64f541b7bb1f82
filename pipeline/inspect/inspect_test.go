package inspect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
)

func random(width, height int, ink float64, seed uint64) *hopfield.Pattern {
	return noise.Add(hopfield.NewPattern(width, height), noise.Flip, ink, 1000+seed)
}

func randomReferences(count, width, height int) []hopfield.Reference {
	refs := make([]hopfield.Reference, count)
	for i := range refs {
		refs[i] = hopfield.Reference{Name: fmt.Sprint("ref", i), Pattern: random(width, height, 0.5, uint64(i))}
	}
	return refs
}

func store(t *testing.T, rule hopfield.Rule, refs []hopfield.Reference) model.Whole {
	t.Helper()
	memory, err := hopfield.Store(t.Context(), refs, hopfield.StoreOptions{Rule: rule})
	if err != nil {
		t.Fatal(err)
	}
	return model.Whole{Memory: memory}
}

func mustNew(t *testing.T, m model.Model, options Options) Inspection {
	t.Helper()
	inspection, err := New(m, options)
	if err != nil {
		t.Fatal(err)
	}
	return inspection
}

func textOf(t *testing.T, inspection Inspection) string {
	t.Helper()
	var text strings.Builder
	if err := inspection.WriteText(t.Context(), &text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func expect(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("no match for %q in\n%s", pattern, text)
		}
	}
}

func drawAll(t *testing.T, inspection Inspection) map[string]*image.Paletted {
	t.Helper()
	pictures := map[string]*image.Paletted{}
	for _, picture := range inspection.Pictures() {
		file, err := picture.Draw(t.Context())
		if err != nil {
			t.Fatalf("%s: %v", picture.Name, err)
		}
		decoded, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatalf("%s: %v", picture.Name, err)
		}
		pictures[picture.Name] = decoded.(*image.Paletted)
	}
	return pictures
}

func area(picture *image.Paletted, of paint.Color) int {
	return bytes.Count(picture.Pix, []byte{byte(of)})
}

func namesOf(inspection Inspection) (names []string) {
	for _, picture := range inspection.Pictures() {
		names = append(names, picture.Name)
	}
	return names
}

// Three copies of one pattern outvote a fourth that differs in a pixel.
func outvoted() []hopfield.Reference {
	common := hopfield.MustParsePattern("#####/#..../#####/#..../#####")
	odd := common.Clone()
	odd.Flip(4, 4)
	return []hopfield.Reference{{Name: "a", Pattern: common}, {Name: "b", Pattern: common}, {Name: "c", Pattern: common}, {Name: "odd", Pattern: odd}}
}

func TestTextNamesUnstableAndAlikeReferences(t *testing.T) {
	expect(t, textOf(t, mustNew(t, store(t, hopfield.Hebb, outvoted()), Options{})),
		`hebb rule`, `5x5 +25 +4 +0\.16 +3 `, `first:\n +5x5 +unstable in 1 pixel +odd\n`, `survives [1-4]\d% +a\n`,
		`identical +a +b\n`, `1 pixel apart +a +odd\n`, `dense rule holds them all`)
}

func TestSparseImagesAreNotAlikeForSharingPaper(t *testing.T) {
	refs := []hopfield.Reference{
		{Name: "a", Pattern: random(64, 64, 0.01, 1)}, {Name: "b", Pattern: random(64, 64, 0.01, 2)},
	}
	expect(t, textOf(t, mustNew(t, store(t, hopfield.Dense, refs), Options{})), `No near-duplicates`)
}

// A reference with a twin one pixel away is lost whenever that pixel flips, and
// one without survives until the noise nears a half.
func TestATwinLowersTheNoiseSurvived(t *testing.T) {
	refs := randomReferences(2, 32, 32)
	twin := refs[0].Pattern.Clone()
	twin.Flip(3, 3)
	m := store(t, hopfield.Dense, append(refs, hopfield.Reference{Name: "twin", Pattern: twin}))
	expect(t, textOf(t, mustNew(t, m, Options{Trials: 200})), `survives (\d|1[0-4])% +ref0\n`,
		`survives 4[3-9]% +ref1\n`, `% +200\n`)
}

func TestNamesCannotBreakTheText(t *testing.T) {
	refs := randomReferences(2, 8, 8)
	refs[0].Name, refs[1].Name = "a\tb\n\x1b[2J.png", "página 一.png"
	expect(t, textOf(t, mustNew(t, store(t, hopfield.Dense, refs), Options{})), regexp.QuoteMeta(`"a\tb\n\x1b[2J.png"`),
		` página 一.png\n`)
}

func TestAllLiftsTheLimits(t *testing.T) {
	refs := randomReferences(maxMeasured+1, 8, 8)
	for side := range maxPictured {
		refs = append(refs, randomReferences(1, 9, 1+side)...)
	}
	m, measured := store(t, hopfield.Dense, refs), 0
	options := Options{Trials: 1, Progress: func(done, _ int) { measured = done }}

	some := mustNew(t, m, options)
	expect(t, textOf(t, some), `sample of 1,010 of the 1,011`, `and 950 more`, `first 10 sizes`)
	if names := namesOf(some); measured != 1010 || len(names) != 3*maxPictured || names[1] != "references-8x8.png" {
		t.Errorf("measured %d references, and listed %v", measured, names)
	}

	options.All = true
	all := mustNew(t, m, options)
	if text := textOf(t, all); strings.Count(text, "  survives ") != len(refs) || strings.Contains(text, "All ") {
		t.Errorf("not every reference is in\n%s", text)
	}
	if names := namesOf(all); len(names) != 3*(maxPictured+1)+8 || names[9] != "references-8x8-9.png" {
		t.Errorf("listed %v", names)
	}
}

func TestResultsDoNotDependOnWorkers(t *testing.T) {
	m := store(t, hopfield.PseudoInverse, randomReferences(12, 10, 9))
	one, many := mustNew(t, m, Options{Workers: 1}), mustNew(t, m, Options{Workers: 4})
	if a, b := textOf(t, one), textOf(t, many); a != b {
		t.Errorf("one worker wrote\n%s\nand four\n%s", a, b)
	}
	want := drawAll(t, one)
	for name, got := range drawAll(t, many) {
		if !bytes.Equal(got.Pix, want[name].Pix) {
			t.Errorf("%s differs", name)
		}
	}
}

func TestEveryShapeIsDrawnAtAUsableSize(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {1, 3000}, {3000, 1}, {5, 5}, {29, 28}, {900, 700}} {
		refs := randomReferences(2, size.X, size.Y)
		refs[1].Name = strings.Repeat("long/", 60)
		pictures := drawAll(t, mustNew(t, store(t, hopfield.Hebb, refs), Options{Trials: 1}))
		for name, picture := range pictures {
			if len(pictures) != 3 || picture.Rect.Dx() > fullWidth+2*margin || picture.Rect.Dy() > 1400 ||
				area(picture, paint.Ink) == 0 {
				t.Errorf("%s, one of %d pictures, is %v", name, len(pictures), picture.Rect)
			}
		}
	}
}

// One pattern with 3 of 4 pixels inked has 6 weights of +¼ and 6 of −¼.
func TestHeatMapShowsEachWeightsSign(t *testing.T) {
	m := store(t, hopfield.Hebb, []hopfield.Reference{{Pattern: hopfield.MustParsePattern("##/#.")}})
	picture := drawAll(t, mustNew(t, m, Options{}))["weights-2x2.png"]
	const cell = 32 * 32 // the colour bar has less than this of each colour
	if blue, vermilion := area(picture, paint.Added)/cell, area(picture, paint.Removed)/cell; blue != 6 ||
		vermilion != 6 {
		t.Errorf("%d blue and %d vermilion cells, want 6 of each", blue, vermilion)
	}
}

func TestOnlyUnstableReferencesAreMarked(t *testing.T) {
	for rule, want := range map[hopfield.Rule]bool{hopfield.Hebb: true, hopfield.Dense: false} {
		picture := drawAll(t, mustNew(t, store(t, rule, outvoted()), Options{}))["references-5x5.png"]
		if got := area(picture, paint.Removed) > 0; got != want {
			t.Errorf("%v: marked is %v", rule, got)
		}
	}
}

func TestFilmRunsFromTheNoisyCopyToTheReference(t *testing.T) {
	refs := randomReferences(3, 64, 25)
	w := mustNew(t, store(t, hopfield.Dense, refs), Options{Image: refs[2].Pattern}).(*whole)
	frames, result, err := w.film(w.groups[0]).recordFrames(t.Context())
	if err != nil || len(frames) != maxFrames || len(result.Energy) != result.Steps+1 {
		t.Fatalf("%d frames and %d energies for %d steps, %v", len(frames), len(result.Energy), result.Steps, err)
	}
	var wrong []int
	for _, f := range slices.Backward(frames) {
		wrong = append(wrong, f.state.Distance(refs[2].Pattern))
	}
	if wrong[0] != 0 || wrong[1] == 0 || wrong[maxFrames-1] < 250 || !slices.IsSorted(wrong) {
		t.Errorf("from the last frame back, %v pixels are wrong", wrong)
	}
}

func TestFramesRiseFromFirstToLast(t *testing.T) {
	for last := range 1001 {
		steps := pickFrames(spread(last+1, last+1))
		if steps[0] != 0 || steps[len(steps)-1] != last || !slices.IsSorted(steps) ||
			len(slices.Compact(steps)) != min(maxFrames, last+1) {
			t.Fatalf("%d steps: %v", last, steps)
		}
	}
}

func TestLocalNetwork(t *testing.T) {
	inspection := mustNew(t, model.Builtin(), Options{})
	expect(t, textOf(t, inspection), `specimen`, `\n +10% +[\d,]+ +[\d,]+ +[5-9]\d\.\d+%\n`)
	expect(t, textOf(t, inspection), `dirt +[\d ]+ +[\d,]+ +built-in`,
		`energy went from -?\d+ to -\d+ over \d+ updates`)
	pictures := drawAll(t, inspection)
	for _, name := range []string{
		"filters.png", "recall.png", "strokes-filters.png", "strokes-layers.png", "dirt-filters.png", "dirt-layers.png",
	} {
		if pictures[name] == nil || area(pictures[name], paint.Added) < 1000 {
			t.Errorf("%s is missing or blank", name)
		}
	}
}

func TestTheLayeredNetworkOnAnImageOfAnySize(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {5, 5}, {301, 7}} {
		options := Options{Image: random(size.X, size.Y, 0.5, 1), Update: new(hopfield.Async)}
		if pictures := drawAll(t, mustNew(t, model.Local{}, options)); len(pictures) != 6 {
			t.Errorf("%v: %d pictures", size, len(pictures))
		}
	}
}

func TestBadOptionsAndCancellation(t *testing.T) {
	m := store(t, hopfield.Dense, outvoted())
	for name, options := range map[string]Options{
		"trials": {Trials: -1}, "noise": {Noise: new(1.5)}, "size": {Image: random(6, 5, 0.5, 1)},
	} {
		if _, err := New(m, options); err == nil {
			t.Errorf("bad %s: no error", name)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var text strings.Builder
	if err := mustNew(t, m, Options{}).WriteText(ctx, &text); !errors.Is(err, context.Canceled) || text.Len() > 0 {
		t.Errorf("cancelled: wrote %q, %v", text.String(), err)
	}
}
