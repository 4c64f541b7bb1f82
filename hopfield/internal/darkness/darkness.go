// Package darkness is the kernel that turns grey levels into the states of the stroke network's field.
// Every instruction set gives the same bits.
package darkness

import "github.com/hopdenoise/hopdenoise/hopfield/internal/conv"

//go:generate go run -C ../_generate ./darkness -pkg darkness -out ../darkness/kernels_amd64.s -stubs ../darkness/kernels_amd64.go
//go:generate go run -C ../_generate ./darkness/arm64

const (
	// Paper is the state for no darkness. It leaves room for what is lighter than the paper.
	Paper = 8
	// Unit is what one unit of darkness adds to a state.
	Unit = 32
	// Dimmest is the least level that contrast is measured against: below it, a sensor's grain would look like ink.
	Dimmest = 48
)

// A Row is the levels of a row of cells. Each slice has an element for each cell, but Upper and Lower have two.
type Row struct {
	// Upper and Lower are the pixels. The last cell may lack its right ones, and then repeats its left ones.
	Upper, Lower []uint8
	// High and Low are the lightest and the darkest level nearby, and Paper is the paper there.
	High, Low, Paper []uint8
	// Ground is what the pixels are measured against nearby. It is Paper, unless that is itself ink.
	Ground []uint8
	// Scales are from [Scale].
	Scales []uint32
}

// Scale packs the page's ground at a cell, the page's unit there, and the least unit nearby, into
// the three low bytes. No unit may be zero.
func Scale(ground, unit, leastUnit int) uint32 { return uint32(ground | unit<<8 | leastUnit<<16) }

// Measure sets three planes of cells: each pixel's darkness on the page's scale; the same against its Ground, in
// units of Low's; and Paper, Low and High on the page's scale, with Low against Paper in units of 5/8 of Paper.
func (r Row) Measure(page, near, around []uint32) {
	n := len(r.Scales)
	page, near, around = page[:n], near[:n], around[:n]
	r.High, r.Low, r.Paper, r.Ground = r.High[:n], r.Low[:n], r.Paper[:n], r.Ground[:n]
	for i := r.measureVectors(page, near, around, min(n, len(r.Upper)/2, len(r.Lower)/2)&^7); i < n; i++ {
		right, scale := min(2*i+1, len(r.Upper)-1), r.Scales[i]
		a, b, c, d, low, paper := r.Upper[2*i], r.Upper[right], r.Lower[2*i], r.Lower[right], r.Low[i], r.Paper[i]
		p := newScale(uint8(scale), int32(scale>>8&255))
		l := newScale(r.Ground[i], max(int32(r.Ground[i])-int32(low), int32(scale>>16)))
		plain := newScale(paper, max(int32(paper), Dimmest)*5/8)
		page[i] = p.state(a) | p.state(b)<<8 | p.state(c)<<16 | p.state(d)<<24
		near[i] = l.state(a) | l.state(b)<<8 | l.state(c)<<16 | l.state(d)<<24
		around[i] = p.state(paper) | p.state(low)<<8 | p.state(r.High[i])<<16 | plain.state(low)<<24
	}
}

// A scale has the state of level zero, and the fall for each level, with 16 bits of fraction.
type scale struct{ top, step int32 }

// newScale divides in integers and the vector kernels in float32. They agree, because a quotient that
// is not whole lies 1/unit or more below the next that is, and float32 rounds it by under an eighth of that.
func newScale(ground uint8, unit int32) scale {
	step := Unit << 16 / unit
	return scale{int32(ground)*step + Paper<<16 + 1<<15, step}
}

func (s scale) state(level uint8) uint32 {
	return uint32(min(max((s.top-int32(level)*s.step)>>16, 0), conv.Full))
}
