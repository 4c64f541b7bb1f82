package pdf

import (
	"bytes"
	"compress/lzw"
	"compress/zlib"
	"encoding/ascii85"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"io"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/fax"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pagetest"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

func encoded(data string, newWriter func(io.Writer) io.WriteCloser) string {
	var out bytes.Buffer
	w := newWriter(&out)
	_, _ = io.WriteString(w, data)
	_ = w.Close()
	return out.String()
}

func deflated(data string) string {
	return encoded(data, func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) })
}

// scanOf returns a page that one image fills, at 72 pixels to the inch.
func scanOf(t *testing.T, size image.Point, entries, data string) raster.Page {
	t.Helper()
	var d draft
	d.page(fmt.Sprintf("%d 0 0 %d 0 0 cm /A Do", size.X, size.Y), fmt.Sprintf("/MediaBox[0 0 %d %d]", size.X, size.Y),
		d.image(size, entries, []byte(data)))
	scans, _, err := open(t, d.bytes(), "").Scans()
	if err != nil || len(scans) != 1 {
		t.Fatalf("got %d scans and the error %v", len(scans), err)
	}
	return scans[0].Page
}

// An imageCase is an image of 4 by 2 pixels.
type imageCase struct{ name, entries, data, want string }

const (
	ramp        = "\x00\x3c\x78\xb4\xf0\xff\x1e\x5a"
	inverseRamp = "\xff\xc3\x87\x4b\x0f\x00\xe1\xa5"
	twoBits     = "\x80\x30" // rows of 1000 and 0011
	onesWhite   = "\xff\x00\x00\x00\x00\x00\xff\xff"
	onesBlack   = "\x00\xff\xff\xff\xff\xff\x00\x00"
)

func checkImages(t *testing.T, cases []imageCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if got := levels(t, scanOf(t, image.Pt(4, 2), c.entries, c.data)).Pix; string(got) != c.want {
				t.Errorf("got %x, want %x", got, c.want)
			}
		})
	}
}

// spread repeats each byte.
func spread(data string, times int) (out string) {
	for i := range len(data) {
		out += strings.Repeat(data[i:i+1], times)
	}
	return out
}

