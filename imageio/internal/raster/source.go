package raster

import (
	"bufio"
	"bytes"
	"io"
)

// A Source gives the bytes of a file, from memory or from disk.
type Source struct {
	data []byte
	file io.ReaderAt // nil if data is the whole file
	size int64
}

// InMemory returns a Source that reads data without copying it.
func InMemory(data []byte) *Source { return &Source{data: data, size: int64(len(data))} }

// OnDisk returns a Source that reads file as needed.
func OnDisk(file io.ReaderAt, size int64) *Source { return &Source{file: file, size: size} }

// Size returns the length of the file.
func (s *Source) Size() int64 { return s.size }

// Holds reports whether the file has n bytes at offset.
func (s *Source) Holds(offset, n int64) bool { return offset >= 0 && n >= 0 && n <= s.size-offset }

// Bytes returns n bytes from offset, which the caller must not change. A range
// outside the file is refused before anything is allocated.
func (s *Source) Bytes(offset, n int64) ([]byte, error) {
	if !s.Holds(offset, n) {
		return nil, io.ErrUnexpectedEOF
	}
	if s.file == nil {
		return s.data[offset : offset+n : offset+n], nil
	}
	data := make([]byte, n)
	if got, err := s.file.ReadAt(data, offset); got < len(data) {
		return nil, err
	}
	return data, nil
}

// Head returns the first n bytes, or all of a shorter file.
func (s *Source) Head(n int64) ([]byte, error) { return s.Bytes(0, min(n, s.size)) }

// ReadAt implements io.ReaderAt.
func (s *Source) ReadAt(p []byte, offset int64) (int, error) {
	if s.file == nil {
		return bytes.NewReader(s.data).ReadAt(p, offset)
	}
	return s.file.ReadAt(p, offset)
}

// A Stream reads a file in order.
type Stream interface {
	io.Reader
	io.ByteScanner
}

// From returns the file from offset, which must lie within it, to its end.
func (s *Source) From(offset int64) Stream {
	if s.file == nil {
		return bytes.NewReader(s.data[offset:])
	}
	return bufio.NewReaderSize(io.NewSectionReader(s.file, offset, s.size-offset), 64<<10)
}
