package pipeline

import (
	"bytes"
	"fmt"
	"image"
	stdpng "image/png"
	"maps"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// Amit, Gutfreund and Sompolinsky (1985) give an overlap of 0.97 up to a load of
// 0.138, and none beyond. A network of finite size collapses over a band around that.
func TestTheHebbRuleCollapsesAtItsPublishedLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes under emulation")
	}
	out := t.TempDir()
	r, err := Run(t.Context(), "", out, RunOptions{
		Random: image.Pt(40, 25), Rules: []hopfield.Rule{hopfield.Hebb}, Stored: []int{120, 200},
		Noise: []float64{0}, Updates: []hopfield.Update{hopfield.Async}, Trials: 2,
	})
	must(t, err)
	totals := r.Totals()
	if below, above := totals[0].After.Score.Overlap(), totals[1].After.Score.Overlap(); below < 0.97 || above > 0.5 {
		t.Errorf("the overlap is %.3f at a load of 0.12, and %.3f at 0.2", below, above)
	}
	if chart := readFiles(t, out)["chart-overlap-against-load.svg"]; !strings.Contains(chart, "Hebb limit, 0.138") {
		t.Errorf("the chart is %q", chart)
	}
	patterns := map[string]bool{}
	for _, row := range r.Rows {
		if row.Stored == 120 {
			patterns[row.InputSHA256] = true
		}
	}
	equal(t, "distinct patterns over both trials", len(patterns), 240)
}

// With few patterns, mean-field theory gives m = tanh(m/T).
func TestOverlapFollowsTheoryAgainstTemperature(t *testing.T) {
	r, err := Run(t.Context(), "", t.TempDir(), RunOptions{
		Random: image.Pt(50, 40), Rules: []hopfield.Rule{hopfield.Hebb}, Stored: []int{2}, Noise: []float64{0.1},
		Updates: []hopfield.Update{hopfield.Async}, Temperatures: []float64{0, 0.5, 0.8, 1.5}, MaxSteps: 30, Trials: 4,
	})
	must(t, err)
	for i, want := range []float64{1, 0.958, 0.710, 0} {
		if total := r.Totals()[i]; math.Abs(total.After.Score.Overlap()-want) > 0.05 {
			t.Errorf("at %v the overlap is %.3f, want %v", total.Temperature, total.After.Score.Overlap(), want)
		}
	}
}

func TestBetaIsSweptOnlyForTheDenseRule(t *testing.T) {
	options := RunOptions{
		Random: image.Pt(16, 16), Rules: []hopfield.Rule{hopfield.Dense, hopfield.Hebb}, Betas: []float64{0.0001, 1},
	}
	r, err := Run(t.Context(), "", t.TempDir(), options)
	must(t, err)
	var got []string
	for _, total := range r.Totals() {
		got = append(got, fmt.Sprint(total.Rule, " ", total.Beta, " ", total.After.Exact))
	}
	equal(t, "exact recoveries", got, []string{"dense 0.0001 0", "dense 1 10", "hebb 0 10"})
	options.Rules = options.Rules[1:]
	_, err = Run(t.Context(), "", t.TempDir(), options)
	wantError(t, err, "dense rule")
}

func TestClassesAreConfusedByTheirFolders(t *testing.T) {
	near := func(seed uint64) string { return encode(t, imageio.PNG, noise.Add(picture(seed), noise.Flip, 0.1, 9)) }
	refs := files{"cat/a.png": png(t, 1), "cat/b.png": png(t, 2), "dog/a.png": png(t, 3)}.write(t)
	unseen := files{"cat/x.png": near(1), "cat/y.png": near(2), "cat/z.png": near(3), "dog/x.png": near(3)}.write(t)
	r, err := Run(t.Context(), refs, t.TempDir(), RunOptions{Images: unseen, Rules: []hopfield.Rule{hopfield.Dense}})
	must(t, err)
	classes := r.Totals()[0].Classes
	equal(t, "share right", classes.Right.Value, 0.75)
	equal(t, "confusion", classes.Confusion, map[string]map[string]int{"cat": {"cat": 2, "dog": 1}, "dog": {"dog": 1}})
	var summary strings.Builder
	must(t, r.WriteSummary(&summary))
	if words := strings.Join(strings.Fields(summary.String()), " "); !strings.Contains(words, "recalled as cat dog none cat 2 1 0 dog 0 1 0") {
		t.Errorf("the summary is\n%s", &summary)
	}
}

func TestInvertReadsANegativeAsItsPositive(t *testing.T) {
	bits := paragraph(t).Crop(image.Rect(100, 100, 200, 180))
	grey, in := noise.Stain(bits, 0.1, 1), map[bool]string{}
	for _, negative := range []bool{false, true} {
		var file bytes.Buffer
		must(t, stdpng.Encode(&file, grey))
		in[negative] = files{"bits.png": encode(t, imageio.PNG, bits), "grey.png": file.String()}.write(t)
		bits.Invert()
		for i := range grey.Pix {
			grey.Pix[i] ^= 0xff
		}
	}
	for _, binarizer := range []imageio.Binarizer{imageio.Auto, imageio.Sauvola, imageio.Level(128)} {
		got, want := t.TempDir(), t.TempDir()
		mustCopy(t, in[true], got, Options{Read: imageio.Options{Binarize: binarizer, Invert: true}})
		mustCopy(t, in[false], want, Options{Read: imageio.Options{Binarize: binarizer}})
		equal(t, binarizer.String(), readImages(t, got), readImages(t, want))
	}
}

// Near capacity, which references are stored matters more than the noise does.
func TestIntervalsCoverTheDrawOfReferences(t *testing.T) {
	var shares []report.Estimate
	refs := files{}
	for i := range 200 {
		refs[fmt.Sprint(i, ".png")] = encode(t, imageio.PNG, picture(uint64(i)).Crop(image.Rect(0, 0, 10, 10)))
	}
	options := RunOptions{Rules: []hopfield.Rule{hopfield.Hebb}, Stored: []int{15}, Noise: []float64{0.05}, Trials: 20}
	in := refs.write(t)
	for options.Seed = range uint64(2) {
		r, err := Run(t.Context(), in, t.TempDir(), options)
		must(t, err)
		shares = append(shares, r.Totals()[0].After.ExactShare)
	}
	if a, b := shares[0].Interval, shares[1].Interval; a.High < b.Low || b.High < a.Low || a.High-a.Low < 0.12 {
		t.Errorf("two seeds give %v", shares)
	}
}

func TestOnlyItsOwnChartsAreReplacedOrDeleted(t *testing.T) {
	out := t.TempDir()
	options := RunOptions{Options: Options{Resume: true}, Random: image.Pt(8, 8), Stored: []int{2, 4}}
	_, err := Run(t.Context(), "", out, options)
	must(t, err)
	files{"chart-mine.svg": "<svg/>"}.writeTo(t, out)
	options.Stored = []int{2}
	_, err = Run(t.Context(), "", out, options)
	wantError(t, err, "chart-mine.svg exists")
	options.Overwrite = true
	_, err = Run(t.Context(), "", out, options)
	must(t, err)
	charts := readFiles(t, out)
	maps.DeleteFunc(charts, func(name, _ string) bool { return filepath.Ext(name) != ".svg" })
	equal(t, "charts", charts.names(),
		[]string{"chart-energy-against-step-dense.svg", "chart-mine.svg", "chart-pixel-accuracy-against-noise.svg"})
}
