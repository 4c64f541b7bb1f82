package pdf

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pdf/object"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// book has four kinds of scan, a page of text, and much that is not a page.
func book() draft {
	var d draft
	d.page(fullPage+"BT 3 Tr /F 6 Tf 9 9 Td (recognized) Tj ET", "",
		d.toned(sample, "/StructParent 7/Note(secret \\(note\\))"))
	d.page(fullPage, "", d.fax(sample, "/ImageMask true"))
	inverse := sample.Clone()
	inverse.Invert()
	d.page(fullPage, "", d.fax(inverse, grey1+"/Decode[1 0]"))
	d.page(fullPage, "", d.image(sample.Size(), grey8+"/Filter/FlateDecode",
		[]byte(deflated(string(tinted(sample).Pix)))))
	field := d.add("<</Subtype/Widget/FT/Sig/T(unsigned)/Rect[0 0 9 9]/F 2>>")
	d.page("BT /F 6 Tf 9 9 Td (typeset) Tj ET",
		"/Annots["+field+"<</Subtype/Link/Rect[0 0 9 9]/Dest["+d.pages[0]+"/Fit]>>]")
	d.catalog = "/AcroForm<</Fields[" + field + "]>>/Outlines " + d.add("<</Type/Outlines/Count 0>>") +
		"/Private " + d.add("[ 1.50 /A#42 %% a comment\n%s ]",
		d.stream("/Unknown true", []byte("\x00endstream inside")))
	d.trailer = "/Info " + d.add("<</Title<feff00c9>/Author(Ren\\351e)/CreationDate(D:19990203040506+01'00')>>")
	return d
}

func checkBook(t *testing.T, file []byte, password string) {
	t.Helper()
	d := open(t, file, password)
	for i, page := range d.Pages()[:4] {
		if !upright(t, page).Equal(flipped(sample)) || d.pages[i].scan.codec.Name != "CCITTFaxDecode" {
			t.Errorf("page %d does not hold the new pixels in Group 4", i+1)
		}
	}
	if got, want := d.metadata(), (raster.Metadata{DocumentName: "É", Artist: "Renée",
		DateTime: "1999:02:03 04:05:06"}); got != want {
		t.Errorf("got the metadata %+v, want %+v", got, want)
	}
	if got := d.pages[0].scan.stream.Dict["Note"]; got != object.String("secret (note)") || !d.pages[1].scan.stencil {
		t.Errorf("an image has lost its entries: %q", got)
	}
}

func TestRewritingChangesOnlyTheScans(t *testing.T) {
	d := book()
	out := rewrite(t, d.bytes(), "", flipCorner)
	checkBook(t, out, "")
	for i, text := range d.objects {
		text = fmt.Sprintf("\n%d 0 obj\n%s\n", i+1,
			strings.ReplaceAll(text, "9999 0 R", fmt.Sprint(len(d.objects)+1, " 0 R")))
		if kept := bytes.Contains(out, []byte(text)); kept == strings.Contains(text, "/Image") {
			t.Errorf("kept is %v for %.80q", kept, text)
		}
	}
	if comment, err := Comment(raster.InMemory(out)); comment != "a comment" || err != nil {
		t.Errorf("got the comment %q and the error %v", comment, err)
	}
	if !bytes.Equal(out, rewrite(t, d.bytes(), "", flipCorner)) {
		t.Error("a second run gave other bytes")
	}
	qpdf(t, out, "--check")
}

func TestUnchangedBitsKeepTheirStream(t *testing.T) {
	d := book()
	out := rewrite(t, d.bytes(), "", func(*hopfield.Pattern) {})
	for _, text := range d.objects {
		if strings.Contains(text, "/Image") && bytes.Contains(out, []byte(text)) != strings.Contains(text, "CCITT") {
			t.Errorf("%.100q is wrongly kept or replaced", text)
		}
	}
}

func TestScansAreTurnedBack(t *testing.T) {
	file := turnedPages()
	after := open(t, rewrite(t, file, "", flipCorner), "").Pages()
	for i, page := range open(t, file, "").Pages() {
		if !upright(t, after[i]).Equal(flipped(upright(t, page))) {
			t.Errorf("page %d, of orientation %d, differs", i+1, page.Orientation)
		}
	}
}

func TestFilesAsProgramsSaveThem(t *testing.T) {
	file := book().bytes()
	replace := func(old, text string) []byte { return bytes.Replace(file, []byte(old), []byte(text), 1) }
	for name, variant := range map[string][]byte{
		"after a mail header":   append([]byte("Content-Type: application/pdf\r\n\r\n"), file...),
		"padded":                append(bytes.Clone(file), make([]byte, 4000)...),
		"a table from 1":        replace("xref\n0 ", "xref\n1 "),
		"a wrong length":        replace("/Length 6144", "/Length 6000"),
		"short rows in a table": bytes.ReplaceAll(file, []byte(" n \n"), []byte(" n\n")),
	} {
		t.Run(name, func(t *testing.T) {
			out := rewrite(t, variant, "", flipCorner)
			checkBook(t, out, "")
			qpdf(t, out, "--check")
		})
	}
}

