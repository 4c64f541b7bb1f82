package raster

import (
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
	return read(inflater)
}
