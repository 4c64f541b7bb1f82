package imageio

import (
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

func TestPanicBecomesTheFilesError(t *testing.T) {
	r := &Reader{format: GIF, pages: []raster.Page{{Decode: func() (raster.Pixels, error) {
		panic("index out of range")
	}}}}
	if _, err := r.Page(0); err == nil ||
		!strings.Contains(err.Error(), "damaged GIF file (its decoder failed: index out of range)") {
		t.Errorf("got error %v", err)
	}
}
