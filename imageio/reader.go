package imageio

import (
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// A Reader gives the pages of one file, in any order. It keeps none of them.
// Several goroutines may read pages at once.
type Reader struct {
	format  Format
	options Options
	pages   []raster.Page
	file    *os.File // open, if the file is large
	buffer  *[]byte  // the whole file, if it is small
}

// smallFile is the most that is read in one call and kept in a pooled buffer.
const smallFile = 1 << 20

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Open reads the headers of the file at path, and refuses it if any page is past
// the limits. The caller must close the Reader.
func Open(path string, options Options) (*Reader, error) {
	// Without O_NONBLOCK, package os makes four more system calls for each file.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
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
	head, err := src.Head(SniffLen)
	if err != nil {
		return err
	}
	if r.format, err = Sniff(head); err != nil {
		return err
	}
	defer r.explain(&err)
	if r.pages, err = r.format.codec().read(src); err != nil {
		return err
	}
	for i, page := range r.pages {
		if err := raster.CheckSize(page.Size); err != nil {
			return r.onPage(i, err)
		}
	}
	return nil
}

// explain, when deferred, turns a decoder's error or panic into advice.
func (r *Reader) explain(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("its decoder failed: %v", cause)
	}
	if *err == nil || errors.Is(*err, ErrUnsupported) || errors.Is(*err, ErrTooLarge) {
		return
	}
	if _, fromDisk := errors.AsType[*fs.PathError](*err); fromDisk {
		return
	}
	state := "damaged"
	if errors.Is(*err, io.EOF) || errors.Is(*err, io.ErrUnexpectedEOF) {
		state = "incomplete"
	}
	// Not wrapped: callers must not take this for the clean end of a stream.
	*err = fmt.Errorf("%s %s file (%s); copy or scan it again", state, strings.ToUpper(r.format.String()), (*err).Error())
}

func (r *Reader) onPage(i int, err error) error {
	if len(r.pages) == 1 {
		return err
	}
	return fmt.Errorf("page %d: %w", i+1, err)
}

// Format returns the format that the file's content has.
func (r *Reader) Format() Format { return r.format }

// Len returns the number of pages, which is at least one.
func (r *Reader) Len() int { return len(r.pages) }

// Header describes page i, counted from 0.
func (r *Reader) Header(i int) Header {
	page := r.pages[i]
	h := Header{Size: page.Size, Memory: page.Memory}
	if page.Resolution.Known() {
		h.Resolution = Resolution(page.Resolution)
	} else if page.Aspect.Known() && page.Aspect.X != page.Aspect.Y {
		h.Aspect = Resolution(page.Aspect)
	}
	if page.Orientation.Transposes() {
		h.Size, h.Resolution = transposed(h.Size), Resolution{h.Resolution.Y, h.Resolution.X}
		h.Aspect = Resolution{h.Aspect.Y, h.Aspect.X}
		h.Memory += raster.PackedBytes(h.Size)
	}
	if size := r.options.Size; size != (image.Point{}) {
		// The page keeps its size on paper.
		h.Resolution.X = h.Resolution.X * float64(size.X) / float64(h.Size.X)
		h.Resolution.Y = h.Resolution.Y * float64(size.Y) / float64(h.Size.Y)
		h.Size = size
		h.Memory += raster.Area(size)
	}
	// The pattern, and as much again for the binarizer's tiles.
	h.Memory += 2 * raster.PackedBytes(h.Size)
	return h
}

func transposed(size image.Point) image.Point { return image.Pt(size.Y, size.X) }

// Page decodes page i, counted from 0.
func (r *Reader) Page(i int) (_ Page, err error) {
	page, options := r.pages[i], r.options
	defer r.explain(&err)
	pixels, err := page.Decode()
	if err != nil {
		return Page{}, r.onPage(i, err)
	}
	// A pattern is far cheaper to turn than grey levels, so that comes last.
	if page.Orientation.Transposes() {
		options.Size = transposed(options.Size)
	}
	h := r.Header(i)
	result := Page{Resolution: h.Resolution, Aspect: h.Aspect, DamagedRows: pixels.DamagedRows}
	result.Pattern = page.Orientation.Upright(options.convert(pixels))
	if page.Metadata != nil {
		result.Metadata = Metadata(page.Metadata())
	}
	return result, nil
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
	r.pages, r.buffer, r.file = nil, nil, nil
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
		return Page{}, fmt.Errorf("it has %d pages, where one is needed; split it with `magick FILE page-%%d.png`", r.Len())
	}
	return r.Page(0)
}
