// Package spool keeps records in a temporary file until their order is known.
package spool

import (
	"fmt"
	"os"
	"slices"
	"sync"
)

// A File holds records. The zero value is empty, and makes its file when the
// first record comes. It is safe for concurrent use, and must be closed.
type File struct {
	mu   sync.Mutex
	file *os.File
	size int64
}

// A Record is the place of some bytes in a [File].
type Record struct{ offset, length int64 }

// Len returns the number of bytes in the record.
func (r Record) Len() int { return int(r.length) }

// Add stores a copy of data.
func (f *File) Add(data []byte) (Record, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.file == nil {
		file, err := os.CreateTemp("", "hopdenoise-")
		if err != nil {
			return Record{}, withAdvice(err)
		}
		// Unlinked now, the file cannot outlive a kill. Windows refuses, and leaves it to Close.
		_ = os.Remove(file.Name())
		f.file = file
	}
	record := Record{f.size, int64(len(data))}
	if _, err := f.file.WriteAt(data, record.offset); err != nil {
		return Record{}, withAdvice(err)
	}
	f.size += record.length
	return record, nil
}

// Append appends a record's bytes to dst.
func (f *File) Append(dst []byte, r Record) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	start := len(dst)
	dst = slices.Grow(dst, r.Len())[:start+r.Len()]
	if _, err := f.file.ReadAt(dst[start:], r.offset); err != nil {
		return nil, withAdvice(err)
	}
	return dst, nil
}

// Close frees the file.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.file == nil {
		return nil
	}
	err := f.file.Close()
	_ = os.Remove(f.file.Name()) // gone already, except on Windows
	return err
}

func withAdvice(err error) error {
	return fmt.Errorf("%w; set TMPDIR (TMP on Windows) to a folder with free space", err)
}