func TestSamplesAndFilters(t *testing.T) {
	const rgb, predicted = "/ColorSpace/DeviceRGB/BitsPerComponent 8",
		"/Filter/FlateDecode/DecodeParms<</Columns 4/Predictor "
	checkImages(t, []imageCase{
		{"grey", grey8, ramp, ramp},
		{"inverted", grey8 + "/Decode[1 0]", ramp, inverseRamp},
		{"16 bits", "/ColorSpace[/CalGray<<>>]/BitsPerComponent 16", spread(ramp, 2), ramp},
		{"2 bits", "/ColorSpace/DeviceGray/BitsPerComponent 2", "\x1b\xe4", "\x00\x55\xaa\xff\xff\xaa\x55\x00"},
		{"RGB", rgb, spread(ramp, 3), ramp},
		{"inverted RGB", rgb + "/Decode[1 0 1 0 1 0]", spread(ramp, 3), inverseRamp},
		{"CMYK", "/ColorSpace/DeviceCMYK/BitsPerComponent 1", "\x01\xe0\x00\xff", "\xff\x00\x00\xff\xff\xff\x00\x00"},
		{"palette", "/ColorSpace[/Indexed/DeviceRGB 2<101010 808080 f0f0f0>]/BitsPerComponent 4", "\x01\x2f\x21\x00",
			"\x10\x80\xf0\xf0\xf0\x80\x10\x10"},
		{"1 bit", grey1, twoBits, onesWhite},
		{"1 bit, inverted", grey1 + "/Decode[1 0]", twoBits, onesBlack},
		{"1 bit, palette", "/ColorSpace[/Indexed/DeviceGray 1(\\377\\0)]/BitsPerComponent 1", twoBits, onesBlack},
		{"stencil", "/ImageMask true", twoBits, onesWhite},
		{"stencil, inverted", "/ImageMask true/Decode[1 0]", twoBits, onesBlack},

		{"Flate", grey8 + "/Filter/FlateDecode", deflated(ramp), ramp},
		{"Flate without a checksum", grey8 + "/Filter/FlateDecode", deflated(ramp)[:len(deflated(ramp))-4], ramp},
		{"hexadecimal", grey8 + "/Filter/ASCIIHexDecode", "003C 78b4\nf0ff1e5a>", ramp},
		{"base 85 over Flate", grey8 + "/Filter[/ASCII85Decode/FlateDecode]",
			encoded(deflated(ramp), ascii85.NewEncoder) + "~>", ramp},
		{"run lengths", grey8 + "/Filter/RunLengthDecode", "\x00\xff\xfc\x00\xff\xff\x80", onesWhite},
		{"LZW", grey8 + "/Filter/LZWDecode/DecodeParms<</EarlyChange 0>>",
			encoded(ramp, func(w io.Writer) io.WriteCloser { return lzw.NewWriter(w, lzw.MSB, 8) }), ramp},
		{"the standard's example of LZW", grey8 + "/Filter/LZWDecode", "\x80\x0b\x60\x50\x22\x0c\x0c\x85\x01",
			"-----A--"},
		{"TIFF's predictor", grey8 + predicted + "2>>", deflated("\x00\x3c\x3c\x3c\xf0\x0f\x1f\x3c"), ramp},
		{"TIFF's predictor on bits", grey1 + predicted + "2/BitsPerComponent 1>>", deflated("\xc0\x20"), onesWhite},
		{"PNG's left and up", grey8 + predicted + "15>>", deflated("\x01\x00\x3c\x3c\x3c\x02\xf0\xc3\xa6\xa6"), ramp},
		{"PNG's mean and Paeth", grey8 + predicted + "15>>", deflated("\x03\x00\x3c\x5a\x78\x04\xf0\x0f\x1f\xe2"),
			ramp},
	})
}

// fromBits packs ones and zeros into bytes. A bar pads the byte with zeros.
func fromBits(text string) string {
	var data []byte
	n := 0
	for _, c := range strings.ReplaceAll(text, " ", "") {
		if c == '|' {
			n = 8 * len(data)
			continue
		}
		if n%8 == 0 {
			data = append(data, 0)
		}
		data[n/8] |= byte(c-'0') << (7 - n%8)
		n++
	}
	return string(data)
}

func TestFaxOfEveryKind(t *testing.T) {
	// Both rows are white 1 and black 3, or white 2 and black 2, from T.4's tables.
	const (
		eol, first, second = " 000000000001 ", " 000111 10 ", " 0111 11 "
		first2D, second2D  = " 001 000111 10 ", " 011 1 "
		want               = "\xff\x00\x00\x00\xff\xff\x00\x00"
	)
	var cases []imageCase
	for parameters, bits := range map[string]string{
		"/K -1":                       first2D + second2D + eol + eol,
		"/K -1/EndOfBlock false":      first2D + second2D,
		"/K -1/EncodedByteAlign true": first2D + "|" + second2D + "|" + eol + eol,
		"/K -1/EndOfLine true":        eol + first2D + eol + second2D + eol + eol,
		"":                            first + second,
		"/EndOfLine true":             eol + first + eol + second + eol + eol,
		"/EncodedByteAlign true":      first + "|" + second,
		"/K 0/EncodedByteAlign true":  "0000" + eol + first + "0000" + eol + second,
		"/K 2":                        eol + "1" + first + eol + "0" + second2D,
		"/K 4":                        "1" + first + "0" + second2D,
		"/K 4/EncodedByteAlign true":  "1" + first + "|0" + second2D,
		"/K 2/EncodedByteAlign true":  "0000" + eol + "1" + first + "000" + eol + "0" + second2D,
		"/K -1/BlackIs1 true>>/Decode[1 0]/Unused<<": first2D + second2D,
	} {
		cases = append(cases, imageCase{parameters,
			grey1 + "/Filter/CCITTFaxDecode/DecodeParms<</Columns 4" + parameters + ">>",
			fromBits(bits), want})
	}
	checkImages(t, append(cases,
		imageCase{"black is 1", grey1 + "/Filter/CCITTFaxDecode/DecodeParms<</Columns 4/BlackIs1 true>>",
			fromBits(first + second), "\x00\xff\xff\xff\x00\x00\xff\xff"},
		imageCase{"wider than the image", grey1 + "/Filter/CCITTFaxDecode/DecodeParms<</Columns 8/K -1>>",
			string(fax.AppendGroup4(nil, hopfield.MustParsePattern(".###.##./..######"))), want}))
}

