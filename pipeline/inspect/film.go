package inspect

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/hotspot"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
)

const maxFrames = 6

// A film is one recall of a noisy copy of a clean image.
type film struct {
	title, subject string
	model          model.Model
	options        model.Options
	clean          *hopfield.Pattern
	rate           float64
}

// A frame is the state after a step.
type frame struct {
	step  int
	state *hopfield.Pattern
}

// recordFrames recalls twice: to find the steps that change something, and then to keep
// just the states that will be shown, since each may be as large as a page.
func (f film) recordFrames(ctx context.Context) ([]frame, model.Result, error) {
	noisy, options := noise.Add(f.clean, noise.Flip, f.rate, f.options.Seed), f.options
	changes, last := []int{0}, noisy
	options.Observe = func(step int, state *hopfield.Pattern) {
		if step > 0 && !state.Equal(last) {
			changes, last = append(changes, step), state.Clone()
		}
	}
	if _, err := f.model.Restore(ctx, noisy, options); err != nil {
		return nil, model.Result{}, err
	}

	frames, steps := []frame{{0, noisy}}, pickFrames(changes)
	options.RecordEnergy = true
	options.Observe = func(step int, state *hopfield.Pattern) {
		if slices.Contains(steps[1:], step) {
			frames = append(frames, frame{step, state.Clone()})
		}
	}
	result, err := f.model.Restore(ctx, noisy, options)
	return frames, result, err
}

// pickFrames keeps the first and last steps and a few between, closest together
// early on, when most changes.
func pickFrames(steps []int) []int {
	count, picked := min(maxFrames, len(steps)), steps[:1:1]
	for i, index := 1, 0; i < count; i++ {
		geometric := math.Pow(float64(len(steps)-1), float64(i)/float64(count-1))
		index = max(int(math.Round(geometric)), index+1)
		picked = append(picked, steps[index])
	}
	return picked
}

func (f film) draw(ctx context.Context) ([]byte, error) {
	frames, result, err := f.recordFrames(ctx)
	if err != nil {
		return nil, err
	}
	room := min((fullWidth+gap)/len(frames)-gap, 320)
	view := f.view(room, result.Pattern)
	scale := max(1, room/max(view.Dx(), view.Dy()))
	tile := view.Size().Mul(scale)
	cell := max(tile.X, 130) + gap

	schedule := f.options.Update.String() + " updates"
	if f.options.Update == hopfield.Partial {
		schedule += " (a random fifth of the neurons at each step)"
	}
	caption := fmt.Sprintf("%s with %s flips, under %s. %s", f.subject, figure.Rate(f.rate), schedule, ending(result))
	if view != f.clean.Bounds() {
		caption += fmt.Sprintf("The frames show %s pixels at (%d, %d); the counts are for the whole %s. ",
			sizeName(view.Size()), view.Min.X, view.Min.Y, sizeName(f.clean.Size()))
	}
	p := newIllustration(len(frames)*cell-gap, f.title,
		caption+"The second row has missing ink in vermilion and extra ink in blue.")
	heading, states, errors := p.grow(paint.Bold.Height()+8), p.grow(tile.Y+gap), p.grow(tile.Y+8)
	counts := p.grow(paint.Body.Height() + gap)
	for i, frame := range frames {
		shift, crop := image.Pt(i*cell, 0), frame.state.Crop(view)
		p.Text(heading.Add(shift), paint.Bold, paint.Ink, fmt.Sprint("step ", frame.step))
		p.Pattern(states.Add(shift), crop, scale)
		p.Changes(errors.Add(shift), f.clean.Crop(view), crop, scale)
		p.frameImage(states.Add(shift), tile, paint.Rule)
		p.frameImage(errors.Add(shift), tile, paint.Rule)
		p.Text(counts.Add(shift), paint.Body, paint.Muted, figure.Count(f.clean.Distance(frame.state))+" wrong")
	}
	if len(result.Energy) > 1 {
		p.energyCurve(result.Energy, frames)
	}
	return p.finish(), nil
}

// view returns the whole image if it fits, and otherwise the part with the most errors,
// because shrinking would hide the noise.
func (f film) view(room int, restored *hopfield.Pattern) image.Rectangle {
	spots := hotspot.New(f.clean.Size())
	spots.Add(f.clean, restored)
	return spots.Take(image.Pt(room, room))
}

func ending(result model.Result) string {
	if result.Recall == nil {
		return "The energy at step 0 is that of the network's first guess at the clean image. "
	}
	switch result.Recall.Ending {
	case hopfield.Stored:
		return "It ends at the reference " + result.Recall.Reference + ". "
	case hopfield.Inverse:
		return "It ends at the inverse of " + result.Recall.Reference + ". "
	case hopfield.Spurious:
		return "It ends in a spurious state. "
	case hopfield.TwoCycle:
		return "It ends in a two-cycle. "
	default:
		return "It runs out of steps. "
	}
}
