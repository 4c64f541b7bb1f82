package imageio

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hopdenoise/hopdenoise/imageio/internal/bmp"
	"github.com/hopdenoise/hopdenoise/imageio/internal/jpeg"
	"github.com/hopdenoise/hopdenoise/imageio/internal/netpbm"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pdf"
	"github.com/hopdenoise/hopdenoise/imageio/internal/png"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
	"github.com/hopdenoise/hopdenoise/imageio/internal/tiff"
)

// A Format is a kind of image file. The zero Format is none.
type Format int

// The formats that can be read.
const (
	PNG Format = iota + 1
	JPEG
	TIFF
	BMP
	GIF
	WebP
	PBM // and, for reading, the other Netpbm formats
	PDF
)

// A codec is all that the package knows of one format.
type codec struct {
	name  string   // in lower case, for options and reports
	title string   // for messages
	exts  []string // the usual one first
	sniff func(head []byte) bool
	read  func(*raster.Source) ([]raster.Page, error)
	open  func(*Reader) ([]raster.Page, error) // in place of read, where options matter

	// The rest is set only for a format that can be written.
	newEncoder func(raster.Settings) raster.Encoder
	comment    func(*raster.Source) (string, error) // finds what the encoder wrote
	multiPage  bool
}

// formats is the table of formats. Sniff tries them in this order.
var formats = [...]codec{
	PNG: {
		name: "png", title: "PNG", exts: []string{".png"},
		sniff: signatures(png.Signature), read: png.Read,
		newEncoder: png.NewEncoder, comment: png.Comment,
	},
	JPEG: {
		name: "jpeg", title: "JPEG", exts: []string{".jpg", ".jpeg", ".jpe", ".jfif"},
		sniff: signatures("\xff\xd8\xff"), read: jpeg.Read,
	},
	TIFF: {
		name: "tiff", title: "TIFF", exts: []string{".tif", ".tiff"},
		sniff: tiff.Sniff, read: tiff.Read,
		newEncoder: tiff.NewEncoder, comment: tiff.Comment, multiPage: true,
	},
	BMP: {
		name: "bmp", title: "BMP", exts: []string{".bmp"},
		sniff: signatures("BM?????????????\x00\x00\x00"), read: bmp.Read,
	},
	GIF: {
		name: "gif", title: "GIF", exts: []string{".gif"},
		sniff: signatures("GIF87a", "GIF89a"), read: readGIF,
	},
	WebP: {
		name: "webp", title: "WebP", exts: []string{".webp"},
		sniff: signatures("RIFF????WEBP"), read: readWebP,
	},
	PBM: {
		name: "pbm", title: "Netpbm", exts: []string{".pbm", ".pgm", ".ppm", ".pnm", ".pam"},
		sniff: netpbm.Sniff, read: netpbm.Read,
		newEncoder: netpbm.NewEncoder, comment: netpbm.Comment,
	},
	PDF: {
		name: "pdf", title: "PDF", exts: []string{".pdf"},
		sniff: pdf.Sniff, open: openPDF,
		newEncoder: pdf.NewEncoder, comment: pdf.Comment, multiPage: true,
	},
}

// codec returns the format's entry, which is empty for an unknown format.
func (f Format) codec() *codec {
	if f < 0 || int(f) >= len(formats) {
		f = 0
	}
	return &formats[f]
}

// findFormat returns the first format that has the property, or zero.
func findFormat(has func(*codec) bool) Format {
	for f := PNG; int(f) < len(formats); f++ {
		if has(f.codec()) {
			return f
		}
	}
	return 0
}

// listFormats joins the labels of the formats as "a, b or c". It leaves out
// empty labels.
func listFormats(label func(*codec) string) string {
	var labels []string
	for i := range formats {
		if text := label(&formats[i]); text != "" {
			labels = append(labels, text)
		}
	}
	return strings.Join(labels[:len(labels)-1], ", ") + " or " + labels[len(labels)-1]
}

// FormatOf returns the format that a file name's extension promises, in any
// letter case, or zero.
func FormatOf(name string) Format {
	ext := strings.ToLower(filepath.Ext(name))
	return findFormat(func(c *codec) bool { return slices.Contains(c.exts, ext) })
}

// String returns the format's name in lower case, which is empty for none.
func (f Format) String() string {
	if f != 0 && f.codec().name == "" {
		return fmt.Sprintf("Format(%d)", int(f))
	}
	return f.codec().name
}

// Ext returns the format's usual extension, with its dot. It is empty for none.
func (f Format) Ext() string {
	if exts := f.codec().exts; len(exts) > 0 {
		return exts[0]
	}
	return ""
}

// Writable reports whether a [Writer] can write the format.
func (f Format) Writable() bool { return f.codec().newEncoder != nil }

// MultiPage reports whether a [Writer] takes more than one page in the format.
func (f Format) MultiPage() bool { return f.codec().multiPage }

// MarshalText returns the format's name.
func (f Format) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText accepts the name or usual extension of a writable format, or
// nothing for none.
func (f *Format) UnmarshalText(text []byte) error {
	name := strings.ToLower(string(text))
	named := findFormat(func(c *codec) bool { return c.name == name || c.exts[0][1:] == name })
	if name != "" && !named.Writable() {
		return errUnwritable(string(text))
	}
	*f = named
	return nil
}

func errUnwritable(name string) error {
	return errorOf(ErrInvalid, "cannot write the format %q; use %s", name, listFormats(func(c *codec) string {
		if c.newEncoder == nil {
			return ""
		}
		return c.name
	}))
}
