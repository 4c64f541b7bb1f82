package pdf

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/netpbm"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

func TestWhichPagesAreScans(t *testing.T) {
	const (
		bare     = "a scan, read directly"
		stamped  = "a scan, drawn to be read"
		layered  = "layered"
		notAScan = "not a scan"

		inBody, inMargin = "BT /F 6 Tf 30 20 Td (a) Tj ET ", "BT /F 4 Tf 50 1 Td (ABC0001) Tj ET "
	)
	var objects draft
	toned, bits, stencil := objects.toned(sample, ""), objects.fax(sample, grey1),
		objects.fax(sample, "/ImageMask true")
	form := func(content string) string {
		return objects.stream("/Subtype/Form/BBox[0 0 36 24]/Matrix[2 0 0 2 0 0]/Resources<</XObject<</In "+toned+
			">>>>", []byte(content))
	}
	for _, c := range []struct {
		name, content, entries, a, want string
	}{
		{"tones", fullPage, "", toned, bare},
		{"a stencil", fullPage, "", stencil, bare},
		{"in a form", "/A Do", "", form("36 0 0 24 0 0 cm /In Do"), bare},
		{"on white", "1 g 0 0 72 48 re f " + fullPage, "", toned, bare},
		{"a receipt fitted to a sheet", "20 0 0 48 26 0 cm /A Do", "", toned, bare},
		{"under invisible text", fullPage + "3 Tr " + inBody, "", toned, bare},
		{"over hidden text", inBody + fullPage, "", toned, bare},
		{"with a link", fullPage, "/Annots[<</Subtype/Link>>]", toned, bare},

		{"with a Bates number", fullPage + inMargin, "", toned, stamped},
		{"with a logo in the margin", fullPage + "4 0 0 4 1 1 cm /B Do", "", toned, stamped},
		{"with an inline image", fullPage + "BI /W 4/H 1/BPC 8/CS/G ID \x00EI\xff\nEI ", "", toned, stamped},
		{"1 bit, typed over", fullPage + inBody, "", bits, stamped},
		{"a stencil over text", inBody + fullPage, "", stencil, stamped},
		{"with a note", fullPage, "/Annots[<</Subtype/FreeText>>]", toned, stamped},
		{"cropped", fullPage, "/CropBox[0 0 36 48]", toned, stamped},
		{"clipped", "0 0 m 72 0 l 72 48 l W n " + fullPage, "", toned, stamped},
		{"straightened", "72 1 -1 48 0 0 cm /A Do", "", toned, stamped},

		{"a slide", fullPage + inBody, "", toned, layered},
		{"white text in the margin", fullPage + "1 g " + inMargin, "", toned, layered},
		{"a background and a text layer", fullPage + "72 0 0 48 0 0 cm /B Do", "", toned, layered},
		{"strips", "72 0 0 24 0 0 cm /A Do 1 0 0 1 0 1 cm /B Do", "", toned, layered},
		{"masked", fullPage, "", objects.toned(sample, "/Mask "+stencil), layered},
		{"keyed", fullPage, "", objects.toned(sample, "/Mask[200 255]"), layered},
		{"translucent", "/Half gs " + fullPage, "", toned, layered},
		{"blended from outside its form", "/Multiply gs /A Do", "", form("36 0 0 24 0 0 cm /In Do"), layered},
		{"optional", "/OC/Layer BDC " + fullPage + "EMC", "", toned, layered},
		{"a white stencil", "0 0 72 48 re f 1 g " + fullPage, "", stencil, layered},
		{"an unknown operator", fullPage + "what", "", toned, layered},
		{"an unknown codec", fullPage, "", objects.toned(sample, "/Filter/JXLDecode"), layered},
		{"also in an annotation", fullPage, "/Annots[<</AP<</N " + form("/In Do") + ">>>>]", toned, layered},

		{"empty", "", "", toned, notAScan},
		{"text", inBody, "", toned, notAScan},
		{"a small figure", "56 0 0 36 8 8 cm /A Do", "/MediaBox[0 0 144 96]", toned, notAScan},
		{"a large figure with a caption", "q 56 0 0 36 8 8 cm /A Do Q " + inMargin, "", toned, notAScan},
		{"a coarse background", fullPage, "", objects.toned(hopfield.NewPattern(8, 8), ""), notAScan},
		{"a form that draws itself", "/A Do", "", objects.stream("/Subtype/Form", []byte("/A Do /A Do")), notAScan},
	} {
		d := objects
		d.objects = slices.Clone(d.objects)
		d.page(c.content, c.entries, c.a, stencil)
		document := open(t, d.bytes(), "")
		scans, untouched, err := document.Scans()
		counts := [3]int{len(scans), len(untouched.Layered), len(untouched.NotScans)}
		got := map[[3]int]string{{1, 0, 0}: stamped, {0, 1, 0}: layered, {0, 0, 1}: notAScan}[counts]
		if got == stamped && document.pages[0].bare {
			got = bare
		}
		if err != nil || got != c.want {
			t.Errorf("%s: got %q and the error %v, want %q", c.name, got, err, c.want)
		}
	}
}