func jpegOf(t *testing.T, p *hopfield.Pattern) string {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, tinted(p), &jpeg.Options{Quality: 95}); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestJPEGIgnoresEXIF(t *testing.T) {
	file := jpegOf(t, sample)
	file = file[:2] + pagetest.Segment(0xe1, "Exif\x00\x00"+pagetest.EXIF(6)) + file[2:]
	for entries, data := range map[string]string{"/Filter/DCTDecode": file,
		"/Filter[/FlateDecode/DCTDecode]": deflated(file)} {
		if !upright(t, scanOf(t, sample.Size(), grey8+entries, data)).Equal(sample) {
			t.Errorf("%s: the pixels differ", entries)
		}
	}
}

func TestJPEGColours(t *testing.T) {
	inverse := sample.Clone()
	inverse.Invert()
	coloured := image.NewRGBA(sample.Bounds())
	draw.Draw(coloured, coloured.Rect, tinted(sample), image.Point{}, draw.Src)
	var ycc bytes.Buffer
	if err := jpeg.Encode(&ycc, coloured, &jpeg.Options{Quality: 95}); err != nil {
		t.Fatal(err)
	}
	const rgb = "/ColorSpace/DeviceRGB/BitsPerComponent 8"
	for _, c := range []struct {
		entries, data string
		want          *hopfield.Pattern
	}{
		{grey8 + "/Decode[1 0]", jpegOf(t, sample), inverse},
		{rgb, jpegOf(t, sample), sample},
		{rgb, ycc.String(), sample},
		{rgb + "/Decode[1 0 1 0 1 0]", ycc.String(), inverse},
		// Untransformed, the luma is red, and green and blue are even.
		{rgb + "/DecodeParms<</ColorTransform 0>>/Decode[1 0 0 1 0 1]", ycc.String(), inverse},
	} {
		if !upright(t, scanOf(t, sample.Size(), c.entries+"/Filter/DCTDecode", c.data)).Equal(c.want) {
			t.Errorf("%s: the pixels differ", c.entries)
		}
	}
}

func TestFourColourJPEG(t *testing.T) {
	// Each component is one even block, of 160, 128, 128 and 96.
	flat := func(transform string) string {
		segment, oneCode := pagetest.Segment, "\x01"+spread("\x00", 15)
		return "\xff\xd8" + segment(0xee, "Adobe\x00\x64\x00\x00\x00\x00"+transform) +
			segment(0xdb, "\x00"+spread("\xff", 64)+spread("\x01", 65)) +
			segment(0xc0, "\x08\x00\x02\x00\x04\x04\x01\x11\x00\x02\x11\x01\x03\x11\x01\x04\x11\x00") +
			segment(0xc4, "\x00"+oneCode+"\x01\x10"+oneCode+"\x00") +
			segment(0xda, "\x04\x01\x00\x02\x00\x03\x00\x04\x00\x00\x3f\x00") +
			fromBits("010 010 010 000 1111") + "\xff\xd9"
	}
	const cmyk, inverted = "/ColorSpace/DeviceCMYK/BitsPerComponent 8/Filter/DCTDecode", "/Decode[1 0 1 0 1 0 1 0]"
	checkImages(t, []imageCase{
		{"CMYK", cmyk, flat("\x00"), spread("\x49", 8)},                     // 117 × 159 / 255
		{"YCCK", cmyk, flat("\x02"), spread("\x64", 8)},                     // 160 × 159 / 255
		{"inverted YCCK", cmyk + inverted, flat("\x02"), spread("\x24", 8)}, // 95 × 96 / 255
	})
}

