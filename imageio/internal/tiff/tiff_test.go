package tiff

import (
	"bytes"
	"compress/lzw"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"image"
	"image/jpeg"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/fax"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

type fields map[tag][]uint16

// A testPage is 2x1 at 8 bits in one strip, unless its fields say otherwise.
// Strip offsets count from the start of its data.
type testPage struct {
	fields fields
	data   string
}

func build(pages ...testPage) []byte {
	order, file := binary.LittleEndian, []byte("II*\x00")
	for _, page := range pages {
		pointer := len(file)
		file = append(file, end+page.data...)
		all := fields{
			tagWidth: {2}, tagHeight: {1}, tagBitsPerSample: {8}, tagPhotometric: {blackIsZero},
			tagStripOffsets: {0}, tagStripByteCounts: {uint16(len(page.data))},
		}
		maps.Copy(all, page.fields)
		maps.DeleteFunc(all, func(_ tag, values []uint16) bool { return values == nil })
		entries := order.AppendUint16(nil, uint16(len(all)))
		for _, t := range slices.Sorted(maps.Keys(all)) {
			var values []byte
			for _, value := range all[t] {
				if t == tagStripOffsets {
					value += uint16(pointer + 4)
				}
				values = order.AppendUint16(values, value)
			}
			entries = order.AppendUint32(order.AppendUint16(order.AppendUint16(entries, uint16(t)), typeShort),
				uint32(len(all[t])))
			if len(values) > 4 {
				file, values = append(file, values...), order.AppendUint32(nil, uint32(len(file)))
			}
			entries = append(entries, append(values, 0, 0)[:4]...)
		}
		order.PutUint32(file[pointer:], uint32(len(file)))
		file = append(file, entries...)
	}
	return append(file, end...)
}

func compressed(data string, writer func(io.Writer) io.WriteCloser) string {
	var out bytes.Buffer
	w := writer(&out)
	_, _ = io.WriteString(w, data)
	_ = w.Close()
	return out.String()
}

// layouts returns pages that are all a black pixel, then a white one.
func layouts() map[string]testPage {
	withZlib := func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) }
	withLZW := func(order lzw.Order) string {
		return compressed("\x00\xff", func(w io.Writer) io.WriteCloser { return lzw.NewWriter(w, order, 8) })
	}
	withJPEG := func(levels ...byte) string {
		var photo bytes.Buffer
		_ = jpeg.Encode(&photo, &image.Gray{Pix: levels, Stride: 2, Rect: image.Rect(0, 0, 2, 1)},
			&jpeg.Options{Quality: 100})
		return photo.String()
	}
	return map[string]testPage{
		"white is zero":     {fields{tagPhotometric: {whiteIsZero}}, "\xff\x00"},
		"1-bit":             {fields{tagBitsPerSample: {1}}, "\x7f"},
		"low bit first":     {fields{tagBitsPerSample: {1}, tagFillOrder: {2}}, "\x02"},
		"4-bit":             {fields{tagBitsPerSample: {4}}, "\x0f"},
		"12-bit":            {fields{tagBitsPerSample: {12}}, "\x00\x0f\xff"},
		"16-bit":            {fields{tagBitsPerSample: {16}}, "\xff\x00\x00\xff"},
		"palette":           {fields{tagBitsPerSample: {1}, tagPhotometric: {palette}, tagColorMap: {65535, 0, 65535, 0, 65535, 0}}, "\x80"},
		"8-bit colour map":  {fields{tagBitsPerSample: {1}, tagPhotometric: {palette}, tagColorMap: {255, 0, 255, 0, 255, 0}}, "\x80"},
		"grey with alpha":   {fields{tagSamplesPerPixel: {2}, tagExtraSamples: {2}}, "\x00\xff\x00\x00"},
		"a spare sample":    {fields{tagSamplesPerPixel: {2}, tagExtraSamples: {0}}, "\x00\x00\xff\x00"},
		"premultiplied":     {fields{tagSamplesPerPixel: {4}, tagPhotometric: {rgb}, tagExtraSamples: {1}}, "\x00\x00\x00\xff\x80\x80\x80\x80"},
		"CMYK":              {fields{tagSamplesPerPixel: {4}, tagPhotometric: {separated}}, "\x00\x00\x00\xff\x00\x00\x00\x00"},
		"Lab":               {fields{tagSamplesPerPixel: {3}, tagPhotometric: {lab}}, "\x00\x00\x00\xff\x00\x00"},
		"Lab with alpha":    {fields{tagSamplesPerPixel: {4}, tagPhotometric: {lab}, tagExtraSamples: {2}}, "\x00\x00\x00\xff\x00\x00\x00\x00"},
		"grey, unsaid":      {fields{tagPhotometric: nil}, "\x00\xff"},
		"RGB, unsaid":       {fields{tagPhotometric: nil, tagSamplesPerPixel: {3}}, "\x00\x00\x00\xff\xff\xff"},
		"1-bit, unsaid":     {fields{tagPhotometric: nil, tagBitsPerSample: {1}}, "\x80"},
		"planes":            {fields{tagSamplesPerPixel: {2}, tagPlanar: {2}, tagStripOffsets: {0, 2}, tagStripByteCounts: {2, 2}}, "\x00\x00\xff\x00"},
		"tiles":             {fields{tagBitsPerSample: {1}, tagTileWidth: {1}, tagStripOffsets: {0, 1}, tagStripByteCounts: {1, 1}}, "\x7f\xff"},
		"no byte count":     {fields{tagStripByteCounts: {0}}, "\x00\xff"},
		"PackBits":          {fields{tagCompression: {packBits}}, "\x80\x00\x00\xfe\xff"},
		"LZW":               {fields{tagCompression: {lzwCoded}}, withLZW(lzw.MSB)},
		"old LZW":           {fields{tagCompression: {lzwCoded}}, withLZW(lzw.LSB)},
		"differences":       {fields{tagCompression: {deflated}, tagPredictor: {2}, tagBitsPerSample: {16}}, compressed("\xff\x00\x01\xfe", withZlib)},
		"JPEG":              {fields{tagCompression: {newJPEG}}, withJPEG(0, 255)},
		"JPEG, inverted":    {fields{tagCompression: {newJPEG}, tagPhotometric: {whiteIsZero}}, withJPEG(255, 0)},
		"Group 3":           {fields{tagCompression: {faxGroup3}, tagBitsPerSample: {1}}, "\x00\x11\xd0"},
		"Group 4, inverted": {fields{tagCompression: {faxGroup4}, tagBitsPerSample: {1}}, "\x50"},
	}
}

