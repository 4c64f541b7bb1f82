package object

import (
	"bytes"
	"errors"
	"io"
)

// maxObjects is the limit on object numbers in annex C of ISO 32000-1.
const maxObjects = 1<<23 - 1

var errTable = errors.New("its cross-reference table is garbled, which `qpdf FILE mended.pdf` may mend")

// The kinds of entry, numbered as in a cross-reference stream.
const (
	free       = iota
	plain      // at an offset in the file
	compressed // inside an object stream
)

// An entry is a row of the cross-reference table.
type entry struct {
	kind   int
	offset int64 // for a compressed object, the number of its object stream
	extra  int   // the generation; for a compressed object, its index
}

func (e entry) container() int { return int(e.offset) }

func (e entry) generation() int {
	if e.kind == compressed {
		return 0
	}
	return e.extra
}

// readCrossReferences follows the tables from the newest to the oldest.
func (f *File) readCrossReferences() error {
	size := min(f.src.Size(), 64<<10)
	tail, err := f.src.Bytes(f.src.Size()-size, size)
	if err != nil {
		return err
	}
	at := bytes.LastIndex(tail, []byte("startxref"))
	// An object after the last table belongs to an update that was cut short.
	if at < 0 || bytes.Contains(tail[at:], []byte(" obj")) {
		return io.ErrUnexpectedEOF
	}
	offset, more := NewParser(tail[at+len("startxref"):]).unsigned()
	if !more {
		return io.ErrUnexpectedEOF
	} else if offset == 0 {
		return errTable
	}
	for seen := map[int64]bool{}; more && offset > 0 && !seen[offset]; {
		seen[offset] = true
		trailer, err := f.readSection(offset)
		if err != nil {
			return err
		}
		if f.Trailer == nil {
			f.Trailer = trailer
		}
		offset, more = trailer["Prev"].(int64)
	}
	f.objects = cache[Object]{}
	return nil
}

// readSection adds the entries of one table or stream, unless a newer one has
// given them, and returns its trailer.
func (f *File) readSection(offset int64) (trailer Dict, err error) {
	var section map[int]entry
	err = f.parseAt(f.base+offset, func(p *Parser) (err error) {
		if section = map[int]entry{}; p.keyword("xref") {
			trailer, err = p.table(section)
		}
		return err
	})
	if err == nil && trailer == nil {
		trailer, err = f.readTableStream(section, offset)
	} else if hybrid, ok := trailer["XRefStm"].(int64); ok && err == nil {
		_, err = f.readTableStream(section, hybrid)
	}
	for number, e := range section {
		if _, newer := f.entries[number]; !newer && 0 < number && number <= maxObjects {
			f.entries[number] = e
		}
	}
	return trailer, err
}

func (p *Parser) table(section map[int]entry) (Dict, error) {
	for !p.keyword("trailer") {
		first, _ := p.unsigned()
		count, ok := p.unsigned()
		if !ok {
			return nil, errTable
		}
		for i := range count {
			offset, _ := p.unsigned()
			generation, ok := p.unsigned()
			e := entry{}
			switch used := p.keyword("n"); {
			case !ok || !used && !p.keyword("f"):
				return nil, errTable
			case used && offset > 0 && generation <= 65535:
				e = entry{plain, offset, int(generation)}
			case i == 0 && first == 1 && offset == 0 && generation == 65535:
				first = 0 // some scanners number the table from 1
			}
			section[int(first+i)] = e
		}
	}
	if !p.keyword("<<") {
		return nil, errTable
	}
	return p.dict(">>", 0)
}

// readTableStream adds the entries of a cross-reference stream to section, where
// that has no object in use.
func (f *File) readTableStream(section map[int]entry, offset int64) (Dict, error) {
	_, stored, err := f.loadAt(f.base + offset)
	s, ok := stored.value.(*Stream)
	if err != nil || !ok || s.Dict["Type"] != Name("XRef") {
		return nil, errTable
	}
	data, err := f.ReadAll(s, f.Filters(s))
	if err != nil {
		return nil, err
	}
	widths, ranges := f.Numbers(s.Dict["W"]), f.Numbers(s.Dict["Index"])
	if ranges == nil {
		ranges = []float64{0, f.Number(s.Dict["Size"], 0)}
	}
	if len(widths) != 3 || min(widths[0], widths[1]-1, widths[2]) < 0 || max(widths[0], widths[1], widths[2]) > 8 {
		return nil, errTable
	}
	for ; len(ranges) >= 2; ranges = ranges[2:] {
		for i := range int(min(ranges[1], maxObjects+1)) {
			fields := [3]int64{0: plain}
			for j, width := range widths {
				if len(data) < int(width) {
					return nil, errTable
				}
				if width >= 1 {
					fields[j], data = bigEndian(data[:int(width)]), data[int(width):]
				}
			}
			e := entry{int(fields[0]), fields[1], int(fields[2])}
			if e.kind != plain && e.kind != compressed || e.offset == 0 {
				e = entry{}
			}
			if number := int(ranges[0]) + i; section[number].kind == free {
				section[number] = e
			}
		}
	}
	return s.Dict, nil
}

func bigEndian(field []byte) (n int64) {
	for _, b := range field {
		n = n<<8 | int64(b)
	}
	return n
}
