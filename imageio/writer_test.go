package imageio_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
)

func TestRoundTrip(t *testing.T) {
	resolutions := []imageio.Resolution{{}, {X: 204, Y: 98}, {X: 300, Y: 300}, {X: 72, Y: 2400}}
	for _, format := range writable {
		for width := 1; width < 140; width++ {
			want := imageio.Page{
				Pattern: pagetest.Random(width, 5, 0.4), Resolution: resolutions[width%len(resolutions)],
			}
			got := pagesOf(t, encode(t, format, want), imageio.Options{})[0]
			expectPattern(t, got.Pattern, want.Pattern)
			if format != imageio.PBM && got.Resolution != want.Resolution {
				t.Errorf("%v: got %v, want %v", format, got.Resolution, want.Resolution)
			}
		}
	}
}

func TestEveryPageComesBack(t *testing.T) {
	var want []imageio.Page
	var stream []byte
	for i := 1; i <= 5; i++ {
		want = append(want, imageio.Page{
			Pattern: pagetest.Random(30*i, 9-i, 0.3), Resolution: imageio.Resolution{X: 204.5, Y: 98 * float64(i)},
		})
		stream = append(stream, encode(t, imageio.PBM, want[i-1])...)
	}
	samePattern := func(a, b imageio.Page) bool { return a.Pattern.Equal(b.Pattern) }
	same := func(a, b imageio.Page) bool { return samePattern(a, b) && a.Resolution == b.Resolution }
	if !slices.EqualFunc(pagesOf(t, encode(t, imageio.TIFF, want...), imageio.Options{}), want, same) {
		t.Error("the TIFF pages differ")
	}
	if !slices.EqualFunc(pagesOf(t, stream, imageio.Options{}), want, samePattern) {
		t.Error("the PBM pages differ")
	}
	if _, err := imageio.Decode(bytes.NewReader(stream), imageio.Options{}); err == nil {
		t.Error("Decode dropped four pages without an error")
	}
}

func TestWriterErrors(t *testing.T) {
	page := imageio.Page{Pattern: hopfield.NewPattern(1, 1)}
	for name, err := range map[string]error{
		"two pages in a PNG": imageio.Encode(io.Discard, imageio.PNG, page, page),
		"JPEG":               imageio.Encode(io.Discard, imageio.JPEG, page),
		"no page":            imageio.Encode(io.Discard, imageio.TIFF),
		"an empty page":      imageio.Encode(io.Discard, imageio.PBM, imageio.Page{Pattern: hopfield.NewPattern(0, 3)}),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	full := errors.New("disk full")
	r, w := io.Pipe()
	_ = r.CloseWithError(full)
	if err := imageio.Encode(w, imageio.TIFF, page); !errors.Is(err, full) {
		t.Errorf("a failed write: got error %v", err)
	}
}

func TestCommentIsReadFromTheHeadAlone(t *testing.T) {
	page := imageio.Page{Pattern: pagetest.Random(300, 200, 0.5), Metadata: imageio.Metadata{Description: "Box 12"}}
	for _, format := range writable {
		for _, want := range []string{"", "four", "made by # us", strings.Repeat("x", imageio.MaxComment)} {
			var buffer bytes.Buffer
			w := imageio.NewWriter(&buffer, format)
			w.Comment = want
			if err := errors.Join(w.Write(page), w.Close()); err != nil {
				t.Fatal(err)
			}
			file := buffer.Bytes()
			got := pagesOf(t, file, imageio.Options{})[0]
			expectPattern(t, got.Pattern, page.Pattern)
			if format != imageio.PBM && got.Metadata != page.Metadata {
				t.Errorf("%v: the comment displaced the description: %+v", format, got.Metadata)
			}
			for size := range int64(imageio.SniffLen + 1) {
				got, err := imageio.ReadComment(bytes.NewReader(file), size)
				if err != nil || got != want && (got != "" || size == imageio.SniffLen) {
					t.Fatalf("%v cut to %d bytes: got %q and error %v, want %q", format, size, got, err, want)
				}
			}
		}
	}
	for _, comment := range []string{"abc", "two\nlines", "café", strings.Repeat("x", imageio.MaxComment+1)} {
		w := imageio.NewWriter(io.Discard, imageio.PBM)
		if w.Comment = comment; w.Write(page) == nil {
			t.Errorf("%q was taken as a comment", comment)
		}
	}
}

func TestAspectAndTextComeBack(t *testing.T) {
	want := imageio.Page{
		Pattern: pagetest.Random(9, 5, 0.5),
		Aspect:  imageio.Resolution{X: 204, Y: 98},
		Metadata: imageio.Metadata{
			DocumentName: "A1", Description: "Minutes\nof 1923", DateTime: "2001:02:03 04:05:06",
			Artist: "Zoë 頁", Copyright: "Town archive",
		},
	}
	for _, format := range []imageio.Format{imageio.PNG, imageio.TIFF} {
		got := pagesOf(t, encode(t, format, want), imageio.Options{})[0]
		if got.Aspect != want.Aspect || got.Resolution != (imageio.Resolution{}) || got.Metadata != want.Metadata {
			t.Errorf("%v: got %v, %v and %+v", format, got.Aspect, got.Resolution, got.Metadata)
		}
	}
	listing := string(pagetest.Run(t, nil, "tiffinfo", save(t, encode(t, imageio.TIFF, want))))
	for _, line := range []string{
		"204, 98 (unitless)", "DocumentName: A1", "Artist: Zoë 頁", "Copyright: Town archive",
	} {
		if !strings.Contains(listing, line) {
			t.Errorf("libtiff does not show %q in\n%s", line, listing)
		}
	}
}
