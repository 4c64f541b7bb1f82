package raster

import (
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// An Orientation is the value of the TIFF and EXIF tag of that name. Anything
// outside 2 to 8 means upright.
type Orientation int

// Transposes reports whether stored rows are shown as columns.
func (o Orientation) Transposes() bool { return 5 <= o && o <= 8 }

// Upright returns p as it is meant to be seen. It may change p.
func (o Orientation) Upright(p *hopfield.Pattern) *hopfield.Pattern {
	if o.Transposes() {
		p = transpose(p)
	}
	if o == 2 || o == 3 || o == 6 || o == 7 {
		mirrorRows(p)
	}
	if o == 3 || o == 4 || o == 7 || o == 8 {
		for top, bottom := 0, p.Height()-1; top < bottom; top, bottom = top+1, bottom-1 {
			a, b := p.Row(top), p.Row(bottom)
			for i := range a {
				a[i], b[i] = b[i], a[i]
			}
		}
	}
	return p
}

func mirrorRows(p *hopfield.Pattern) {
	pad := uint(-p.Width() & 63)
	reversed := make([]uint64, p.Stride()+1)
	for y := range p.Height() {
		row := p.Row(y)
		for i, word := range row {
			reversed[len(row)-1-i] = bits.Reverse64(word)
		}
		for i := range row {
			row[i] = reversed[i]>>pad | reversed[i+1]<<(64-pad)
		}
	}
}

func transpose(p *hopfield.Pattern) *hopfield.Pattern {
	out := hopfield.NewPattern(p.Height(), p.Width())
	for j := range out.Stride() {
		for i := range p.Stride() {
			var block [64]uint64
			for y := range min(64, p.Height()-64*j) {
				block[y] = p.Row(64*j + y)[i]
			}
			transposeBlock(&block)
			for y := range min(64, out.Height()-64*i) {
				out.Row(64*i + y)[j] = block[y]
			}
		}
	}
	return out
}

// transposeBlock swaps the off-diagonal quarters of ever smaller squares.
func transposeBlock(block *[64]uint64) {
	for half, mask := 32, uint64(1<<32-1); half > 0; half, mask = half/2, mask^mask<<(half/2) {
		for y := 0; y < 64; y = (y + half + 1) &^ half {
			differ := (block[y]>>half ^ block[y+half]) & mask
			block[y] ^= differ << half
			block[y+half] ^= differ
		}
	}
}
