package imageio_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
)

// mixedPDF returns a file of three pages. The first is too coarse to be a scan.
func mixedPDF(t *testing.T) []byte {
	t.Helper()
	var file bytes.Buffer
	scan := imageio.Page{Pattern: pagetest.Random(70, 40, 0.2), Resolution: imageio.Resolution{X: 200, Y: 100}}
	coarse := imageio.Page{Pattern: scan.Pattern, Resolution: imageio.Resolution{X: 10, Y: 10}}
	coarse.Metadata.Artist = "someone"
	if err := imageio.Encode(&file, imageio.PDF, coarse, scan, scan); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func readPDF(t *testing.T, file []byte, scans bool) *imageio.Reader {
	t.Helper()
	r, err := imageio.NewReader(bytes.NewReader(file), imageio.Options{Scans: scans})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestRewriterReplacesScansInOrder(t *testing.T) {
	r := readPDF(t, mixedPDF(t), true)
	if r.Len() != 2 || r.Number(0) != 2 || !slices.Equal(r.Untouched().NotScans, []int{1}) {
		t.Fatalf("got %d scans from page %d, and %+v", r.Len(), r.Number(0), r.Untouched())
	}
	var out bytes.Buffer
	w, replacement := imageio.NewRewriter(&out, r), pagetest.Random(140, 80, 0.1)
	w.Comment = "a comment"
	if err := errors.Join(w.Write(imageio.Page{Pattern: replacement}), w.Write(imageio.Page{}), w.Close()); err != nil {
		t.Fatal(err)
	}
	after := readPDF(t, out.Bytes(), false)
	second, secondErr := after.Page(1)
	third, thirdErr := after.Page(2)
	if err := errors.Join(secondErr, thirdErr); err != nil {
		t.Fatal(err)
	}
	if !second.Pattern.Equal(replacement) || second.Resolution != (imageio.Resolution{X: 400, Y: 200}) {
		t.Errorf("the replaced page has %v pixels at %v", second.Pattern.Size(), second.Resolution)
	}
	if !third.Pattern.Equal(pagetest.Random(70, 40, 0.2)) {
		t.Error("a scan that was given no pattern has changed")
	}
	if comment, err := imageio.ReadComment(bytes.NewReader(out.Bytes()), int64(out.Len())); comment != w.Comment {
		t.Errorf("got the comment %q and the error %v", comment, err)
	}
}

func TestRewriterErrors(t *testing.T) {
	file, page := mixedPDF(t), imageio.Page{Pattern: pagetest.Random(8, 8, 0.5)}
	scans := func(dst io.Writer) *imageio.Rewriter { return imageio.NewRewriter(dst, readPDF(t, file, true)) }
	full := scans(io.Discard)
	_, closed := io.Pipe()
	closed.Close()
	// The information dictionary is read only when it is copied.
	garbled := readPDF(t, bytes.Replace(file, []byte("\n3 0 obj"), []byte("\n3 0 ???"), 1), true)
	for name, c := range map[string]struct{ got, want error }{
		"no reader":      {imageio.NewRewriter(io.Discard, nil).Close(), imageio.ErrInvalid},
		"not for scans":  {imageio.NewRewriter(io.Discard, readPDF(t, file, false)).Write(page), imageio.ErrInvalid},
		"no pixels":      {scans(io.Discard).Write(imageio.Page{Pattern: pagetest.Random(0, 0, 0)}), imageio.ErrInvalid},
		"too many pages": {errors.Join(full.Write(page), full.Write(page), full.Write(page)), imageio.ErrManyPages},
		"a failed write": {scans(closed).Close(), io.ErrClosedPipe},
		"damage":         {imageio.NewRewriter(io.Discard, garbled).Close(), imageio.ErrDamaged},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("%s: got the error %v, want %v", name, c.got, c.want)
		}
	}
}
