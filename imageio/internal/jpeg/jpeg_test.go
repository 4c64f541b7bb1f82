package jpeg

import (
	"bytes"
	"errors"
	stdjpeg "image/jpeg"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// withSegments returns a small colour JPEG file that starts with the segments.
func withSegments(tb testing.TB, segments string) []byte {
	var file bytes.Buffer
	if err := stdjpeg.Encode(&file, pagetest.Random(32, 16, 0.5), &stdjpeg.Options{Quality: 5}); err != nil {
		tb.Fatal(err)
	}
	return append([]byte("\xff\xd8"+segments), file.Bytes()[2:]...)
}

func xmp(body string) string { return pagetest.Segment(app1, "http://ns.adobe.com/xap/1.0/\x00"+body) }

func exif(orientation byte) string {
	return pagetest.Segment(app1, "Exif\x00\x00"+pagetest.EXIF(orientation))
}

func jfif(density string) string {
	return pagetest.Segment(app0, "JFIF\x00\x01\x01"+density+"\x00\x00")
}

var cases = []struct {
	name, segments string
	orientation    raster.Orientation
	resolution     raster.Resolution
}{
	{name: "EXIF after XMP", segments: xmp("<x/>") + exif(6), orientation: 6},
	{name: "EXIF outranks XMP", segments: xmp(`tiff:Orientation="6"`) + exif(0), orientation: 1},
	{name: "XMP alone", segments: xmp("<tiff:Orientation>8</tiff:Orientation>"), orientation: 8},
	{name: "padding", segments: "\xff\xff" + exif(3) + "\x00", orientation: 3},
	{name: "damaged EXIF", segments: pagetest.Segment(app1, "Exif\x00\x00MM\x00*\xff\xff\xff\xff")},
	{name: "per inch", segments: jfif("\x01\x00\xcc\x00\x62"), resolution: raster.Resolution{X: 204, Y: 98}},
	{name: "per centimetre", segments: jfif("\x02\x00\x76\x00\x76"), resolution: raster.Resolution{X: 300, Y: 300}},
	{name: "aspect alone", segments: jfif("\x00\x00\x01\x00\x01")},
}

func TestMetadata(t *testing.T) {
	for _, c := range cases {
		if page, _ := pagetest.Decode(t, Read, withSegments(t, c.segments)); page.Orientation != c.orientation || page.Resolution != c.resolution {
			t.Errorf("%s: got %v and %v, want %v and %v", c.name, page.Orientation, page.Resolution, c.orientation, c.resolution)
		}
	}
}

// The file is an even grey, 16x16 with halved chroma: a scan of DC values, then
// one of luma with a restart marker after each of its four blocks.
func TestProgressiveWithRestartsIsExplained(t *testing.T) {
	oneCode := "\x01" + strings.Repeat("\x00", 16)
	file := "\xff\xd8" + pagetest.Segment(0xdb, "\x00"+strings.Repeat("\x01", 64)) +
		pagetest.Segment(progressiveFrame, "\x08\x00\x10\x00\x10\x03\x01\x22\x00\x02\x11\x00\x03\x11\x00") +
		pagetest.Segment(0xc4, "\x00"+oneCode+"\x10"+oneCode) + pagetest.Segment(restartInterval, "\x00\x01") +
		pagetest.Segment(startOfScan, "\x03\x01\x00\x02\x00\x03\x00\x00\x00\x00") + "\x03" +
		pagetest.Segment(startOfScan, "\x01\x01\x00\x01\x3f\x00") + "\x7f\xff\xd0\x7f\xff\xd1\x7f\xff\xd2\x7f\xff\xd9"
	pages, err := Read(raster.InMemory([]byte(file)))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := pages[0].Decode(); !errors.Is(err, raster.ErrUnsupported) || !strings.Contains(err.Error(), "restart markers") {
		t.Errorf("got error %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(withSegments(f, c.segments))
	}
	pagetest.Fuzz(f, Read)
}
