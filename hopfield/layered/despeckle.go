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

// iconSide is the longest side of an image that is left alone, since its marks have too few surroundings to be
// judged by.
const iconSide = 128

// Despeckle removes specks, blots and hairs, and white specks from a page that is mostly black. Whether
// a mark goes otherwise depends only on the page within about 300 pixels of it. Page is not changed.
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
	if err := n.removeDirt(ctx, &result, page, black, page.Len(), options); err != nil {
		return Despeckled{}, err
	}
	// On a white page, a black ground is mostly a picture, whose lights look like specks. A black page
	// may be one too, so only the smallest marks go.
	if 2*page.InkCount() > page.Len() && white.InkCount() > 0 {
		if err := n.removeDirt(ctx, &result, marks.Not(page), white, speckArea, options); err != nil {
			return Despeckled{}, err
		}
	}
	return result, nil
}

// removeDirt judges the ink of page in the active blocks, and flips in the result what is dirt, in marks of up to
// mostArea.
func (n *Network) removeDirt(
	ctx context.Context, result *Despeckled, page, active *hopfield.Pattern, mostArea int, options Options,
) error {
	shift := oddsShift[options.Strength]
	if n.Trained(Dirt) { // it has seen the dots of this collection, and needs less margin
		shift += 0.25
	}
	answers, err := n.at(Dirt).circuit().Recall(ctx, field.Bits(page, active), options.schedule(),
		likelyDirt+shift, clearlyDirt+shift, certainlyDirt+shift)
	if err != nil {
		return err
	}
	undecided := marks.Not(pyramid.BlocksToPixels(active, page.Size()))
	for _, p := range answers {
		marks.And(marks.Or(p, undecided), page)
	}
	v := verdict{answers[0], answers[1], answers[2]}
	if v.notClear.Equal(page) {
		return nil
	}
	dirt, doubtful := v.dirt(page, mostArea, options.Strength != Gentle)
	removed := marks.Find(dirt)
	removed.Flip(result.Pattern, func(int) bool { return true })
	result.Marks, result.Pixels = result.Marks+len(removed.Marks), result.Pixels+dirt.InkCount()
	result.Doubts = result.Join(removedMarks(removed, doubtful))
	return nil
}
