package raster

import (
	"bufio"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"
)

// An inflater is a zlib reader and the buffer that it reads from.
type inflater struct {
	io.ReadCloser
	buffer *bufio.Reader
}

var inflaters = sync.Pool{New: func() any { return &inflater{buffer: bufio.NewReaderSize(nil, 32<<10)} }}

// Inflate calls read with the contents of the zlib stream in r. Then it reads r
// to its end, so that r can report a fault there.
func Inflate(r io.Reader, read func(io.Reader) error) (err error) {
	z := inflaters.Get().(*inflater)
	defer inflaters.Put(z)
	z.buffer.Reset(r)
	defer z.buffer.Reset(nil)
	if z.ReadCloser != nil {
		err = z.ReadCloser.(zlib.Resetter).Reset(z.buffer, nil)
	} else {
		z.ReadCloser, err = zlib.NewReader(z.buffer)
	}
	if err != nil {
		return err
	}
	if err := read(z.ReadCloser); err != nil {
		return err
	}
	// Reading past the end verifies the checksum. Spare data does no harm.
	if _, err := z.Read(make([]byte, 1)); errors.Is(err, zlib.ErrChecksum) {
		return err
	}
	_, err = z.buffer.WriteTo(io.Discard)
	return err
}
