package imageio

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"syscall"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// A Reader gives the pages of one file, in any order. It keeps none of them.
// Several goroutines may read pages at once.
type Reader struct {
	format  Format
	options Options
	src     *raster.Source
	pages   []raster.Page
	scans   *pdfScans // set for a PDF that was opened with Options.Scans
	file    *os.File  // open, if the file is large
	buffer  *[]byte   // the whole file, if it is small
}

// smallFile is the most that is read in one call and kept in a pooled buffer.
const smallFile = 1 << 20

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Open reads the headers of the file at path, and refuses it if any page is past
// the limits. The caller must close the Reader.
func Open(path string, options Options) (*Reader, error) {
	// Without O_NONBLOCK, package os makes four more system calls for each file.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		file, err = os.Open(path) // a file server holds a lease on it: wait for that to end
	}
	if err != nil {
		return nil, err
	}
	r := &Reader{options: options, file: file}
	src, err := r.load()
	if err == nil {
		err = r.readHeaders(src)
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func (r *Reader) load() (*raster.Source, error) {
	info, err := r.file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		data, err := io.ReadAll(r.file)
		return raster.InMemory(data), err
	case info.Size() > smallFile:
		return raster.OnDisk(r.file, info.Size()), nil
	}
	r.buffer = buffers.Get().(*[]byte)
	*r.buffer = slices.Grow((*r.buffer)[:0], int(info.Size()))[:info.Size()]
	_, err = io.ReadFull(r.file, *r.buffer)
	err, r.file = errors.Join(err, r.file.Close()), nil
	return raster.InMemory(*r.buffer), err
}

// NewReader is [Open] for a stream. It reads the stream to its end and holds it
// in memory, still compressed, since a TIFF file may keep its header last.
func NewReader(stream io.Reader, options Options) (*Reader, error) {
	if stream == nil {
		return nil, errorOf(ErrInvalid, "cannot read a nil stream")
	}
	data, err := io.ReadAll(stream)
	if err != nil {
		return nil, err
	}
	r := &Reader{options: options}
	if err := r.readHeaders(raster.InMemory(data)); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Reader) readHeaders(src *raster.Source) (err error) {
	if err := r.options.Validate(); err != nil {
		return err
	}
	r.src = src
	head, err := src.Head(SniffLen)
	if err != nil {
		return err
	}
	if r.format, err = Sniff(head); err != nil {
		return err
	}
	defer r.explain(&err)
	if codec := r.format.codec(); codec.open != nil {
		r.pages, err = codec.open(r)
	} else {
		r.pages, err = codec.read(src)
	}
	if err != nil {
		return err
	}
	for i, page := range r.pages {
		if err := r.options.checkSize(page.Size); err != nil {
			return r.onPage(i, err)
		}
	}
	return nil
}

func (r *Reader) onPage(i int, err error) error {
	if number := r.Number(i); number > 0 {
		return fmt.Errorf("page %d: %w", number, err)
	}
	return err
}

// Format returns the format that the file's content has.
func (r *Reader) Format() Format { return r.format }

// Len returns the number of pages, which is at least one, unless
// [Options.Scans] has left none.
func (r *Reader) Len() int { return len(r.pages) }

// Number returns what people call page i: its number in the file, counted from 1,
// or 0 if the file has no other page.
func (r *Reader) Number(i int) int {
	switch left := r.Untouched(); {
	case i < 0 || i >= len(r.pages) || len(r.pages)+len(left.NotScans)+len(left.Layered) == 1:
		return 0
	case r.scans != nil:
		return r.scans.list[i].Number
	}
	return i + 1
}

// Header describes page i, counted from 0. It is zero if there is no such page.
func (r *Reader) Header(i int) Header {
	if i < 0 || i >= len(r.pages) {
		return Header{}
	}
	page := &r.pages[i]
	upright := page.Orientation.Size(page.Size)
	h := Header{Size: cmp.Or(r.options.Size, upright), Memory: page.Memory + r.options.memory(page) + tableBytes}
	h.Bilevel = page.Bilevel && h.Size == upright

	density, hasUnit := page.Resolution, page.Resolution.Known()
	if !hasUnit && page.Aspect.Known() && page.Aspect.X != page.Aspect.Y {
		density = page.Aspect
	} else if !hasUnit {
		density = raster.Resolution{}
	}
	if page.Orientation.Transposes() {
		density.X, density.Y = density.Y, density.X
	}
	if dpi := r.options.DPI; !hasUnit && dpi != 0 {
		density, hasUnit = raster.Resolution{X: dpi, Y: dpi * cmp.Or(density.Y, 1) / cmp.Or(density.X, 1)}, true
	}
	if h.Size != upright { // the page keeps its size on paper
		density.X = density.X * float64(h.Size.X) / float64(upright.X)
		density.Y = density.Y * float64(h.Size.Y) / float64(upright.Y)
	}
	if hasUnit {
		h.Resolution = Resolution(density)
	} else {
		h.Aspect = Resolution(density)
	}
	return h
}

// tableBytes covers a decoder's tables and buffers, which no page changes.
const tableBytes = 256 << 10

// Page decodes page i, counted from 0, and decides its ink and paper.
func (r *Reader) Page(i int) (Page, error) {
	page, err := r.Scan(i)
	if err != nil {
		return Page{}, err
	}
	return decide(page)
}

// Scan is [Reader.Page] for a caller that decides tones itself. Under [Auto] it
// leaves Pattern nil, unless the image has at most two values.
func (r *Reader) Scan(i int) (_ Page, err error) {
	if i < 0 || i >= len(r.pages) {
		return Page{}, errorOf(ErrInvalid, "there is no page at index %d of %d", i, len(r.pages))
	}
	defer r.explain(&err)
	stored, h := &r.pages[i], r.Header(i)
	pixels, err := stored.Decode()
	if err != nil {
		return Page{}, r.onPage(i, err)
	}
	page := r.options.convert(pixels, stored.Orientation)
	page.Resolution, page.Aspect, page.DamagedRows = h.Resolution, h.Aspect, pixels.DamagedRows
	if stored.Metadata != nil {
		page.Metadata = Metadata(stored.Metadata())
	}
	return page, nil
}

// WriteTo copies the bytes of the file to w, to take its checksum, say.
func (r *Reader) WriteTo(w io.Writer) (int64, error) {
	if r.src == nil || w == nil {
		return 0, errorOf(ErrInvalid, "cannot copy from a closed reader, or to a nil writer")
	}
	return io.Copy(w, r.src.From(0))
}

// Close releases the file. Pages already read stay valid, and the Reader has
// no more.
func (r *Reader) Close() (err error) {
	if r.buffer != nil {
		buffers.Put(r.buffer)
	}
	if r.file != nil {
		err = r.file.Close()
	}
	r.src, r.pages, r.scans, r.buffer, r.file = nil, nil, nil, nil, nil
	return err
}

// ReadFile reads a file of one page. A longer one is an error: use [Open].
func ReadFile(path string, options Options) (Page, error) { return onlyPage(Open(path, options)) }

// Decode reads a stream of one page. A longer one is an error: use [NewReader].
func Decode(stream io.Reader, options Options) (Page, error) {
	return onlyPage(NewReader(stream, options))
}

func onlyPage(r *Reader, err error) (Page, error) {
	if err != nil {
		return Page{}, err
	}
	defer r.Close()
	if r.Len() > 1 {
		return Page{}, errorOf(ErrManyPages,
			"it has %d pages, where one is needed; split it with `magick FILE page-%%d.png`", r.Len())
	}
	return r.Page(0)
}
