// Package pdf reads the pages of PDF files, replaces the scans in them, and makes
// new files of 1-bit pages.
//
// It follows each page's content only far enough to learn what is drawn where.
// A page that is one plain image is a scan, and its pixels are decoded exactly.
// Any other page is drawn by PDFium when its picture is asked for, and is never
// changed.
package pdf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/hopdenoise/hopdenoise/imageio/internal/pdf/object"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// MaxPages is the most pages that a file may have.
const MaxPages = 100_000

// The errors of a locked file, which package imageio publishes.
var (
	ErrLocked        = object.ErrLocked
	ErrWrongPassword = object.ErrWrongPassword
)

// Sniff reports whether head is the start of a PDF file. The header may follow a
// byte order mark, or other lines such as a mail server leaves.
func Sniff(head []byte) bool {
	head = bytes.TrimLeft(bytes.TrimPrefix(head, []byte("\xef\xbb\xbf")), " \t\r")
	return bytes.HasPrefix(head, []byte("%PDF-")) || bytes.Contains(head, []byte("\n%PDF-"))
}

// A Document is an open PDF file. Several goroutines may decode its pages at once.
type Document struct {
	file    *object.File
	catalog object.Dict
	pages   []*page
	// drawn holds every image and form that a page draws. It is true for those
	// that something other than a scanned page shows, which must not change.
	drawn map[object.Ref]bool
}

// Open reads the structure of a file and the content of its pages, but no pixels.
func Open(src *raster.Source, password string) (*Document, error) {
	f, err := object.Open(src, password)
	if err != nil {
		return nil, err
	}
	d := &Document{file: f, catalog: f.Dict(f.Trailer["Root"]), drawn: map[object.Ref]bool{}}
	err = d.readTree(d.catalog["Pages"], nil, map[object.Ref]bool{}, 0)
	if err = cmp.Or(f.Err(), err); err != nil {
		return nil, err
	}
	if len(d.pages) == 0 {
		return nil, errors.New("it has no pages")
	}
	return d, nil
}

// readTree reads the pages below a node, which passes some entries down.
func (d *Document) readTree(o object.Object, parent object.Dict, seen map[object.Ref]bool, depth int) error {
	if d.file.Dict(o) == nil {
		return errors.New("a page is missing")
	}
	node := d.file.Dict(o).Without()
	for _, key := range []object.Name{"Resources", "MediaBox", "CropBox", "Rotate"} {
		if node[key] == nil {
			node[key] = parent[key]
		}
	}
	if node["Kids"] == nil {
		if len(d.pages) == MaxPages {
			return fmt.Errorf("%w: it has more than %d pages; split it with `qpdf --split-pages=10000 FILE part.pdf`",
				raster.ErrTooLarge, MaxPages)
		}
		d.pages = append(d.pages, d.readPage(node))
		return nil
	}
	ref, indirect := o.(object.Ref)
	if indirect && seen[ref] || depth > 1000 {
		return errors.New("its tree of pages has a loop")
	}
	seen[ref] = true
	for _, kid := range d.file.Array(node["Kids"]) {
		if err := d.readTree(kid, node, seen, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// Pages describes each page as a viewer shows it.
func (d *Document) Pages() []raster.Page {
	pages := make([]raster.Page, len(d.pages))
	for i, p := range d.pages {
		if p.scan != nil && p.bare {
			pages[i] = p.scanned()
		} else {
			pages[i] = d.rendered(p)
		}
		pages[i].Metadata = d.metadata
	}
	return pages
}

// infoKeys names the entries of the information dictionary that hold the fields
// of a raster.Metadata, in their order.
var infoKeys = [...]object.Name{"Title", "Subject", "CreationDate", "Author", "Copyright"}

// The forms of a date in a PDF file, less its time zone, and in a raster.Metadata.
const (
	pdfDate      = "D:20060102150405"
	metadataDate = "2006:01:02 15:04:05"
)

func (d *Document) metadata() (m raster.Metadata) {
	info := d.file.Dict(d.file.Trailer["Info"])
	for i, field := range m.Fields() {
		text := string(object.As[object.String](d.file, info[infoKeys[i]]))
		if strings.HasPrefix(text, "\xfe\xff") {
			text, _ = utf16.NewDecoder().String(text) // what is invalid is replaced
		}
		*field = raster.Text([]byte(strings.TrimPrefix(text, "\xef\xbb\xbf")))
	}
	m.DateTime = reformat(m.DateTime, pdfDate, metadataDate)
	return m
}

var utf16 = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)

// reformat converts a date between layouts. It returns "" for any other text.
func reformat(text, from, to string) string {
	date, err := time.Parse(from, text[:min(len(text), len(from))])
	if err != nil {
		return ""
	}
	return date.Format(to)
}
