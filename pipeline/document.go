package pipeline

import (
	"fmt"

	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// A document is a run of pages: those of one file, or of a series of files
// with a page each.
type document struct {
	folder  *folder
	names   []string
	options imageio.Options
	reader  *imageio.Reader
	opened  int // which of names reader reads
}

func openDocument(f *folder, names []string, options imageio.Options) (*document, error) {
	reader, err := f.open(names[0], options)
	if err != nil {
		return nil, err
	}
	return &document{folder: f, names: names, options: options, reader: reader}, nil
}

func (d *document) close() { d.reader.Close() }

func (d *document) pages() int {
	if len(d.names) > 1 {
		return len(d.names)
	}
	return d.reader.Len()
}

// number returns what reports call the page at index: 0 if it is the only one.
func (d *document) number(index int) int {
	if d.pages() == 1 {
		return 0
	}
	return index + 1
}

// seek opens the file with the page at index, and returns its index there.
func (d *document) seek(index int) (int, error) {
	if len(d.names) == 1 {
		return index, nil
	}
	if index != d.opened {
		reader, err := d.folder.open(d.names[index], d.options)
		if err != nil {
			return 0, err
		}
		d.reader.Close()
		d.reader, d.opened = reader, index
	}
	return 0, nil
}

// memory returns the bytes to set aside for the page at index: what decoding
// takes, and a byte a pixel for the packed copies that recall and scores make.
func (d *document) memory(index int) int64 {
	at, err := d.seek(index)
	if err != nil {
		return 0 // page reports it
	}
	header := d.reader.Header(at)
	return header.Memory + int64(header.Size.X)*int64(header.Size.Y)
}

func (d *document) page(index int) (imageio.Page, error) {
	at, err := d.seek(index)
	if err != nil {
		return imageio.Page{}, err
	}
	return d.reader.Page(at)
}

// eachPage calls work for each page in turn, and says on which it failed.
func (d *document) eachPage(work func(index int) error) error {
	for index := range d.pages() {
		err := work(index)
		if err != nil && d.pages() > 1 {
			return fmt.Errorf("page %d of %d: %w", index+1, d.pages(), err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// pageLabel names a page as reports do.
func pageLabel(name string, number int) string {
	return (&report.Row{Name: name, Page: number}).Label()
}
