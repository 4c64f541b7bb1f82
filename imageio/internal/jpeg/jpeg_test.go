package jpeg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	stdjpeg "image/jpeg"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/imageio/internal/dct"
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

func xmp(body string) string {
	return pagetest.Segment(dct.App1, "http://ns.adobe.com/xap/1.0/\x00"+body)
}

func exif(orientation byte) string {
	return pagetest.Segment(dct.App1, "Exif\x00\x00"+pagetest.EXIF(orientation))
}

func jfif(density string) string {
	return pagetest.Segment(dct.App0, "JFIF\x00\x01\x01"+density+"\x00\x00")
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
	{name: "damaged EXIF", segments: pagetest.Segment(dct.App1, "Exif\x00\x00MM\x00*\xff\xff\xff\xff")},
	{name: "per inch", segments: jfif("\x01\x00\xcc\x00\x62"), resolution: raster.Resolution{X: 204, Y: 98}},
	{name: "per centimetre", segments: jfif("\x02\x00\x76\x00\x76"), resolution: raster.Resolution{X: 300, Y: 300}},
	{name: "aspect alone", segments: jfif("\x00\x00\x01\x00\x01")},
}

func TestMetadata(t *testing.T) {
	for _, c := range cases {
		if page, _ := pagetest.Decode(t, Read, withSegments(t, c.segments)); page.Orientation != c.orientation ||
			page.Resolution != c.resolution {
			t.Errorf("%s: got %v and %v, want %v and %v",
				c.name, page.Orientation, page.Resolution, c.orientation, c.resolution)
		}
	}
}

// photo returns a PPM file with edges, gradients and grain in every channel.
func photo(width, height int) []byte {
	file, random := fmt.Appendf(nil, "P6 %d %d 255\n", width, height), rand.New(rand.NewPCG(1, 1))
	for i := range width * height {
		x, y := i%width, i/width
		edge := (x/11 + y/7) % 2 * 100
		if x > width/2 && y > height/2 {
			file = append(file, 200, 180, 90) // flat blocks have paths of their own
			continue
		}
		file = append(file, byte(edge+x+random.IntN(40)), byte(edge+y+random.IntN(20)), byte(220-edge-random.IntN(9)))
	}
	return file
}

func decode(file []byte) (raster.Pixels, error) {
	pages, err := Read(raster.InMemory(file))
	if err != nil {
		return raster.Pixels{}, err
	}
	return pages[0].Decode()
}

// furthest returns the greatest difference in luma or chroma.
func furthest(t *testing.T, got, want raster.Pixels) (most int) {
	t.Helper()
	if got.Size() != want.Size() {
		t.Fatalf("got size %v, want %v", got.Size(), want.Size())
	}
	at := func(p raster.Pixels, x, y int) [3]int {
		colour := [3]int{int(p.Grey.GrayAt(x, y).Y), raster.Neutral, raster.Neutral}
		if c := p.Chroma; c != nil {
			i := y/c.Step.Y*c.Stride + x/c.Step.X
			colour[1], colour[2] = int(c.Cb[i]), int(c.Cr[i])
		}
		return colour
	}
	for i := range got.Grey.Pix {
		x, y := i%got.Size().X, i/got.Size().X
		for channel, a := range at(got, x, y) {
			b := at(want, x, y)[channel]
			most = max(most, a-b, b-a)
		}
	}
	return most
}

func TestAgreesWithStandardLibrary(t *testing.T) {
	for _, options := range []string{
		"-quality 100 -sample 1x1", "-quality 2 -baseline", "-quality 2", "-grayscale -optimize",
		"-grayscale -sample 2x2 -progressive",
		"-sample 2x1", "-sample 1x2 -restart 1", "-sample 4x1 -progressive", "-progressive -quality 95 -sample 1x1",
		"-rgb", "-rgb -progressive",
	} {
		for _, size := range []image.Point{{1, 1}, {64, 32}, {101, 75}} {
			file := pagetest.JPEG(t, photo(size.X, size.Y), options)
			want, err := stdjpeg.Decode(bytes.NewReader(file))
			if err != nil {
				t.Fatal(err)
			}
			got, err := decode(file)
			if err != nil {
				t.Fatalf("%s, %v: %v", options, size, err)
			}
			if most := furthest(t, got, raster.FromImage(want)); most > 1 {
				t.Errorf("%s, %v: samples differ by up to %d", options, size, most)
			}
		}
	}
}

