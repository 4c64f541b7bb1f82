package report

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/pipeline/score"
)

// scored returns a row of 100 pixels, 20 of them ink, with so many specks
// before, after and through the median.
func scored(name string, before, after, median int64) Row {
	specks := func(n int64) *score.Score {
		return &score.Score{Pixels: 100, Ink: 20, InkExtra: n, Distortion: float64(n), MixedBlocks: 2, Marks: 1}
	}
	return Row{Name: name, Width: 10, Height: 10, Before: specks(before), After: specks(after), Median: specks(median)}
}

// sweep returns a run over noise, rules and numbers of references, in two trials.
func sweep() *Report {
	r := &Report{Command: "run"}
	for i := range 3 * 2 * 2 * 2 * 2 {
		level, rule, stored, trial := i%3, i/3%2, i/6%2, i/12%2
		row := scored([]string{"a.png", "b.png"}[i/24], int64(10*level+10), int64(level*rule*(stored+trial)),
			int64(3*level+trial))
		row.Condition = Condition{
			Rule: []string{"dense", "hebb"}[rule], Update: "sync", Stored: 2 + 3*stored, Noise: float64(level+1) / 10,
		}
		row.Trial, row.Steps, row.Energy, row.Ending = trial+1, 2, []float64{-10, -40.1, -50.3}[:2+trial], "stored"
		r.Rows = append(r.Rows, row)
	}
	return r
}

