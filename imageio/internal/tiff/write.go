package tiff

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/hopdenoise/hopdenoise/imageio/internal/fax"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// end is the last thing in a file: a pointer to no further directory.
const end = "\x00\x00\x00\x00"

// commentOffset is where the text of the comment lies: straight after the header.
const commentOffset = 8

// An encoder writes Group 4 pages. A page starts with the pointer to its own
// directory, which completes the header or the directory before, so the file
// needs no seeking.
type encoder struct {
	comment string
	written int64
}

// NewEncoder returns an encoder that puts the comment in the first page's
// Software field.
func NewEncoder(settings raster.Settings) raster.Encoder { return &encoder{comment: settings.Comment} }

// Comment returns the text that follows the header, where an encoder puts it.
// It needs no directory, so it works on a file that is cut short.
func Comment(src *raster.Source) (string, error) {
	head, err := src.Head(commentOffset + raster.MaxComment + 1)
	text, _, ended := bytes.Cut(head[min(len(head), commentOffset):], []byte{0})
	if !ended {
		return "", err
	}
	return string(text), err
}

// A field is an entry of a directory that is being written.
type field struct {
	tag          tag
	kind         uint16
	count, value int64
}

// A pageWriter gathers the bytes and the fields of one page.
type pageWriter struct {
	data   []byte
	base   int64 // the offset in the file of data[0]
	fields []field
}

func (w *pageWriter) here() int64 { return w.base + int64(len(w.data)) }

// align pads the data to the even offset that values and directories need.
func (w *pageWriter) align() { w.data = append(w.data, end[:w.here()%2]...) }

func (w *pageWriter) number(t tag, kind uint16, value int64) {
	w.fields = append(w.fields, field{t, kind, 1, value})
}

func (w *pageWriter) text(t tag, text string) {
	f := field{t, typeASCII, int64(len(text)) + 1, w.here()}
	switch {
	case text == "":
		return
	case f.count <= 4: // it fits in the entry
		f.value = int64(binary.LittleEndian.Uint32([]byte(text + end)))
	default:
		w.data = append(append(w.data, text...), 0)
		w.align()
	}
	w.fields = append(w.fields, f)
}

func (w *pageWriter) rational(t tag, value float64) {
	w.number(t, typeRational, w.here())
	denominator := 1000.0
	if value == math.Round(value) {
		denominator = 1
	}
	w.data = binary.LittleEndian.AppendUint32(w.data, uint32(math.Round(value*denominator)))
	w.data = binary.LittleEndian.AppendUint32(w.data, uint32(denominator))
}

func (w *pageWriter) describe(page raster.Output) {
	resolution, unit := page.Resolution, int64(perInch)
	if !resolution.Known() {
		resolution, unit = page.Aspect, noUnit
	}
	if resolution.Known() {
		w.rational(tagXResolution, resolution.X)
		w.rational(tagYResolution, resolution.Y)
		w.number(tagResolutionUnit, typeShort, unit)
	}
	page.Metadata.DateTime = dateTime(page.Metadata.DateTime)
	for i, text := range page.Metadata.Fields() {
		w.text(textTags[i], *text)
	}
}

// dateTime rewrites the forms of date that PNG files use in TIFF's form, and
// leaves any other text as it is.
func dateTime(text string) string {
	for _, layout := range []string{time.RFC1123, time.RFC1123Z, time.RFC3339, "2006-01-02T15:04:05"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t.Format("2006:01:02 15:04:05")
		}
	}
	return text
}

func (e *encoder) AppendPage(dst []byte, page raster.Output) ([]byte, error) {
	order, p := binary.LittleEndian, page.Bits
	w := pageWriter{data: dst, base: e.written - int64(len(dst)), fields: make([]field, 0, 18)}
	if e.written == 0 {
		w.data = append(w.data, "II*\x00"...)
	}
	pointer := len(w.data)
	w.data = append(w.data, end...)
	if e.written == 0 {
		w.text(tagSoftware, e.comment)
	}

	strip := w.here()
	w.data = fax.AppendGroup4(w.data, p)
	w.number(tagStripOffsets, typeLong, strip)
	w.number(tagStripByteCounts, typeLong, w.here()-strip)
	w.align()
	w.number(tagWidth, typeLong, int64(p.Width()))
	w.number(tagHeight, typeLong, int64(p.Height()))
	w.number(tagBitsPerSample, typeShort, 1)
	w.number(tagCompression, typeShort, faxGroup4)
	w.number(tagPhotometric, typeShort, whiteIsZero)
	w.number(tagSamplesPerPixel, typeShort, 1)
	w.number(tagRowsPerStrip, typeLong, int64(p.Height()))
	w.describe(page)

	order.PutUint32(w.data[pointer:], uint32(w.here()))
	w.data = order.AppendUint16(w.data, uint16(len(w.fields)))
	slices.SortFunc(w.fields, func(a, b field) int { return cmp.Compare(a.tag, b.tag) })
	for _, f := range w.fields {
		w.data = order.AppendUint16(order.AppendUint16(w.data, uint16(f.tag)), f.kind)
		w.data = order.AppendUint32(order.AppendUint32(w.data, uint32(f.count)), uint32(f.value))
	}
	if w.here()+int64(len(end)) > math.MaxUint32 {
		return nil, errors.New("a TIFF file cannot pass 4 GiB; write the pages as PNG instead")
	}
	e.written = w.here()
	return w.data, nil
}

func (*encoder) AppendEnd(dst []byte) ([]byte, error) { return append(dst, end...), nil }
