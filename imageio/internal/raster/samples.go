package raster

import (
	"cmp"
	"image/color"
)

// A Model says what a pixel's colour samples mean.
type Model int

// The models.
const (
	Grey         Model = iota // zero is black
	InvertedGrey              // zero is white
	Indexed
	RGB
	BGR
	CMYK
	YCbCr
	Lab // with signed a and b
)

// Colours returns the number of colour samples in a pixel.
func (m Model) Colours() int {
	switch m {
	case Grey, InvertedGrey, Indexed:
		return 1
	case CMYK:
		return 4
	}
	return 3
}

// Alpha says what the sample after the colour samples means.
type Alpha int

// The kinds of alpha.
const (
	Opaque Alpha = iota
	Straight
	Premultiplied
)

// A Layout describes a row of interleaved samples, highest bit first.
type Layout struct {
	Model   Model
	Alpha   Alpha
	Samples int           // in each pixel; those past colour and alpha are ignored
	Depth   int           // the bits in a sample, from 1 to 16; zero means 8
	Palette color.Palette // for Indexed; an index past it is black, as browsers show it
}

// Colourless reports whether every pixel of the layout is grey.
func (l Layout) Colourless() bool {
	return l.Model == Grey || l.Model == InvertedGrey || l.Model == Indexed && !newConverter(l).tinted
}

func (l Layout) depth() int { return cmp.Or(l.Depth, 8) }

// RowBytes returns the length of a stored row of so many pixels.
func (l Layout) RowBytes(width int) int { return RowBytes(width * l.Samples * l.depth()) }

// scale brings a sample to eight bits. Only zero gives zero.
func (l Layout) scale(sample int) uint8 {
	most := 1<<l.depth() - 1
	return uint8((sample*255 + most - 1) / most)
}

// Unpack returns the first len(spare) samples of row at eight bits each, in row
// itself or in spare.
func (l Layout) Unpack(spare, row []byte) []byte {
	switch depth := l.depth(); depth {
	case 8:
		return row[:len(spare)]
	case 16:
		for i := range spare {
			spare[i] = row[2*i]
		}
	default:
		held, count := 0, 0
		for i := range spare {
			for ; count < depth; count += 8 {
				held, row = held<<8|int(row[0]), row[1:]
			}
			count -= depth
			spare[i], held = l.scale(held>>count), held&(1<<count-1)
		}
	}
	return spare
}

// Neutral is the chroma of grey.
const Neutral = 128

// A Colour is a luma and two chroma values, as in JPEG.
type Colour = color.YCbCr

// luma returns the grey level of a colour, by the weights of ITU-R BT.601.
func luma(r, g, b uint8) uint8 {
	return uint8((19595*uint32(r) + 38470*uint32(g) + 7471*uint32(b) + 1<<15) >> 16)
}

// chroma returns the colour differences that go with luma. They are rounded
// just under half up, so that pure blue and red stay within a byte.
func chroma(r, g, b uint8) (cb, cr uint8) {
	const offset = Neutral<<16 + 1<<15 - 1
	return uint8((-11056*int32(r) - 21712*int32(g) + 32768*int32(b) + offset) >> 16),
		uint8((32768*int32(r) - 27440*int32(g) - 5328*int32(b) + offset) >> 16)
}

func multiply(a, b uint8) uint8 { return uint8((uint32(a)*uint32(b) + 127) / 255) }

// overWhite returns the level of a translucent grey laid on white paper.
func overWhite(grey, alpha uint8) uint8 { return 255 - multiply(255-grey, alpha) }

// fade returns the chroma of a translucent colour laid on white paper.
func fade(chroma, alpha uint8) uint8 { return uint8(Neutral + (int(chroma)-Neutral)*int(alpha)/255) }

// A converter turns 8-bit samples into luma and chroma, laid over white.
type converter struct {
	Layout
	table  *[256]Colour // the colour of each sample, for the models of one sample
	tinted bool         // whether any pixel can have colour
	clear  [256]uint8   // 255 less the alpha of each index
}

