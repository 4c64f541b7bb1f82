package layered

import (
	"context"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/field"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/marks"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
)

// Despeckled is a 1-bit page without its dirt.
type Despeckled struct {
	Pattern *hopfield.Pattern
	// Marks counts the pieces of dirt that were removed, and Pixels their area.
	Marks, Pixels int
	Doubts
}

// margins are the log odds of content below which a pixel is judged dirt.
var margins = [...]float64{Gentle: -3, Normal: -1, Strong: 1}

// iconSide is the longest side of an image that is left alone, since its marks have too few surroundings to be judged by.
const iconSide = 128

// Despeckle removes specks, blots and hairs, black on white and white on black. A mark's fate
// depends only on the page within about 150 pixels of it. Page is not changed.
func (n *Network) Despeckle(ctx context.Context, page *hopfield.Pattern, options Options) (Despeckled, error) {
	if err := options.Validate(); err != nil {
		return Despeckled{}, err
	}
	if page == nil {
		return Despeckled{}, errNoPage
	}
	result := Despeckled{Pattern: page.Clone()}
	if options.Strength == Off || page.Len() == 0 || max(page.Width(), page.Height()) <= iconSide {
		return result, ctx.Err()
	}
	black, white := field.Grounds(page)
	if err := n.removeDirt(ctx, &result, page, black, options); err != nil {
		return Despeckled{}, err
	}
	if white.InkCount() > 0 {
		if err := n.removeDirt(ctx, &result, marks.Not(page), white, options); err != nil {
			return Despeckled{}, err
		}
	}
	return result, nil
}

// removeDirt judges the ink of page in the active blocks, and flips in the result what is dirt.
func (n *Network) removeDirt(ctx context.Context, result *Despeckled, page, active *hopfield.Pattern, options Options) error {
	const (
		closeCall = 1.5 // log odds below the margin
		certain   = 3
	)
	margin := margins[options.Strength]
	likely, err := n.at(Dirt).circuit().Recall(ctx, field.Bits(page, active), options.schedule(), margin, margin-closeCall, margin-certain)
	if err != nil {
		return err
	}
	undecided := marks.Not(pyramid.BlocksToPixels(active, page.Size()))
	for _, p := range likely {
		marks.And(marks.Or(p, undecided), page)
	}
	content, doubtful, possible := likely[0], likely[1], likely[2]
	if content.Equal(page) {
		return nil
	}

	// A mark goes whole or not at all, since deciding pixel by pixel nibbles strokes and leaves crumbs.
	all, dirt := marks.Find(page), hopfield.NewPattern(page.Width(), page.Height())
	kept := all.Overlaps(content)
	all.Flip(dirt, func(i int) bool { return 10*kept[i] <= all.Marks[i].Area })
	if options.Strength != Gentle {
		marks.Or(dirt, attachedDirt(marks.AndNot(page.Clone(), dirt), content, possible))
	}

	removed := marks.Find(dirt)
	removed.Flip(result.Pattern, func(int) bool { return true })
	result.Marks, result.Pixels = result.Marks+len(removed.Marks), result.Pixels+dirt.InkCount()
	result.Doubts = result.Join(removedMarks(removed, doubtful))
	return nil
}

// attachedDirt returns the blots on the remaining marks that can be cut off safely: those that are
// certainly dirt, keep a distance from all that may be content, and are too large to be a serif.
func attachedDirt(remaining, content, possible *hopfield.Pattern) *hopfield.Pattern {
	const distance, leastArea = 2, 24
	blots := marks.Find(marks.AndNot(marks.AndNot(remaining.Clone(), possible), marks.Grow(content, distance)))
	dirt := hopfield.NewPattern(remaining.Width(), remaining.Height())
	blots.Flip(dirt, func(i int) bool { return blots.Marks[i].Area >= leastArea })
	if dirt.InkCount() == 0 {
		return dirt
	}
	// A piece that the cut would set loose goes with the blot if it holds no content. Otherwise it
	// may be a crumb or a dot, so the cut is not made.
	pieces := marks.Find(marks.AndNot(remaining.Clone(), dirt))
	kept, beside := pieces.Overlaps(content), pieces.Overlaps(marks.Grow(dirt, 1))
	const letterArea = 60
	loose := hopfield.NewPattern(remaining.Width(), remaining.Height())
	pieces.Flip(dirt, func(i int) bool { return beside[i] > 0 && kept[i] == 0 })
	pieces.Flip(loose, func(i int) bool { return beside[i] > 0 && kept[i] > 0 && kept[i] < letterArea })
	cuts := marks.Find(dirt)
	frees := cuts.Overlaps(marks.Grow(loose, 1))
	cuts.Flip(dirt, func(i int) bool { return frees[i] > 0 })
	return dirt
}
