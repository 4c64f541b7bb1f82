package pyramid

import (
	"image"
	"iter"
	"math/bits"
	"math/rand/v2"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

const (
	// A tile decides a core of at most this many cells.
	coreWidth, coreHeight = 768, 384
	mostWidth             = coreWidth + 2<<mostLayers

	// A strip is the unit in which the two lowest layers are skipped: 64×8 pixels.
	stripWidth, stripHeight = conv.WordCells, BlockSide
	skippedLayers           = 2
)

// A tile is one worker's space. It is worked on with a margin as wide as a sweep
// can reach, so the result does not depend on where tiles meet.
type tile struct {
	*Circuit
	size             image.Point
	states, byParity []Grid
	busy             []uint64   // for each row of strips, those that are not skipped
	rest             [][]uint32 // for each skipped layer, its states over blank paper, by plane
	order            *rand.Rand // shuffles the rows of each layer, if not nil
	even, odd        *Grid      // a row of sums from above
	pixels           []uint32
	// watch, if not nil, is shown each row after its update. Layer −1 is x.
	watch func(layer, y int, cell func(plane, x int) uint32)
}

func newTile(c *Circuit) *tile {
	t := &tile{Circuit: c, pixels: make([]uint32, mostWidth)}
	for layer := range c.Maps {
		t.states, t.byParity = append(t.states, c.states(layer)), append(t.byParity, c.byParity(layer))
	}
	t.even, t.odd = NewGrid(mostMaps/4, mostWidth/2, 0), NewGrid(mostMaps/4, mostWidth/2, 0)
	return t
}

func (t *tile) sizeOf(layer int) (width, height int) {
	return packed.CeilDiv(t.size.X, 1<<layer), packed.CeilDiv(t.size.Y, 1<<layer)
}

// load fills the tile with an area of the field, and makes every strip busy.
func (t *tile) load(fill func(dst *Grid, area image.Rectangle), area image.Rectangle) {
	t.size, t.busy = area.Size(), t.busy[:0]
	for layer := range t.Maps {
		width, height := t.sizeOf(layer)
		t.states[layer].resize(height)
		t.states[layer].clearRows(width, height)
		t.byParity[layer].resize(height)
		t.byParity[layer].clearRows(packed.CeilDiv(width, 2), height)
	}
	field := t.states[0].from(t.Maps[0] / 4)
	fill(field, area)
	for y := range t.size.Y {
		for plane := range t.Planes() {
			field.clearEnds(plane, t.size.X, y)
		}
	}
	for range packed.CeilDiv(t.size.Y, stripHeight) {
		t.busy = append(t.busy, 1<<packed.CeilDiv(t.size.X, stripWidth)-1)
	}
}

// rows yields from first to before end, in the order of the update schedule.
func (t *tile) rows(first, end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		var shuffled []int
		if t.order != nil {
			shuffled = t.order.Perm(end - first)
		}
		for i := range end - first {
			if shuffled != nil {
				i = shuffled[i]
			}
			if !yield(first + i) {
				return
			}
		}
	}
}

// runs yields the start and the length of each stretch of set bits, where a bit is unit long.
func runs(mask uint64, unit int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for mask != 0 {
			first := bits.TrailingZeros64(mask)
			length := bits.TrailingZeros64(^(mask >> first))
			if mask &^= 1<<(first+length) - 1; !yield(first*unit, length*unit) {
				return
			}
		}
	}
}

// strips returns the stretches of a layer's row that are updated, as a mask and the length of each bit.
func (t *tile) strips(layer, y int) (mask uint64, unit int) {
	if layer < skippedLayers {
		return t.busy[y<<layer/stripHeight], stripWidth >> layer
	}
	width, _ := t.sizeOf(layer)
	return 1, packed.RoundUp(width, conv.CellBlock)
}

