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
	// A neuron that sees no active block may take the state that it has on blank paper, whose cell in
	// each plane is in Blank.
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
	cores, blank := c.cores(field.Cells(), parallel.Workers(schedule.Workers)), c.findBlank(field)
	err := parallel.For(ctx, schedule.Workers, len(cores), func(_, i int) {
		t, core := c.tiles.Get().(*tile), cores[i]
		defer t.release()
		// A pixel depends on the top neuron before its own, which reads as far again.
		margin := image.Pt(max(2*c.Stride(), stripWidth), 2*c.Stride())
		area := image.Rectangle{core.Min.Sub(margin), core.Max.Add(margin)}.Intersect(field.Cells())
		t.start(field.Fill, area, blank, bandHeight)
		t.order = schedule.order(i)
		t.sweep(core.Sub(area.Min), func(x, y int, cells []uint32) {
			store(patterns, cuts, field.Active, area.Min.Add(image.Pt(x, y)), cells)
		})
	})
	return patterns, err
}

// cores cuts a page into even tiles. Several workers get two each, while the margins stay small.
func (c *Circuit) cores(page image.Rectangle, workers int) (cores []image.Rectangle) {
	if page.Empty() {
		return nil
	}
	across, down := packed.CeilDiv(page.Dx(), coreWidth), packed.CeilDiv(page.Dy(), coreHeight)
	if workers > 1 {
		down = max(down, min(packed.CeilDiv(2*workers, across), page.Dy()/(12*c.Stride())))
	}
	width := packed.RoundUp(packed.CeilDiv(page.Dx(), across), stripWidth)
	height := packed.RoundUp(packed.CeilDiv(page.Dy(), down), max(c.Stride(), BlockSide))
	for y := 0; y < page.Dy(); y += height {
		for x := 0; x < page.Dx(); x += width {
			cores = append(cores, image.Rect(x, y, x+width, y+height).Intersect(page))
		}
	}
	return cores
}

// activeIn returns a bit for each of the eight blocks of a strip.
func activeIn(active *hopfield.Pattern, strip, row int) uint8 {
	return uint8(active.Row(row)[strip/8] >> (strip % 8 * 8))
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
		row := p.Row(y)
		if y%(2*BlockSide) != 0 {
			copy(row, p.Row(y-1))
			continue
		}
		for strip := range row {
			row[strip] = blockMasks[activeIn(blocks, strip, y/(2*BlockSide))]
		}
	}
	p.ClearPadding()
	return p
}

// store cuts a run of x into each pattern.
func store(patterns []*hopfield.Pattern, cuts []float64, active *hopfield.Pattern, at image.Point, cells []uint32) {
	var upper, lower, masks [mostWidth / stripWidth]uint64
	first, words := at.X/stripWidth, len(cells)/stripWidth
	for j := range words {
		if masks[j] = ^uint64(0); active != nil {
			masks[j] = blockMasks[activeIn(active, first+j, at.Y/BlockSide)]
		}
	}
	if first+words == patterns[0].Stride() {
		masks[words-1] &= patterns[0].LastWordMask()
	}
	for i, p := range patterns {
		conv.Pack(upper[:words], lower[:], cells, uint8(Undecided+OddsUnit*cuts[i]))
		for dy, bits := range [][]uint64{upper[:words], lower[:words]}[:min(2, p.Height()-2*at.Y)] {
			row := p.Row(2*at.Y + dy)[first:][:words]
			for j, word := range bits {
				row[j] = word & masks[j]
			}
		}
	}
}