func TestLayouts(t *testing.T) {
	for name, page := range layouts() {
		t.Run(name, func(t *testing.T) {
			if _, got := pagetest.Decode(t, Read, build(page)); got.Pix[0] > 1 || got.Pix[1] < 254 {
				t.Errorf("got %v", got.Pix[:2])
			}
		})
	}
}

func TestWhichDirectoriesArePages(t *testing.T) {
	page := testPage{fields{tagWidth: {8}}, "12345678"}
	flagged := func(kind, width uint16) testPage {
		return testPage{fields{tagSubfileType: {kind}, tagWidth: {width}}, page.data}
	}
	looped := build(page)
	copy(looped[len(looped)-4:], looped[4:8])
	for name, c := range map[string]struct {
		file  []byte
		pages int
	}{
		"thumbnails":      {build(flagged(reducedCopy, 2), page, flagged(reducedCopy, 2)), 1},
		"a mask":          {build(page, flagged(transparencyMask, 8)), 1},
		"wrongly flagged": {build(page, flagged(reducedCopy, 8)), 2},
		"a loop":          {looped, 1},
	} {
		if pages, err := Read(raster.InMemory(c.file)); len(pages) != c.pages {
			t.Errorf("%s: got %d pages and error %v, want %d", name, len(pages), err, c.pages)
		}
	}
	if _, err := Read(raster.InMemory(build(testPage{fields{tagDNGVersion: {1}}, "ab"}))); !errors.Is(err, raster.ErrUnsupported) {
		t.Errorf("a raw file's preview: got error %v", err)
	}
}

func TestCutWithinThePointerToTheNextPage(t *testing.T) {
	p := pagetest.Random(40, 9, 0.5)
	firstPage, file := len(write(t, p))-len(end), write(t, p, p)
	for kept := 1; kept < len(end); kept++ {
		if pages, err := Read(raster.InMemory(file[:firstPage+kept])); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("with %d bytes of the pointer: got %d pages and error %v", kept, len(pages), err)
		}
	}
	if pages, err := Read(raster.InMemory(file[:len(file)-len(end)])); len(pages) != 2 {
		t.Errorf("without the last pointer: got %d pages and error %v, want 2", len(pages), err)
	}
}

func TestPerCentimetre(t *testing.T) {
	file := build(testPage{fields{tagXResolution: {100}, tagYResolution: {50}, tagResolutionUnit: {3}}, "ab"})
	if page, _ := pagetest.Decode(t, Read, file); page.Resolution != (raster.Resolution{X: 254, Y: 127}) {
		t.Errorf("got %v", page.Resolution)
	}
}

func write(tb testing.TB, patterns ...*hopfield.Pattern) (file []byte) {
	e := NewEncoder(raster.Settings{})
	for _, p := range patterns {
		page, err := e.AppendPage(nil, raster.Output{Bits: p, Resolution: raster.Resolution{X: 204, Y: 98}})
		if err != nil {
			tb.Fatal(err)
		}
		file = append(file, page...)
	}
	return append(file, end...)
}

