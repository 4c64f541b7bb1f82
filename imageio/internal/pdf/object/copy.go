package object

import (
	"bufio"
	"cmp"
	"io"
	"maps"
)

// A Copy writes a file again with some of its streams replaced. Every other
// object that the trailer leads to keeps its number and its bytes, so an
// encrypted file keeps its passwords. What nothing leads to is left out: earlier
// revisions, the old cross-references and the hints of a linearized file.
type Copy struct {
	from     *File
	buffer   *bufio.Writer
	w        *Writer
	replaced map[int]Dict
}

// NewCopy starts a copy of f.
func (f *File) NewCopy(dst io.Writer) *Copy {
	buffer := bufio.NewWriterSize(dst, 64<<10)
	w := NewWriter(buffer, f.version)
	w.lock = f.lock
	return &Copy{f, buffer, w, map[int]Dict{}}
}

func (f *File) loadStored(number int) (stored, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.load(number)
}

// Replace writes s with other data. Its dictionary takes the entries of changes,
// which hold no strings, and loses those that are nil there.
func (c *Copy) Replace(s *Stream, changes Dict, data []byte) error {
	old, err := c.from.loadStored(s.Ref.Number)
	if err != nil {
		return err
	}
	dict := old.value.(*Stream).Dict.Without("Length")
	maps.Copy(dict, changes)
	maps.DeleteFunc(dict, func(_ Name, value Object) bool { return value == nil })
	c.replaced[s.Ref.Number] = dict
	c.w.PutStream(s.Ref, dict, data)
	return c.w.err
}

// Close copies the remaining objects, and ends the file as [Writer.Close] does.
func (c *Copy) Close(comment string) error {
	trailer := c.from.Trailer.Without(
		"Prev", "XRefStm", "Type", "W", "Index", "Length", "Filter", "DecodeParms", "DL", "DocChecksum")
	// Going breadth first visits neighbours together, which suits the cache of
	// object streams.
	var queue []Ref
	seen := map[int]bool{}
	visit := func(leaf Object) Object {
		ref, ok := leaf.(Ref)
		if e := c.from.entries[ref.Number]; ok && e.kind != free && !seen[ref.Number] {
			seen[ref.Number], queue = true, append(queue, Ref{ref.Number, e.generation()})
		}
		return nil
	}
	for mapLeaves(trailer, visit); len(queue) > 0 && c.w.err == nil; queue = queue[1:] {
		links, err := c.copy(queue[0])
		if err != nil {
			return err
		}
		mapLeaves(links, visit)
	}
	return cmp.Or(c.from.Err(), c.w.Close(trailer, comment), c.buffer.Flush())
}

// WriteErr returns the first error that the destination gave.
func (c *Copy) WriteErr() error {
	_, err := c.buffer.Write(nil)
	return err
}

// copy writes one object, and returns something that holds its references.
func (c *Copy) copy(ref Ref) (Object, error) {
	if dict, written := c.replaced[ref.Number]; written {
		return dict, nil
	}
	old, err := c.from.loadStored(ref.Number)
	if err != nil {
		return nil, err
	}
	if e := c.from.entries[ref.Number]; e.kind == compressed {
		c.w.entries[ref.Number] = e
		return Array{old.value, Ref{Number: e.container()}}, nil
	}
	s, ok := old.value.(*Stream)
	if !ok {
		c.w.put(ref, old.text, nil)
		return old.value, nil
	}
	if c.from.Resolve(s.Dict["Length"]) != s.length {
		old.text = appendWithLength(s.Dict, s.length)
	}
	c.w.put(ref, old.text, io.NewSectionReader(c.from.src, s.offset, s.length))
	return s.Dict, nil
}
