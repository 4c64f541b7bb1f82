package imageio

import (
	"bytes"
	"image/gif"
	"testing"

	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// FuzzSniff also covers the WebP chunks and GIF frames that are read here. The
// other formats have targets in their own packages.
func FuzzSniff(f *testing.F) {
	var file bytes.Buffer
	if err := gif.Encode(&file, pagetest.Random(9, 5, 0.5), nil); err != nil {
		f.Fatal(err)
	}
	pagetest.Fuzz(f, func(src *raster.Source) ([]raster.Page, error) {
		head, _ := src.Head(SniffLen)
		switch format, err := Sniff(head); {
		case err != nil:
			return nil, err
		case format == GIF:
			return readGIF(src)
		}
		return readWebP(src)
	}, file.Bytes(), []byte(pagetest.WebP("EXIF", pagetest.EXIF(6))), []byte(pagetest.WebP("XMP ", "tiff:Orientation='3'")), []byte("%PDF-1.7"))
}
