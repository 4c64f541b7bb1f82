package model

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// payload holds the rule's name and the references, from which reading learns
// the networks again. That is smaller than any rule's weights, and leaves their
// form free to change.
func (m Whole) payload() ([]byte, error) {
	if m.Memory == nil {
		return nil, errNoMemory
	}
	out := appendText(nil, m.Memory.Rule().String())
	out = binary.LittleEndian.AppendUint32(out, uint32(m.Memory.Len()))
	for _, n := range m.Memory.Networks() {
		width, height := n.Size().X, n.Size().Y
		out = slices.Grow(out, n.Len()*(rowBytes(width)*height+64))
		for i := range n.Len() {
			out = appendText(out, n.Name(i))
			out = binary.LittleEndian.AppendUint32(out, uint32(width))
			out = binary.LittleEndian.AppendUint32(out, uint32(height))
			out = appendPixels(out, n.Reference(i))
		}
	}
	return out, nil
}

func rowBytes(width int) int { return packed.CeilDiv(width, 8) }

func appendText(out []byte, text string) []byte {
	return append(binary.LittleEndian.AppendUint32(out, uint32(len(text))), text...)
}

func appendPixels(out []byte, p *hopfield.Pattern) []byte {
	for y := range p.Height() {
		end := len(out) + rowBytes(p.Width())
		for _, word := range p.Row(y) {
			out = binary.LittleEndian.AppendUint64(out, word)
		}
		out = out[:end]
	}
	return out
}

func readWhole(ctx context.Context, payload []byte) (Model, error) {
	in := cursor{rest: payload}
	ruleName := in.text()
	var refs []hopfield.Reference
	for count := in.number(); count > 0 && !in.failed; count-- {
		refs = append(refs, hopfield.Reference{Name: in.text(), Pattern: in.pattern()})
	}
	if in.failed || len(in.rest) > 0 || len(refs) == 0 {
		return nil, damaged("its references do not match its length")
	}
	var opts hopfield.StoreOptions
	if opts.Rule.UnmarshalText([]byte(ruleName)) != nil {
		return nil, newer("it uses the rule %.40q", ruleName)
	}
	memory, err := hopfield.Store(ctx, refs, opts)
	if err != nil {
		return nil, err
	}
	return Whole{memory}, nil
}

// A cursor reads a payload. After a field that does not fit, failed is set and
// what it returns means nothing.
type cursor struct {
	rest   []byte
	failed bool
}

func (c *cursor) take(n uint64) []byte {
	if c.failed = c.failed || n > uint64(len(c.rest)); c.failed {
		return nil
	}
	field := c.rest[:n]
	c.rest = c.rest[n:]
	return field
}

func (c *cursor) number() uint64 {
	if field := c.take(4); field != nil {
		return uint64(binary.LittleEndian.Uint32(field))
	}
	return 0
}

func (c *cursor) text() string { return string(c.take(c.number())) }

// pattern allocates only once it has seen that the pixels are there.
func (c *cursor) pattern() *hopfield.Pattern {
	width, height := c.number(), c.number()
	c.failed = c.failed || width*height == 0 || width*height > hopfield.MaxNeurons
	stride := rowBytes(int(width))
	pixels := c.take(uint64(stride) * height)
	if c.failed {
		return nil
	}
	p := hopfield.NewPattern(int(width), int(height))
	for y := range p.Height() {
		row := p.Row(y)
		for i := range row {
			// The last word of a row takes in the next row's start, as padding.
			src := pixels[y*stride+8*i:]
			if len(src) < 8 {
				src = append(src[:len(src):len(src)], make([]byte, 8)...)
			}
			row[i] = binary.LittleEndian.Uint64(src)
		}
	}
	p.ClearPadding()
	return p
}
