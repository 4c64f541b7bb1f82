package imageio_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
)

func encodeJPEG(w io.Writer, img image.Image) error {
	return jpeg.Encode(w, img, &jpeg.Options{Quality: 90})
}

func encodeGIF(w io.Writer, img image.Image) error {
	return gif.Encode(w, img, &gif.Options{NumColors: 2, Quantizer: blackAndWhite{}, Drawer: draw.Src})
}

type blackAndWhite struct{}

func (blackAndWhite) Quantize(color.Palette, image.Image) color.Palette {
	return color.Palette{color.Black, color.White}
}

func everyFormat(t *testing.T, p *hopfield.Pattern) map[imageio.Format]string {
	grey := pagetest.Grey(p)
	return map[imageio.Format]string{
		imageio.PNG:  encodeWith(t, png.Encode, grey),
		imageio.JPEG: encodeWith(t, encodeJPEG, grey),
		imageio.TIFF: encodeWith(t, func(w io.Writer, img image.Image) error { return tiff.Encode(w, img, nil) }, grey),
		imageio.BMP:  encodeWith(t, bmp.Encode, grey),
		imageio.GIF:  encodeWith(t, encodeGIF, grey),
		imageio.PBM:  fmt.Sprintf("P5 %d %d 255\n%s", p.Width(), p.Height(), grey.Pix),
	}
}

// The larger page makes files that are read from disk piece by piece.
func TestFormatsAreReadByContent(t *testing.T) {
	for _, want := range []*hopfield.Pattern{pagetest.Text(131, 70), pagetest.Text(1201, 900)} {
		for format, file := range everyFormat(t, want) {
			t.Run(format.String(), func(t *testing.T) {
				r, err := imageio.Open(save(t, []byte(file)), imageio.Options{})
				if err != nil {
					t.Fatal(err)
				}
				defer r.Close()
				page, err := r.Page(0)
				if err != nil || r.Format() != format {
					t.Fatalf("read as %v, with error %v", r.Format(), err)
				}
				expectPattern(t, page.Pattern, want)
			})
		}
	}
}

func TestCutFilesAreRefused(t *testing.T) {
	p := pagetest.Random(40, 9, 0.5)
	files := everyFormat(t, p)
	files[imageio.WebP] = pagetest.DarkWebP
	for format, file := range files {
		_, err := imageio.Decode(strings.NewReader(file[:len(file)*2/3]), imageio.Options{})
		if err == nil || !strings.Contains(err.Error(), strings.ToUpper(format.String())+" file") ||
			errors.Is(err, io.EOF) {
			t.Errorf("%v: got error %v", format, err)
		}
	}
	pages := encode(t, imageio.TIFF, imageio.Page{Pattern: p}, imageio.Page{Pattern: p})
	if _, err := imageio.NewReader(bytes.NewReader(pages[:len(pages)*2/3]), imageio.Options{}); err == nil ||
		!strings.Contains(err.Error(), "page 2") {
		t.Errorf("a lost page: got error %v", err)
	}
	if _, err := imageio.ReadFile(filepath.Join(t.TempDir(), "absent"), imageio.Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("no file: got error %v", err)
	}
}

func TestOrientationTurnsSizeAndResolution(t *testing.T) {
	stored := imageio.Page{
		Pattern: hopfield.MustParsePattern(pagetest.Corner), Resolution: imageio.Resolution{X: 204, Y: 98},
	}
	const headerEnd = 33
	file := string(encode(t, imageio.PNG, stored))
	file = file[:headerEnd] + pagetest.Chunk("eXIf", pagetest.EXIF(6)) + file[headerEnd:]
	photo := "\xff\xd8" + pagetest.Segment(0xe1, "Exif\x00\x00"+pagetest.EXIF(6)) +
		encodeWith(t, encodeJPEG, stored.Pattern)[2:]
	for _, file := range []string{
		file, photo, pagetest.WebP("EXIF", pagetest.EXIF(6)), pagetest.WebP("XMP ", `tiff:Orientation="6"`),
	} {
		expectPattern(t, pagesOf(t, []byte(file), midGrey)[0].Pattern, hopfield.MustParsePattern("##/.#/.."))
	}
	page := pagesOf(t, []byte(file), imageio.Options{Size: image.Pt(4, 3)})[0]
	expectPattern(t, page.Pattern, hopfield.MustParsePattern("####/..##/...."))
	if want := (imageio.Resolution{X: 196, Y: 204}); page.Resolution != want {
		t.Errorf("got %v, want %v", page.Resolution, want)
	}
}

func TestLossyWebPHasTheFullRange(t *testing.T) {
	page := pagesOf(t, []byte(pagetest.DarkWebP), imageio.Options{Binarize: imageio.Level(12)})[0]
	expectPattern(t, page.Pattern, hopfield.MustParsePattern("###/###"))
}

func TestGIFFrameLiesOnPaper(t *testing.T) {
	colours := color.Palette{color.Black, color.White}
	animation := &gif.GIF{
		Image: []*image.Paletted{image.NewPaletted(image.Rect(1, 1, 3, 2), colours)}, Delay: []int{0},
		Config: image.Config{ColorModel: colours, Width: 4, Height: 2},
	}
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, animation); err != nil {
		t.Fatal(err)
	}
	expectPattern(t, pagesOf(t, file.Bytes(), midGrey)[0].Pattern, hopfield.MustParsePattern("..../.##."))
}

