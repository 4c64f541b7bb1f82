package pyramid

import (
	"image"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

const (
	// A tile decides a core of at most this many cells.
	coreWidth, coreHeight = 768, 2048
	mostWidth             = coreWidth + 2<<mostLayers
	// bandHeight is the rows of x that are decided at a time.
	bandHeight = 32
	// A strip is a word of pixels.
	stripWidth = conv.WordCells
)

// A tile is one worker's space. It is worked on with a margin as wide as a sweep
// can reach, so tiles leave no seams.
//
// A sweep goes down the tile in bands. For each, every layer is updated just as far as the band depends on it.
type tile struct {
	*Circuit
	fill  func(dst *Grid, area image.Rectangle)
	area  image.Rectangle
	band  int
	order *rand.Rand // shuffles the rows of each update, if not nil
	// watch, if not nil, is shown each row after its update. Layer −1 is x.
	watch func(layer, y int, cell func(plane, x int) uint32)

	// As in [blankPaper].
	active      coverage
	near        [mostLayers]coverage
	blankStates [][]uint32

	states, byParity []ring
	// The rows that are done: of the field, and of each layer on the way up and on the way down.
	filled           int
	upDone, downDone [mostLayers]int
	even, odd        *Grid // a row of sums from above
	pixels           []uint32
}

func newTile(c *Circuit) *tile {
	t := &tile{Circuit: c, pixels: make([]uint32, mostWidth)}
	for layer := range c.Maps {
		t.states = append(t.states, ring{grid: c.states(layer)})
		t.byParity = append(t.byParity, ring{grid: c.byParity(layer)})
	}
	planes := slices.Max(c.Maps) / 4
	t.even, t.odd = NewGrid(planes, mostWidth/2, 0), NewGrid(planes, mostWidth/2, 0)
	return t
}

// release returns the tile to its pool, where it must not keep the page alive.
func (t *tile) release() {
	t.fill = nil
	t.tiles.Put(t)
}

func (t *tile) sizeOf(layer int) (width, height int) {
	return (t.area.Dx() + 1<<layer - 1) >> layer, (t.area.Dy() + 1<<layer - 1) >> layer
}

// start readies the tile for an area of a field, in bands of that height.
func (t *tile) start(fill func(dst *Grid, area image.Rectangle), area image.Rectangle, blank *blankPaper, band int) {
	t.fill, t.area, t.band, t.order = fill, area, band, nil
	t.skip(blank)
	t.filled, t.upDone, t.downDone = 0, [mostLayers]int{}, [mostLayers]int{}
	for layer := range t.Maps {
		// The way up is two strides ahead of x. Eight more rows cover a window of four, the row
		// that a band reads on each side of itself, and the two rows of zeros below the tile.
		rows := (band+2*t.Stride())>>layer + 8
		t.states[layer].reset(rows)
		t.byParity[layer].reset(rows)
	}
}

// rows yields from first to before end, in the order of the update schedule.
func (t *tile) rows(first, end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		var shuffled []int
		if t.order != nil {
			shuffled = t.order.Perm(max(end-first, 0))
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

// fillField brings the field up to before row end, wherever layer 0 will read it.
func (t *tile) fillField(end int) {
	states, firstPlane := &t.states[0], t.Maps[0]/4
	for end = min(end, t.area.Dy()); t.filled < end; {
		top := t.filled
		t.filled = min(end, top+states.rows-states.slot(top))
		busy := t.near[0].between(top-1, t.filled+1)
		for x, n := range runs(inPairs((busy | busy<<1 | busy>>1) & t.all(0))) {
			dst := states.row(top).from(firstPlane, x, 0)
			t.fill(&dst, image.Rect(x, top, x+n, t.filled).Add(t.area.Min).Intersect(t.area))
		}
		for y := top; y < t.filled; y++ {
			for plane := range t.Planes() {
				states.row(y).clearEnds(firstPlane+plane, t.area.Dx())
			}
			states.publish(y)
		}
		if t.filled == t.area.Dy() {
			states.clear(t.filled)
		}
	}
}

// updateUpward updates a layer from the one below, while those above are zero, up to before row end.
// It keeps the sums for the way down.
func (t *tile) updateUpward(layer, end int) {
	width, height := t.sizeOf(layer)
	if end = min(end, height); end <= t.upDone[layer] {
		return
	}
	below, step := &t.states[0], 1
	if layer == 0 {
		t.fillField(end + 1)
	} else {
		t.updateUpward(layer-1, 2*end+1)
		below, step = &t.byParity[layer-1], 2
	}
	up, top := t.up[layer], layer == len(t.Maps)-1
	for y := range t.rows(t.upDone[layer], end) {
		src, sums, busy := below.row(step*y-1).At(0, -1, 0), t.states[layer].row(y), t.busy(layer, y)
		for x, n := range runs(busy) {
			up.Fire(sums.At(0, x, 0), sums.pitch, src[x:], up.taps, n)
		}
		if top {
			t.settled(layer, y)
		} else {
			t.splitByParity(layer, y, width, busy)
		}
	}
	if t.upDone[layer] = end; end == height {
		t.states[layer].clear(height)
		t.byParity[layer].clear(height)
		t.byParity[layer].clear(height + 1)
	}
}

// splitByParity sets a row of states for the layer above: from the sums where it is busy, and as on blank paper elsewhere.
func (t *tile) splitByParity(layer, y, width int, busy uint64) {
	sums, states := t.states[layer].row(y), t.byParity[layer].row(y)
	skipped := t.all(layer) &^ busy
	if t.near[layer+1].between((y-2)<<layer, (y+3)<<layer) == 0 {
		skipped = 0 // every neuron that would read this row is skipped too
	}
	for plane := range t.Maps[layer] / 4 {
		even, odd := states.At(2*plane, 0, 0), states.At(2*plane+1, 0, 0)
		for x, n := range runs(busy) {
			conv.Split(even[x/2:][:n/2], odd[x/2:], sums.At(plane, x, 0))
		}
		for x, n := range runs(skipped) {
			conv.Fill(even[x/2:][:n/2], t.blankStates[layer][plane])
			copy(odd[x/2:][:n/2], even[x/2:])
		}
		states.clearEnds(2*plane, (width+1)/2)
		states.clearEnds(2*plane+1, width/2)
	}
	t.byParity[layer].publish(y)
	if t.watch != nil {
		t.watch(layer, y, func(plane, x int) uint32 { return states.At(2*plane+x%2, x/2, 0)[0] })
	}
}

// updateDownward updates a layer from both sides, up to before row end.
func (t *tile) updateDownward(layer, end int) {
	if layer == len(t.Maps)-1 {
		t.updateUpward(layer, end)
		return
	}
	_, height := t.sizeOf(layer)
	end = min(end, height)
	t.updateDownward(layer+1, end/2+1)
	for y := range t.rows(t.downDone[layer], end) {
		src, states := t.states[layer+1].row((y+1)/2-1).At(0, -1, 0), t.states[layer].row(y)
		down := t.down[layer][y%2]
		for x, n := range runs(inPairs(t.busy(layer, y))) { // so that the even columns fill a stretch
			down[0].Fire(t.even.At(0, 0, 0), t.even.pitch, src[x/2:], down[0].taps, n/2)
			down[1].Fire(t.odd.At(0, 0, 0), t.odd.pitch, src[x/2:], down[1].taps, n/2)
			for plane := range t.Maps[layer] / 4 {
				conv.Merge(states.At(plane, x, 0), t.even.At(plane, 0, 0)[:n/2], t.odd.At(plane, 0, 0))
			}
		}
		t.settled(layer, y)
	}
	t.downDone[layer] = max(t.downDone[layer], end)
}

// settled finishes a row whose states are final.
func (t *tile) settled(layer, y int) {
	width, _ := t.sizeOf(layer)
	states := t.states[layer].row(y)
	for plane := range t.Maps[layer] / 4 {
		states.clearEnds(plane, width)
	}
	t.states[layer].publish(y)
	if t.watch != nil {
		t.watch(layer, y, func(plane, x int) uint32 { return states.At(plane, x, 0)[0] })
	}
}

// sweep updates the layers up and then down, and passes emit each active run of x within core, which starts on a strip.
func (t *tile) sweep(core image.Rectangle, emit func(x, y int, cells []uint32)) {
	for layer := range t.Maps {
		t.downDone[layer] = max(core.Min.Y>>layer-1, 0)
	}
	inCore := packed.Span(core.Min.X/stretch, packed.CeilDiv(core.Max.X, stretch))
	for top := 0; top < core.Max.Y; top += t.band {
		end := min(top+t.band, core.Max.Y)
		t.updateDownward(0, end+1)
		for y := range t.rows(max(top, core.Min.Y), end) {
			src := t.states[0].row(y-1).At(0, -1, 0)
			for x, n := range runs(inPairs(inCore & t.active.between(y, y+1))) {
				t.Circuit.pixels.Fire(t.pixels[x:], 0, src[x:], t.Circuit.pixels.taps, n)
				emit(x, y, t.pixels[x:x+n])
			}
			if t.watch != nil {
				t.watch(-1, y, func(_, x int) uint32 { return t.pixels[x] })
			}
		}
	}
}
