package raster

import "encoding/binary"

// A Model says what a pixel's colour samples mean.
type Model int

// The models.
const (
	Grey Model = iota
	Indexed
	RGB
	BGR
	CMYK
)

// Colours returns the number of colour samples in a pixel.
func (m Model) Colours() int { return [...]int{Grey: 1, Indexed: 1, RGB: 3, BGR: 3, CMYK: 4}[m] }

// Alpha says what the sample after the colour samples means.
type Alpha int

// The kinds of alpha.
const (
	Opaque Alpha = iota
	Straight
	Premultiplied
)

// A Layout describes pixels of interleaved 8-bit samples.
type Layout struct {
	Model   Model
	Alpha   Alpha
	Samples int         // in each pixel; those past colour and alpha are ignored
	Levels  *[256]uint8 // the grey level of each index, for Indexed
}

// Luma returns the grey level of a colour, by the weights of ITU-R BT.601.
func Luma(r, g, b uint8) uint8 {
	return uint8((19595*uint32(r) + 38470*uint32(g) + 7471*uint32(b) + 1<<15) >> 16)
}

func multiply(a, b uint8) uint8 { return uint8((uint32(a)*uint32(b) + 127) / 255) }

// OverWhite returns the level of a translucent grey laid on white paper.
func OverWhite(grey, alpha uint8) uint8 { return 255 - multiply(255-grey, alpha) }

// ToGrey fills dst with the grey levels of the first len(dst) pixels in src,
// laid over white.
func (l Layout) ToGrey(dst, src []byte) {
	step := l.Samples
	switch {
	case l.Model == Grey && step == 1:
		copy(dst, src)
	case l.Model == Grey:
		for x := range dst {
			dst[x] = src[x*step]
		}
	case l.Model == Indexed:
		levels := l.Levels
		for x := range dst {
			dst[x] = levels[src[x*step]]
		}
	case l.Model == RGB:
		for x := range dst {
			p := src[x*step : x*step+3 : x*step+3]
			dst[x] = Luma(p[0], p[1], p[2])
		}
	case l.Model == BGR:
		for x := range dst {
			p := src[x*step : x*step+3 : x*step+3]
			dst[x] = Luma(p[2], p[1], p[0])
		}
	case l.Model == CMYK:
		for x := range dst {
			p := src[x*step : x*step+4 : x*step+4]
			dst[x] = multiply(Luma(^p[0], ^p[1], ^p[2]), ^p[3])
		}
	}
	if l.Alpha == Opaque {
		return
	}
	alphas := src[l.Model.Colours():]
	for x := range dst {
		switch alpha := alphas[x*step]; {
		case alpha == 255:
		case l.Alpha == Straight:
			dst[x] = OverWhite(dst[x], alpha)
		default:
			dst[x] = min(dst[x], alpha) + ^alpha
		}
	}
}

// Narrow fills dst with the high bytes of 16-bit samples.
func Narrow(dst, src []byte, order binary.ByteOrder) {
	if order == binary.LittleEndian {
		src = src[1:]
	}
	for i := range dst {
		dst[i] = src[2*i]
	}
}