func TestSharedImages(t *testing.T) {
	var d draft
	shared, inContents := d.toned(sample, ""), d.toned(sample, "")
	d.page(fullPage, "", inContents)
	d.page(fullPage, "", shared)
	d.page(fullPage, "/Rotate 180", shared)
	d.page("9 0 0 6 30 20 cm /A Do", "", inContents)
	scans, untouched, err := open(t, d.bytes(), "").Scans()
	if err != nil || len(scans) != 1 || scans[0].Number != 2 || fmt.Sprint(untouched) != "{[4] [1]}" {
		t.Errorf("got %d scans, %+v and the error %v", len(scans), untouched, err)
	}
}

// turnedPages returns sample placed in each of eight ways, on pages of each rotation.
func turnedPages() []byte {
	var d draft
	scan := d.fax(sample, grey1)
	for _, m := range []string{
		"96 0 0 64 0 0", "-96 0 0 64 96 0", "96 0 0 -64 0 64", "-96 0 0 -64 96 64",
		"0 96 64 0 0 0", "0 -96 64 0 0 96", "0 96 -64 0 64 0", "0 -96 -64 0 64 96",
	} {
		size := map[bool]string{false: "96 64", true: "64 96"}[m[0] == '0']
		for _, rotation := range []int{0, 90, 180, -90} {
			d.page(m+" cm /A Do", fmt.Sprintf("/MediaBox[0 0 %s]/Rotate %d", size, rotation), scan)
			scan = d.fax(sample, grey1)
		}
	}
	return d.bytes()
}

func TestPagesAreUprightAsPopplerShowsThem(t *testing.T) {
	file := turnedPages()
	// Poppler smooths a page that it draws at 1:1, so this takes the middle of 5 by 5 pixels.
	shown, err := netpbm.Read(raster.InMemory(pagetest.Run(t, file, "pdftoppm", "-gray", "-r", "360")))
	if err != nil {
		t.Fatal(err)
	}
	for i, page := range open(t, file, "").Pages() {
		got, large := upright(t, page), upright(t, shown[i])
		want := hopfield.NewPattern(large.Width()/5, large.Height()/5)
		for y := range want.Height() {
			for x := range want.Width() {
				want.Set(x, y, large.Ink(5*x+2, 5*y+2))
			}
		}
		if !got.Equal(want) {
			t.Errorf("page %d, taken for orientation %d, differs", i+1, page.Orientation)
		}
	}
}

func TestResolution(t *testing.T) {
	for entries, want := range map[string]raster.Resolution{"": {X: 96, Y: 96}, "/UserUnit 1.5": {X: 64, Y: 64}} {
		var d draft
		d.page("71.9 0 0 48.1 0 0 cm /A Do", entries, d.toned(sample, ""))
		if got := open(t, d.bytes(), "").Pages()[0].Resolution; got != want {
			t.Errorf("%q: got %v, want %v", entries, got, want)
		}
	}
}

