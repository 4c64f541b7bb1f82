package object

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// Limits, in bytes of the file.
const (
	// MaxDecoded is the most that is decoded into memory from one stream.
	MaxDecoded = 256 << 20
	// cacheSize is how much is parsed, or decoded from object streams, before
	// all that was kept of it is dropped.
	cacheSize = 4 << 20
)

// A File gives the objects of a PDF file. Several goroutines may use it at once.
//
// The methods that resolve a reference return nothing for an object that is
// missing or of another type, as the standard says. If an object is damaged they
// do the same, and [File.Err] reports it.
type File struct {
	Trailer Dict

	src     *raster.Source
	base    int64  // where the header starts, and offsets count from
	version string // such as "1.7"
	entries map[int]entry
	lock    *lock // nil if the file is not encrypted

	mutex      sync.Mutex // guards the rest
	objects    cache[Object]
	containers cache[*container]
	loading    int // the depth of loads that need another object
	err        error
}

// A cache keeps values by object number, and empties itself when it is full.
type cache[T any] struct {
	values map[int]T
	size   int
}

func (c *cache[T]) put(number int, value T, size int) {
	if c.values == nil || c.size > cacheSize {
		c.values, c.size = map[int]T{}, 0
	}
	c.values[number], c.size = value, c.size+size
}

// Open reads the cross-references of a file, and unlocks it. The password may be
// the user's or the owner's.
func Open(src *raster.Source, password string) (*File, error) {
	head, err := src.Head(1024 + 8)
	if err != nil {
		return nil, err
	}
	at := bytes.Index(head, []byte("%PDF-"))
	if at < 0 || at+8 > len(head) {
		return nil, io.ErrUnexpectedEOF
	}
	f := &File{src: src, base: int64(at), version: string(head[at+5 : at+8]), entries: map[int]entry{}}
	if err := f.readCrossReferences(); err != nil {
		return nil, err
	}
	// The ID is never encrypted, so it is resolved before the file is unlocked.
	f.Trailer["ID"] = mapLeaves(f.Array(f.Trailer["ID"]), func(part Object) Object { return As[String](f, part) })
	if f.Trailer["Encrypt"] != nil {
		lock, err := f.unlock(password)
		if err != nil {
			return nil, cmp.Or(f.err, err)
		}
		f.lock, f.objects, f.containers = lock, cache[Object]{}, cache[*container]{}
	}
	return f, f.err
}

// Err returns the first damage that was met while resolving a reference.
func (f *File) Err() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.err
}

