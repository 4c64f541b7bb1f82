package pyramid

import (
	"context"
	"image"
	"math/rand/v2"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/parallel"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// BlockSide is the side in cells of the blocks that a [Field] calls active or blank.
const BlockSide = 4

// A Field is the fixed input of a recall.
type Field struct {
	Size image.Point // in pixels
	// Fill writes an area of cells to dst, from its (0, 0) on. It may write up to the next multiple
	// of 32 cells in each row, and is called from many goroutines.
	Fill func(dst *Grid, area image.Rectangle)
	// Active has ink for each block that needs deciding, or is nil if all do. The others come out as paper.
	// In strips with no active block within one block, the two lowest layers take the states
	// that they have on blank paper, whose cell in each plane is in Blank.
	Active *hopfield.Pattern
	Blank  []uint32
}

// Cells returns the field's rectangle in cells.
func (f Field) Cells() image.Rectangle {
	return image.Rect(0, 0, packed.CeilDiv(f.Size.X, 2), packed.CeilDiv(f.Size.Y, 2))
}

// Schedule says in what order, and on how many cores, neurons are updated. It never changes a result.
type Schedule struct {
	// Async updates the rows of each layer one by one, in an order drawn from Seed.
	Async   bool
	Seed    uint64
	Workers int
}

func (s Schedule) order(tile int) *rand.Rand {
	if !s.Async {
		return nil
	}
	return rand.New(rand.NewPCG(s.Seed, uint64(tile)))
}

// Recall makes one sweep. For each of cuts, which are log odds from −7.75 to 7.75, it
// returns the pixels that are at least that likely to be ink.
func (c *Circuit) Recall(
	ctx context.Context, field Field, schedule Schedule, cuts ...float64,
) ([]*hopfield.Pattern, error) {
	patterns := make([]*hopfield.Pattern, len(cuts))
	for i := range patterns {
		patterns[i] = hopfield.NewPattern(field.Size.X, field.Size.Y)
	}
	cores, rest := c.cores(field.Cells(), parallel.Workers(schedule.Workers)), c.restStates(field)
	err := parallel.For(ctx, schedule.Workers, len(cores), func(_, i int) {
		t, core := c.tiles.Get().(*tile), cores[i]
		defer c.tiles.Put(t)
		if !anyActive(field.Active, core) {
			return
		}
		// A pixel depends on the top neuron before its own, which reads as far again.
		margin := image.Pt(max(2*c.Stride(), stripWidth), 2*c.Stride())
		area := image.Rectangle{core.Min.Sub(margin), core.Max.Add(margin)}.Intersect(field.Cells())
		t.load(field.Fill, area)
		t.rest, t.order = rest, schedule.order(i)
		t.skipBlank(field.Active, area.Min)
		t.sweep(core.Sub(area.Min), func(x, y int, cells []uint32) {
			store(patterns, cuts, field.Active, area.Min.Add(image.Pt(x, y)), cells)
		})
	})
	return patterns, err
}

// cores cuts a page into even tiles, and into enough for the workers while their margins stay small.
func (c *Circuit) cores(page image.Rectangle, workers int) (cores []image.Rectangle) {
	if page.Empty() {
		return nil
	}
	across := packed.CeilDiv(page.Dx(), coreWidth)
	mostHeight := min(24*c.Stride(), coreHeight) // a shallow network has thin margins, and so can keep less in memory
	down := max(packed.CeilDiv(page.Dy(), mostHeight), min(packed.CeilDiv(workers, across), 3*page.Dy()/mostHeight))
	width := packed.RoundUp(packed.CeilDiv(page.Dx(), across), stripWidth)
	height := packed.RoundUp(packed.CeilDiv(page.Dy(), down), max(c.Stride(), stripHeight))
	for y := 0; y < page.Dy(); y += height {
		for x := 0; x < page.Dx(); x += width {
			cores = append(cores, image.Rect(x, y, x+width, y+height).Intersect(page))
		}
	}
	return cores
}

// restStates returns the states of the skipped layers on the way up, in the middle of blank paper.
func (c *Circuit) restStates(field Field) (rest [][]uint32) {
	if field.Active == nil {
		return nil
	}
	const side = 8
	t := c.tiles.Get().(*tile)
	defer c.tiles.Put(t)
	t.order = nil
	t.load(func(dst *Grid, _ image.Rectangle) {
		for i := range side * len(field.Blank) {
			conv.Fill(dst.At(i/side, 0, i%side)[:side], field.Blank[i/side])
		}
	}, image.Rect(0, 0, side, side))
	rest = make([][]uint32, skippedLayers)
	for layer := range rest {
		t.updateUpward(layer)
		for plane := range c.Maps[layer] / 4 {
			rest[layer] = append(rest[layer], t.byParity[layer].At(2*plane, 1, 2)[0])
		}
	}
	return rest
}

func anyActive(active *hopfield.Pattern, cells image.Rectangle) bool {
	blocks := image.Rectangle{
		cells.Min.Div(BlockSide), cells.Max.Add(image.Pt(BlockSide-1, BlockSide-1)).Div(BlockSide),
	}
	return active == nil || active.Crop(blocks).InkCount() > 0
}

// activeIn returns a bit for each of the eight blocks of a strip. Beyond the page, none is active.
func activeIn(active *hopfield.Pattern, strip, row int) uint64 {
	if strip < 0 || strip/8 >= active.Stride() || row < 0 || row >= active.Height() {
		return 0
	}
	return active.Row(row)[strip/8] >> (strip % 8 * 8) & 255
}

// skipBlank leaves busy only the strips that have an active block in or beside them.
func (t *tile) skipBlank(active *hopfield.Pattern, origin image.Point) {
	for i := 0; active != nil && i < len(t.busy); i++ {
		for column := range packed.CeilDiv(t.size.X, stripWidth) {
			strip, row := origin.X/stripWidth+column, origin.Y/stripHeight+i
			var near uint64
			for y := row - 1; y <= row+1; y++ {
				near |= activeIn(active, strip-1, y)>>7 | activeIn(active, strip, y) | activeIn(active, strip+1, y)&1
			}
			if near == 0 {
				t.busy[i] &^= 1 << column
			}
		}
	}
}

// blockMasks widens each of eight bits to the eight pixels of its block.
var blockMasks = func() (masks [256]uint64) {
	for i := 1; i < len(masks); i++ {
		masks[i] = masks[i>>1]<<8 | uint64(i&1)*255
	}
	return masks
}()

// BlocksToPixels returns a pattern of that size with ink over each block that is ink in blocks.
func BlocksToPixels(blocks *hopfield.Pattern, size image.Point) *hopfield.Pattern {
	p := hopfield.NewPattern(size.X, size.Y)
	for y := range size.Y {
		for strip, row := 0, p.Row(y); strip < len(row); strip++ {
			row[strip] = blockMasks[activeIn(blocks, strip, y/(2*BlockSide))]
		}
	}
	p.ClearPadding()
	return p
}

// store cuts a run of x into each pattern.
func store(patterns []*hopfield.Pattern, cuts []float64, active *hopfield.Pattern, at image.Point, cells []uint32) {
	var rows [2][mostWidth / stripWidth]uint64
	first, words, shifted := at.X/stripWidth, len(cells)/stripWidth, [mostWidth]uint32{}
	for i, p := range patterns {
		// Pack tests each byte against Undecided, so move the cut there. Setting each byte's top
		// bit first keeps a subtraction from borrowing, and shows which bytes reach the cut.
		const tops = 0x80808080
		cut := uint32(Undecided+OddsUnit*cuts[i]) * 0x01010101
		for j, cell := range cells {
			shifted[j] = ((cell | tops) - cut) & tops >> 1
		}
		conv.Pack(rows[0][:words], rows[1][:], shifted[:len(cells)])
		for dy := range min(2, p.Height()-2*at.Y) {
			row := p.Row(2*at.Y + dy)
			for j, word := range rows[dy][:words] {
				if active != nil {
					word &= blockMasks[activeIn(active, first+j, at.Y/BlockSide)]
				}
				row[first+j] = word
			}
			if first+words == len(row) {
				row[len(row)-1] &= p.LastWordMask()
			}
		}
	}
}