func TestAnimatedGIFIsRefused(t *testing.T) {
	for _, colours := range []color.Palette{{color.Black, color.White}, palette.Plan9} {
		frame := image.NewPaletted(image.Rect(0, 0, 300, 200), colours)
		draw.Draw(frame, frame.Rect, pagetest.Random(300, 200, 0.5), image.Point{}, draw.Src)
		for _, config := range []image.Config{{}, {ColorModel: colours, Width: 300, Height: 200}} {
			var file bytes.Buffer
			animation := &gif.GIF{Image: []*image.Paletted{frame, frame}, Delay: []int{5, 5}, Config: config}
			if err := gif.EncodeAll(&file, animation); err != nil {
				t.Fatal(err)
			}
			if _, err := imageio.NewReader(&file, imageio.Options{}); !errors.Is(err, imageio.ErrUnsupported) {
				t.Errorf("%d colours: got error %v", len(colours), err)
			}
		}
	}
}

func TestLimitIsCheckedFromTheHeader(t *testing.T) {
	for _, head := range []string{
		"\x89PNG\r\n\x1a\n" + pagetest.Chunk("IHDR", "\x00\x03\x0d\x40\x00\x03\x0d\x40\x08\x00\x00\x00\x00"),
		"\xff\xd8" + pagetest.Segment(0xc0, "\x08\xff\xff\xff\xff\x01\x01\x11\x00") + "\xff\xda\x00\x02",
		"GIF89a\xff\xff\xff\xff\x00\x00\x00",
		"P4 30000 30000\n",
		"P4 1 2000000\n",
	} {
		if _, err := imageio.NewReader(strings.NewReader(head), imageio.Options{}); !errors.Is(err, imageio.ErrTooLarge) {
			t.Errorf("%q: got error %v", head, err)
		}
	}
}

// allocated returns what reading the first page allocates, and its error.
func allocated(r *imageio.Reader) (int64, error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := r.Scan(0)
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc), err
}

func TestMemoryCoversWhatIsAllocated(t *testing.T) {
	p := pagetest.Text(1000, 800)
	check := func(file string, options imageio.Options, bitsPerPixel int) {
		r, err := imageio.NewReader(strings.NewReader(file), options)
		if err != nil {
			t.Fatal(err)
		}
		bound, most := r.Header(0).Memory, int64(bitsPerPixel*p.Len()/8+512<<10)
		if used, err := allocated(r); err != nil || used > bound || bound > most {
			t.Errorf("%v: used %d bytes, bound %d, want at most %d; error %v", r.Format(), used, bound, most, err)
		}
	}
	for _, format := range writable {
		check(string(encode(t, format, imageio.Page{Pattern: p})), imageio.Options{}, 4) // it stays packed
	}
	for _, file := range everyFormat(t, p) {
		check(file, imageio.Options{Binarize: imageio.Sauvola}, 48)
	}
	yellow, ppm := image.NewRGBA64(p.Bounds()), fmt.Appendf(nil, "P6 %d %d 255\n", p.Width(), p.Height())
	for i, level := range pagetest.Grey(p).Pix {
		c := color.RGBA{R: 255, G: 255 - uint8(i%3), B: level, A: 255}
		yellow.Set(i%p.Width(), i/p.Width(), c)
		ppm = append(ppm, c.R, c.G, c.B)
	}
	for _, file := range []string{
		string(ppm), encodeWith(t, png.Encode, yellow), encodeWith(t, encodeTIFF, yellow),
		encodeWith(t, encodeJPEG, yellow), string(pagetest.JPEG(t, ppm, "-progressive -sample 1x1")),
	} {
		check(file, midGrey, 64)
		check(file, imageio.Options{}, 256) // at this size the search for coloured writing is not reduced
	}
}

func TestHeaderAloneCostsNoMemory(t *testing.T) {
	const side = "\x6d\x60" // 28000
	for _, file := range []string{
		"\x89PNG\r\n\x1a\n" + pagetest.Chunk("IHDR", "\x00\x00"+side+"\x00\x00"+side+"\x10\x06\x00\x00\x00") +
			pagetest.Chunk("IDAT", "x\x9c\x03\x00\x00\x00\x00\x01") + pagetest.Chunk("IEND", ""),
		"\xff\xd8" + pagetest.Segment(0xc2, "\x08"+side+side+"\x01\x01\x11\x00") + "\xff\xda\x00\x02\xff\xd9",
	} {
		r, err := imageio.NewReader(strings.NewReader(file), imageio.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if used, err := allocated(r); !errors.Is(err, imageio.ErrDamaged) || used > 1<<20 {
			t.Errorf("%v: used %d bytes, with error %v", r.Format(), used, err)
		}
	}
}

func TestSniffTellsDocumentsFromOtherFiles(t *testing.T) {
	for head, advice := range map[string]string{
		"\x00\x00\x00\x18ftypheic":               "heif-convert",
		"\x00\x00\x00\x1cftypavif":               "avifdec",
		"\x00\x00\x00\x0cjP  \r\n\x87\n":         "opj_decompress",
		"AT&TFORM\x00\x00\x00\x00DJVU":           "ddjvu",
		"<?xml version='1.0'?>\n<svg width='1'>": "rsvg-convert",
	} {
		if _, err := imageio.Sniff([]byte(head)); !errors.Is(err, imageio.ErrUnsupported) ||
			!strings.Contains(err.Error(), advice) {
			t.Errorf("%q: got error %v, want one that names %s", head, err, advice)
		}
	}
	for _, head := range []string{
		"", "hello", "\x00\x05\x16\x07Mac OS X", "\x00\x00\x00\x01Bud1", "\xd0\xcf\x11\xe0", "\x00\x00\x00\x18ftypmp42",
		"BMW service history, scanned", "P1 is the first page", "P7 is missing", "<?xml version='1.0'?><alto/>",
	} {
		if _, err := imageio.Sniff([]byte(head)); !errors.Is(err, imageio.ErrNotImage) {
			t.Errorf("%q: got error %v", head, err)
		}
	}
}
