package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hopdenoise/hopdenoise/pipeline/score"
)

// cleaned returns a report of denoise with 20 pages, of which 15 were left alone.
func cleaned() *Report {
	r := &Report{Command: "denoise", Settings: Settings{NoiseLevel: "auto"}}
	for i := range 20 {
		r.Rows = append(r.Rows, Row{
			Name: fmt.Sprintf("%02d.png", i), Width: 100, Height: 100, Seconds: 0.001,
			Change: &score.Change{}, MeasuredNoise: &Noise{}, Cleaning: &Cleaning{},
		})
	}
	for i, c := range []Cleaning{
		{Binarized: true, Doubt: 0.6, Dithered: 2},
		{Binarized: true, Doubt: 0.9, Dirt: 4, SmallPrint: true, Removals: []Removal{{1, 2, 3, 4, 0.9}}},
		{Dirt: 1200, Border: 30, Doubt: 0.1},
		{Flipped: 1},
		{Flipped: 0.5},
	} {
		r.Rows[i].Cleaning, r.Rows[i].Change.InkRemoved = &c, 400
	}
	r.Rows[0].Doubt, r.Rows[1].Doubt = "lost a faint line", "lost a word"
	for i, noise := range []Noise{{InkAdded: 0.05, InkLost: 0.2}, {InkAdded: 0.02, InkLost: 0.2}} {
		r.Rows[3+i].MeasuredNoise, r.Rows[3+i].Steps, r.Rows[3+i].Seconds = &noise, 2, 0.03
	}
	return r
}

func TestSummarySaysWhatWasDone(t *testing.T) {
	want := `20 images

Binarized: 2 pages.
Cleaned of dirt: 2 pages, with 1,204 marks removed.
Cleaned of flipped pixels: 2 pages.
Cleared of borders: 1 page.
Left alone: 15 pages.
In need of a look: 2 pages.

Changed 1.0% of the pixels: 2,000 ink pixels removed, 0 added.
Pictures were dithered on 1 page.
The print on 1 page is too small for black and white; scan at a higher resolution.
Noise measured on 2 pages: 2.0% to 5.0% of paper flipped, 20.0% of ink flipped.
Recall ran on 2 of 20 pages, and there took 30 ms and 2.0 steps on average.

Look at these, the most doubtful first (2):
  01.png: lost a word
  00.png: lost a faint line
`
	if diff := cmp.Diff(want, summaryOf(t, cleaned())); diff != "" {
		t.Error(diff)
	}
}

func TestSummaryClaimsOnlyWhatItKnows(t *testing.T) {
	r := cleaned()
	r.Settings.NoiseLevel = "0.05"
	r.Rows[18].Cleaning = nil // as release 0.1.0 wrote it
	r.Rows[19].Cleaning, r.Rows[19].Kept = nil, true
	got := summaryOf(t, r)
	for _, want := range []string{
		"set to 5%, and not measured", "Left alone: 13 pages", "Unchanged once in black and white: 1 page",
		"Done earlier, and not judged again: 1 page",
	} {
		if !strings.Contains(got, want) || strings.Contains(got, "Noise measured") {
			t.Errorf("want %q and no measured noise in\n%s", want, got)
		}
	}
}

func TestSummaryNamesTheMostDoubtful(t *testing.T) {
	r := &Report{}
	for i := range 30 {
		r.Rows = append(r.Rows, Row{Name: fmt.Sprint(i), Doubt: "why", Cleaning: &Cleaning{Doubt: float64(i) / 30}})
	}
	if got := summaryOf(t, r); !strings.Contains(got, "(30):\n  29: why\n") ||
		!strings.Contains(got, "  10: why\n  and 10 more") {
		t.Errorf("the summary is\n%s", got)
	}
}

func TestCleaningSurvivesJSON(t *testing.T) {
	text := written(t, cleaned(), JSON)
	r, err := decode(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(cleaned().Rows, r.Rows); diff != "" {
		t.Error(diff)
	}
	if _, err := decode(strings.NewReader(strings.Replace(text, `"x":1,`, `"x":99,`, 1))); err == nil {
		t.Error("a removal beyond its page is accepted")
	}
}
