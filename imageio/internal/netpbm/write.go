package netpbm

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// commentPrefix starts a file that has a comment.
const commentPrefix = "P4\n# "

type encoder raster.Settings

// NewEncoder returns an encoder of raw PBM, which puts the comment on the
// second line.
func NewEncoder(settings raster.Settings) raster.Encoder { return encoder(settings) }

// Comment returns the comment on the second line of a raw PBM file.
func Comment(src *raster.Source) (string, error) {
	head, err := src.Head(int64(len(commentPrefix)) + raster.MaxComment + 1)
	rest, started := bytes.CutPrefix(head, []byte(commentPrefix))
	text, _, ended := bytes.Cut(rest, []byte("\n"))
	if !started || !ended {
		return "", err
	}
	return string(text), err
}

func (e encoder) AppendPage(dst []byte, page raster.Output) ([]byte, error) {
	p, magic := page.Bits, "P4"
	if e.Comment != "" {
		magic = commentPrefix + e.Comment
	}
	dst = fmt.Appendf(dst, "%s\n%d %d\n", magic, p.Width(), p.Height())
	stride := raster.RowBytes(p.Width())
	dst = slices.Grow(dst, stride*p.Height())
	for y := range p.Height() {
		dst = dst[:len(dst)+stride]
		raster.UnpackRow(dst[len(dst)-stride:], p.Row(y), 0)
	}
	return dst, nil
}

func (encoder) AppendEnd(dst []byte) ([]byte, error) { return dst, nil }
