package fax

import (
	"encoding/binary"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

type encoder struct {
	*codeTables
	out   []byte
	held  uint64 // the low count bits are not yet in out
	count uint16
}

// AppendGroup4 appends p to dst as one strip of Group 4, highest bits first.
func AppendGroup4(dst []byte, p *hopfield.Pattern) []byte {
	e := encoder{codeTables: tables(), out: dst}
	width := int32(p.Width())
	above, row := closeRow(nil, width), []int32(nil)
	for y := range p.Height() {
		row = closeRow(raster.AppendEdges(row[:0], p.Row(y), p.Width()), width)
		e.putRow(row, above, width)
		above, row = row, above
	}
	e.put(code{endOfLine, eolLength})
	e.put(code{endOfLine, eolLength})
	last := binary.BigEndian.AppendUint64(nil, e.held<<(64-e.count))
	return append(e.out, last[:raster.RowBytes(int(e.count))]...)
}

func (e *encoder) put(c code) {
	e.held, e.count = e.held<<(c.length&63)|uint64(c.value), e.count+c.length
	if e.count >= 32 {
		e.count -= 32
		e.out = binary.BigEndian.AppendUint32(e.out, uint32(e.held>>(e.count&63)))
	}
}

func (e *encoder) putRun(run int32, colour int) {
	codes := &e.runCode[colour&1]
	for run >= 64 {
		part := min(run&^63, longestRun)
		e.put(codes[63+part/64])
		run -= part
	}
	e.put(codes[run])
}

// putRow follows the flow chart of T.6. x is its a0, and a1 and b1 are indices.
func (e *encoder) putRow(row, above []int32, width int32) {
	for x, a1, b1 := int32(-1), 0, 0; x < width; {
		b1 = edgeAbove(above, b1, x, a1&1)
		switch shift := row[a1] - above[b1]; {
		case above[b1+1] < row[a1]:
			e.put(e.modeCode[pass])
			x = above[b1+1]
		case -straightDown <= shift && shift <= straightDown:
			e.put(e.modeCode[straightDown+shift])
			x, a1 = row[a1], a1+1
		default:
			e.put(e.modeCode[horizontal])
			e.putRun(row[a1]-max(x, 0), a1)
			e.putRun(row[a1+1]-row[a1], a1+1)
			x, a1 = row[a1+1], a1+2
		}
	}
}
