package pipeline

import (
	"bytes"
	"image"
	stdpng "image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
)

// Two lines of a grey page, of which a threshold at mid-grey keeps only the first.
var darkLine, faintLine = image.Rect(20, 30, 280, 34), image.Rect(20, 90, 280, 94)

const greyPaper = 221

// twoLines returns the grey page, and a black-and-white one with only its dark line.
func twoLines(t *testing.T) (grey, dark string) {
	tones, kept := image.NewGray(image.Rect(0, 0, 300, 130)), hopfield.NewPattern(300, 130)
	for i := range tones.Pix {
		switch at := image.Pt(i%300, i/300); {
		case at.In(darkLine):
			tones.Pix[i] = 60
			kept.Set(at.X, at.Y, true)
		case at.In(faintLine):
			tones.Pix[i] = 150
		default:
			tones.Pix[i] = greyPaper
		}
	}
	var greyFile, darkFile strings.Builder
	must(t, stdpng.Encode(&greyFile, tones))
	must(t, stdpng.Encode(&darkFile, kept))
	return greyFile.String(), darkFile.String()
}

// checkSheet looks on the first sheet in dir for the grey page's paper, and for so many pixels of ink removed.
func checkSheet(t *testing.T, dir string, removed int) {
	t.Helper()
	file, err := os.ReadFile(filepath.Join(dir, "sheet-001.png"))
	must(t, err)
	decoded, err := stdpng.Decode(bytes.NewReader(file))
	must(t, err)
	count := func(c paint.Color) int { return bytes.Count(decoded.(*image.Paletted).Pix, []byte{byte(c)}) }
	const legend = 12 * 12
	equal(t, "pixels shown as removed", count(paint.Removed)-legend, removed)
	if got := count(paint.Grey(1 - greyPaper/255.0)); got < 300*120 {
		t.Errorf("%d pixels have the grey of the original's paper", got)
	}
}

func TestWhatBinarizingDroppedIsCountedAndShown(t *testing.T) {
	grey, dark := twoLines(t)
	in, out, lost := files{"a.png": grey}.write(t), files{"a.png": dark}.write(t), faintLine.Dx()*faintLine.Dy()

	options := DenoiseOptions{Records: Records{Sheets: t.TempDir()}}
	options.Read.Binarize = imageio.Level(128)
	r, err := Denoise(t.Context(), in, t.TempDir(), options)
	must(t, err)
	equal(t, "ink removed", r.Rows[0].Change.InkRemoved, int64(lost))
	equal(t, "binarized", r.Rows[0].Cleaning.Binarized, true)
	checkSheet(t, options.Sheets, lost)

	sheets := t.TempDir()
	_, err = Sheet(t.Context(), sheets, []string{in, out}, SheetOptions{})
	must(t, err)
	checkSheet(t, sheets, lost)

	sheets = t.TempDir()
	r, err = Score(t.Context(), out, out, ScoreOptions{Noisy: in, Records: Records{Sheets: sheets}})
	must(t, err)
	equal(t, "ink removed in score", r.Rows[0].Change.InkRemoved, int64(lost))
	checkSheet(t, sheets, 0) // there the colours are errors
}
