package object

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"io"
	"maps"

	"github.com/klauspost/compress/zlib"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// A Writer writes a file from start to end, and keeps only the place of each
// object. After an error it writes nothing more, and [Writer.Close] reports it.
type Writer struct {
	dst     io.Writer
	offset  int64
	entries map[int]entry
	lock    *lock
	digest  hash.Hash // of the new objects, for the file's ID
	err     error
}

// NewWriter starts a file of the given version, such as "1.4".
func NewWriter(dst io.Writer, version string) *Writer {
	w := &Writer{dst: dst, entries: map[int]entry{}, digest: sha256.New()}
	w.printf("%%PDF-%s\n%%\xe2\xe3\xcf\xd3\n", version)
	return w
}

func (w *Writer) printf(format string, args ...any) {
	if w.err == nil {
		var n int
		n, w.err = fmt.Fprintf(w.dst, format, args...)
		w.offset += int64(n)
	}
}

// put writes an indirect object of the given syntax. For a stream, data is set.
func (w *Writer) put(ref Ref, text []byte, data io.Reader) {
	w.entries[ref.Number] = entry{plain, w.offset, ref.Generation}
	w.printf("%d %d obj\n%s\n", ref.Number, ref.Generation, text)
	if data != nil {
		if w.printf("stream\n"); w.err == nil {
			var n int64
			n, w.err = io.Copy(w.dst, data)
			w.offset += n
		}
		w.printf("\nendstream\n")
	}
	w.printf("endobj\n")
}

// Put writes an object that is not a stream.
func (w *Writer) Put(ref Ref, o Object) {
	text := Append(nil, o)
	w.digest.Write(text)
	w.put(ref, text, nil)
}

// PutStream writes a stream of data that is already encoded as dict says.
func (w *Writer) PutStream(ref Ref, dict Dict, data []byte) {
	if w.lock != nil {
		data = w.lock.encrypt(ref, data)
	}
	w.digest.Write(data)
	w.put(ref, appendWithLength(dict, int64(len(data))), bytes.NewReader(data))
}

func appendWithLength(dict Dict, length int64) []byte {
	dict = dict.Without()
	dict["Length"] = length
	return Append(nil, dict)
}

// Close writes the cross-references and the trailer, and then comment, which is
// one line or empty. It keeps the first half of the trailer's ID, which names
// the document and enters its encryption key, and sets the second.
func (w *Writer) Close(trailer Dict, comment string) error {
	id, _ := trailer["ID"].(Array)
	trailer = trailer.Without("ID")
	w.digest.Write(Append(nil, id))
	if version := String(w.digest.Sum(nil)[:16]); len(id) > 0 {
		trailer["ID"] = Array{id[0], version}
	} else if w.lock == nil {
		trailer["ID"] = Array{version, version}
	}
	start, size, classic := w.offset, 1, true
	for number, e := range w.entries {
		size, classic = max(size, number+1), classic && e.kind == plain
	}
	// A row of a classic table has ten digits for the offset.
	if classic && start < 1e10 {
		w.putTable(trailer, size)
	} else {
		w.putTableStream(trailer, size)
	}
	if comment != "" {
		w.printf("%%%s\n", comment)
	}
	w.printf("startxref\n%d\n%%%%EOF\n", start)
	return w.err
}

// row returns the entry of an object. A free one points to the next that is.
func (w *Writer) row(number, size int) entry {
	if e, used := w.entries[number]; used {
		return e
	}
	next := number + 1
	for w.entries[next].kind != free {
		next++
	}
	if number == 0 {
		return entry{free, int64(next % size), 65535}
	}
	return entry{free, int64(next % size), 1}
}

func (w *Writer) putTable(trailer Dict, size int) {
	w.printf("xref\n0 %d\n", size)
	for number := range size {
		e := w.row(number, size)
		w.printf("%010d %05d %c \n", e.offset, e.extra, "fn"[e.kind])
	}
	trailer["Size"] = size
	w.printf("trailer\n%s\n", Append(nil, trailer))
}

func (w *Writer) putTableStream(trailer Dict, self int) {
	w.entries[self] = entry{plain, w.offset, 0}
	var data bytes.Buffer
	deflater := zlib.NewWriter(&data)
	for number := range self + 1 {
		e := w.row(number, self+1)
		row := binary.BigEndian.AppendUint64([]byte{byte(e.kind)}, uint64(e.offset))
		_, _ = deflater.Write(binary.BigEndian.AppendUint32(row, uint32(e.extra))) // a Buffer does not fail
	}
	_ = deflater.Close()
	maps.Copy(trailer, Dict{"Type": Name("XRef"), "Size": self + 1, "W": Array{1, 8, 4}, "Filter": Name("FlateDecode")})
	w.put(Ref{Number: self}, appendWithLength(trailer, int64(data.Len())), &data)
}

// Comment returns the comment that [Writer.Close] put at the end of a file, if
// the file still ends that way. A later update by another program hides it.
func Comment(src *raster.Source) (string, error) {
	size := min(src.Size(), 1024)
	tail, err := src.Bytes(src.Size()-size, size)
	lines := bytes.Split(tail, []byte("\n"))
	n := len(lines)
	if n > 5 && string(lines[n-4]) == "startxref" && string(lines[n-2]) == "%%EOF" && len(lines[n-1]) == 0 {
		if comment, ok := bytes.CutPrefix(lines[n-5], []byte("%")); ok {
			return string(comment), nil
		}
	}
	return "", err
}
