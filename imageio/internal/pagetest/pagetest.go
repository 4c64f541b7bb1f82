// Package pagetest makes the pages and files that imageio's tests share.
package pagetest

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// Speckled flips each pixel of a copy of p with the given probability.
func Speckled(p *hopfield.Pattern, rate float64, seed uint64) *hopfield.Pattern {
	p, random := p.Clone(), rand.New(rand.NewPCG(seed, 0))
	for y := range p.Height() {
		for x := range p.Width() {
			if random.Float64() < rate {
				p.Flip(x, y)
			}
		}
	}
	return p
}

// Random returns a pattern in which each pixel is ink with the given probability.
func Random(width, height int, rate float64) *hopfield.Pattern {
	return Speckled(hopfield.NewPattern(width, height), rate, uint64(width))
}

// Text returns a page of random words, in strokes three pixels thick.
func Text(width, height int) *hopfield.Pattern {
	const zoom, margin = 3, 8
	small := image.NewAlpha(image.Rect(0, 0, width/zoom+1, height/zoom+1))
	pen, random := font.Drawer{Dst: small, Src: image.Opaque, Face: basicfont.Face7x13}, rand.New(rand.NewPCG(1, 2))
	for y := 2 * margin; y < small.Rect.Dy()-margin; y += 20 {
		for pen.Dot = fixed.P(margin, y); pen.Dot.X.Round() < small.Rect.Dx()-2*margin; {
			pen.DrawBytes([]byte{"etaoin shrdlu MW.gj"[random.IntN(19)]})
		}
	}
	p := hopfield.NewPattern(width, height)
	for y := range height {
		for x := range width {
			p.Set(x, y, small.AlphaAt(x/zoom, y/zoom).A > 0)
		}
	}
	return p
}

// Paint returns a grey image of p's size, whose levels are clamped to 0..255.
func Paint(p *hopfield.Pattern, level func(x, y int, ink bool) float64) *image.Gray {
	g := raster.NewGrey(p.Size())
	for i := range g.Pix {
		x, y := i%p.Width(), i/p.Width()
		g.Pix[i] = uint8(min(max(level(x, y, p.Ink(x, y))+0.5, 0), 255))
	}
	return g
}

// Grey returns p as black and white bytes.
func Grey(p *hopfield.Pattern) *image.Gray {
	return raster.PatternParts(p)(p.Bounds())
}

// Chunk returns a PNG chunk.
func Chunk(kind, body string) string {
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), kind+body...)
	return string(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:])))
}

// Segment returns a JPEG segment.
func Segment(marker byte, body string) string {
	return string(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(2+len(body)))) + body
}

// EXIF returns a block that holds only an orientation.
func EXIF(orientation byte) string {
	return "MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string([]byte{orientation}) +
		"\x00\x00\x00\x00\x00\x00"
}

// Run returns the output of an outside program. Without the program the test is
// skipped, or fails if CI is set.
func Run(tb testing.TB, input []byte, program string, args ...string) []byte {
	tb.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "true" {
		tb.Skipf("%s is not installed", program)
	}
	var complaints bytes.Buffer
	command := exec.CommandContext(tb.Context(), program, args...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &complaints
	output, err := command.Output()
	if err != nil {
		tb.Fatalf("%s %q: %v\n%s", program, args, err, &complaints)
	}
	return output
}

// Fuzz checks that read and the pages that it describes never panic, and that
// what they decode is as described.
func Fuzz(f *testing.F, read func(*raster.Source) ([]raster.Page, error), seeds ...[]byte) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		pages, err := read(raster.InMemory(data))
		if err == nil && len(pages) == 0 {
			t.Fatal("neither pages nor an error")
		}
		for _, page := range pages[:min(len(pages), 4)] {
			if raster.CheckSize(page.Size) != nil || raster.Area(page.Size) > 1<<16 {
				continue
			}
			pixels, err := page.Decode()
			switch {
			case err != nil:
			case pixels.Grey != nil:
				if pixels.Grey.Rect != (image.Rectangle{Max: page.Size}) {
					t.Fatalf("decoded %v, described %v", pixels.Grey.Rect, page.Size)
				}
			case pixels.Bits.Size() != page.Size || !pixels.Bits.Equal(pixels.Bits.Crop(pixels.Bits.Bounds())):
				t.Fatalf("decoded %v, described %v, or pad bits are set", pixels.Bits.Size(), page.Size)
			}
		}
	})
}

// Corner is the pattern that WebP holds.
const Corner = "##./#.."

// DarkWebP is a lossy WebP file of an even grey of level 8.
const DarkWebP = "\x52\x49\x46\x46\x26\x00\x00\x00\x57\x45\x42\x50\x56\x50\x38\x20\x1a\x00\x00\x00\x30\x01\x00\x9d\x01\x2a" +
	"\x03\x00\x02\x00\x00\x00\x00\x25\xa4\x00\x03\x70\x00\xfe\xff\xde\x70\xd0\x00\x00"

// WebP returns a lossless file of Corner, with one more chunk after the pixels.
func WebP(kind, body string) string {
	chunk := func(kind, body string) string {
		return string(binary.LittleEndian.AppendUint32([]byte(kind), uint32(len(body)))) + body + "\x00"[:len(body)%2]
	}
	const pixels = "\x2f\x02\x40\x00\x00\x0f\x30\xff\xf3\x3f\xff\xf3\x1f\x78\x50\x90\xb6\x01\x8b\xba\x1b\xd1\xff\xe8\x01\x00"
	return chunk("RIFF",
		"WEBP"+chunk("VP8X", "\x0c\x00\x00\x00\x02\x00\x00\x01\x00\x00")+chunk("VP8L", pixels)+chunk(kind, body))
}

// Decode returns the first page of a file, and its grey levels.
func Decode(t *testing.T, read func(*raster.Source) ([]raster.Page, error), file []byte) (raster.Page, *image.Gray) {
	t.Helper()
	pages, err := read(raster.InMemory(file))
	if err != nil {
		t.Fatal(err)
	}
	pixels, err := pages[0].Decode()
	if err != nil {
		t.Fatal(err)
	}
	if pixels.Bits == nil {
		return pages[0], pixels.Grey
	}
	return pages[0], Paint(pixels.Bits, func(x, y int, _ bool) float64 {
		return float64(pixels.Tones[pixels.Bits.ColorIndexAt(x, y)])
	})
}

// Encode returns the file that an encoder makes of one pattern.
func Encode(tb testing.TB, newEncoder func(raster.Settings) raster.Encoder, p *hopfield.Pattern) []byte {
	tb.Helper()
	file, err := newEncoder(raster.Settings{}).AppendPage(nil, raster.Output{Bits: p})
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

// JPEG returns what libjpeg's cjpeg makes of a Netpbm file.
func JPEG(tb testing.TB, netpbm []byte, options ...string) []byte {
	tb.Helper()
	return Run(tb, netpbm, "cjpeg", strings.Fields(strings.Join(options, " "))...)
}