// updateUpward updates a layer from the one below, while those above are zero. It keeps the sums for the way down.
func (t *tile) updateUpward(layer int) {
	width, height := t.sizeOf(layer)
	sums, byParity, up, planes := t.states[layer], t.byParity[layer], t.up[layer], t.Maps[layer]/4
	top := layer == len(t.Maps)-1
	for y := range t.rows(0, height) {
		src := sums.At(0, -1, y-1)
		if layer > 0 {
			src = t.byParity[layer-1].At(0, -1, 2*y-1)
		}
		mask, unit := t.strips(layer, y)
		for x, n := range runs(mask, unit) {
			up.Fire(sums.At(0, x, y), sums.pitch, src[x:], up.taps, n)
			for plane := 0; plane < planes && !top; plane++ {
				conv.Split(byParity.At(2*plane, x/2, y)[:n/2], byParity.At(2*plane+1, x/2, y), sums.At(plane, x, y))
			}
		}
		if top {
			t.settled(layer, y)
			continue
		}
		for x, n := range runs(^mask&(1<<packed.CeilDiv(width, unit)-1), unit) {
			for plane := range 2 * planes {
				conv.Fill(byParity.At(plane, x/2, y)[:n/2], t.rest[layer][plane/2])
			}
		}
		for plane := range 2 * planes {
			byParity.clearEnds(plane, (width+1-plane%2)/2, y)
		}
		if t.watch != nil {
			t.watch(layer, y, func(plane, x int) uint32 { return byParity.At(2*plane+x%2, x/2, y)[0] })
		}
	}
}

// updateDownward updates a layer from both sides, in the rows that the cells from first to before end depend on.
func (t *tile) updateDownward(layer, first, end int) {
	_, height := t.sizeOf(layer)
	states := t.states[layer]
	for y := range t.rows(max(first>>layer-1, 0), min(packed.CeilDiv(end, 1<<layer)+1, height)) {
		src, down := t.states[layer+1].At(0, -1, y/2-1), t.down[layer][y%2]
		mask, unit := t.strips(layer, y)
		if unit == conv.CellBlock { // whole pairs, so that the even columns fill a block
			const evenBits = 0x5555555555555555
			mask = (mask | mask>>1) & evenBits * 3 // a pair's low bit says that either is set, and 3 fills the pair
		}
		for x, n := range runs(mask, unit) {
			half := packed.RoundUp(n/2, conv.CellBlock)
			down[0].Fire(t.even.At(0, 0, 0), t.even.pitch, src[x/2:], down[0].taps, half)
			down[1].Fire(t.odd.At(0, 0, 0), t.odd.pitch, src[x/2:], down[1].taps, half)
			for plane := range t.Maps[layer] / 4 {
				conv.Merge(states.At(plane, x, y), t.even.At(plane, 0, 0)[:half], t.odd.At(plane, 0, 0))
			}
		}
		t.settled(layer, y)
	}
}

// settled finishes a row whose states are final.
func (t *tile) settled(layer, y int) {
	width, _ := t.sizeOf(layer)
	for plane := range t.Maps[layer] / 4 {
		t.states[layer].clearEnds(plane, width, y)
	}
	if t.watch != nil {
		t.watch(layer, y, func(plane, x int) uint32 { return t.states[layer].At(plane, x, y)[0] })
	}
}

// sweep updates the layers up and then down, and passes emit each busy run of x within core, which starts on a strip.
func (t *tile) sweep(core image.Rectangle, emit func(x, y int, cells []uint32)) {
	for layer := range t.Maps {
		t.updateUpward(layer)
	}
	for layer := len(t.Maps) - 2; layer >= 0; layer-- {
		t.updateDownward(layer, core.Min.Y, core.Max.Y)
	}
	inCore := uint64(1)<<packed.CeilDiv(core.Max.X, stripWidth) - 1<<(core.Min.X/stripWidth)
	for y := range t.rows(core.Min.Y, core.Max.Y) {
		for x, n := range runs(t.busy[y/stripHeight]&inCore, stripWidth) {
			t.Circuit.pixels.Fire(t.pixels[x:], 0, t.states[0].At(0, x-1, y-1), t.Circuit.pixels.taps, n)
			emit(x, y, t.pixels[x:x+n])
		}
		if t.watch != nil {
			t.watch(-1, y, func(_, x int) uint32 { return t.pixels[x] })
		}
	}
}
