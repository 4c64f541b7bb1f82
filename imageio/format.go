package imageio

import (
	"fmt"
	"path/filepath"
	"strings"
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
)

// FormatOf returns the format that a file name's extension promises, in any
// letter case, or zero.
func FormatOf(name string) Format {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".png":
		return PNG
	case ".jpg", ".jpeg", ".jpe", ".jfif":
		return JPEG
	case ".tif", ".tiff":
		return TIFF
	case ".bmp":
		return BMP
	case ".gif":
		return GIF
	case ".webp":
		return WebP
	case ".pbm", ".pgm", ".ppm", ".pnm", ".pam":
		return PBM
	}
	return 0
}

// String returns the format's name in lower case, which is empty for none.
func (f Format) String() string {
	if f < 0 || f > PBM {
		return fmt.Sprintf("Format(%d)", int(f))
	}
	return [...]string{PNG: "png", JPEG: "jpeg", TIFF: "tiff", BMP: "bmp", GIF: "gif", WebP: "webp", PBM: "pbm"}[f]
}

// Ext returns the format's usual extension, with its dot.
func (f Format) Ext() string {
	switch f {
	case JPEG:
		return ".jpg"
	case TIFF:
		return ".tif"
	}
	return "." + f.String()
}

// Writable reports whether a [Writer] can write the format.
func (f Format) Writable() bool { return f == PNG || f == TIFF || f == PBM }

// MultiPage reports whether a [Writer] takes more than one page in the format.
func (f Format) MultiPage() bool { return f == TIFF }

// MarshalText returns the format's name.
func (f Format) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText accepts the name of a writable format, or nothing for none.
func (f *Format) UnmarshalText(text []byte) error {
	named := FormatOf("." + string(text))
	if len(text) > 0 && (!named.Writable() || named == PBM && !strings.EqualFold(string(text), "pbm")) {
		return errUnwritable(string(text))
	}
	*f = named
	return nil
}
