package field

import (
	"encoding/binary"
	"image"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// A plane is a rectangle of grey levels.
type plane struct {
	width, height int
	pix           []uint8
}

func newPlane(width, height int) plane { return plane{width, height, make([]uint8, width*height)} }

func (p plane) row(y int) []uint8 { return p.pix[y*p.width:][:p.width] }

// rowPair returns the two rows of pixels under a row of cells.
func rowPair(g *image.Gray, y int) (upper, lower []uint8) {
	size := g.Rect.Size()
	return g.Pix[2*y*g.Stride:][:size.X], g.Pix[min(2*y+1, size.Y-1)*g.Stride:][:size.X]
}

// halve returns the mean of each cell of g.
func halve(g *image.Gray) plane {
	half := newPlane(packed.CeilDiv(g.Rect.Dx(), 2), packed.CeilDiv(g.Rect.Dy(), 2))
	for y := range half.height {
		upper, lower := rowPair(g, y)
		row, x := half.row(y), 0
		for ; 2*x+8 <= len(upper); x += 4 {
			// Four sums side by side in 16-bit lanes, which are then folded into four bytes.
			const evenBytes, twos = 0x00ff00ff00ff00ff, 0x0002000200020002
			a, b := binary.LittleEndian.Uint64(upper[2*x:]), binary.LittleEndian.Uint64(lower[2*x:])
			means := (a&evenBytes + a>>8&evenBytes + b&evenBytes + b>>8&evenBytes + twos) >> 2 & evenBytes
			means = (means | means>>8) & 0x0000ffff0000ffff
			binary.LittleEndian.PutUint32(row[x:], uint32(means|means>>16))
		}
		for ; x < len(row); x++ {
			right := min(2*x+1, len(upper)-1)
			row[x] = uint8((int(upper[2*x]) + int(upper[right]) + int(lower[2*x]) + int(lower[right]) + 2) / 4)
		}
	}
	return half
}

// blocks are the mean, the lightest and the darkest level in each square of a page.
type blocks struct{ mean, high, low plane }

// reduce joins squares of factor×factor.
func (b blocks) reduce(factor int) blocks {
	width, height := packed.CeilDiv(b.mean.width, factor), packed.CeilDiv(b.mean.height, factor)
	r := blocks{newPlane(width, height), newPlane(width, height), newPlane(width, height)}
	high, low, sums := make([]uint8, b.mean.width), make([]uint8, b.mean.width), make([]uint32, width)
	for y := range height {
		first, end := y*factor, min((y+1)*factor, b.mean.height)
		clear(sums)
		copy(high, b.high.row(first))
		copy(low, b.low.row(first))
		for from := first; from < end; from++ {
			conv.Highest(high, high, b.high.row(from), high)
			conv.Lowest(low, low, b.low.row(from), low)
			addGroups(sums, b.mean.row(from), factor)
		}
		// Each step doubles the columns that an extreme covers, until they are factor.
		for covered := 1; covered < min(factor, len(high)); covered *= 2 {
			step := min(covered, factor-covered)
			conv.Highest(high[:len(high)-step], high, high[step:], high)
			conv.Lowest(low[:len(low)-step], low, low[step:], low)
		}
		means, highs, lows := r.mean.row(y), r.high.row(y), r.low.row(y)
		for x, sum := range sums {
			area := min(factor, len(high)-x*factor) * (end - first)
			means[x], highs[x], lows[x] = uint8(sum/uint32(area)), high[x*factor], low[x*factor]
		}
	}
	return r
}

// addGroups adds each group of that many levels to its sum.
func addGroups(sums []uint32, levels []uint8, group int) {
	for ; group == 4 && len(levels) >= 4 && len(sums) > 0; sums, levels = sums[1:], levels[4:] {
		sums[0] += uint32(levels[0]) + uint32(levels[1]) + uint32(levels[2]) + uint32(levels[3])
	}
	for x := range sums {
		for _, level := range levels[x*group : min((x+1)*group, len(levels))] {
			sums[x] += uint32(level)
		}
	}
}

// windowRadius is that of the 9×9 window in which paper and ink are looked for.
const windowRadius = 4

// extend sets dst to an area of p, which takes its nearest level beyond its edges.
func (p plane) extend(dst *plane, area image.Rectangle) {
	*dst = plane{area.Dx(), area.Dy(), slices.Grow(dst.pix[:0], area.Dx()*area.Dy())[:area.Dx()*area.Dy()]}
	left, right := max(-area.Min.X, 0), min(p.width-area.Min.X, dst.width)
	for y := range dst.height {
		from, row := p.row(min(max(area.Min.Y+y, 0), p.height-1)), dst.row(y)
		copy(row[left:right], from[area.Min.X+left:])
		for x := range left {
			row[x] = from[0]
		}
		for x := right; x < len(row); x++ {
			row[x] = from[p.width-1]
		}
	}
}

// spread replaces each level by the extreme of the 9×9 window whose upper left corner it is. Windows
// that leave the plane give nonsense. Nine in a line are three threes, so each direction takes two passes.
func (p plane) spread(extreme func(dst, a, b, c []uint8)) {
	for _, step := range [...]int{1, 3, p.width, 3 * p.width} {
		extreme(p.pix[:len(p.pix)-2*step], p.pix, p.pix[step:], p.pix[2*step:])
	}
}

// filtered returns p after each extreme in turn has been taken over the window around every point.
func (p plane) filtered(extremes ...func(dst, a, b, c []uint8)) plane {
	var work, result plane
	p.extend(&work, image.Rect(0, 0, p.width, p.height).Inset(-windowRadius*len(extremes)))
	for _, extreme := range extremes {
		work.spread(extreme)
	}
	work.extend(&result, image.Rect(0, 0, p.width, p.height))
	return result
}

// quantile returns the level below which lies that share of the weight, which is given for each level.
func quantile(weights *[256]int, percent int) int {
	total, below := 0, 0
	for _, w := range weights {
		total += w
	}
	for level, w := range weights {
		if below += w; w > 0 && 100*below >= percent*total {
			return level
		}
	}
	return 0
}

func (p plane) histogram() *[256]int {
	var counts [256]int
	for _, v := range p.pix {
		counts[v]++
	}
	return &counts
}