// Resolve returns the object that o refers to, or o if it is direct. The caller
// must not change it.
func (f *File) Resolve(o Object) Object {
	if _, indirect := o.(Ref); !indirect {
		return o
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.resolve(o)
}

// As resolves o to the type T, or to its zero value.
func As[T any](f *File, o Object) T {
	value, _ := f.Resolve(o).(T)
	return value
}

// Dict resolves o to a dictionary.
func (f *File) Dict(o Object) Dict { return As[Dict](f, o) }

// Array resolves o to an array.
func (f *File) Array(o Object) Array { return As[Array](f, o) }

// Name resolves o to a name.
func (f *File) Name(o Object) Name { return As[Name](f, o) }

// Stream resolves o to a stream.
func (f *File) Stream(o Object) *Stream { return As[*Stream](f, o) }

// Number resolves o to a number, or to fallback.
func (f *File) Number(o Object, fallback float64) float64 {
	if number, ok := Number(f.Resolve(o)); ok {
		return number
	}
	return fallback
}

// Int resolves o to a whole number, which is clamped to 32 bits, or to fallback.
func (f *File) Int(o Object, fallback int) int {
	return int(max(-1<<31, min(f.Number(o, float64(fallback)), 1<<31-1)))
}

// Numbers resolves o to an array of numbers.
func (f *File) Numbers(o Object) (numbers []float64) {
	for _, element := range f.Array(o) {
		numbers = append(numbers, f.Number(element, 0))
	}
	return numbers
}

// List resolves o to an array, taking any other object as an array of one.
func (f *File) List(o Object) Array { return list(f.Resolve(o), o) }

func list(resolved, o Object) Array {
	if array, ok := resolved.(Array); ok || resolved == nil {
		return array
	}
	return Array{o}
}

// resolve is Resolve for a caller that holds the mutex.
func (f *File) resolve(o Object) Object {
	ref, indirect := o.(Ref)
	if !indirect {
		return o
	}
	e := f.entries[ref.Number]
	if e.kind == free || e.generation() != ref.Generation {
		return nil
	}
	if cached, ok := f.objects.values[ref.Number]; ok {
		return cached
	}
	if f.loading++; f.loading > 16 {
		f.err = cmp.Or(f.err, fmt.Errorf("object %d depends on itself", ref.Number))
	}
	defer func() { f.loading-- }()
	if f.err != nil && f.loading > 1 {
		return nil
	}
	stored, err := f.load(ref.Number)
	if err != nil {
		f.err = cmp.Or(f.err, err)
		return nil
	}
	value := stored.value
	if f.lock != nil && e.kind == plain {
		value = f.lock.decryptStrings(ref, value)
	}
	value = f.resolve(value)
	f.objects.put(ref.Number, value, len(stored.text))
	return value
}

// A stored object is one as the file has it, with its strings still encrypted.
type stored struct {
	value Object
	text  []byte // its syntax; for a stream, that of the dictionary
}

// load reads an object that is in use. The caller holds the mutex.
func (f *File) load(number int) (s stored, err error) {
	if e := f.entries[number]; e.kind == compressed {
		s, err = f.loadCompressed(number, e)
	} else {
		var found Ref
		if found, s, err = f.loadAt(f.base + e.offset); err == nil && found.Number != number {
			err = errTable
		}
	}
	if err != nil {
		return stored{}, fmt.Errorf("object %d: %w", number, err)
	}
	return s, nil
}

// parseAt calls parse with more and more of the file from offset, until it has
// enough.
func (f *File) parseAt(offset int64, parse func(*Parser) error) error {
	for size := int64(1024); ; size *= 4 {
		data, err := f.src.Bytes(offset, min(size, f.src.Size()-offset))
		if err != nil {
			return err
		}
		p := NewParser(data)
		if err := parse(p); !p.hitEnd || int64(len(data)) < size || size >= MaxDecoded {
			return err
		}
	}
}

// loadAt reads the indirect object at offset.
func (f *File) loadAt(offset int64) (ref Ref, s stored, err error) {
	var data int64 // where a stream's data starts
	err = f.parseAt(offset, func(p *Parser) (err error) {
		number, _ := p.unsigned()
		generation, ok := p.unsigned()
		if !ok || !p.keyword("obj") {
			return errTable
		}
		if ref = (Ref{int(number), int(generation)}); p.keyword("endobj") {
			s = stored{nil, []byte("null")}
			return nil
		}
		if s, err = p.stored(); err == nil && p.keyword("stream") {
			data = offset + int64(p.streamStart())
		}
		return err
	})
	if dict, ok := s.value.(Dict); ok && err == nil && data > 0 {
		stream := &Stream{Dict: dict, Ref: ref, offset: data}
		stream.length, err = f.streamLength(stream)
		s.value = stream
	}
	return ref, s, err
}

func (p *Parser) stored() (stored, error) {
	p.skipSpace()
	start := p.at
	value, err := p.next(0)
	return stored{value, p.data[start:p.at]}, err
}

// streamStart steps over the end of the line that holds the keyword "stream".
func (p *Parser) streamStart() int {
	start := p.at
	for p.accept(' ') {
		continue
	}
	if carriageReturn := p.accept('\r'); p.accept('\n') || carriageReturn {
		return p.at
	}
	return start
}

// streamLength returns the stated length of a stream if "endstream" follows it.
// Otherwise it measures the stream, as viewers do.
func (f *File) streamLength(s *Stream) (int64, error) {
	const closer, step = "endstream", 64 << 10
	rest := f.src.Size() - s.offset
	if length, ok := f.resolve(s.Dict["Length"]).(int64); ok && 0 <= length && length <= rest {
		after, err := f.src.Bytes(s.offset+length, min(64, rest-length))
		if err != nil || NewParser(after).keyword(closer) {
			return length, err
		}
	}
	for at := int64(0); at < rest; at += step {
		// Each part overlaps the next by the keyword and the line end before it.
		part, err := f.src.Bytes(s.offset+at, min(int64(step+len(closer)+2), rest-at))
		if err != nil {
			return 0, err
		}
		if data, _, found := bytes.Cut(part, []byte(closer)); found {
			// A carriage return before the line feed may be data, and so stays.
			return at + int64(len(bytes.TrimSuffix(data, []byte("\n")))), nil
		}
	}
	return 0, io.ErrUnexpectedEOF
}

// A container is a decoded object stream.
type container struct {
	data   []byte
	starts map[int]int // by object number
}

func (f *File) loadCompressed(number int, e entry) (stored, error) {
	c, ok := f.containers.values[e.container()]
	if !ok {
		var err error
		if c, err = f.loadContainer(e.container()); err != nil {
			return stored{}, err
		}
		f.containers.put(e.container(), c, len(c.data))
	}
	start, ok := c.starts[number]
	if !ok {
		return stored{}, errors.New("it is not in its object stream")
	}
	return NewParser(c.data[start:]).stored()
}

func (f *File) loadContainer(number int) (*container, error) {
	s, ok := f.resolve(Ref{Number: number}).(*Stream)
	if !ok {
		return nil, errors.New("its object stream is missing")
	}
	data, err := f.ReadAll(s, f.filters(s, f.resolve))
	if err != nil {
		return nil, err
	}
	count, _ := f.resolve(s.Dict["N"]).(int64)
	first, _ := f.resolve(s.Dict["First"]).(int64)
	c, p := &container{data, map[int]int{}}, NewParser(data)
	for range count {
		member, _ := p.unsigned()
		start, ok := p.unsigned()
		if !ok || first < 0 || start > int64(len(data))-first {
			return nil, errors.New("its object stream is garbled")
		}
		c.starts[int(member)] = int(first + start)
	}
	return c, nil
}
