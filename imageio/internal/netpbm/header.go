// Package netpbm reads PBM, PGM, PPM and PAM files, plain or raw, and writes
// raw PBM.
package netpbm

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"math"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// byteOrderMark is what Windows editors put before a plain file.
const byteOrderMark = "\xef\xbb\xbf"

// A header describes one image in a file.
type header struct {
	raster.Layout
	src     *raster.Source
	size    image.Point
	maximum int // the value of white; 0 for PBM, where a set bit is black
	plain   bool
	start   int64 // where the pixels are
}

// A scanner reads the text of a file and keeps its place.
type scanner struct {
	raster.Stream
	offset int64
}

func scan(src *raster.Source, offset int64) *scanner { return &scanner{src.From(offset), offset} }

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// next returns the next byte, taking a comment as the line end that closes it.
func (s *scanner) next() (byte, error) {
	for comment := false; ; {
		c, err := s.ReadByte()
		if err != nil {
			return 0, err
		}
		s.offset++
		if comment = (comment || c == '#') && c != '\n' && c != '\r'; !comment {
			return c, nil
		}
	}
}

// visible returns the next byte that is not white space.
func (s *scanner) visible() (byte, error) {
	for {
		if c, err := s.next(); err != nil || !isSpace(c) {
			return c, err
		}
	}
}

// word appends the next word to buffer, as far as it has room, and consumes the
// one space after it.
func (s *scanner) word(buffer []byte) ([]byte, error) {
	c, err := s.visible()
	if err != nil {
		return nil, err
	}
	for ; err == nil && !isSpace(c) && len(buffer) < cap(buffer); c, err = s.next() {
		buffer = append(buffer, c)
	}
	return buffer, nil
}

func (s *scanner) number() (int, error) {
	word, err := s.word(make([]byte, 0, 32))
	n := int64(0)
	for _, c := range word {
		if n = 10*n + int64(c-'0'); c-'0' > 9 || n > math.MaxInt32 {
			return 0, fmt.Errorf("it has %q before byte %d, where a whole number belongs", string(word), s.offset)
		}
	}
	return int(n), err
}

// magic returns the digit of the next word if that is P1 to P7, else 0.
func (s *scanner) magic() byte {
	word, _ := s.word(make([]byte, 0, 8))
	if len(word) >= len(byteOrderMark) && string(word[:len(byteOrderMark)]) == byteOrderMark {
		if word = word[len(byteOrderMark):]; len(word) == 0 {
			word, _ = s.word(word)
		}
	}
	if len(word) != 2 || word[0] != 'P' || word[1] < '1' || word[1] > '7' {
		return 0
	}
	return word[1]
}

// Sniff reports whether head starts a Netpbm file, and not just a note that
// begins with "P1".
func Sniff(head []byte) bool {
	s := scan(raster.InMemory(head), 0)
	kind := s.magic()
	if kind == 0 || kind == '7' && !bytes.Contains(head, []byte("WIDTH")) {
		return false
	}
	_, err := s.header(kind)
	return err == nil || errors.Is(err, io.EOF)
}

// header reads what follows the magic number.
func (s *scanner) header(kind byte) (*header, error) {
	h := &header{plain: kind <= '3', Layout: raster.Layout{Samples: 1}}
	fields := []*int{&h.size.X, &h.size.Y, &h.maximum}
	switch kind {
	case '1', '4':
		fields = fields[:2]
	case '3', '6':
		h.Samples = 3
	case '7':
		fields = nil
		if err := s.namedFields(h); err != nil {
			return nil, err
		}
	}
	for _, field := range fields {
		var err error
		if *field, err = s.number(); err != nil {
			return nil, err
		}
	}
	if h.Samples >= 3 && h.Model != raster.CMYK {
		h.Model = raster.RGB
	}
	if h.Samples > h.Model.Colours() {
		h.Alpha = raster.Straight
	}
	switch h.Depth = 8; {
	case h.maximum == 0:
		h.Depth = 1
	case h.maximum > math.MaxUint8:
		h.Depth = 16
	}
	h.start = s.offset
	return h, nil
}

// namedFields reads a PAM header.
func (s *scanner) namedFields(h *header) error {
	fields := map[string]*int{"WIDTH": &h.size.X, "HEIGHT": &h.size.Y, "DEPTH": &h.Samples, "MAXVAL": &h.maximum}
	for {
		word, err := s.word(make([]byte, 0, 32))
		switch name := string(word); {
		case name == "ENDHDR":
			return nil
		case name == "CMYK" || name == "CMYK_ALPHA":
			h.Model = raster.CMYK
		case fields[name] != nil:
			*fields[name], err = s.number()
		}
		if err != nil {
			return err
		}
	}
}

func (h *header) validate(kind byte) error {
	if kind != '1' && kind != '4' && (h.maximum < 1 || h.maximum > math.MaxUint16) {
		return fmt.Errorf("its maximum value is %d, not 1 to 65535", h.maximum)
	}
	if h.Samples < h.Model.Colours() || h.Samples > h.Model.Colours()+1 {
		return raster.Unsupported("PAM of depth %d", h.Samples)
	}
	return raster.CheckSize(h.size)
}
