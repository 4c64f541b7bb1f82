package pyramid

import (
	"cmp"
	"image"
	"iter"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/marks"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// A row of neurons is updated or skipped in stretches of this many. A mask has a bit for each stretch.
const stretch = conv.CellBlock

// blankPaper says where a recall may skip, and with what result.
type blankPaper struct {
	active *hopfield.Pattern
	// near has, for each layer l, the blocks within 2ˡ cells of an active one. A neuron over any
	// other block sees only blank paper on the way up, and no active pixel depends on it on the way down.
	near [mostLayers]*hopfield.Pattern
	// states has each layer's states over blank paper on the way up, by plane.
	states [][]uint32
}

// findBlank returns nil if the field has nothing to skip.
func (c *Circuit) findBlank(field Field) *blankPaper {
	if field.Active == nil {
		return nil
	}
	side := 4 * c.Stride() // position (4, 4) of each layer but the top is then beyond the reach of the edges
	t := c.tiles.Get().(*tile)
	defer t.release()
	t.start(func(dst *Grid, area image.Rectangle) {
		for i := range area.Dy() * len(field.Blank) {
			conv.Fill(dst.At(i/area.Dy(), 0, i%area.Dy())[:side], field.Blank[i/area.Dy()])
		}
	}, image.Rect(0, 0, side, side), nil, side)
	b := &blankPaper{active: field.Active, states: make([][]uint32, len(c.Maps))}
	for layer, maps := range c.Maps {
		b.near[layer] = marks.Grow(field.Active, packed.CeilDiv(1<<layer, BlockSide))
		if layer == len(c.Maps)-1 { // nothing above reads the top layer
			break
		}
		t.updateUpward(layer, side>>layer)
		for plane := range maps / 4 {
			b.states[layer] = append(b.states[layer], t.byParity[layer].row(4).At(2*plane, 2, 0)[0])
		}
	}
	return b
}

// all returns the mask of a whole row of a layer.
func (t *tile) all(layer int) uint64 {
	width, _ := t.sizeOf(layer)
	return 1<<packed.CeilDiv(width, stretch) - 1
}

// A coverage has, for each row of blocks in a tile, a layer's stretches that lie over some chosen block.
type coverage []uint64

// cover sets c for a layer and those blocks. Without blocks, it has every stretch.
func (t *tile) cover(c *coverage, layer int, blocks *hopfield.Pattern) {
	corner, wide, all := t.area.Min.Div(BlockSide), stretch<<layer/BlockSide, t.all(layer)
	*c = (*c)[:0]
	for y := range packed.CeilDiv(t.area.Dy(), BlockSide) {
		mask := all
		for i := 0; blocks != nil && all>>i != 0; i++ {
			var over uint64
			for x := 0; x < wide; x += 64 {
				over |= packed.Word(blocks.Row(corner.Y+y), corner.X+i*wide+x)
			}
			mask ^= (1 - min(over&packed.Span(0, wide), 1)) << i
		}
		*c = append(*c, mask)
	}
}

// between returns the stretches that are covered anywhere in the rows of cells from top to before bottom.
func (c coverage) between(top, bottom int) (mask uint64) {
	for _, row := range c[max(top, 0)/BlockSide : min(packed.CeilDiv(bottom, BlockSide), len(c))] {
		mask |= row
	}
	return mask
}

// skip leaves out what b says may be. A nil b leaves out nothing.
func (t *tile) skip(b *blankPaper) {
	b = cmp.Or(b, &blankPaper{})
	t.blankStates = b.states
	t.cover(&t.active, 0, b.active)
	for layer := range t.Maps {
		t.cover(&t.near[layer], layer, b.near[layer])
	}
}

// busy returns the stretches of a layer's row that are not skipped.
func (t *tile) busy(layer, y int) uint64 { return t.near[layer].between(y<<layer, (y+1)<<layer) }

// inPairs sets both stretches of each pair that has one set.
func inPairs(mask uint64) uint64 {
	const evenBits = 0x5555555555555555
	return (mask | mask>>1) & evenBits * 3 // a pair's low bit says that either is set, and 3 fills the pair
}

// runs yields the first neuron and the length of each run of stretches.
func runs(mask uint64) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for mask != 0 {
			first := bits.TrailingZeros64(mask)
			length := bits.TrailingZeros64(^(mask >> first))
			if mask &^= 1<<(first+length) - 1; !yield(first*stretch, length*stretch) {
				return
			}
		}
	}
}
