// Package score measures a black-and-white image against its clean original.
//
// A [Score] holds counts, and every rate is worked out from them. Scores
// therefore add up: the total of a folder is the score that its images would
// have as one, in which a large image weighs more than a small one.
//
// Functions that take two patterns panic if their sizes differ.
package score

import (
	"encoding/json"
	"math"
	"math/bits"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
)

// A Change counts the pixels in which one image differs from another.
type Change struct {
	InkRemoved int64 `json:"ink_removed"`
	InkAdded   int64 `json:"ink_added"`
}

// Diff returns the change that turns from into to.
func Diff(from, to *hopfield.Pattern) Change {
	differing, added := from.Distance(to), 0
	toWords := to.Words()
	for i, word := range from.Words() {
		added += bits.OnesCount64(toWords[i] &^ word)
	}
	return Change{InkRemoved: int64(differing - added), InkAdded: int64(added)}
}

// Total returns the number of pixels changed.
func (c Change) Total() int64 { return c.InkRemoved + c.InkAdded }

// String returns a phrase such as "1,204 ink pixels removed, 37 added".
func (c Change) String() string {
	return figure.Counted(c.InkRemoved, "ink pixel") + " removed, " + figure.Count(c.InkAdded) + " added"
}

// Add returns the sum of c and d.
func (c Change) Add(d Change) Change {
	return Change{c.InkRemoved + d.InkRemoved, c.InkAdded + d.InkAdded}
}

// A Score measures an image, or a sum of images, against the clean original.
type Score struct {
	Pixels int64 `json:"pixels"`
	// Ink is the number of ink pixels in the clean image.
	Ink int64 `json:"ink"`
	// InkMissing counts clean ink that is paper; InkExtra, clean paper that is ink.
	InkMissing int64 `json:"ink_missing"`
	InkExtra   int64 `json:"ink_extra"`
	// Distortion and MixedBlocks are the numerator and denominator of [Score.DRD].
	Distortion  float64 `json:"distortion"`
	MixedBlocks int64   `json:"mixed_blocks"`
	// Marks counts the dots, accents and other small marks of the clean image:
	// 8-connected pieces of ink no wider or taller than 12 pixels, nor than a
	// quarter of the image's longer side. MarksLost counts those that are
	// missing more than half their pixels.
	Marks     int64 `json:"marks"`
	MarksLost int64 `json:"marks_lost"`
}

// A Truth is a clean image prepared for scoring many others. It is safe for
// concurrent use.
type Truth struct {
	clean   *hopfield.Pattern
	marks   []mark
	perfect Score
}

// NewTruth prepares clean, which must not change while the Truth is in use.
func NewTruth(clean *hopfield.Pattern) *Truth {
	marks := findMarks(clean)
	return &Truth{clean, marks, Score{
		Pixels:      int64(clean.Len()),
		Ink:         int64(clean.InkCount()),
		MixedBlocks: mixedBlocks(clean),
		Marks:       int64(len(marks)),
	}}
}

// Score measures p against the clean image.
func (t *Truth) Score(p *hopfield.Pattern) Score {
	s, change := t.perfect, Diff(t.clean, p)
	if change.Total() > 0 {
		s.InkMissing, s.InkExtra = change.InkRemoved, change.InkAdded
		s.Distortion = distortion(t.clean, p)
		s.MarksLost = countLost(t.marks, p)
	}
	return s
}

// Add returns the total of s and t.
func (s Score) Add(t Score) Score {
	return Score{
		Pixels:      s.Pixels + t.Pixels,
		Ink:         s.Ink + t.Ink,
		InkMissing:  s.InkMissing + t.InkMissing,
		InkExtra:    s.InkExtra + t.InkExtra,
		Distortion:  s.Distortion + t.Distortion,
		MixedBlocks: s.MixedBlocks + t.MixedBlocks,
		Marks:       s.Marks + t.Marks,
		MarksLost:   s.MarksLost + t.MarksLost,
	}
}

// Errors returns the number of wrong pixels.
func (s Score) Errors() int64 { return s.InkMissing + s.InkExtra }

// Exact reports whether every pixel is right.
func (s Score) Exact() bool { return s.Errors() == 0 }

// ErrorRate returns the share of pixels that are wrong.
func (s Score) ErrorRate() float64 { return float64(s.Errors()) / float64(max(s.Pixels, 1)) }

// Accuracy returns the share of pixels that are right.
func (s Score) Accuracy() float64 { return shareRight(s.Pixels-s.Errors(), s.Errors()) }

// Overlap returns the mean product of the pixels as ±1: 1 for a copy, about 0 for an
// unrelated image, and −1 for the negative.
func (s Score) Overlap() float64 { return 1 - 2*s.ErrorRate() }

// Precision returns the share of the image's ink that belongs there: 1 if it has none.
func (s Score) Precision() float64 { return shareRight(s.Ink-s.InkMissing, s.InkExtra) }

// Recall returns the share of the clean ink that the image has: 1 if there is none.
func (s Score) Recall() float64 { return shareRight(s.Ink-s.InkMissing, s.InkMissing) }

// FMeasure returns the harmonic mean of precision and recall.
func (s Score) FMeasure() float64 { return shareRight(2*(s.Ink-s.InkMissing), s.Errors()) }

func shareRight(right, wrong int64) float64 {
	if wrong == 0 {
		return 1
	}
	return float64(right) / float64(right+wrong)
}

// PSNR returns the peak signal-to-noise ratio in decibels: +Inf for an exact image.
func (s Score) PSNR() float64 { return 10 * math.Log10(1/s.ErrorRate()) }

// DRD returns the distance-reciprocal distortion of Lu, Kot and Shi (2004),
// which weighs each wrong pixel by how much it stands out from the clean 5×5
// pixels around it, per 8×8 block that has both ink and paper. An image with
// no such block counts as having one.
func (s Score) DRD() float64 { return s.Distortion / float64(max(s.MixedBlocks, 1)) }

// ErrorsRemoved returns the share by which after has fewer errors than before.
// It is negative if after has more, and NaN if before has none.
func ErrorsRemoved(before, after Score) float64 {
	if before.Exact() {
		return math.NaN()
	}
	return float64(before.Errors()-after.Errors()) / float64(before.Errors())
}

// MarshalJSON writes the rates beside the counts, for readers in other
// languages. The PSNR of an exact image is null.
func (s Score) MarshalJSON() ([]byte, error) {
	type counts Score // without this method
	var psnr *float64
	if !s.Exact() {
		psnr = new(s.PSNR())
	}
	return json.Marshal(struct {
		counts
		Errors    int64    `json:"errors"`
		Accuracy  float64  `json:"accuracy"`
		Precision float64  `json:"precision"`
		Recall    float64  `json:"recall"`
		FMeasure  float64  `json:"f_measure"`
		PSNR      *float64 `json:"psnr"`
		DRD       float64  `json:"drd"`
	}{counts(s), s.Errors(), s.Accuracy(), s.Precision(), s.Recall(), s.FMeasure(), psnr, s.DRD()})
}