// jbig2Of returns a page of JBIG2 with one generic region, which is coded as Group 4.
func jbig2Of(p *hopfield.Pattern) string {
	number := func(n int) string { return string(binary.BigEndian.AppendUint32(nil, uint32(n))) }
	segment := func(index int, kind, body string) string {
		return number(index) + kind + "\x00\x01" + number(len(body)) + body
	}
	place := number(p.Width()) + number(p.Height()) + number(0) + number(0)
	return segment(0, "\x30", place+"\x00\x00\x00") +
		segment(1, "\x26", place+"\x00\x01"+string(fax.AppendGroup4(nil, p)))
}

// rampJPX is ramp as lossless JPEG 2000.
var rampJPX, _ = hex.DecodeString(
	"ff4fff510029000000000004000000020000000000000000000000040000000200000000000000000001070101ff52000c00" +
		"000001000004040001ff5c00044040ff640005000178ff90000a00000000001b0001ff93df8050079fefa76397ad2b2a4bff" +
		"d9")

func TestImagesThatPDFiumDecodes(t *testing.T) {
	needPDFium(t)
	const spot = "/ColorSpace[/Separation/Black/DeviceGray<</FunctionType 2/N 1/Domain[0 1]/C0[1]/C1[0]>>]"
	jbig2 := jbig2Of(hopfield.MustParsePattern("#.../..##"))
	checkImages(t, []imageCase{
		{"JBIG2", grey1 + "/Filter/JBIG2Decode", jbig2, onesBlack},
		{"JBIG2, inverted", grey1 + "/Filter/JBIG2Decode/Decode[1 0]", jbig2, onesWhite},
		{"JBIG2 stencil", "/ImageMask true/Filter/JBIG2Decode", jbig2, onesBlack},
		{"blank JBIG2", grey1 + "/Filter/JBIG2Decode", jbig2Of(hopfield.NewPattern(4, 2)), spread("\xff", 8)},
		{"JPEG 2000", "/Filter/JPXDecode", string(rampJPX), ramp},
		{"a spot colour", spot + "/BitsPerComponent 1", twoBits, onesBlack},
	})
	for _, filter := range []string{"/Filter/JPXDecode", "/Filter/JBIG2Decode"} {
		if _, err := scanOf(t, image.Pt(4, 2), grey1+filter, jbig2[:45]).Decode(); err == nil {
			t.Errorf("%s: garbled data gave no error", filter)
		}
	}
}

func TestDamagedImagesAreErrors(t *testing.T) {
	group4, flate := string(fax.AppendGroup4(nil, sample)), deflated(string(tinted(sample).Pix))
	for name, c := range map[string]struct{ entries, data string }{
		"too few samples": {grey8, ramp},
		"cut Flate":       {grey8 + "/Filter/FlateDecode", flate[:len(flate)/2]},
		"wrong checksum":  {grey8 + "/Filter/FlateDecode", flate[:len(flate)-4] + "sum!"},
		"cut fax":         {grey1 + "/Filter/CCITTFaxDecode/DecodeParms<</K -1/Columns 96>>", group4[:len(group4)/2]},
		"cut JPEG":        {grey8 + "/Filter/DCTDecode", jpegOf(t, sample)[:2000]},
	} {
		if _, err := scanOf(t, sample.Size(), c.entries, c.data).Decode(); err == nil ||
			errors.Is(err, raster.ErrUnsupported) {
			t.Errorf("%s: got the error %v", name, err)
		}
	}
}
