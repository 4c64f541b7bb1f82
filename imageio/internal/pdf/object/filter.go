package object

import (
	"bufio"
	"bytes"
	"compress/lzw"
	"encoding/ascii85"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zlib"
	earlylzw "golang.org/x/image/tiff/lzw"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// A Filter is one step in the decoding of a stream.
type Filter struct {
	Name  Name
	Parms Dict // with its values resolved
}

// Int returns a parameter that is a whole number, or fallback.
func (f Filter) Int(key Name, fallback int) int {
	if n, ok := Number(f.Parms[key]); ok && -1<<31 <= n && n < 1<<31 {
		return int(n)
	}
	return fallback
}

// General reports whether the filter gives bytes, and not the pixels of an image.
// Only such filters can be passed to [File.Reader].
func (f Filter) General() bool { return decoders[f.Name] != nil }

// Filters returns the steps that decode s, in order.
func (f *File) Filters(s *Stream) []Filter { return f.filters(s, f.Resolve) }

func (f *File) filters(s *Stream, resolve func(Object) Object) (filters []Filter) {
	parms := list(resolve(s.Dict["DecodeParms"]), s.Dict["DecodeParms"])
	for i, element := range list(resolve(s.Dict["Filter"]), s.Dict["Filter"]) {
		filter := Filter{Parms: Dict{}}
		if filter.Name, _ = resolve(element).(Name); i < len(parms) {
			dict, _ := resolve(parms[i]).(Dict)
			for key, value := range dict {
				filter.Parms[key] = resolve(value)
			}
		}
		filters = append(filters, filter)
	}
	return filters
}

// Reader returns the data of s, decrypted and passed through the filters.
func (f *File) Reader(s *Stream, filters []Filter) (r io.Reader, err error) {
	if r = io.NewSectionReader(f.src, s.offset, s.length); s.length == 0 {
		return r, nil
	}
	if f.lock != nil && !exempt(filters) {
		data, err := f.src.Bytes(s.offset, s.length)
		if err != nil {
			return nil, err
		}
		r = bytes.NewReader(f.lock.decrypt(f.lock.streams, s.Ref, data))
	}
	for _, filter := range filters {
		if !filter.General() {
			return nil, fmt.Errorf("%w: a PDF stream with the filter %q", raster.ErrUnsupported, filter.Name)
		}
		if r, err = decoders[filter.Name](r, filter); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// exempt reports whether a stream of an encrypted file says that it is not.
func exempt(filters []Filter) bool {
	return len(filters) > 0 && filters[0].Name == "Crypt" &&
		(filters[0].Parms["Name"] == nil || filters[0].Parms["Name"] == Name("Identity"))
}

// ReadAll returns all that [File.Reader] gives, up to [MaxDecoded] bytes. Like
// viewers, it accepts compressed data that lacks its end marker.
func (f *File) ReadAll(s *Stream, filters []Filter) ([]byte, error) {
	r, err := f.Reader(s, filters)
	if err != nil {
		return nil, err
	}
	data, err := readAll(r)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return data, err
}

func readAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxDecoded+1))
	if len(data) > MaxDecoded {
		return nil, fmt.Errorf("%w: a PDF stream is past the limit of %d MB", raster.ErrTooLarge, MaxDecoded>>20)
	}
	return data, err
}

// Source is [File.ReadAll] for a caller that may need only a part. Data that is
// stored as it is stays on disk.
func (f *File) Source(s *Stream, filters []Filter) (*raster.Source, error) {
	if f.lock == nil && len(filters) == 0 {
		return raster.OnDisk(io.NewSectionReader(f.src, s.offset, s.length), s.length), nil
	}
	data, err := f.ReadAll(s, filters)
	return raster.InMemory(data), err
}

var decoders = map[Name]func(io.Reader, Filter) (io.Reader, error){
	"Crypt":           func(r io.Reader, _ Filter) (io.Reader, error) { return r, nil },
	"FlateDecode":     decodeFlate,
	"LZWDecode":       decodeLZW,
	"ASCIIHexDecode":  whole(decodeASCIIHex),
	"ASCII85Decode":   whole(decodeASCII85),
	"RunLengthDecode": whole(decodeRunLength),
}

// whole makes a decoder of a function that needs all of its input at once.
func whole(decode func([]byte) io.Reader) func(io.Reader, Filter) (io.Reader, error) {
	return func(r io.Reader, _ Filter) (io.Reader, error) {
		data, err := readAll(r)
		return decode(data), err
	}
}

