package pdf

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/fax"
	"github.com/hopdenoise/hopdenoise/imageio/internal/pdf/object"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// ErrSigned is for a document that cannot be changed without voiding a signature.
var ErrSigned = errors.New("the PDF is signed, and cleaning it would void the signature")

// A Scan is an image that can be replaced.
type Scan struct {
	raster.Page
	Number int // of the first page that shows it, from 1

	stream  *object.Stream
	stencil bool
	ink     atomic.Pointer[[sha256.Size]byte] // the digest of a 1-bit scan, once decoded
}

// Untouched lists the pages that a rewritten document keeps as they are,
// counting from 1.
type Untouched struct {
	NotScans []int
	Layered  []int // scans that cannot be replaced safely
}

// Scans returns the images that can be replaced, each once, in the order of the
// pages.
func (d *Document) Scans() (scans []*Scan, untouched Untouched, err error) {
	if d.signed() {
		return nil, Untouched{}, ErrSigned
	}
	listed := map[object.Ref]bool{}
	for i, p := range d.pages {
		switch {
		case p.damaged != nil:
			return nil, Untouched{}, fmt.Errorf("page %d: %w", i+1, p.damaged)
		case !p.imaged:
			untouched.NotScans = append(untouched.NotScans, i+1)
		case p.scan == nil || d.drawn[p.scan.stream.Ref]:
			untouched.Layered = append(untouched.Layered, i+1)
		case !listed[p.scan.stream.Ref]:
			listed[p.scan.stream.Ref], scans = true, append(scans, newScan(p, i+1))
		}
	}
	return scans, untouched, d.file.Err()
}

func newScan(p *page, number int) *Scan {
	s := &Scan{Page: p.scanned(), Number: number, stream: p.scan.stream, stencil: p.scan.stencil}
	s.Decode = func() (raster.Pixels, error) {
		pixels, err := p.scan.decode()
		if bits := pixels.Bits; err == nil && bits != nil && p.scan.bilevel() {
			if light, dark := pixels.Tones[0], pixels.Tones[1]; light < dark {
				bits.Invert()
				pixels.Tones = [2]uint8{dark, light}
			}
			s.ink.Store(digest(bits))
		}
		return pixels, err
	}
	return s
}

func digest(p *hopfield.Pattern) *[sha256.Size]byte {
	data := object.Append(nil, object.Array{p.Width(), p.Height()})
	for _, word := range p.Words() {
		data = binary.LittleEndian.AppendUint64(data, word)
	}
	return new(sha256.Sum256(data))
}

// signed reports whether the document has a signature: one that certifies it or
// grants rights, or a signature field that has been filled.
func (d *Document) signed() bool {
	f := d.file
	if len(f.Dict(d.catalog["Perms"])) > 0 {
		return true
	}
	fields := slices.Clone(f.Array(f.Dict(d.catalog["AcroForm"])["Fields"]))
	for _, p := range d.pages {
		fields = append(fields, f.Array(p.dict["Annots"])...)
	}
	for seen := map[object.Ref]bool{}; len(fields) > 0; fields = fields[1:] {
		ref, indirect := fields[0].(object.Ref)
		if indirect && seen[ref] {
			continue
		}
		field := f.Dict(fields[0])
		if f.Dict(field["V"])["ByteRange"] != nil {
			return true
		}
		if kids, ok := field["Kids"].(object.Ref); ok {
			if seen[kids] {
				continue
			}
			seen[kids] = true
		}
		seen[ref], fields = true, append(fields, f.Array(field["Kids"])...)
	}
	return false
}

// A Rewriter writes a document again, with other pixels in its scans.
type Rewriter struct{ copy *object.Copy }

// NewRewriter starts to write d to dst.
func (d *Document) NewRewriter(dst io.Writer) *Rewriter { return &Rewriter{d.file.NewCopy(dst)} }

// Replace puts an upright pattern in the place of a scan. A 1-bit scan that has
// the same pixels keeps its own stream.
func (w *Rewriter) Replace(s *Scan, upright *hopfield.Pattern) error {
	// Each orientation undoes itself, except the quarter turns, which undo each other.
	back := s.Orientation
	if back == 6 || back == 8 {
		back = 6 + 8 - back
	}
	stored := back.Upright(upright.Clone())
	if ink := s.ink.Load(); ink != nil && *ink == *digest(stored) {
		return nil
	}
	changes := object.Dict{"Decode": nil, "DL": nil, "SMaskInData": nil}
	if maps.Copy(changes, group4(stored)); s.stencil {
		changes["ColorSpace"] = nil
	}
	return w.copy.Replace(s.stream, changes, fax.AppendGroup4(nil, stored))
}

// Close copies the rest of the document, and ends it with comment.
func (w *Rewriter) Close(comment string) error { return w.copy.Close(comment) }

// WriteErr returns the first error in writing, as against reading.
func (w *Rewriter) WriteErr() error { return w.copy.WriteErr() }

// group4 returns the entries that describe p as an image in Group 4.
func group4(p *hopfield.Pattern) object.Dict {
	return object.Dict{
		"Width": p.Width(), "Height": p.Height(), "BitsPerComponent": 1, "ColorSpace": object.Name("DeviceGray"),
		"Filter":      object.Name("CCITTFaxDecode"),
		"DecodeParms": object.Dict{"K": -1, "Columns": p.Width(), "Rows": p.Height()},
	}
}