func newConverter(l Layout) converter {
	c := converter{Layout: l, tinted: l.Model.Colours() > 1}
	if c.tinted {
		return c
	}
	c.table = new([256]Colour)
	for i := range c.table {
		level := [...]uint8{Grey: uint8(i), InvertedGrey: ^uint8(i), Indexed: 0}[l.Model]
		c.table[i] = Colour{Y: level, Cb: Neutral, Cr: Neutral}
	}
	for i, entry := range l.Palette[:min(len(l.Palette), 1<<l.depth(), len(c.table))] {
		p := color.NRGBAModel.Convert(entry).(color.NRGBA)
		cb, cr := chroma(p.R, p.G, p.B)
		colour := Colour{Y: overWhite(luma(p.R, p.G, p.B), p.A), Cb: fade(cb, p.A), Cr: fade(cr, p.A)}
		c.table[l.scale(i)], c.tinted = colour, c.tinted || colour.Cb != Neutral || colour.Cr != Neutral
		c.clear[l.scale(i)] = ^p.A
	}
	return c
}

func (c *converter) translucent() bool { return c.Alpha != Opaque || c.clear != [256]uint8{} }

// alphaAt returns the alpha of pixel i in src.
func (c *converter) alphaAt(src []byte, i int) uint8 {
	if c.Alpha == Opaque {
		return ^c.clear[src[i*c.Samples]]
	}
	return src[i*c.Samples+c.Model.Colours()]
}

// convert fills y from the first len(y) pixels in src. If any of them has
// colour it fills cb and cr too, and reports so.
func (c *converter) convert(y, cb, cr, src []byte) (coloured bool) {
	switch c.Model {
	case Grey, InvertedGrey, Indexed:
		c.lookUp(y, cb, cr, src)
		coloured = c.tinted
	case RGB:
		coloured = fromRGB(y, cb, cr, src, c.Samples, 0, 2)
	case BGR:
		coloured = fromRGB(y, cb, cr, src, c.Samples, 2, 0)
	default:
		coloured = true
		for x := range y {
			y[x], cb[x], cr[x] = c.Model.colour(src[x*c.Samples:])
		}
	}
	if c.Alpha == Opaque {
		return coloured
	}
	alphas := src[c.Model.Colours():]
	for x := range y {
		switch alpha := alphas[x*c.Samples]; {
		case alpha == 255:
		case c.Alpha == Premultiplied:
			y[x] = min(y[x], alpha) + ^alpha
		case coloured:
			y[x], cb[x], cr[x] = overWhite(y[x], alpha), fade(cb[x], alpha), fade(cr[x], alpha)
		default:
			y[x] = overWhite(y[x], alpha)
		}
	}
	return coloured
}

func (c *converter) lookUp(y, cb, cr, src []byte) {
	switch table, step := c.table, c.Samples; {
	case c.Model == Grey && step == 1:
		copy(y, src)
	case c.tinted:
		for x := range y {
			colour := &table[src[x*step]]
			y[x], cb[x], cr[x] = colour.Y, colour.Cb, colour.Cr
		}
	default:
		for x := range y {
			y[x] = table[src[x*step]].Y
		}
	}
}

// fromRGB is convert for pixels of step samples, with red and blue at the given
// places. A grey row costs no arithmetic.
func fromRGB(y, cb, cr, src []byte, step, red, blue int) (coloured bool) {
	for x := 0; x < len(y) && !coloured; x++ {
		p := src[x*step : x*step+3 : x*step+3]
		y[x], coloured = p[1], p[0] != p[1] || p[2] != p[1]
	}
	if !coloured {
		return false
	}
	cb, cr = cb[:len(y)], cr[:len(y)]
	for x := range y {
		p := (*[3]byte)(src[x*step:])
		r, g, b := p[red], p[1], p[blue]
		y[x] = luma(r, g, b)
		cb[x], cr[x] = chroma(r, g, b)
	}
	return true
}

// colour converts one pixel of the less usual models.
func (m Model) colour(p []byte) (y, cb, cr uint8) {
	switch m {
	case CMYK:
		cb, cr = chroma(^p[0], ^p[1], ^p[2])
		return multiply(luma(^p[0], ^p[1], ^p[2]), ^p[3]), fade(cb, ^p[3]), fade(cr, ^p[3])
	case Lab:
		// Chroma only tells colours apart, so a linear fit to the primaries will do.
		a, b := int(int8(p[1])), int(int8(p[2]))
		return p[0], Clamp(Neutral + a/4 - b), Clamp(Neutral + a + b/2)
	}
	return p[0], p[1], p[2]
}

// Clamp returns the byte that is nearest to v.
func Clamp(v int) uint8 { return uint8(min(max(v, 0), 255)) }
