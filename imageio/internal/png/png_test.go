package png

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/hex"
	"errors"
	stdpng "image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/netpbm"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

func deflate(data string) string {
	var out bytes.Buffer
	z := zlib.NewWriter(&out)
	_, _ = z.Write([]byte(data))
	_ = z.Close()
	return out.String()
}

// build returns a 1-bit file of random rows under every filter, split over two
// chunks, with more chunks before and after them.
func build(width, height int, colour byte, before, after string) []byte {
	return buildKind(width, height, 1, colour, 0, before, after)
}

// buildKind is build for any depth, interlaced or not.
func buildKind(width, height int, depth, colour, interlace byte, before, after string) []byte {
	samples := map[byte]int{grey: 1, indexed: 1, greyAlpha: 2, rgb: 3, rgbAlpha: 4}[colour]
	random := rand.New(rand.NewPCG(1, 1))
	var rows []byte
	for _, p := range [][]pass{onePass, adam7}[interlace] {
		across := (width - p.first.X + p.step.X - 1) / p.step.X
		for y := p.first.Y; y < height && across > 0; y += p.step.Y {
			rows = append(rows, byte(random.IntN(5)))
			for range raster.RowBytes(across * samples * int(depth)) {
				rows = append(rows, byte(random.Uint32()*random.Uint32N(2)))
			}
		}
	}
	size := binary.BigEndian.AppendUint64(nil, uint64(width)<<32|uint64(height))
	data := deflate(string(rows))
	return []byte(Signature + pagetest.Chunk("IHDR", string(append(size, depth, colour, 0, 0, interlace))) + before +
		pagetest.Chunk("IDAT", data[:5]) + pagetest.Chunk("IDAT", data[5:]) + after + pagetest.Chunk("IEND", ""))
}

func oneBitFiles() [][]byte {
	palette := pagetest.Chunk("PLTE", "\xff\xee\x00\x00\x00\x80")
	return [][]byte{
		build(1, 9, grey, "", ""), build(63, 9, grey, "", ""), build(64, 9, grey, "", ""), build(65, 9, grey, "", ""),
		build(9, 9, grey, pagetest.Chunk("tRNS", "\x00\x00"), ""),
		build(9, 9, grey, pagetest.Chunk("tRNS", "\x00\x01"), ""),
		build(9, 9, indexed, palette, ""),
		build(9, 9, indexed, palette+pagetest.Chunk("tRNS", "\xff\x40"), ""),
		build(9, 9, indexed, pagetest.Chunk("PLTE", "\xff\xff\xff"), ""),
	}
}

func expectAsStandard(t *testing.T, file []byte) {
	t.Helper()
	want, err := stdpng.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	if _, got := pagetest.Decode(t, Read, file); !bytes.Equal(got.Pix, raster.FromImage(want).Grey.Pix) {
		t.Errorf("pixels of %v differ from image/png's", got.Rect)
	}
}

func TestReadAgreesWithStandardLibrary(t *testing.T) {
	for _, file := range append(oneBitFiles(), build(1001, 700, grey, "", ""), build(300_000, 3, grey, "", "")) {
		expectAsStandard(t, file)
	}
}

func everyKind(width, height int) (files [][]byte) {
	palette := pagetest.Chunk("PLTE", "\xff\xee\x00\x00\x00\x80")
	clearBlack := func(samples int) string { return pagetest.Chunk("tRNS", strings.Repeat("\x00\x00", samples)) }
	for _, kind := range []struct {
		colour         byte
		depths, chunks string
	}{
		{grey, "\x01\x02\x04\x08\x10", ""}, {grey, "\x01\x02\x04\x08\x10", clearBlack(1)},
		{indexed, "\x01\x02\x04\x08", palette + pagetest.Chunk("tRNS", "\x40")},
		{rgb, "\x08\x10", ""}, {rgb, "\x08\x10", clearBlack(3)}, {greyAlpha, "\x08\x10", ""},
		{rgbAlpha, "\x08\x10", ""},
	} {
		for _, depth := range []byte(kind.depths) {
			for interlace := range byte(2) {
				files = append(files, buildKind(width, height, depth, kind.colour, interlace, kind.chunks, ""))
			}
		}
	}
	return files
}

func TestEveryKindAgreesWithStandardLibrary(t *testing.T) {
	for _, file := range slices.Concat(everyKind(1, 1), everyKind(3, 2), everyKind(37, 43)) {
		expectAsStandard(t, file)
	}
}

