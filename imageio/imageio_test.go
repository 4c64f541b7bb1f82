package imageio_test

import (
	"bytes"
	"image"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
)

var (
	writable   = []imageio.Format{imageio.PNG, imageio.TIFF, imageio.PBM}
	binarizers = []imageio.Binarizer{imageio.Auto, imageio.Otsu, imageio.Sauvola, imageio.Dither, imageio.Level(128)}
	midGrey    = imageio.Options{Binarize: imageio.Level(128)}
)

func save(tb testing.TB, file []byte) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "image")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func encode(tb testing.TB, format imageio.Format, pages ...imageio.Page) []byte {
	tb.Helper()
	var file bytes.Buffer
	if err := imageio.Encode(&file, format, pages...); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

// encodeWith returns the file that another package's encoder makes of img.
func encodeWith(tb testing.TB, encode func(io.Writer, image.Image) error, img image.Image) string {
	tb.Helper()
	var file bytes.Buffer
	if err := encode(&file, img); err != nil {
		tb.Fatal(err)
	}
	return file.String()
}

// pagesOf reads every page, and checks each against its header.
func pagesOf(t *testing.T, file []byte, options imageio.Options) []imageio.Page {
	t.Helper()
	r, err := imageio.NewReader(bytes.NewReader(file), options)
	if err != nil {
		t.Fatal(err)
	}
	pages := make([]imageio.Page, r.Len())
	for i := range pages {
		if pages[i], err = r.Page(i); err != nil {
			t.Fatal(err)
		}
		if h := r.Header(i); h.Size != pages[i].Pattern.Size() || h.Resolution != pages[i].Resolution {
			t.Errorf("page %d: header %+v does not describe %v at %v",
				i, h, pages[i].Pattern.Size(), pages[i].Resolution)
		}
	}
	return pages
}

func expectPattern(t *testing.T, got, want *hopfield.Pattern) {
	t.Helper()
	switch {
	case got.Equal(want):
	case want.Len() <= 400:
		t.Errorf("got\n%v\nwant\n%v", got, want)
	case got.Size() != want.Size():
		t.Errorf("got size %v, want %v", got.Size(), want.Size())
	default:
		t.Errorf("%d pixels of %v differ", got.Distance(want), want.Size())
	}
}
