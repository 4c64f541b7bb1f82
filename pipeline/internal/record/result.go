package record

import (
	"fmt"
	"image"

	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/hotspot"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// Describe notes in row what a model did to its page.
func Describe(row *report.Row, r model.Result) {
	c := &report.Cleaning{Doubt: r.Doubt}
	row.Cleaning, row.Steps, row.Energy = c, r.Steps, r.Energy
	for _, removal := range r.Removals {
		box := removal.Box
		c.Removals = append(c.Removals,
			report.Removal{X: box.Min.X, Y: box.Min.Y, Width: box.Dx(), Height: box.Dy(), Doubt: removal.Doubt})
	}
	if r.Doubt >= layered.NeedsALook {
		row.Doubt = "something like writing was removed"
		if len(r.Removals) > 0 {
			at := hotspot.Middle(r.Removals[0].Box)
			row.Doubt += fmt.Sprintf(" near (%d, %d)", at.X, at.Y)
		}
	}
	if b := r.Binarized; b != nil {
		c.Dithered, c.SmallPrint, c.BetterScale = len(b.Pictures), b.BetterScale > 0, b.BetterScale
	}
	if recall := r.Recall; recall != nil {
		row.Ending, row.Recalled, row.Doubt = recall.Ending.String(), recall.Reference, recall.Doubt.Reason()
	}
	if cleaning := r.Cleaning; cleaning != nil {
		row.MeasuredNoise = &report.Noise{InkAdded: cleaning.Noise.InkAdded, InkLost: cleaning.Noise.InkLost}
		row.Spared, c.Dirt, c.Flipped = cleaning.Spared, cleaning.DirtMarks, cleaning.Share
		c.Border = cleaning.BorderPixels
	}
}

// Enlarge repeats each pixel of the tones so many times each way, to lie under a
// page that was enlarged as it was binarized.
func (v *Versions) Enlarge(scale int) {
	if v.Tones == nil || scale <= 1 {
		return
	}
	small := v.Tones
	v.Tones = image.NewGray(image.Rectangle{Max: small.Rect.Size().Mul(scale)})
	for y := range v.Tones.Rect.Dy() {
		from, to := small.Pix[y/scale*small.Stride:], v.Tones.Pix[y*v.Tones.Stride:][:v.Tones.Stride]
		for x := range to {
			to[x] = from[x/scale]
		}
	}
}
