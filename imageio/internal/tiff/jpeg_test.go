package tiff

import (
	"bytes"
	"fmt"
	"image"
	"maps"
	"slices"
	"testing"

	"github.com/hopdenoise/hopdenoise/imageio/internal/dct"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

const testWidth, testHeight = 70, 44

// smooth returns interleaved samples that JPEG keeps well.
func smooth(samples int) string {
	data := make([]byte, testWidth*testHeight*samples)
	for i := range data {
		x, y, channel := i/samples%testWidth, i/samples/testWidth, i%samples
		data[i] = byte(20 + x*(channel%3) + y*(2-channel%2))
	}
	return string(data)
}

func pageOf(samples uint16, more fields, data string) []byte {
	all := fields{
		tagWidth: {testWidth}, tagHeight: {testHeight}, tagSamplesPerPixel: {samples},
		tagBitsPerSample: slices.Repeat([]uint16{8}, int(samples)),
	}
	maps.Copy(all, more)
	return build(testPage{all, data})
}

func expectNear(t *testing.T, file, reference []byte) {
	t.Helper()
	_, want := pagetest.Decode(t, Read, reference)
	_, got := pagetest.Decode(t, Read, file)
	for i, level := range got.Pix {
		if max(level, want.Pix[i])-min(level, want.Pix[i]) > 4 {
			t.Fatalf("%v is %d, want %d", image.Pt(i%testWidth, i/testWidth), level, want.Pix[i])
		}
	}
}

func TestJPEGAgainstLibtiff(t *testing.T) {
	for name, c := range map[string]struct {
		samples uint16
		fields  fields
	}{
		"grey":            {1, nil},
		"grey with alpha": {2, fields{tagExtraSamples: {2}}},
		"RGB":             {3, fields{tagPhotometric: {rgb}}},
		"RGB with alpha":  {4, fields{tagPhotometric: {rgb}, tagExtraSamples: {2}}},
		"Lab with alpha":  {4, fields{tagPhotometric: {lab}, tagExtraSamples: {2}}},
		"CMYK":            {4, fields{tagPhotometric: {separated}}},
	} {
		plain := pageOf(c.samples, c.fields, smooth(int(c.samples)))
		options := []string{"-c jpeg:r:95 -r 16", "-c jpeg:r:95 -t -w 2048 -l 2048", "-c jpeg:r:95 -t -w 32 -l 16 -8"}
		if name == "RGB" {
			options = append(options, "-c jpeg:95 -r 16", "-c jpeg:95 -t -w 48 -l 32", "-c jpeg:r:95 -r 16 -p separate")
		}
		for _, option := range options {
			t.Run(name+" "+option, func(t *testing.T) { expectNear(t, tiffcp(t, plain, option), plain) })
		}
	}
}

// oldStyles cuts a JPEG file that restarts every 16 rows into the forms that
// writers of compression 6 chose.
func oldStyles(jpeg []byte) map[string][]byte {
	const start = 8 // of a test page's data in its file
	header := headerOf(jpeg).bytes
	var data []byte
	var offsets, counts []uint16
	for rest, marker := jpeg[len(header):len(jpeg)-2], byte(0xd0); len(rest) > 0; marker++ {
		strip, after, _ := bytes.Cut(rest, []byte{0xff, marker})
		offsets, counts = append(offsets, uint16(len(header)+len(data))), append(counts, uint16(len(strip)))
		data, rest = append(data, strip...), after
	}
	tables, scanStart := map[tag][]uint16{}, 0
	for s := (dct.Segment{}); s.Marker != dct.StartOfScan; {
		scanStart = int(s.End)
		s, _ = dct.NextSegment(raster.InMemory(jpeg), s.End)
		kind := map[byte]tag{
			dct.QuantTables: tagJPEGQuantTables, dct.HuffmanTables: tagJPEGDCTables + tag(s.Body[0]>>4),
		}
		if t, ok := kind[s.Marker]; ok {
			at := uint16(start + int(s.End) - len(s.Body) + 1)
			tables[t] = append(tables[t], slices.Repeat([]uint16{at}, 1+len(tables[t]))...) // Cb and Cr share
		}
	}
	page := func(data []byte, parts ...fields) []byte {
		all := fields{tagCompression: {oldJPEG}, tagPhotometric: {yCbCr}}
		for _, part := range parts {
			maps.Copy(all, part)
		}
		return pageOf(3, all, string(data))
	}
	stream := func(length int) fields { return fields{tagJPEGStream: {start}, tagJPEGStreamBytes: {uint16(length)}} }
	strips, cut := fields{
		tagRowsPerStrip: {16}, tagStripOffsets: offsets, tagStripByteCounts: counts,
	}, slices.Concat(header, data)
	from := func(at int) fields {
		return fields{tagStripOffsets: {uint16(at)}, tagStripByteCounts: {uint16(len(jpeg) - at)}}
	}
	return map[string][]byte{
		"a whole stream":            page(jpeg, stream(len(jpeg))),
		"a whole stream called RGB": page(jpeg, stream(len(jpeg)), fields{tagPhotometric: {rgb}}),
		"a stream of no length":     page(jpeg, fields{tagJPEGStream: {start}}, from(len(header))),
		"a stream in the strip":     page(jpeg),
		"a header and one strip":    page(jpeg, stream(len(header)), from(len(header))),
		"the scan in the strip":     page(jpeg, stream(scanStart), from(scanStart)),
		"a header and strips":       page(cut, stream(len(header)), strips),
		"tables in fields":          page(cut, tables, strips),
	}
}

func TestOldStyleJPEG(t *testing.T) {
	photo := fmt.Appendf(nil, "P6 %d %d 255\n%s", testWidth, testHeight, smooth(3))
	plain := pageOf(3, fields{tagPhotometric: {rgb}}, smooth(3))
	for name, file := range oldStyles(pagetest.JPEG(t, photo, "-quality 95", "-restart 1")) {
		t.Run(name, func(t *testing.T) {
			expectNear(t, file, plain)
			// That libtiff reads the same from it shows that the file is a fair one.
			expectNear(t, file, tiffTool(t, "tiff2rgba", file, "-c none"))
		})
	}
}
