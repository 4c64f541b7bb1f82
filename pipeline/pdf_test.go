package pipeline

import (
	"context"
	"crypto/sha256"
	"fmt"
	"image"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// scannedBook returns a PDF of pictures 1, 2 and 3. The edits below keep each
// object's length, so that its table stays true.
func scannedBook(t *testing.T) string {
	return encode(t, imageio.PDF, picture(1), picture(2), picture(3))
}

func maskFirstScan(pdf string) string {
	return strings.Replace(pdf, "/Type /XObject", "/Mask [0 0]   ", 1)
}

func blankPages(pdf string) string { return strings.ReplaceAll(pdf, "/Scan Do", "        ") }
func signed(pdf string) string     { return strings.Replace(pdf, "/Type /Catalog", "/Perms<</A 1>>", 1) }

// readPDF returns the patterns of a PDF's pages, or of its scans.
func readPDF(t *testing.T, path string, scans bool) (patterns []*hopfield.Pattern) {
	t.Helper()
	r, err := imageio.Open(path, imageio.Options{Scans: scans})
	must(t, err)
	defer r.Close()
	for i := range r.Len() {
		page, err := r.Page(i)
		must(t, err)
		patterns = append(patterns, page.Pattern)
	}
	return patterns
}

func TestPDFsAreRewrittenAndUntouchedPagesCounted(t *testing.T) {
	book := scannedBook(t)
	in := files{
		"book.pdf": maskFirstScan(book), "blank.pdf": blankPages(book), "signed.pdf": signed(book),
		"cut.pdf": book[:900],
	}.write(t)
	out, path := t.TempDir(), wholeModel(t, files{"a.png": png(t, 2)}.write(t))
	var warnings []string
	options := DenoiseOptions{Model: path}
	options.OnWarning = func(text string) { warnings = append(warnings, text) }
	r, err := Denoise(t.Context(), in, out, options)
	must(t, err)
	equal(t, "failures", codes(r.Failed), map[string]string{"signed.pdf": "signed", "cut.pdf": "damaged"})
	equal(t, "outputs", readFiles(t, out).names(), []string{"blank.pdf", "book.pdf"})
	equal(t, "pages with rows", fmt.Sprint(len(r.Rows), r.Rows[0].Page, r.Rows[1].Page), "2 2 3")
	equal(t, "untouched pages", r.Untouched[2:], []report.Untouched{
		{Name: "blank.pdf", Page: 3, Output: "blank.pdf", Reason: report.NotScan},
		{Name: "book.pdf", Page: 1, Output: "book.pdf", Reason: report.Layered},
	})
	scans := readPDF(t, filepath.Join(out, "book.pdf"), true)
	if len(scans) != 2 || !scans[0].Equal(picture(2)) || scans[1].Equal(picture(3)) {
		t.Error("the scans are not what the network recalled")
	}
	var summary strings.Builder
	must(t, r.WriteSummary(&summary))
	if text := summary.String(); !strings.Contains(text, "not scans: 3 PDF pages") ||
		!strings.Contains(text, "layered: 1 PDF page") {
		t.Errorf("the summary is\n%s", text)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "book.pdf: left 1 layered scan") {
		t.Errorf("got the warnings %q", warnings)
	}

	options.Resume = true
	again, err := Denoise(t.Context(), in, out, options)
	must(t, err)
	equal(t, "files kept", again.Resumed, 2)
	equal(t, "untouched pages of kept files", again.Untouched, r.Untouched)
}

// framing is a model that finds one picture on any page.
type framing struct {
	model.Model
	picture image.Rectangle
}

func (m framing) Clean(_ context.Context, tones *image.Gray, _ model.Options) (model.Result, error) {
	p := hopfield.NewPattern(tones.Rect.Dx(), tones.Rect.Dy())
	return model.Result{
		Pattern: p, Binarized: &layered.Binarized{Pattern: p, Pictures: []image.Rectangle{m.picture}},
	}, nil
}

func TestAPhotographInAPDFStays(t *testing.T) {
	j, err := newJob(Options{})
	must(t, err)
	tones := imageio.Page{Tones: image.NewGray(image.Rect(0, 0, 100, 100))}
	for _, c := range []struct {
		height       int
		inPDF, stays bool
	}{{95, true, true}, {60, true, false}, {95, false, false}} {
		cleaner, err := new(DenoiseOptions).cleaner(j, framing{model.Builtin(), image.Rect(0, 0, 100, c.height)})
		must(t, err)
		result, err := cleaner.clean(t.Context(), page{Page: tones, mayStay: c.inPDF})
		must(t, err)
		equal(t, fmt.Sprintf("%+v", c), result.page.Pattern == nil && len(result.rows) == 0, c.stays)
	}
}

func TestPDFPagesBecomeImagesEvenIfSigned(t *testing.T) {
	out := t.TempDir()
	mustCopy(t, files{"a.pdf": signed(scannedBook(t))}.write(t), out, Options{Format: imageio.PNG})
	equal(t, "names", readFiles(t, out).names(), []string{"a-p001.png", "a-p002.png", "a-p003.png"})
	equal(t, "the last page", readPattern(t, out, "a-p003.png"), picture(3))
}

func TestAFolderIsGatheredIntoOnePDF(t *testing.T) {
	pages := files{"Page10.png": png(t, 5), "page2.png": png(t, 4), "page.tif": fax(t), "notes.txt": "no image"}
	in := pages.write(t)
	out := filepath.Join(in, "all.pdf")
	options := DenoiseOptions{NoiseLevel: new(0.0), Options: Options{Resume: true}}
	r, err := Denoise(t.Context(), in, out, options)
	must(t, err)
	equal(t, "pages", readPDF(t, out, false), []*hopfield.Pattern{picture(1), picture(2), picture(3), picture(4),
		picture(5)})
	row := r.Rows[3]
	equal(t, "a row", []string{row.Name, row.Output, row.InputSHA256},
		[]string{"page2.png", "all.pdf", fmt.Sprintf("%x", sha256.Sum256([]byte(pages["page2.png"])))})

	r, err = Denoise(t.Context(), in, out, options)
	must(t, err)
	equal(t, "kept", r.Resumed, 1)
	files{"page2.png": png(t, 6)}.writeTo(t, in)
	_, err = Denoise(t.Context(), in, out, options)
	must(t, err)
	equal(t, "a page that changed", readPDF(t, out, false)[3], picture(6))
}

func TestNoPDFIsGatheredWithAPageMissing(t *testing.T) {
	for name, data := range map[string]string{"b.png": png(t, 2)[:100], "b.pdf": scannedBook(t), "b.jxl": "\xff\x0a"} {
		out := t.TempDir()
		tally := mustCopy(t, files{"a.png": png(t, 1), name: data}.write(t), filepath.Join(out, "all.pdf"), Options{})
		if n := len(tally.Failed); n == 0 || !strings.Contains(tally.Failed[n-1].Reason, name) ||
			len(readFiles(t, out)) > 0 {
			t.Errorf("%s: got the failures %v and the files %v", name, tally.Failed, readFiles(t, out).names())
		}
	}
	_, err := copyImages(t, pictures(t, 2).write(t), filepath.Join(t.TempDir(), "all.pdf"),
		Options{Shard: Shard{Count: 2}})
	wantError(t, err, "cannot divide")
}