func TestInvalidDepthIsRefused(t *testing.T) {
	for _, depth := range []byte{0, 3, 32} {
		if _, err := Read(raster.InMemory(buildKind(3, 2, depth, grey, 0, pagetest.Chunk("tRNS", "\x00\x00"), ""))); err == nil {
			t.Errorf("depth %d: no error", depth)
		}
	}
}

func TestAnimationIsRefused(t *testing.T) {
	frame := pagetest.Chunk("fcTL", strings.Repeat("\x00", 26))
	for _, c := range []struct {
		before, after string
		want          error
	}{{frame, "", nil}, {frame, frame, raster.ErrUnsupported}, {"", frame, raster.ErrUnsupported}} {
		if _, err := Read(raster.InMemory(build(3, 2, grey, c.before, c.after))); !errors.Is(err, c.want) {
			t.Errorf("got error %v, want %v", err, c.want)
		}
	}
}

func TestEveryFlippedBitIsNoticed(t *testing.T) {
	file := build(20, 5, grey, "", "")
	for i := len(Signature); i < len(file)-12; i++ {
		file[i] ^= 4
		pages, err := Read(raster.InMemory(file))
		if err == nil {
			_, err = pages[0].Decode()
		}
		if err == nil {
			t.Errorf("no error with byte %d changed", i)
		}
		file[i] ^= 4
	}
}

// turned returns each way in which a chunk can hold orientation 6.
func turned() []string {
	const xmp = `<rdf:Description tiff:Orientation="6"/>`
	profile := "\nexif\n      32\n" + hex.EncodeToString([]byte("Exif\x00\x00"+pagetest.EXIF(6))) + "\n"
	return []string{
		pagetest.Chunk("eXIf", pagetest.EXIF(6)),
		pagetest.Chunk("iTXt", "XML:com.adobe.xmp\x00\x00\x00\x00\x00"+xmp),
		pagetest.Chunk("iTXt", "XML:com.adobe.xmp\x00\x01\x00en\x00\x00"+deflate(xmp)),
		pagetest.Chunk("tEXt", "Raw profile type exif\x00"+profile),
		pagetest.Chunk("zTXt", "Raw profile type APP1\x00\x00"+deflate(profile)),
	}
}

func TestOrientation(t *testing.T) {
	for _, chunk := range turned() {
		for _, file := range [][]byte{build(3, 2, grey, chunk, ""), build(3, 2, grey, "", chunk)} {
			if page, _ := pagetest.Decode(t, Read, file); page.Orientation != 6 {
				t.Errorf("%q: got orientation %d", chunk, page.Orientation)
			}
		}
	}
}

func TestSizeStaysNearLibpngs(t *testing.T) {
	text, weave := pagetest.Text(1728, 1000), hopfield.NewPattern(1000, 600)
	for i := range weave.Len() {
		weave.Set(i%1000, i/1000, (i%1000+3*(i/1000))%11 < 5)
	}
	for name, p := range map[string]*hopfield.Pattern{
		"text": text, "specks": pagetest.Speckled(text, 0.002, 1), "noisy": pagetest.Speckled(text, 0.05, 1),
		"static": pagetest.Random(800, 600, 0.3), "weave": weave, "blank": hopfield.NewPattern(1728, 2376),
		"glyph": pagetest.Text(105, 105), "noisy glyph": pagetest.Random(105, 105, 0.2),
		"icon": pagetest.Random(28, 28, 0.1),
	} {
		ours := pagetest.Encode(t, NewEncoder, p)
		expectAsStandard(t, ours)
		theirs := pagetest.Run(t, pagetest.Encode(t, netpbm.NewEncoder, p), "pnmtopng")
		if ratio := float64(len(ours)) / float64(len(theirs)); ratio > 1.15 {
			t.Errorf("%s: %d bytes, %.2f times libpng's", name, len(ours), ratio)
		}
	}
}

// FuzzRead mends the chunks' checksums, which would otherwise stop every change.
func FuzzRead(f *testing.F) {
	for _, chunk := range turned() {
		f.Add(build(3, 2, grey, chunk, ""))
	}
	pagetest.Fuzz(f, func(src *raster.Source) ([]raster.Page, error) {
		file, _ := src.Head(src.Size())
		file = bytes.Clone(file)
		for rest := file[min(len(Signature), len(file)):]; len(rest) >= 12; {
			length := int64(binary.BigEndian.Uint32(rest))
			if length+12 > int64(len(rest)) {
				break
			}
			rest = rest[copy(rest, pagetest.Chunk(string(rest[4:8]), string(rest[8:8+length]))):]
		}
		return Read(raster.InMemory(file))
	}, append(everyKind(9, 9), pagetest.Encode(f, NewEncoder, pagetest.Random(9, 9, 0.5)))...)
}
