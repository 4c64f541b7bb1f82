package input

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
)

// A Document is a run of pages: those of one file, or of a series of files with
// a page each, or of a folder. Several goroutines may read pages at once.
type Document struct {
	// Reader reads the first file. It is nil for a folder.
	Reader *imageio.Reader
	folder *Folder
	names  []string
	sum    string      // of the only file, once known, or of the folder
	bound  []boundPage // the pages of a folder
}

// Open opens the named files as one document, which the caller must close.
func (f *Folder) Open(names ...string) (*Document, error) {
	reader, err := f.openReader(names[0])
	if err != nil {
		return nil, err
	}
	return &Document{Reader: reader, folder: f, names: names}, nil
}

// Close releases the document's files.
func (d *Document) Close() {
	if d.Reader != nil {
		d.Reader.Close()
	}
	for _, p := range d.bound {
		if p.doc != nil && p.index == 0 {
			p.doc.Close()
		}
	}
}

// Path returns where the first file is.
func (d *Document) Path() string { return d.folder.Path(d.names[0]) }

// Pages returns the number of pages.
func (d *Document) Pages() int {
	if d.bound != nil {
		return len(d.bound)
	}
	if len(d.names) > 1 {
		return len(d.names)
	}
	return d.Reader.Len()
}

// Number returns what reports call the page at index: 0 if it is the only one.
func (d *Document) Number(index int) int {
	switch {
	case d.bound != nil:
		return d.bound[index].number
	case len(d.names) > 1:
		return index + 1
	}
	return d.Reader.Number(index)
}

// Rewritable reports whether the document is a PDF from [Folder.ForRewriting],
// whose pages are only its scans.
func (d *Document) Rewritable() bool {
	return d.folder.read.Scans && d.Reader != nil && d.Reader.Format() == imageio.PDF
}

// Label returns what messages call the page at index.
func (d *Document) Label(index int) string {
	if d.Rewritable() {
		return fmt.Sprintf("page %d", max(d.Number(index), 1))
	}
	return fmt.Sprintf("page %d of %d", index+1, d.Pages())
}

// Origin returns the name of the input that holds the page at index, and its
// SHA-256 if that has been taken.
func (d *Document) Origin(index int) (name, sum string) {
	if d.bound != nil {
		return d.bound[index].name, d.bound[index].sum
	}
	return d.names[0], d.sum
}

// read calls get with the reader that has the page at index, and its index there.
func read[T any](d *Document, index int, get func(*imageio.Reader, int) (T, error)) (result T, err error) {
	if d.bound != nil {
		return readBound(d, index, get)
	}
	reader := d.Reader
	if len(d.names) > 1 && index > 0 {
		if reader, err = d.folder.openReader(d.names[index]); err != nil {
			return result, err
		}
		defer reader.Close()
		index = 0
	}
	result, err = get(reader, index)
	return result, fault.Reading(err)
}

// Header describes the page at index. It is zero if the page cannot be read.
func (d *Document) Header(index int) imageio.Header {
	if d.bound != nil {
		return d.bound[index].header
	}
	header, _ := read(d, index, func(r *imageio.Reader, i int) (imageio.Header, error) { return r.Header(i), nil })
	return header
}

// Scan decodes the page at index. A grey page has no Pattern yet.
func (d *Document) Scan(index int) (imageio.Page, error) {
	return read(d, index, (*imageio.Reader).Scan)
}

// SHA256 returns the digest, in hexadecimal, of the file with the page at index.
// It is not safe for concurrent use.
func (d *Document) SHA256(index int) (string, error) {
	if d.sum != "" && len(d.names) == 1 {
		return d.sum, nil
	}
	sum := sha256.New()
	_, err := read(d, index, func(r *imageio.Reader, _ int) (int64, error) { return r.WriteTo(sum) })
	if err == nil {
		d.sum = hex.EncodeToString(sum.Sum(nil))
	}
	return d.sum, err
}
