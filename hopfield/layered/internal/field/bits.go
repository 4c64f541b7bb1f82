package field

import (
	"encoding/binary"
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// BitShape has the plane of [Bits].
var BitShape = pyramid.Shape{Near: 1}

// Bits returns the field of the dirt and side networks: the page itself, of which the given blocks are to be decided.
func Bits(page, active *hopfield.Pattern) pyramid.Field {
	return pyramid.Field{Size: page.Size(), Active: active, Blank: []uint32{0}, Fill: func(
		dst *pyramid.Grid, area image.Rectangle) {
		upper, lower := make([]uint64, packed.Words(2*area.Dx())), make([]uint64, packed.Words(2*area.Dx()))
		for y := area.Min.Y; y < area.Max.Y; y++ {
			packed.Copy(upper, page.Row(2*y), 2*area.Min.X)
			packed.Copy(lower, page.Row(min(2*y+1, page.Height()-1)), 2*area.Min.X)
			conv.Unpack(dst.At(0, 0, y-area.Min.Y), upper, lower)
		}
	}}
}

// Grounds returns the blocks that have black marks on a white ground, and those that have white
// marks on a black one. The ground is black where two thirds of the 104×104 pixels around are.
func Grounds(page *hopfield.Pattern) (black, white *hopfield.Pattern) {
	const reach, area = 6, BlockPixels * BlockPixels // in blocks, and in pixels
	width, height := packed.CeilDiv(page.Width(), BlockPixels), packed.CeilDiv(page.Height(), BlockPixels)
	ink, pitch := inkByBlock(page), 8*page.Stride()
	black, white = hopfield.NewPattern(width, height), hopfield.NewPattern(width, height)
	// Ink in the rows around, and to the left of each column.
	columns, before := make([]int32, width), make([]int32, width+1)
	for y := -reach; y < height; y++ {
		for x := 0; y+reach < height && x < width; x++ {
			columns[x] += int32(ink[(y+reach)*pitch+x])
		}
		for x := 0; y > reach && x < width; x++ {
			columns[x] -= int32(ink[(y-reach-1)*pitch+x])
		}
		if y < 0 {
			continue
		}
		for x, count := range columns {
			before[x+1] = before[x] + count
		}
		rows := min(y+reach+1, height) - max(y-reach, 0)
		for x, count := range ink[y*pitch:][:width] {
			left, right := max(x-reach, 0), min(x+reach+1, width)
			if dark := 3*int(before[right]-before[left]) > 2*area*rows*(right-left); dark && count < area {
				white.Flip(x, y)
			} else if !dark && count > 0 {
				black.Flip(x, y)
			}
		}
	}
	return black, white
}

// Inked returns the blocks that have any ink.
func Inked(page *hopfield.Pattern) *hopfield.Pattern {
	blocks := hopfield.NewPattern(packed.CeilDiv(page.Width(), BlockPixels), packed.CeilDiv(page.Height(), BlockPixels))
	ink := inkByBlock(page)
	for y := range blocks.Height() {
		for i, row := 0, blocks.Row(y); i < page.Stride(); i++ {
			blank := packed.BytesBelow(binary.LittleEndian.Uint64(ink[8*(y*page.Stride()+i):]), 1)
			row[i/8] |= (blank ^ 255) << (i % 8 * 8)
		}
	}
	return blocks
}

// inkByBlock counts the ink of each block, in rows of eight blocks for each word.
func inkByBlock(page *hopfield.Pattern) []uint8 {
	counts, sums := make([]uint8, 0, 8*page.Stride()*packed.CeilDiv(page.Height(), BlockPixels)), make([]uint64,
		page.Stride())
	for y := range page.Height() {
		for i, word := range page.Row(y) {
			sums[i] += packed.CountBytes(word)
		}
		if y%BlockPixels == BlockPixels-1 || y == page.Height()-1 {
			for _, sum := range sums {
				counts = binary.LittleEndian.AppendUint64(counts, sum)
			}
			clear(sums)
		}
	}
	return counts
}
