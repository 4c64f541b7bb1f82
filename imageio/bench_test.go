package imageio_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
)

func benchmarkRead(b *testing.B, name string, file []byte) {
	path := save(b, file)
	b.Run("read/"+name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, err := imageio.ReadFile(path, imageio.Options{}); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkBilevel(b *testing.B) {
	fax, glyph := pagetest.Text(1728, 2376), pagetest.Text(105, 105)
	for _, page := range []struct {
		name    string
		pattern *hopfield.Pattern
	}{
		{"fax", fax}, {"noisy-fax", pagetest.Speckled(fax, 0.05, 1)},
		{"glyph", glyph}, {"noisy-glyph", pagetest.Speckled(glyph, 0.2, 1)},
	} {
		for _, format := range writable {
			name := format.String() + "/" + page.name
			benchmarkRead(b, name, encode(b, format, imageio.Page{Pattern: page.pattern}))
			b.Run("write/"+name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := imageio.Encode(io.Discard, format, imageio.Page{Pattern: page.pattern}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// scannedA4 returns grainy text at 600 dpi.
func scannedA4() *image.Gray {
	random := rand.New(rand.NewPCG(1, 2))
	return pagetest.Paint(pagetest.Text(4960, 7016), func(_, _ int, ink bool) float64 {
		if ink {
			return 40 + 3*random.NormFloat64()
		}
		return 230 + 3*random.NormFloat64()
	})
}

func BenchmarkBinarize(b *testing.B) {
	page := scannedA4()
	for _, method := range binarizers {
		b.Run(method.String(), func(b *testing.B) {
			b.SetBytes(int64(len(page.Pix)))
			for b.Loop() {
				if _, err := imageio.FromImage(page, imageio.Options{Binarize: method}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkGrey(b *testing.B) {
	page := scannedA4()
	for name, encode := range map[string]func(io.Writer) error{
		"png":  func(w io.Writer) error { return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, page) },
		"jpeg": func(w io.Writer) error { return jpeg.Encode(w, page, nil) },
		"tiff": func(w io.Writer) error { return tiff.Encode(w, page, nil) },
		"bmp":  func(w io.Writer) error { return bmp.Encode(w, page) },
	} {
		var file bytes.Buffer
		if err := encode(&file); err != nil {
			b.Fatal(err)
		}
		benchmarkRead(b, name, file.Bytes())
	}
}