func TestAnUpdateTakesThePlaceOfWhatItReplaces(t *testing.T) {
	var d draft
	d.page(fullPage, "", d.toned(sample, ""))
	d.trailer = "/Info " + d.add("<</Title(first)>>")
	file := rewrite(t, d.bytes(), "", flipCorner)
	update := "4 0 obj<</Title(second)>>endobj\n"
	file = fmt.Appendf(file, "%sxref\n4 1\n%010d 00000 n \n"+
		"trailer<</Root 6 0 R/Info 4 0 R/Size 7/Prev %d>>\nstartxref\n%d\n%%%%EOF\n",
		update, len(file), bytes.Index(file, []byte("xref")), len(file)+len(update))
	if comment, _ := Comment(raster.InMemory(file)); comment != "" {
		t.Errorf("a file that was edited since has the comment %q", comment)
	}
	if title := open(t, rewrite(t, file, "", flipCorner), "").metadata().DocumentName; title != "second" {
		t.Errorf("got the title %q", title)
	}
}

func TestLockedAndCompressedFiles(t *testing.T) {
	const user, owner = "sésame", "owner"
	locked := func(args ...string) []string {
		return append(append([]string{"--allow-weak-crypto", "--encrypt", user, owner}, args...), "--")
	}
	for name, args := range map[string][]string{
		"object streams":        {"--object-streams=generate"},
		"linearized":            {"--linearize", "--object-streams=generate"},
		"indirect lengths":      {"--qdf"},
		"restricted":            {"--encrypt", "", owner, "128", "--use-aes=y", "--"},
		"RC4-40":                locked("40"),
		"RC4-128":               locked("128", "--use-aes=n"),
		"RC4 in a crypt filter": locked("128", "--use-aes=n", "--force-V4"),
		"AES-128": append(locked("128", "--use-aes=y", "--cleartext-metadata"),
			"--object-streams=generate"),
		"AES-256 of revision 5":   locked("256", "--force-R5"),
		"AES-256, object streams": append(locked("256"), "--object-streams=generate"),
	} {
		t.Run(name, func(t *testing.T) {
			file := qpdf(t, book().bytes(), append(args, "-")...)
			out := rewrite(t, file, user, flipCorner)
			checkBook(t, out, owner)
			qpdf(t, out, "--password="+owner, "--check")
			checkBook(t, qpdf(t, out, "--password="+owner, "--decrypt", "-"), "")
			if !bytes.Equal(out, rewrite(t, file, owner, flipCorner)) {
				t.Error("a second run gave other bytes")
			}
			for password, want := range map[string]error{"": object.ErrLocked, "wrong": object.ErrWrongPassword} {
				if args[0] != "--allow-weak-crypto" {
					want = nil
				}
				if _, err := Open(raster.InMemory(out), password); !errors.Is(err, want) {
					t.Errorf("with the password %q, got the error %v, want %v", password, err, want)
				}
			}
		})
	}
}

func TestSignedFilesAreNotRewritten(t *testing.T) {
	const signature = "<</Type/Sig/ByteRange[0 1 2 3]/Contents<00>>>"
	for _, catalog := range []string{"/Perms<</DocMDP " + signature + ">>",
		"/AcroForm<</Fields[<</Kids[<</FT/Sig/V " + signature + ">>]>>]>>"} {
		d := book()
		d.catalog = catalog
		if _, _, err := open(t, d.bytes(), "").Scans(); !errors.Is(err, ErrSigned) {
			t.Errorf("%s: got the error %v", catalog, err)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestAFailedWriteIsReported(t *testing.T) {
	if err := open(t, book().bytes(), "").NewRewriter(fullDisk{}).Close(""); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got the error %v", err)
	}
}

func encode(t testing.TB, pages ...raster.Output) (file []byte) {
	t.Helper()
	e := NewEncoder(raster.Settings{Comment: "a comment"})
	var err error
	for _, page := range pages {
		if file, err = e.AppendPage(file, page); err != nil {
			t.Fatal(err)
		}
	}
	if file, err = e.AppendEnd(file); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestEncoding(t *testing.T) {
	metadata := raster.Metadata{DocumentName: "Ωmega", DateTime: "2001:02:03 04:05:06", Copyright: "none"}
	long := pagetest.Random(20_000, 8, 0.1)
	file := encode(t,
		raster.Output{Bits: sample, Resolution: raster.Resolution{X: 204, Y: 98}, Metadata: metadata},
		raster.Output{Bits: sample},
		raster.Output{Bits: sample, Aspect: raster.Resolution{X: 2, Y: 1}},
		raster.Output{Bits: long, Resolution: raster.Resolution{X: 72, Y: 72}})
	pages := open(t, file, "").Pages()
	for i, want := range []raster.Resolution{{X: 204, Y: 98}, {X: 300, Y: 300}, {X: 300, Y: 150}, {X: 72, Y: 72}} {
		if got := upright(t, pages[i]); pages[i].Resolution != want || !got.Equal(sample) && !got.Equal(long) {
			t.Errorf("page %d: got %v pixels at %v, want %v", i+1, got.Size(), pages[i].Resolution, want)
		}
	}
	if comment, _ := Comment(raster.InMemory(file)); comment != "a comment" || pages[0].Metadata() != metadata {
		t.Errorf("got the comment %q and the metadata %+v", comment, pages[0].Metadata())
	}
	qpdf(t, file, "--check")
}

func BenchmarkRewrite(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		file := encode(b, slices.Repeat([]raster.Output{{Bits: sample}}, count)...)
		b.Run(fmt.Sprint(count, "pages"), func(b *testing.B) {
			for b.Loop() {
				rewrite(b, file, "", flipCorner)
			}
		})
	}
}
