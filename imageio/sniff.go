package imageio

import (
	"bytes"
	"fmt"
	"slices"
)

// SniffLen is how much of a file [Sniff] looks at.
const SniffLen = 1024

// Sniff tells a file's format from its first [SniffLen] bytes. Its errors wrap
// [ErrNotImage] or [ErrUnsupported].
func Sniff(head []byte) (Format, error) {
	head = head[:min(len(head), SniffLen)]
	if len(head) == 0 {
		return 0, fmt.Errorf("%w: the file is empty; copy or scan it again", ErrNotImage)
	}
	if format := sniff(head); format != 0 {
		return format, nil
	}
	if kind, command := unreadable(head); kind != "" {
		return 0, fmt.Errorf("%w: %s; convert it with `%s`", ErrUnsupported, kind, command)
	}
	titles := listFormats(func(c *codec) string { return c.title })
	return 0, fmt.Errorf("%w: its content is not %s; save it as one of those", ErrNotImage, titles)
}

func sniff(head []byte) Format { return findFormat(func(c *codec) bool { return c.sniff(head) }) }

// signatures returns a test of whether a file starts with any of them.
func signatures(list ...string) func(head []byte) bool {
	return func(head []byte) bool { return matches(head, list...) }
}

// unreadable names a picture or document of another kind, and a command that
// converts it.
func unreadable(head []byte) (kind, command string) {
	const magick = "magick FILE out.png"
	switch {
	case matches(head, "????ftypavif", "????ftypavis"),
		matches(head, "????ftypmif1") && bytes.Contains(head, []byte("avif")):
		return "AVIF", "avifdec FILE out.png"
	case matches(head, "????ftyphei", "????ftyphev", "????ftypmif1", "????ftypmsf1"):
		return "HEIC", "heif-convert FILE out.png"
	case matches(head, "\x00\x00\x00\x0cjP  ", "\xff\x4f\xff\x51"):
		return "JPEG 2000", "opj_decompress -i FILE -o out.png"
	case matches(head, "\x00\x00\x00\x0cJXL ", "\xff\x0a"):
		return "JPEG XL", "djxl FILE out.png"
	case matches(head, "AT&TFORM"):
		return "DjVu", "ddjvu -format=tiff FILE out.tif"
	case matches(head, "\x97JB2\r\n\x1a\n"):
		return "JBIG2", "jbig2dec -o out.png FILE"
	case matches(head, "%!PS", "\xc5\xd0\xd3\xc6"):
		return "PostScript", "gs -sDEVICE=tiffg4 -r300 -o out.tif FILE"
	case matches(head, "<svg") || matches(head, "<?xml") && bytes.Contains(head, []byte("<svg")):
		return "SVG", "rsvg-convert FILE -o out.png"
	case matches(head, "????ftypcrx ", "FUJIFILMCCD-RAW", "IIRO\x08", "IIU\x00"):
		return "a camera's raw file", "dcraw_emu -T FILE"
	case matches(head, "II\xbc\x01"):
		return "JPEG XR", "JxrDecApp -i FILE -o out.tif"
	case matches(head, "8BPS\x00"):
		return "Photoshop", magick
	case matches(head, "gimp xcf "):
		return "GIMP", magick
	case matches(head, "\x0a\x05\x01", "\x0a\x02\x01", "\x0a\x03\x01", "\xb1\x68\xde\x3a"):
		return "PCX", magick
	case len(head) >= 132 && matches(head[128:], "DICM"):
		return "DICOM", magick
	case matches(head, "qoif", "v/1\x01", "PF\n", "Pf\n", "\x59\xa6\x6a\x95", "/* XPM */", "SIMPLE  ="):
		return "an uncommon kind of image", magick
	}
	return "", ""
}

// matches reports whether head starts with any of the signatures, in which a
// question mark stands for any byte.
func matches(head []byte, signatures ...string) bool {
	return slices.ContainsFunc(signatures, func(signature string) bool {
		for i := range len(signature) {
			if i == len(head) || signature[i] != '?' && signature[i] != head[i] {
				return false
			}
		}
		return true
	})
}
