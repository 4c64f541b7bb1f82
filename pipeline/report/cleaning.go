package report

import (
	"image"
	"slices"
)

// A Cleaning says what the networks did to a page. Reports of release 0.1.0 have none.
type Cleaning struct {
	// Binarized is set if the page came in greys or colours.
	Binarized bool `json:"binarized,omitempty"`
	// Dirt counts the marks that were removed as dirt.
	Dirt int `json:"dirt_removed,omitempty"`
	// Border counts the pixels of a scanner's margins that were whitened.
	Border int `json:"border_removed,omitempty"`
	// Flipped is the share of the page that was cleaned of flipped pixels.
	Flipped float64 `json:"flipped_share,omitempty"`
	// Dithered counts the pictures that were dithered, and not cut at a threshold.
	Dithered int `json:"pictures_dithered,omitempty"`
	// SmallPrint is set if the print has too few pixels to stay legible in black and white.
	SmallPrint bool `json:"small_print,omitempty"`
	// BetterScale is then the enlargement that would do.
	BetterScale int `json:"better_scale,omitempty"`
	// Doubt, from 0 to 1, ranks pages by how likely they are to have lost writing.
	Doubt float64 `json:"doubt,omitempty"`
	// Removals are the few that looked most like writing, the most doubtful first.
	Removals []Removal `json:"removals,omitempty"`
}

// A Removal is the box around something that was taken off a page, in the output's pixels.
type Removal struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
	// Doubt runs from 0, for plain dirt, to 1, for what looked like writing.
	Doubt float64 `json:"doubt"`
}

// Bounds returns the removal's box.
func (r Removal) Bounds() image.Rectangle { return image.Rect(r.X, r.Y, r.X+r.Width, r.Y+r.Height) }

// cleaning returns what was done to the page, which is nothing if the row does not say.
func (r *Row) cleaning() Cleaning {
	if r.Cleaning == nil {
		return Cleaning{}
	}
	return *r.Cleaning
}

// Spots returns the boxes of the row's doubtful removals, the most doubtful first.
func (r *Row) Spots() []image.Rectangle {
	var spots []image.Rectangle
	for _, removal := range r.cleaning().Removals {
		spots = append(spots, removal.Bounds())
	}
	return spots
}

// Urgency is higher for a row that more needs looking at. It is the page's doubt, plus 1 if the row
// gives a reason to check it. Doubt counts only where no clean image shows the real errors.
func (r *Row) Urgency() float64 {
	urgency := 0.0
	if r.After == nil {
		urgency = r.cleaning().Doubt
	}
	if r.doubtful() {
		urgency++
	}
	return urgency
}

// consistent reports whether c, which may be nil, could describe a page of the given size.
func (c *Cleaning) consistent(width, height int) bool {
	isShare := func(x float64) bool { return 0 <= x && x <= 1 }
	return c == nil || min(c.Dirt, c.Border, c.Dithered) >= 0 && isShare(c.Flipped) && isShare(c.Doubt) &&
		!slices.ContainsFunc(c.Removals, func(r Removal) bool {
			return !isShare(r.Doubt) || !r.Bounds().In(image.Rect(0, 0, width, height))
		})
}

// cleaningColumns are the columns that a [Cleaning] fills.
func cleaningColumns() []column {
	number := func(key, label, kind string, get func(Cleaning) float64) column {
		return column{key, label, kind, part(func(r *Row) *Cleaning { return r.Cleaning }, get)}
	}
	oneIf := map[bool]float64{true: 1}
	return []column{
		{"done", "Done", "text", func(r *Row) any { return unlessZero(r.done()) }},
		number("doubt", "Doubt", "decimal", func(c Cleaning) float64 { return c.Doubt }),
		number("binarized", "", "count", func(c Cleaning) float64 { return oneIf[c.Binarized] }),
		number("dirt_removed", "Marks of dirt", "count", func(c Cleaning) float64 { return float64(c.Dirt) }),
		number("border_removed", "", "count", func(c Cleaning) float64 { return float64(c.Border) }),
		number("flipped_share", "", "share", func(c Cleaning) float64 { return c.Flipped }),
		number("pictures_dithered", "", "count", func(c Cleaning) float64 { return float64(c.Dithered) }),
		number("small_print", "", "count", func(c Cleaning) float64 { return oneIf[c.SmallPrint] }),
	}
}
