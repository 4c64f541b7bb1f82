package pdf

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/fax"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// A draft is a PDF file as the text of its objects, which are numbered from 1.
// It shares no code with the writer under test.
type draft struct {
	objects []string
	pages   []string
	catalog string // further entries
	trailer string
}

// add returns a reference to a new object.
func (d *draft) add(format string, args ...any) string {
	d.objects = append(d.objects, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%d 0 R", len(d.objects))
}

func (d *draft) stream(entries string, data []byte) string {
	return d.add("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(data), data)
}

func (d *draft) image(size image.Point, entries string, data []byte) string {
	return d.stream(fmt.Sprintf("/Subtype/Image/Width %d/Height %d%s", size.X, size.Y, entries), data)
}

const grey8, grey1 = "/ColorSpace/DeviceGray/BitsPerComponent 8", "/ColorSpace/DeviceGray/BitsPerComponent 1"

func (d *draft) fax(p *hopfield.Pattern, entries string) string {
	return d.image(p.Size(), fmt.Sprintf("%s/Filter/CCITTFaxDecode/DecodeParms<</K -1/Columns %d>>", entries,
		p.Width()),
		fax.AppendGroup4(nil, p))
}

func (d *draft) toned(p *hopfield.Pattern, entries string) string {
	return d.image(p.Size(), grey8+entries, tinted(p).Pix)
}

// tinted returns p as dark grey on light grey.
func tinted(p *hopfield.Pattern) *image.Gray {
	return pagetest.Paint(p, func(x, _ int, ink bool) float64 {
		if ink {
			return 40
		}
		return float64(200 + x%16)
	})
}

// The pages are 72 by 48 points, so that sample fills one at 96 pixels to the inch.
const fullPage = "q 72 0 0 48 0 0 cm /A Do Q "

var sample = pagetest.Random(96, 64, 0.1)

// page adds a page whose resources name the given objects A, B and so on.
func (d *draft) page(content, entries string, xObjects ...string) {
	var named strings.Builder
	for i, ref := range xObjects {
		fmt.Fprintf(&named, "/%c %s", 'A'+i, ref)
	}
	d.pages = append(d.pages, d.add("<</Type/Page/Parent 9999 0 R/Contents %s%s/Resources<</XObject<<%s>>"+
		"/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"+
		"/ExtGState<</Half<</ca 0.5>>/Multiply<</BM/Multiply>>>>>>>>",
		d.stream("", []byte(content)), entries, &named))
}

func (d draft) bytes() []byte {
	tree := d.add("<</Type/Pages/MediaBox[0 0 72 48]/Count %d/Kids[%s]>>", len(d.pages), strings.Join(d.pages, " "))
	root := d.add("<</Type/Catalog/Pages %s%s>>", tree, d.catalog)
	file, table := []byte("%PDF-1.5\n"), "0000000000 65535 f \n"
	for i, text := range d.objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, strings.ReplaceAll(text, "9999 0 R", tree))
	}
	return fmt.Appendf(file, "xref\n0 %d\n%strailer\n<</Size %[1]d/Root %[3]s%s>>\nstartxref\n%d\n%%%%EOF\n",
		len(d.objects)+1, table, root, d.trailer, len(file))
}

func open(t testing.TB, file []byte, password string) *Document {
	t.Helper()
	d, err := Open(raster.InMemory(file), password)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// levels decodes a page to its grey levels, as stored.
func levels(t testing.TB, page raster.Page) *image.Gray {
	t.Helper()
	pixels, err := page.Decode()
	if err != nil {
		t.Fatal(err)
	}
	if pixels.Bits == nil {
		return pixels.Grey
	}
	return pagetest.Paint(pixels.Bits, func(x, y int, _ bool) float64 {
		return float64(pixels.Tones[pixels.Bits.ColorIndexAt(x, y)])
	})
}

func threshold(grey *image.Gray) *hopfield.Pattern {
	p := hopfield.NewPattern(grey.Rect.Dx(), grey.Rect.Dy())
	for y := range p.Height() {
		for x := range p.Width() {
			p.Set(x, y, grey.GrayAt(x, y).Y < 128)
		}
	}
	return p
}

// upright decodes a page to ink and paper, as shown.
func upright(t testing.TB, page raster.Page) *hopfield.Pattern {
	t.Helper()
	return page.Orientation.Upright(threshold(levels(t, page)))
}

// rewrite passes each scan of a file through change.
func rewrite(t testing.TB, file []byte, password string, change func(*hopfield.Pattern)) []byte {
	t.Helper()
	d := open(t, file, password)
	scans, _, err := d.Scans()
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	w := d.NewRewriter(&out)
	for _, scan := range scans {
		p := upright(t, scan.Page)
		change(p)
		if err := w.Replace(scan, p); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close("a comment"); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func flipCorner(p *hopfield.Pattern) { p.Flip(1, 0) }

func flipped(p *hopfield.Pattern) *hopfield.Pattern {
	p = p.Clone()
	flipCorner(p)
	return p
}

// qpdf returns what qpdf writes, given the arguments and then a file. Any
// warning fails the test.
func qpdf(t *testing.T, file []byte, args ...string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "in.pdf")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	return pagetest.Run(t, nil, "qpdf", append([]string{path}, args...)...)
}

// needPDFium skips a test where compiling PDFium would take minutes.
func needPDFium(t *testing.T) {
	t.Helper()
	info, _ := debug.ReadBuildInfo()
	if testing.Short() || slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("PDFium is too slow to compile here")
	}
	// It is loaded once, so the first test's folder is the only one in use.
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
}
