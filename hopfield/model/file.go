package model

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
)

// Version is the format version that [Write] writes. [Read] takes it and every
// earlier one.
const Version = 2

// The errors of [Read], to be tested with [errors.Is].
var (
	ErrNotModel = errors.New("model: not a hopdenoise model file")
	ErrDamaged  = errors.New("model: the file is damaged")
	ErrNewer    = errors.New("model: the file is from a newer hopdenoise")
)

// A file is a header, a payload and the CRC-32 of both. That much is the same
// in every version, so a damaged file is never taken for a newer one.
// docs/model-file.md has the whole format.
type header struct {
	Magic         [len(magic)]byte
	Version, Kind uint32
	Length        uint64 // of the payload
}

const (
	magic        = "\x89HOPD\r\n\x1a"
	headerSize   = 24
	checksumSize = 4
)

// Write writes m as a model file. The same model always gives the same bytes.
func Write(w io.Writer, m Model) error {
	if w == nil || m == nil {
		return errors.New("model: the writer or the model is nil")
	}
	payload, err := m.payload()
	if err != nil {
		return err
	}
	return writeFile(w, Version, m.Kind(), payload)
}

func writeFile(w io.Writer, version uint32, kind Kind, payload []byte) error {
	checksum := crc32.NewIEEE()
	summed := io.MultiWriter(w, checksum)
	h := header{[len(magic)]byte([]byte(magic)), version, uint32(kind), uint64(len(payload))}
	if err := binary.Write(summed, binary.LittleEndian, h); err != nil {
		return err
	}
	if _, err := summed.Write(payload); err != nil {
		return err
	}
	return binary.Write(w, binary.LittleEndian, checksum.Sum32())
}

// Read reads a model file, and no further.
func Read(r io.Reader) (Model, error) { return ReadContext(context.Background(), r) }

// ReadContext is [Read] with a context. A whole-image file holds references,
// and learning many of them again by the pinv or storkey rule takes a while.
func ReadContext(ctx context.Context, r io.Reader) (Model, error) {
	h, payload, err := readFile(r)
	switch {
	case err != nil:
		return nil, err
	case h.Version > Version:
		return nil, newer("it has format version %d, and this release reads up to %d", h.Version, Version)
	case h.Version == 0:
		return nil, damaged("it has format version 0")
	case h.Kind == uint32(KindWhole):
		return readWhole(ctx, payload)
	case h.Kind == uint32(KindLocal):
		return readLocal(h.Version, payload)
	}
	return nil, newer("it holds a network of kind %d", h.Kind)
}

// readFile returns the header and a payload whose checksum is right.
func readFile(r io.Reader) (h header, payload []byte, err error) {
	head, err := readUpTo(r, headerSize)
	if err != nil {
		return h, nil, err
	}
	if !bytes.HasPrefix(head, []byte(magic)) {
		return h, nil, fmt.Errorf("%w; make one with `hopdenoise train`", ErrNotModel)
	}
	if _, err := binary.Decode(head, binary.LittleEndian, &h); err != nil {
		return h, nil, damaged("it ends within its header")
	}
	body, err := readUpTo(r, int64(min(h.Length, math.MaxInt64-checksumSize)+checksumSize))
	if err != nil {
		return h, nil, err
	}
	if len(body) < checksumSize || uint64(len(body)-checksumSize) != h.Length {
		return h, nil, damaged("it is cut short after %d bytes", headerSize+len(body))
	}
	payload = body[:h.Length]
	if crc32.Update(crc32.ChecksumIEEE(head), crc32.IEEETable, payload) != binary.LittleEndian.Uint32(body[h.Length:]) {
		return h, nil, damaged("its checksum does not match")
	}
	return h, payload, nil
}

// readUpTo reads n bytes, or as many as there are. As n comes from the file,
// the buffer grows past a few megabytes only as bytes arrive.
func readUpTo(r io.Reader, n int64) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, min(n, 4<<20)+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(r, n)); err != nil {
		return nil, fmt.Errorf("model: %w", err)
	}
	return buffer.Bytes(), nil
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s; copy it again or train it again", ErrDamaged, fmt.Sprintf(format, args...))
}

func newer(format string, args ...any) error {
	return fmt.Errorf("%w: %s; upgrade hopdenoise", ErrNewer, fmt.Sprintf(format, args...))
}