func tiffcp(t *testing.T, file []byte, options string) []byte {
	t.Helper()
	return tiffTool(t, "tiffcp", file, options)
}

func tiffTool(t *testing.T, program string, file []byte, options string) []byte {
	t.Helper()
	in, out := filepath.Join(t.TempDir(), "in.tif"), filepath.Join(t.TempDir(), "out.tif")
	if err := os.WriteFile(in, file, 0o600); err != nil {
		t.Fatal(err)
	}
	pagetest.Run(t, nil, program, append(strings.Fields(options), in, out)...)
	file, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// everyRun has a white and a black run of each length, so it uses every code.
func everyRun() *hopfield.Pattern {
	p := hopfield.NewPattern(5400, 600)
	for y := 0; y < p.Height(); y += 2 {
		run := 9 * y / 2
		for x := run; x < 2*run; x++ {
			p.Set(x, y, true)
		}
	}
	return p
}

func TestBilevelAgainstLibtiff(t *testing.T) {
	want := []*hopfield.Pattern{
		pagetest.Text(1001, 300), pagetest.Random(65, 70, 0.5), everyRun(), pagetest.Random(1, 1, 1),
	}
	ours := write(t, want...)
	for _, options := range []string{
		"-c none", "-c g4", "-c g4 -r 7 -B -f lsb2msb", "-c g4 -t -w 80 -l 48", "-c g4 -8",
		"-c g3:1d", "-c g3:1d:fill", "-c g3:2d", "-c g3:2d:fill -f lsb2msb -r 33", "-c g3:2d -t",
		"-c lzw", "-c zip -t -w 16 -l 16", "-c packbits -8 -B",
	} {
		pages, err := Read(raster.InMemory(tiffcp(t, ours, options)))
		if err != nil || len(pages) != len(want) {
			t.Fatalf("%s: got %d pages and error %v", options, len(pages), err)
		}
		for i, page := range pages {
			got, err := page.Decode()
			if err != nil || !got.Bits.Equal(want[i]) || got.DamagedRows != 0 ||
				page.Resolution != (raster.Resolution{X: 204, Y: 98}) {
				t.Errorf("%s, page %d: pixels or resolution differ, or error %v", options, i, err)
			}
		}
	}
}

func TestGroup4IsLibtiffsBitForBit(t *testing.T) {
	for _, p := range []*hopfield.Pattern{pagetest.Speckled(pagetest.Text(1001, 300), 0.01, 1), everyRun()} {
		ours := write(t, p)
		if theirs := tiffcp(t, ours, "-c g4 -r 9999"); !bytes.Contains(theirs, fax.AppendGroup4(nil, p)) {
			t.Errorf("the strips for %v differ", p.Size())
		}
	}
}

func TestGreyAgainstLibtiff(t *testing.T) {
	const width, height = 37, 21
	data := pagetest.Paint(hopfield.NewPattern(6*width, height), func(x, y int, _ bool) float64 {
		return float64(x * x * (y + 1) % 251)
	}).Pix
	for depth, options := range map[uint16][]string{
		8:  {"-c lzw:2", "-c packbits -r 4", "-c zip:2 -p separate -t -w 16 -l 16"},
		16: {"-c lzw:2 -B", "-c zip:2 -8 -t -w 16 -l 16"},
	} {
		plain := build(testPage{fields{
			tagWidth: {width}, tagHeight: {height}, tagPhotometric: {rgb}, tagSamplesPerPixel: {3},
			tagBitsPerSample: {depth, depth, depth},
		}, string(data[:len(data)*int(depth)/16])})
		_, want := pagetest.Decode(t, Read, plain)
		for _, option := range options {
			if _, got := pagetest.Decode(t, Read, tiffcp(t, plain, option)); !bytes.Equal(got.Pix, want.Pix) {
				t.Errorf("%d bits, %s: pixels differ", depth, option)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, page := range layouts() {
		f.Add(build(page))
	}
	for _, file := range oldStyles(pagetest.JPEG(f, []byte("P6 1 1 255\nabc"))) {
		f.Add(file)
	}
	const big = "II+\x00\x08\x00\x00\x00\x10\x00\x00\x00\x00\x00\x00\x00\x03\x00\x00\x00\x00\x00\x00\x00"
	const one = "\x10\x00\x01\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00"
	pagetest.Fuzz(f, Read, write(f, pagetest.Random(70, 4, 0.2)), []byte(pagetest.EXIF(6)),
		[]byte(big+"\x00\x01"+one+"\x01\x01"+one+"\x11\x01"+one), build(layouts()["4-bit"], layouts()["tiles"]))
}