func written(t testing.TB, r *Report, format Format) string {
	t.Helper()
	var text strings.Builder
	if err := r.Write(&text, format, nil); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func summaryOf(t *testing.T, r *Report) string {
	t.Helper()
	var text strings.Builder
	if err := r.WriteSummary(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestMeasure(t *testing.T) {
	clean := hopfield.MustParsePattern("##..../##..../##....")
	noisy, restored := hopfield.MustParsePattern("##..../#...#./##...."), hopfield.MustParsePattern("##..../#...../##....")
	var row Row
	row.Measure(score.NewTruth(clean), noisy, restored)
	// The median drops the speck and closes the notch.
	got := []int64{row.pixels(), row.Before.Errors(), row.After.Errors(), row.Median.Errors(), row.Change.InkRemoved}
	if want := []int64{18, 2, 1, 0, 1}; !slices.Equal(got, want) {
		t.Errorf("pixels, errors before, after and by the median, and ink removed are %v, want %v", got, want)
	}
	if want := "1 pixel wrong (2 before) · 50.0% of errors removed · F 90.9%"; row.Note() != want {
		t.Errorf("note is %q, want %q", row.Note(), want)
	}
}

func TestSummary(t *testing.T) {
	r := &Report{
		Rows:     []Row{scored("a.png", 10, 0, 4), scored("b.png", 30, 2, 6)},
		Failed:   []Problem{{Name: "c.png", Reason: "damaged"}},
		Unpaired: []Problem{{Name: "d\x1b[2J.png", Reason: "no clean image"}},
	}
	r.Rows[1].Doubt = "changed in clumps"
	want := `2 images
Failed, and not in the figures: 1 file.

                  restored  3×3 median   noisy
errors removed       95.0%       75.0%       –
exact recoveries    1 of 2      0 of 2  0 of 2
pixel accuracy       99.0%       95.0%   80.0%
F-measure            97.6%       88.9%   66.7%
error rate            1.0%        5.0%   20.0%
wrong pixels             2          10      40
ink precision        95.2%       80.0%   50.0%
ink recall            100%        100%    100%
PSNR, dB             20.00       13.01    6.99
DRD                   0.50        2.50   10.00
small marks lost    0 of 2      0 of 2  0 of 2

Without a partner (1):
  "d\x1b[2J.png": no clean image

Look at these, the most doubtful first (1):
  b.png: changed in clumps
`
	if diff := cmp.Diff(want, summaryOf(t, r)); diff != "" {
		t.Error(diff)
	}
}

func TestSummaryOfSweep(t *testing.T) {
	lines := strings.Split(summaryOf(t, sweep()), "\n")
	if lines[0] != "2 images, sync, 2 trials" || !strings.HasPrefix(lines[3], "rule ") || len(lines) != 19 {
		t.Fatalf("summary is\n%s", strings.Join(lines, "\n"))
	}
	if got := strings.Fields(lines[15])[:4]; !slices.Equal(got, []string{"hebb", "5", "30%", "90.0%"}) {
		t.Errorf("the last condition starts %q", got)
	}
	header := sweepSummary(sweep().Totals()).Lines[0][3:]
	for i, text := range header {
		whose, _, _ := strings.Cut(text, "\n")
		if whose != "95%" && (whose != "restored" && whose != "3×3 median" || slices.Index(header, text) != i) {
			t.Errorf("the heading %q does not say whose figure it is", text)
		}
	}
}

func TestErrorsRemovedCoversOnlyRowsWithNoisyImages(t *testing.T) {
	r := &Report{Rows: []Row{scored("a.png", 10, 1, 4), scored("b.png", 0, 50, 0)}}
	r.Rows[1].Before, r.Rows[1].Median = nil, nil
	if after := r.Totals()[0].After; after.ErrorsRemoved.Value != 0.9 || after.Score.Errors() != 51 {
		t.Errorf("%v removed and %d left, want 90%% and 51", after.ErrorsRemoved, after.Score.Errors())
	}
}

func TestIntervals(t *testing.T) {
	r := &Report{}
	for trial, left := range []int64{8, 10, 12, 14, 16} {
		for _, row := range []Row{scored("a.png", 50, left, 0), scored("b.png", 50, 0, 0)} {
			row.Trial = trial + 1
			r.Rows = append(r.Rows, row)
		}
	}
	total := r.Totals()[0]
	// Trials remove 88% ± 3.1623%, and t is 2.7764 at 4 degrees of freedom.
	// Wilson's interval is 23.66% to 76.34% for 5 of 10, and from 72.25% for 10 of 10.
	for _, c := range []struct {
		got       Estimate
		low, high float64
	}{
		{*total.After.ErrorsRemoved, 0.84074, 0.91926},
		{total.After.Accuracy, 0.92037, 0.95963},
		{total.After.ExactShare, 0.23659, 0.76341},
		{total.Median.ExactShare, 0.72247, 1},
	} {
		if in := c.got.Interval; math.Abs(in.Low-c.low) > 1e-5 || math.Abs(in.High-c.high) > 1e-5 {
			t.Errorf("interval is %+v, want %v to %v", *in, c.low, c.high)
		}
	}
	r.Rows = r.Rows[:2]
	if one := r.Totals()[0].After; one.Accuracy.Interval != nil || one.ExactShare.Interval != nil {
		t.Error("one trial has an interval")
	}
}

func TestOrderOfRowsDoesNotMatter(t *testing.T) {
	a, b := sweep(), sweep()
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(b.Rows), func(i, j int) { b.Rows[i], b.Rows[j] = b.Rows[j], b.Rows[i] })
	for _, format := range []Format{JSON, CSV, HTML} {
		if written(t, a, format) != written(t, b, format) {
			t.Errorf("the %s differs", format)
		}
	}
}

func TestEmptyReport(t *testing.T) {
	r := &Report{Command: "denoise"}
	if got := summaryOf(t, r); got != "0 images\n" {
		t.Errorf("summary is %q", got)
	}
	if !strings.Contains(written(t, r, HTML), "0 images") {
		t.Error("the page has no heading")
	}
	if _, err := decode(strings.NewReader(written(t, r, JSON))); err != nil {
		t.Error(err)
	}
}

func TestCSV(t *testing.T) {
	names := map[string]string{
		"=1+1.png": "'=1+1.png", "+a.png": "'+a.png", "-a.png": "'-a.png", "@a.png": "'@a.png", "\ta.png": "'\ta.png",
		"  =a.png": "'  =a.png", "'a.png": "''a.png", "a,\"b\"\n.png": "a,\"b\"\n.png", "caf\xe9.png": `caf\xE9.png`,
		"頁.png": "頁.png",
	}
	for name, want := range names {
		row := scored(name, 10, 0, 12)
		row.Recalled, row.Energy = name, []float64{-1, -2.5}
		r := &Report{Rows: []Row{row}, Failed: []Problem{{Name: name, Reason: "=bad"}}, Unpaired: []Problem{
			{Name: "x.png", Reason: "alone"},
		}}
		lines, err := csv.NewReader(strings.NewReader(written(t, r, CSV))).ReadAll()
		if err != nil || len(lines) != 4 {
			t.Fatalf("%q: %d lines, %v", name, len(lines), err)
		}
		for line, cells := range []map[string]string{
			1: {"name": want, "recalled": want, "status": "done", "psnr": "inf", "energy_end": "-2.5", "median_errors_removed": "-0.2", "exact": "1", "noise": ""},
			2: {"name": want, "status": "failed", "reason": "'=bad", "exact": ""},
			3: {"name": "x.png", "status": "unpaired"},
		} {
			for key, want := range cells {
				if got := lines[line][slices.Index(lines[0], key)]; got != want {
					t.Errorf("%q: %s on line %d is %q, want %q", name, key, line+1, got, want)
				}
			}
		}
	}
}

func TestFormatOf(t *testing.T) {
	for path, want := range map[string]Format{"a.json": JSON, "b/a.CSV": CSV, "a.html": HTML, "a.htm": HTML} {
		if got, err := FormatOf(path); got != want || err != nil {
			t.Errorf("%s is %v, %v", path, got, err)
		}
	}
	if _, err := FormatOf("a.txt"); err == nil {
		t.Error("a.txt has a format")
	}
}

func TestCharts(t *testing.T) {
	r := sweep()
	var titles []string
	all := r.Charts()
	for _, c := range all {
		titles = append(titles, c.Title)
		var file struct {
			XMLName xml.Name `xml:"http://www.w3.org/2000/svg svg"`
			Title   string   `xml:"title"`
			Texts   []string `xml:"text"`
		}
		err := xml.Unmarshal(c.SVG(), &file)
		if err != nil || file.Title != c.Title || !slices.Contains(file.Texts, c.y.label) ||
			!slices.Contains(file.Texts, c.series[0].name) {
			t.Errorf("%s lacks its title, axis or legend: %v", c.Title, err)
		}
	}
	want := []string{
		"Pixel accuracy against noise", "Exact recoveries against noise",
		"Overlap against load", "Exact recoveries against load",
		"Energy against step: dense", "Energy against step: hebb",
	}
	if !slices.Equal(titles, want) {
		t.Fatalf("charts are %q", titles)
	}
	check := func(s series, name string, values ...float64) {
		if s.name != name ||
			!slices.EqualFunc(s.points, values, func(p point, v float64) bool { return math.Abs(p.Value-v) < 1e-12 }) {
			t.Errorf("series is %v, want %s with %v", s, name, values)
		}
	}
	check(all[0].series[3], "hebb, 5 stored", 1, 0.985, 0.97)
	check(all[4].series[0], "2 stored, 10% noise", -0.1, -0.401, -0.452)
	if got := all[5].FileName(); got != "energy-against-step-hebb.svg" {
		t.Errorf("the file is named %q", got)
	}
}

func TestChartPlacesPointsAndKeepsTextAsText(t *testing.T) {
	at := func(x, y float64) point { return point{x, Estimate{Value: y}} }
	c := Chart{
		x: axis{kind: countAxis}, series: []series{{name: "<b>&", points: []point{at(0, 0), at(5, 0.25), at(10, 1)}}},
	}
	// The y axis runs from 222 up to 12.
	for _, want := range []string{" 222.0L", " 169.5L", ` 12.0"`, ">0.8<", ">10<", "&lt;b&gt;&amp;"} {
		if !bytes.Contains(c.SVG(), []byte(want)) {
			t.Errorf("no %q in\n%s", want, c.SVG())
		}
	}
	for _, only := range []point{at(0, 0), at(1, 1), at(3, -1e20)} {
		for kind := range countAxis + 1 {
			c := Chart{
				x: axis{kind: kind, fromZero: true}, y: axis{kind: kind}, series: []series{{points: []point{only}}},
			}
			if svg := string(c.SVG()); strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") {
				t.Errorf("a chart of %v alone is\n%s", only, svg)
			}
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	r := &Report{Command: "run"}
	for i := range 10_000 {
		r.Rows = append(r.Rows, scored(string(rune('一'+i))+".png", 20, int64(i%7), 9))
	}
	for _, format := range []Format{JSON, CSV, HTML} {
		b.Run(format.String(), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				b.SetBytes(int64(len(written(b, r, format))))
			}
		})
	}
}
