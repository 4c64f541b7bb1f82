package png

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// batchBytes is how much goes to or from the compressor in one call.
const batchBytes = 32 << 10

// A scratch is the working memory of one decoding or encoding.
type scratch struct {
	compressed bytes.Buffer
	rows       []byte
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *scratch) sized(n int) []byte {
	s.rows = slices.Grow(s.rows[:0], n)[:n]
	return s.rows
}

// tones returns the grey levels of the two pixel values.
func (f *file) tones() ([2]uint8, error) {
	var tones [2]uint8
	switch {
	case f.colour == grey && len(f.alpha) == 2 && f.alpha[1]&1 == 0:
		tones = [2]uint8{255, 255} // black is transparent
	case f.colour == grey:
		tones = [2]uint8{0, 255}
	case f.colour == indexed && len(f.palette) >= 3:
		for i := range min(len(f.palette)/3, 2) {
			tones[i] = raster.Luma(f.palette[3*i], f.palette[3*i+1], f.palette[3*i+2])
			if i < len(f.alpha) {
				tones[i] = raster.OverWhite(tones[i], f.alpha[i])
			}
		}
	default:
		return tones, errors.New("its 1-bit pixels are neither grey nor from a palette")
	}
	return tones, nil
}

func (f *file) decodeBits() (raster.Pixels, error) {
	tones, err := f.tones()
	if err != nil {
		return raster.Pixels{}, err
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	// The inflater is fastest on one buffer.
	s.compressed.Reset()
	for _, c := range f.data {
		body, err := f.body(c)
		if err != nil {
			return raster.Pixels{}, err
		}
		s.compressed.Write(body)
	}
	p := hopfield.NewPattern(f.size.X, f.size.Y)
	err = raster.Inflate(&s.compressed, func(r io.Reader) error { return s.readRows(p, r) })
	return raster.Pixels{Bits: p, Tones: tones}, err
}

func (s *scratch) readRows(p *hopfield.Pattern, r io.Reader) error {
	stride := 1 + raster.RowBytes(p.Width())
	perBatch := min(max(batchBytes/stride, 1), p.Height())
	buffer := s.sized((1 + perBatch) * stride) // the row above a batch, then the batch
	clear(buffer[:stride])
	for top := 0; top < p.Height(); top += perBatch {
		count := min(perBatch, p.Height()-top)
		if _, err := io.ReadFull(r, buffer[stride:][:count*stride]); err != nil {
			return err
		}
		for i := range count {
			above, row := buffer[i*stride:][:stride], buffer[(i+1)*stride:][:stride]
			if err := unfilter(row[0], row[1:], above[1:]); err != nil {
				return err
			}
			raster.PackRow(p.Row(top+i), row[1:])
		}
		copy(buffer, buffer[count*stride:][:stride])
	}
	p.ClearPadding()
	return nil
}

// unfilter undoes a row's filter, for pixels of at most one byte.
func unfilter(filter byte, row, above []byte) error {
	above = above[:len(row)]
	var left, corner byte
	switch filter {
	case 0:
	case 1:
		for i := range row {
			left += row[i]
			row[i] = left
		}
	case 2:
		const high = 0x8080808080808080
		for ; len(row) >= 8; row, above = row[8:], above[8:] {
			a, b := binary.LittleEndian.Uint64(row), binary.LittleEndian.Uint64(above)
			binary.LittleEndian.PutUint64(row, (a&^high+b&^high)^(a^b)&high)
		}
		for i := range row {
			row[i] += above[i]
		}
	case 3:
		for i, up := range above {
			left = row[i] + byte((int(left)+int(up))/2)
			row[i] = left
		}
	case 4:
		for i, up := range above {
			if up != corner { // else the prediction is left
				left = paeth(int(left), int(up), int(corner))
			}
			left, corner = left+row[i], up
			row[i] = left
		}
	default:
		return fmt.Errorf("a row has the unknown filter %d", filter)
	}
	return nil
}

// paeth returns whichever argument is nearest to left + up − corner.
func paeth(left, up, corner int) byte {
	distance := func(to int) int { return max(left+up-corner-to, to+corner-left-up) }
	best := left
	if distance(up) < distance(best) {
		best = up
	}
	if distance(corner) < distance(best) {
		best = corner
	}
	return byte(best)
}
