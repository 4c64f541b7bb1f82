package fax

import (
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
)

// A Coding is a way to frame and code rows.
type Coding int

// The codings that TIFF files use.
const (
	Runs       Coding = iota // run lengths, each row starting on a byte
	Group3                   // run lengths after end-of-line codes
	Group3TwoD               // the same, or coded against the row above
	Group4                   // every row coded against the row above
)

var errGarbled = errors.New("the fax data is garbled")

// A Decoder reads rows from strips of coded data.
type Decoder struct {
	// Aligned and Framed are the options that PDF adds: each row starts on a
	// byte, and an end-of-line code comes before it, even in Group 4. Set them
	// before Reset.
	Aligned, Framed bool

	*codeTables
	coding     Coding
	width      int32
	data       []byte
	at         int // in bits
	above, row []int32
	damaged    int
	padded     bool // bits that mean nothing fill each row's last byte
	closed     bool // the code for the end of the page came in place of a row
}

// NewDecoder returns a Decoder for rows of the given width, which is positive.
func NewDecoder(coding Coding, width int) *Decoder {
	return &Decoder{codeTables: tables(), coding: coding, width: int32(width)}
}

// Reset starts on a new strip, which holds its highest bits first.
func (d *Decoder) Reset(data []byte) {
	d.data, d.at, d.closed, d.above = data, 0, false, closeRow(d.above[:0], d.width)
	// Where there are end-of-line codes, the fill comes before them and is read
	// with them. Writers of Group 3 often have the codes without saying so.
	d.padded = d.coding == Runs || d.Aligned && !d.Framed && (d.coding == Group4 || !d.atEndOfLine())
}

// Damaged returns the number of rows that have been patched, in all strips.
func (d *Decoder) Damaged() int { return d.damaged }

// ReadRow fills words with the next row, and does not clear the pad bits. Group 3
// can find the next row after line noise, so there a garbled row is replaced
// by the one above, as a fax machine does. Rows past the code for the end of
// the page are blank. Both count as damaged.
func (d *Decoder) ReadRow(words []uint64) error {
	d.row = d.row[:0]
	if d.padded {
		d.at = (d.at + 7) &^ 7
	}
	var ok bool
	switch d.coding {
	case Runs:
		ok = d.readRuns()
	case Group4:
		d.closed = d.peek()>>(64-2*eolLength) == endOfLine<<eolLength|endOfLine
		if d.Framed && !d.closed && d.atEndOfLine() {
			d.skipEndOfLine()
		}
		ok = d.readModes()
	default:
		ok = d.readFramed()
	}
	switch end := 8 * len(d.data); {
	case d.closed:
		d.above = closeRow(d.above[:0], d.width)
		d.damaged++
	case d.at > end || !ok && d.at+longestCode > end:
		return io.ErrUnexpectedEOF
	case ok:
		d.above, d.row = closeRow(d.row, d.width), d.above
	case d.coding == Runs || d.coding == Group4:
		return errGarbled
	default:
		d.damaged++
	}
	paint(words, d.above, d.width)
	return nil
}

// peek returns at least the next 57 bits, at the top. Zeros follow the data.
func (d *Decoder) peek() uint64 {
	if i := d.at >> 3; i+8 <= len(d.data) {
		return binary.BigEndian.Uint64(d.data[i:]) << (d.at & 7)
	}
	var tail [8]byte
	copy(tail[:], d.data[min(d.at>>3, len(d.data)):])
	return binary.BigEndian.Uint64(tail[:]) << (d.at & 7)
}

// atEndOfLine reports whether fill bits or an end-of-line code come next.
func (d *Decoder) atEndOfLine() bool { return d.peek()>>(64-eolLength) <= endOfLine }

// skipEndOfLine steps over any fill bits and the code after them.
func (d *Decoder) skipEndOfLine() {
	for d.peek() == 0 && d.at < 8*len(d.data) {
		d.at += 56
	}
	d.at += bits.LeadingZeros64(d.peek()) + 1
}

// readFramed reads one Group 3 row. If it is garbled, it stops where the next
// one starts.
func (d *Decoder) readFramed() bool {
	framed := d.atEndOfLine() // some writers leave the codes out
	if framed {
		d.skipEndOfLine()
	}
	twoD := false
	if d.coding == Group3TwoD {
		twoD = d.peek()>>63 == 0
		d.at++
	}
	start := d.at
	if d.peek() != 0 { // past the end of the data, closed keeps its value
		d.closed = framed && d.atEndOfLine()
	}
	if twoD && d.readModes() || !twoD && d.readRuns() {
		if !framed || d.atEndOfLine() {
			return true
		}
	}
	for d.at = start; !d.atEndOfLine(); {
		d.at += bits.LeadingZeros64(d.peek()) + 1
	}
	return false
}

// readRun returns where a run of the given colour from x ends, which is past
// the row's end if the run is invalid.
func (d *Decoder) readRun(x int32, colour int) int32 {
	for x <= d.width {
		c := d.runAt[colour&1][d.peek()>>(64-longestCode)]
		if c.length == 0 {
			return d.width + 1
		}
		d.at += int(c.length)
		x += int32(c.value)
		if c.value < 64 {
			break
		}
	}
	return x
}

// addEdge appends an edge. Two in one place cancel, so edges always ascend.
func (d *Decoder) addEdge(x int32) {
	if n := len(d.row); n > 0 && d.row[n-1] == x {
		d.row = d.row[:n-1]
	} else {
		d.row = append(d.row, x)
	}
}

func (d *Decoder) readRuns() bool {
	x := int32(0)
	for x < d.width {
		x = d.readRun(x, len(d.row))
		d.addEdge(x)
	}
	return x == d.width
}

func (d *Decoder) readModes() bool {
	x, b1 := int32(-1), 0
	for x < d.width {
		mode, colour := d.modeAt[d.peek()>>(64-longestMode)], len(d.row)&1
		d.at += int(mode.length)
		switch {
		case mode.length == 0:
			return false
		case mode.value == horizontal:
			x = d.readRun(max(x, 0), colour)
			d.addEdge(x)
			x = d.readRun(x, colour^1)
			d.addEdge(x)
		case mode.value == pass:
			b1 = edgeAbove(d.above, b1, x, colour)
			x = d.above[b1+1]
		default:
			b1 = edgeAbove(d.above, b1, x, colour)
			edge := d.above[b1] + int32(mode.value) - straightDown
			if edge < max(x, 0) {
				return false
			}
			x = edge
			d.addEdge(x)
		}
	}
	return x == d.width
}

// paint marks each edge, then turns the marks into runs with a running XOR: a pixel is black if an odd
// number of edges lie at or before it. After the shifts by 1, 2, … 32, each bit is the XOR of the 2, 4, … 64
// bits that end at it. The carry is all ones if the word before ended in black.
func paint(words []uint64, edges []int32, width int32) {
	clear(words)
	for _, x := range edges {
		if x >= width {
			break
		}
		words[x>>6] |= 1 << (x & 63)
	}
	var carry uint64
	for i, word := range words {
		word ^= word << 1
		word ^= word << 2
		word ^= word << 4
		word ^= word << 8
		word ^= word << 16
		word ^= word<<32 ^ carry
		words[i], carry = word, -(word >> 63)
	}
}