func decodeFlate(r io.Reader, filter Filter) (io.Reader, error) {
	inflated, err := zlib.NewReader(r)
	if err != nil {
		return nil, err
	}
	return unpredict(inflated, filter)
}

func decodeLZW(r io.Reader, filter Filter) (io.Reader, error) {
	if filter.Int("EarlyChange", 1) == 0 {
		return unpredict(lzw.NewReader(r, lzw.MSB, 8), filter)
	}
	return unpredict(earlylzw.NewReader(r, earlylzw.MSB, 8), filter)
}

func decodeASCIIHex(data []byte) io.Reader {
	digits, _, _ := bytes.Cut(data, []byte(">"))
	return bytes.NewReader(decodeHex(digits))
}

func decodeASCII85(data []byte) io.Reader {
	digits, _, _ := bytes.Cut(bytes.TrimPrefix(data, []byte("<~")), []byte("~"))
	return ascii85.NewDecoder(bytes.NewReader(digits))
}

func decodeRunLength(data []byte) io.Reader {
	const end = 128
	var out []byte
	for len(data) >= 2 && data[0] != end && len(out) <= MaxDecoded {
		if code := int(data[0]); code < end {
			n := min(code+2, len(data))
			out, data = append(out, data[1:n]...), data[n:]
		} else {
			out, data = append(out, bytes.Repeat(data[1:2], 257-code)...), data[2:]
		}
	}
	return bytes.NewReader(out)
}

// A predictor undoes the differencing of TIFF or PNG, a row at a time.
type predictor struct {
	src          io.Reader
	png          bool
	colours      int
	depth        int
	row, above   []byte // each after a byte for the PNG filter type
	unread       []byte
	samplesInRow int
}

func unpredict(r io.Reader, filter Filter) (io.Reader, error) {
	kind, columns := filter.Int("Predictor", 1), filter.Int("Columns", 1)
	if kind <= 1 {
		return r, nil
	}
	p := &predictor{
		src: bufio.NewReader(r), png: kind >= 10,
		colours: filter.Int("Colors", 1), depth: filter.Int("BitsPerComponent", 8),
	}
	if p.colours < 1 || p.colours > 32 || !ValidDepth(p.depth) || columns < 1 || columns > raster.MaxSide {
		return nil, errors.New("a stream's predictor has impossible parameters")
	}
	p.samplesInRow = columns * p.colours
	size := 1 + raster.RowBytes(p.samplesInRow*p.depth)
	p.row, p.above = make([]byte, size), make([]byte, size)
	return p, nil
}

// ValidDepth reports whether a sample may have so many bits.
func ValidDepth(bits int) bool { return 1 <= bits && bits <= 16 && bits&(bits-1) == 0 }

func (p *predictor) Read(dst []byte) (int, error) {
	if len(p.unread) == 0 {
		if err := p.nextRow(); err != nil {
			return 0, err
		}
	}
	n := copy(dst, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}

func (p *predictor) nextRow() (err error) {
	p.row, p.above = p.above, p.row
	if !p.png {
		if _, err = io.ReadFull(p.src, p.row[1:]); err == nil {
			p.addLeftSamples(p.row[1:])
		}
	} else if _, err = io.ReadFull(p.src, p.row); err == nil {
		err = raster.Unfilter(p.row[0], p.row[1:], p.above[1:], raster.RowBytes(p.colours*p.depth))
	}
	if err == nil {
		p.unread = p.row[1:]
	}
	return err
}

// addLeftSamples undoes TIFF's predictor.
func (p *predictor) addLeftSamples(row []byte) {
	if p.depth == 8 {
		raster.AddLeft(row, p.colours)
		return
	}
	for i := p.colours; i < p.samplesInRow; i++ {
		sum := sample(row, i, p.depth) + sample(row, i-p.colours, p.depth)
		if p.depth == 16 {
			row[2*i], row[2*i+1] = byte(sum>>8), byte(sum)
			continue
		}
		at, shift, mask := i*p.depth/8, 8-p.depth-i*p.depth%8, 1<<p.depth-1
		row[at] = row[at]&^byte(mask<<shift) | byte(sum&mask<<shift)
	}
}

// sample returns sample i of a row whose samples have so many bits.
func sample(row []byte, i, depth int) int {
	if depth == 16 {
		return int(row[2*i])<<8 | int(row[2*i+1])
	}
	return int(row[i*depth/8]) >> (8 - depth - i*depth%8) & (1<<depth - 1)
}