// The same coefficients give the same pixels, however the scans are arranged.
func TestEveryArrangementOfScans(t *testing.T) {
	scans := filepath.Join(t.TempDir(), "scans")
	if err := os.WriteFile(scans, []byte("0; 1 2;"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, sampling := range []string{"2x2", "3x1", "1x1,2x2,2x1", "2x2,2x1,1x1"} {
		encode := func(options ...string) []byte {
			return pagetest.JPEG(t, photo(101, 75), append(options, "-sample "+sampling)...)
		}
		want, err := decode(encode())
		if err != nil {
			t.Fatal(err)
		}
		expectAsLibjpeg(t, encode())
		for _, options := range [][]string{
			{"-scans " + scans}, {"-scans " + scans, "-restart 1"}, {"-progressive", "-restart 1"}, {"-restart 3B"},
		} {
			if got, err := decode(encode(options...)); err != nil || furthest(t, got, want) != 0 {
				t.Errorf("%s, %v: pixels differ, or error %v", sampling, options, err)
			}
		}
	}
}

func expectAsLibjpeg(t *testing.T, file []byte) {
	t.Helper()
	m, err := new(dct.Decoder).Decode(file, 75)
	if err != nil {
		t.Fatal(err)
	}
	row, want := make([]byte, 3*m.Size.X), pagetest.Run(t, file, "djpeg", "-nosmooth")
	want = want[len(want)-len(row)*m.Size.Y:]
	for y := range m.Size.Y {
		m.Row(row, y)
		dct.ToRGB(row, 3)
		for i, got := range row {
			if want := want[y*len(row)+i]; max(got, want)-min(got, want) > 2 {
				t.Fatalf("row %d, sample %d is %d, and %d in libjpeg", y, i, got, want)
			}
		}
	}
}

// The files are an even colour, which the standard library also decodes.
func TestAdobeCMYK(t *testing.T) {
	for _, transform := range []byte{0, 2} {
		file := dct.AppendSegment([]byte("\xff\xd8"), 0xee,
			append([]byte("Adobe\x00\x64\x00\x00\x00\x00"), transform)...)
		file = dct.AppendSegment(file, dct.QuantTables, append([]byte{0}, bytes.Repeat([]byte{200}, 64)...)...)
		file = dct.AppendSegment(file, dct.BaselineFrame, 8, 0, 8, 0, 8, 4, 1, 0x11, 0, 2, 0x11, 0, 3, 0x11,
			0, 4, 0x11, 0)
		oneCode := "\x01" + strings.Repeat("\x00", 15)
		file = dct.AppendSegment(file, dct.HuffmanTables, []byte("\x00"+oneCode+"\x02\x10"+oneCode+"\x00")...)
		file = dct.AppendSegment(file, dct.StartOfScan, 4, 1, 0, 2, 0, 3, 0, 4, 0, 0, 63, 0)
		file = append(file, 0b0010_0100, 0b0010_0110, 0xff, dct.EndOfImage) // four DC values of two bits
		want, err := stdjpeg.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := decode(file); err != nil || furthest(t, got, raster.FromImage(want)) > 1 {
			t.Errorf("transform %d: pixels differ, or error %v", transform, err)
		}
	}
}

func TestHeightAfterTheFirstScan(t *testing.T) {
	for _, option := range []string{"-optimize", "-restart 1", "-progressive"} {
		file := pagetest.JPEG(t, photo(40, 75), option)
		want, _ := decode(file)
		var s dct.Segment
		var height int64
		for s.Marker != dct.StartOfScan {
			if s, _ = dct.NextSegment(raster.InMemory(file), s.End); s.IsFrame() {
				height = s.End - int64(len(s.Body)) + 1
			}
		}
		next, _ := dct.NextSegment(raster.InMemory(file), s.End)
		end := bytes.LastIndex(file[:next.End-int64(len(next.Body))], []byte{0xff, next.Marker})
		file = slices.Insert(file, end, dct.AppendSegment(nil, dct.NumberOfLines, 0, 75)...)
		for _, declared := range []uint16{0, 75, 4200, 65535} {
			binary.BigEndian.PutUint16(file[height:], declared)
			if got, err := decode(file); err != nil || furthest(t, got, want) != 0 {
				t.Errorf("%s, height %d: pixels differ, or error %v", option, declared, err)
			}
		}
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	for option, needless := range map[string]int{"-optimize": 2, "-restart 1B": 2, "-progressive": 0} {
		file := pagetest.JPEG(t, photo(40, 20), option)
		for n := range len(file) - needless {
			if _, err := decode(file[:n]); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Fatalf("%s, %d of %d bytes: got error %v", option, n, len(file), err)
			}
		}
		if needless == 0 {
			continue
		}
		if _, err := decode(append(file[:len(file)-20:len(file)-20], 0xff, dct.EndOfImage)); err == nil {
			t.Errorf("%s: a cut file with a closing marker was read", option)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(withSegments(f, c.segments))
	}
	f.Add(pagetest.JPEG(f, photo(20, 20), "-progressive", "-restart 1"))
	pagetest.Fuzz(f, Read)
}
