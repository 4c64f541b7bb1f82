package pipeline

import (
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/imageio"
)

// paragraph returns part of the sample page.
func paragraph(t *testing.T) *hopfield.Pattern {
	return readPattern(t, "../testdata/samples/page/page.png").Crop(image.Rect(0, 0, 640, 512))
}

func TestTheBuiltInNetworkMeasuresAndRemovesNoise(t *testing.T) {
	clean := paragraph(t)
	noisy := noise.Add(clean, noise.Flip, 0.05, 1)
	in, out := files{"page.png": encode(t, imageio.PNG, noisy)}.write(t), t.TempDir()
	r, err := Denoise(t.Context(), in, out, DenoiseOptions{})
	must(t, err)
	if left := readPattern(t, out, "page.png").Distance(clean); left > noisy.Distance(clean)/5 {
		t.Errorf("%d of %d errors are left", left, noisy.Distance(clean))
	}
	if found := r.Rows[0].MeasuredNoise; math.Abs(found.InkAdded-0.05) > 0.01 {
		t.Errorf("measured %+v, want 5%% flips", found)
	}

	_, err = Denoise(t.Context(), in, out, DenoiseOptions{Options: Options{Overwrite: true}, NoiseLevel: new(0.0)})
	must(t, err)
	equal(t, "at noise level 0", readImages(t, out), readFiles(t, in))
}

func TestAModelRunsAtTheEffortItWasTrainedFor(t *testing.T) {
	refs, path := files{"page.png": encode(t, imageio.PNG, paragraph(t))}.write(t), filepath.Join(t.TempDir(), "m")
	trained, err := Train(t.Context(), refs, path, TrainOptions{Effort: local.Fast, Batches: 2})
	must(t, err)
	equal(t, "kind", trained.Model.Kind(), model.KindLocal)

	var warnings []string
	options := DenoiseOptions{Model: path}
	options.OnWarning = func(message string) { warnings = append(warnings, message) }
	r, err := Denoise(t.Context(), refs, t.TempDir(), options)
	must(t, err)
	equal(t, "effort and warnings", fmt.Sprint(r.Settings.Effort, len(warnings)), "fast0")
	options.Effort = new(local.Default)
	_, err = Denoise(t.Context(), refs, t.TempDir(), options)
	must(t, err)
	equal(t, "warnings at another effort", len(warnings), 1)
}

func TestStrangersAreNamed(t *testing.T) {
	in := files{
		"known.png":    encode(t, imageio.PNG, noise.Add(picture(2), noise.Flip, 0.2, 7)),
		"stranger.png": png(t, 99), "small.png": encode(t, imageio.PNG, hopfield.NewPattern(5, 5)),
	}.write(t)
	out := t.TempDir()
	r, err := Denoise(t.Context(), in, out, DenoiseOptions{Model: wholeModel(t, pictures(t, 4).write(t))})
	must(t, err)
	equal(t, "restored", readPattern(t, out, "known.png"), picture(2))
	for _, row := range r.Rows {
		equal(t, row.Name+" is doubted", row.Doubt != "", row.Name == "stranger.png")
	}
	equal(t, "failed", baseNames(r.Failed), []string{"small.png"})
	wantError(t, fmt.Errorf("%s", r.Failed[0].Reason), "5x5", "40x30")
}

func TestAMaskRepairsATornImage(t *testing.T) {
	// The tear holds more of another reference than is left of the right one.
	torn, mask := picture(1), hopfield.NewPattern(40, 30)
	for y := range 22 {
		copy(torn.Row(y), picture(2).Row(y))
		mask.Row(y)[0] = mask.LastWordMask()
	}
	torn.Flip(0, 29)
	in := files{"torn.png": encode(t, imageio.PNG, torn), "mask.png": encode(t, imageio.PNG, mask)}.write(t)
	options := DenoiseOptions{Model: wholeModel(t, pictures(t, 4).write(t)), Mask: filepath.Join(in, "mask.png")}
	for errorsLeft, keepKnown := range []bool{false, true} {
		out := t.TempDir()
		options.KeepKnown = keepKnown
		_, err := Denoise(t.Context(), in, out, options)
		must(t, err)
		equal(t, "outputs", readFiles(t, out).names(), []string{"torn.png"})
		equal(t, "errors left", readPattern(t, out, "torn.png").Distance(picture(1)), errorsLeft)
	}
	options.Model = ""
	_, err := Denoise(t.Context(), in, t.TempDir(), options)
	wantError(t, err, "Mask", "whole-image model")
}

func TestNoiseFollowsTheSeedAndThePath(t *testing.T) {
	noisy := func(in files, seed uint64) files {
		out := t.TempDir()
		_, err := Noise(t.Context(), in.write(t), out, NoiseOptions{Options: Options{Seed: seed}, Rate: 0.2})
		must(t, err)
		return readImages(t, out)
	}
	one, two := files{"b.png": png(t, 1)}, files{"a.png": png(t, 1), "b.png": png(t, 1)}
	equal(t, "with other files beside it", noisy(two, 1)["b.png"], noisy(one, 1)["b.png"])
	if got := noisy(two, 1); got["a.png"] == got["b.png"] || got["b.png"] == noisy(one, 2)["b.png"] {
		t.Error("another path or seed gave the same noise")
	}
}

// BenchmarkSmallFiles shows the cost of each file beyond recall.
func BenchmarkSmallFiles(b *testing.B) {
	const count = 500
	in := pictures(b, count).write(b)
	options := DenoiseOptions{Model: wholeModel(b, in)}
	for b.Loop() {
		out := b.TempDir()
		_, err := Denoise(b.Context(), in, out, options)
		must(b, err)
		b.StopTimer()
		must(b, os.RemoveAll(out))
		b.StartTimer()
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*count), "µs/file")
}

func TestAMaskOfOneColourIsRefused(t *testing.T) {
	in, mask := pictures(t, 2).write(t), hopfield.NewPattern(40, 30)
	for range 2 {
		path := filepath.Join(files{"mask.png": encode(t, imageio.PNG, mask)}.write(t), "mask.png")
		_, err := Denoise(t.Context(), in, t.TempDir(), DenoiseOptions{Model: wholeModel(t, in), Mask: path})
		wantError(t, err, "all one colour")
		mask.Invert()
	}
}

func TestPagesThatSplitOneNamedFileAreAnnounced(t *testing.T) {
	var said strings.Builder
	options := DenoiseOptions{Options: Options{OnWarning: func(message string) { said.WriteString(message) }}}
	r, err := Denoise(t.Context(), filepath.Join(files{"fax.tif": fax(t)}.write(t), "fax.tif"),
		filepath.Join(t.TempDir(), "one.png"), options)
	must(t, err)
	must(t, r.WriteSummary(&said))
	if text := said.String(); !strings.Contains(text, "one-pNNN.png") || !strings.Contains(text, "3 pages in 1 file") {
		t.Errorf("the warning and summary are %q", text)
	}
}

func TestCleanSamplesComeBackUnchanged(t *testing.T) {
	for _, folder := range []string{"letters", "icons", "page"} {
		result, err := Denoise(t.Context(), "../testdata/samples/"+folder, t.TempDir(), DenoiseOptions{})
		if err != nil || len(result.Rows) == 0 {
			t.Fatalf("%s: no rows, %v", folder, err)
		}
		for _, row := range result.Rows {
			if row.Change.InkAdded+row.Change.InkRemoved > 0 {
				t.Errorf("%s: %+v", row.Name, row.Change)
			}
		}
	}
}
