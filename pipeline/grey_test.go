package pipeline

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/imageio"
)

// stained returns a folder of grey copies of the images in clean.
func stained(t *testing.T, clean string) string {
	out := t.TempDir()
	tally, err := Noise(t.Context(), clean, out, NoiseOptions{Options: Options{Seed: 1}, Kind: noise.Stains, Rate: 0.3})
	must(t, err)
	equal(t, "failures", codes(tally.Failed), map[string]string{})
	return out
}

func readPage(t *testing.T, path ...string) imageio.Page {
	page, err := imageio.ReadFile(filepath.Join(path...), imageio.Options{})
	must(t, err)
	return page
}

func TestRunCleansTheStainedPagesThatNoiseWrites(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes under emulation")
	}
	clean, out, again := files{"a.tif": encode(t, imageio.TIFF, paragraph(t))}.write(t), t.TempDir(), t.TempDir()
	options := RunOptions{
		Options: Options{Seed: 1, Resume: true}, Model: Builtin, NoiseKind: noise.Stains, Noise: []float64{0.3},
	}
	for _, kept := range []bool{false, true} {
		r, err := Run(t.Context(), clean, out, options)
		must(t, err)
		if row := r.Rows[0]; row.Kept != kept || !row.Cleaning.Binarized || row.After.FMeasure() < 0.75 {
			t.Errorf("kept %v, %+v, F-measure %v", row.Kept, row.Cleaning, row.After.FMeasure())
		}
	}
	grey := stained(t, clean)
	equal(t, "noisy copies", readFiles(t, filepath.Join(out, "noisy")), readFiles(t, grey))
	_, err := Denoise(t.Context(), grey, again, DenoiseOptions{})
	must(t, err)
	equal(t, "what denoise makes of them", readPattern(t, again, "a.png"), readPattern(t, out, "restored", "a.tif"))

	_, err = Noise(t.Context(), clean, filepath.Join(out, "one.pdf"), NoiseOptions{Kind: noise.Stains})
	wantError(t, err, "only as PNG")
}

func TestScaleEnlargesGreyPagesAndKeepsTheirSizeOnPaper(t *testing.T) {
	in := stained(t,
		files{"grey.png": encode(t, imageio.PNG, paragraph(t).Crop(image.Rect(100, 100, 400, 300)))}.write(t))
	files{"bits.png": png(t, 1)}.writeTo(t, in)
	out, warnings := t.TempDir(), 0
	options := DenoiseOptions{
		Scale: 3, Records: Records{Sheets: t.TempDir(), Reports: []string{filepath.Join(t.TempDir(), "r.html")}},
	}
	options.OnWarning = func(string) { warnings++ }
	_, err := Denoise(t.Context(), in, out, options)
	must(t, err)
	for name, want := range map[string]string{"grey.png": "(900,600) 612 294", "bits.png": "(40,30) 204 98"} {
		page := readPage(t, out, name)
		equal(t, name, fmt.Sprintf("%v %.0f %.0f", page.Pattern.Size(), page.Resolution.X, page.Resolution.Y), want)
	}
	equal(t, "warnings", warnings, 1)

	r, err := Denoise(t.Context(), in, out,
		DenoiseOptions{Scale: 2, Options: Options{Resume: true, Read: imageio.Options{MaxPixels: 100_000}}})
	must(t, err)
	equal(t, "past the limit", codes(r.Failed), map[string]string{"grey.png": "too_large"})
	_, err = Denoise(t.Context(), in, out,
		DenoiseOptions{Scale: 2, Options: Options{Read: imageio.Options{Binarize: imageio.Otsu}}})
	wantError(t, err, "Scale", "Binarize")
}

func TestDirtAndBordersGoOnlyAsAsked(t *testing.T) {
	page := hopfield.NewPattern(1000, 800)
	for i := range 30 * 800 {
		page.Set(i%30, i/30, true)
	}
	text := noise.Add(paragraph(t), noise.Specks, 0.004, 1)
	for i := range text.Len() {
		page.Set(200+i%text.Width(), 150+i/text.Width(), text.Ink(i%text.Width(), i/text.Width()))
	}
	in := files{"a.png": encode(t, imageio.PNG, page)}.write(t)
	for _, options := range []DenoiseOptions{{}, {Despeckle: layered.Off}, {ClearBorders: true, NoiseLevel: new(0.0)}} {
		out := t.TempDir()
		r, err := Denoise(t.Context(), in, out, options)
		must(t, err)
		equal(t, "dirt removed, and border left",
			[]bool{r.Rows[0].Cleaning.Dirt > 0, readPattern(t, out, "a.png").Ink(10, 400)},
			[]bool{options.Despeckle != layered.Off && options.NoiseLevel == nil, !options.ClearBorders})
	}
}

func TestTrainingOnPairsNamesThoseThatItRefuses(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes under emulation")
	}
	sample := readPattern(t, "../testdata/samples/page/page.png")
	crop := func(x, y, side int) string {
		return encode(t, imageio.PNG, sample.Crop(image.Rect(x, y, x+side, y+side)))
	}
	dirty := stained(t, files{
		"good.png": crop(0, 0, 700), "shifted.png": crop(0, 0, 500), "resized.png": crop(0, 0, 500),
		"uncorrected.png": png(t, 1),
	}.write(t))
	// The corrected pages lie inside the collection.
	clean := files{
		"good.tif": crop(0, 0, 700), "shifted.png": crop(6, 5, 500), "resized.png": crop(0, 0, 400),
		"lonely.png": png(t, 2),
	}.writeTo(t, filepath.Join(dirty, "corrected"))
	var warnings []string
	options, path := TrainOptions{From: dirty, Batches: 1}, filepath.Join(t.TempDir(), "m")
	options.OnWarning = func(message string) { warnings = append(warnings, message) }
	trained, err := Train(t.Context(), clean, path, options)
	must(t, err)
	equal(t, "refused", codes(trained.Failed), map[string]string{"shifted.png": "mismatch", "resized.png": "mismatch"})
	if len(trained.Parts) != 1 || trained.Parts[0].Pairs != 1 || len(warnings) != 1 ||
		!strings.Contains(warnings[0], "lonely.png") {
		t.Errorf("trained %+v, and warned %q", trained.Parts, warnings)
	}
	_, err = Denoise(t.Context(), dirty, t.TempDir(), DenoiseOptions{Model: path})
	must(t, err)

	must(t, os.Remove(path))
	options.From = clean
	_, err = Train(t.Context(), clean, path, options)
	wantError(t, err, "itself")
}
