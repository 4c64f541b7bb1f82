package raster

import (
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"
)

var inflaters sync.Pool

// Inflate calls read with the contents of the zlib stream in r.
func Inflate(r io.Reader, read func(io.Reader) error) (err error) {
	inflater, reused := inflaters.Get().(io.ReadCloser)
	if reused {
		err = inflater.(zlib.Resetter).Reset(r, nil)
	} else {
		inflater, err = zlib.NewReader(r)
	}
	if err != nil {
		return err
	}
	defer inflaters.Put(inflater)
	if err := read(inflater); err != nil {
		return err
	}
	// Reading past the end verifies the checksum. Spare data does no harm.
	if _, err := inflater.Read(make([]byte, 1)); errors.Is(err, zlib.ErrChecksum) {
		return err
	}
	return nil
}