func TestOtherPagesAreDrawn(t *testing.T) {
	needPDFium(t)
	const box = "18 12 36 24 re f"
	var d draft
	scan, other := d.fax(sample, grey1), d.stream("/Subtype/Image/Width 96/Height 64"+grey8+"/Filter/JPXDecode",
		[]byte("garbled"))
	d.page(fullPage+box, "", scan, other)
	d.page(fullPage, "/Annots[<</Subtype/Widget/FT/Tx/F 4/Rect[0 0 72 48]/AP<</N "+
		d.stream("/Subtype/Form/BBox[0 0 72 48]", []byte(box))+">>>>]", scan)
	d.page(fullPage, "/CropBox[0 0 36 48]/Rotate 180", scan)
	d.page("BT /F 40 Tf 10 10 Td (H) Tj ET", "/Rotate 90")
	d.page(fullPage+box, "", other)
	d.page("", "/Annots["+d.add("<</Subtype/Widget/FT/Tx/T(name)/V(H)/DA(/Helv 40 Tf 0 g)/F 4/Rect[0 0 72 48]>>")+"]")
	d.catalog = "/AcroForm<</NeedAppearances true/Fields[]>>"
	pages := open(t, d.bytes(), "").Pages()

	redacted := sample.Clone()
	for y := 16; y < 48; y++ {
		for x := 24; x < 72; x++ {
			redacted.Set(x, y, true)
		}
	}
	for i, want := range []*hopfield.Pattern{redacted, redacted,
		raster.Orientation(3).Upright(sample.Crop(image.Rect(0, 0, 48, 64)))} {
		if got := upright(t, pages[i]); !got.Equal(want) || pages[i].Resolution.X != 96 {
			t.Errorf("page %d, at %v:\n%v", i+1, pages[i].Resolution, got)
		}
	}
	for i, size := range map[int]image.Point{3: {200, 300}, 5: {300, 200}} {
		if text := upright(t, pages[i]); text.Size() != size || text.InkCount() < 3000 || text.InkCount() > 6000 {
			t.Errorf("page %d, of one letter, has the size %v and %d pixels of ink", i+1, text.Size(), text.InkCount())
		}
	}
	if _, err := pages[4].Decode(); err == nil {
		t.Error("a page was drawn without its damaged image")
	}
}

func TestDamagedFiles(t *testing.T) {
	var d draft
	d.page(fullPage, "", d.toned(sample, ""))
	file := d.bytes()
	for n := 8; n < len(file)-len("\n%%EOF\n")-4; n += 37 {
		if _, err := Open(raster.InMemory(file[:n]), ""); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Fatalf("cut to %d bytes: got the error %v", n, err)
		}
	}
	for name, damaged := range map[string][]byte{
		"a cut update":   append(bytes.Clone(file), "9 0 obj\n<<"...),
		"a missing part": append(bytes.Clone(file[:1000]), file[1100:]...),
		"a lost page":    bytes.Replace(file, []byte("/Kids[3"), []byte("/Kids[9"), 1),
		"a loop":         bytes.Replace(file, []byte("/Kids[3"), []byte("/Kids[4"), 1),
	} {
		if _, err := Open(raster.InMemory(damaged), ""); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func FuzzRead(f *testing.F) {
	var d draft
	d.page(fullPage+"BT 3 Tr (a) Tj ET", "", d.fax(hopfield.NewPattern(96, 64), grey1))
	d.page("0.1 0 0 0.1 0 0 cm /A Do", "/MediaBox[0 0 0.1 0.1]", d.image(image.Pt(4, 2),
		"/ColorSpace[/Indexed/DeviceGray 1<00ff>]/BitsPerComponent 8/Filter/RunLengthDecode", []byte("\xf9\x01")))
	f.Add(d.bytes())
	f.Fuzz(func(t *testing.T, file []byte) {
		d, err := Open(raster.InMemory(file), "")
		if err != nil {
			return
		}
		d.Pages()
		scans, _, _ := d.Scans()
		var out bytes.Buffer
		w := d.NewRewriter(&out)
		for _, scan := range scans {
			if scan.Memory > 1<<20 { // which also leaves out PDFium
				continue
			}
			if _, err := scan.Decode(); err == nil {
				_ = w.Replace(scan, sample) // Close reports an error too
			}
		}
		if w.Close("") == nil && len(open(t, out.Bytes(), "").pages) != len(d.pages) {
			t.Error("the copy has another number of pages")
		}
	})
}
