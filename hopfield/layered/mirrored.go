package layered

import (
	"context"
	"image"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/field"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/marks"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// Faded print and the show-through of print can have the same tones, so the stroke network keeps both. What
// tells them apart is that one is mirrored. The side network judges that, for a passage and then for each line.
const (
	darkestShowThrough = 255 * 3 / 10 // in 255ths of the paper's level
	passageGap         = 4            // blocks; marks within twice this are one passage
	leastPassage       = 80           // blocks with ink, which is a few words
	letterGap, wordGap = 3, 16        // pixels; marks within twice these are one word, and one line
	// The log odds of being on the front below which a passage is mirrored; below which, in such
	// a passage, a line is; and above which a word of such a line is on the front all the same.
	passageOdds, lineOdds, wordOdds = -1, 0.5, 3
	// A passage that went whole ranks its page high. One that went in part calls for a look.
	wholeDoubt, partDoubt = 0.4, NeedsALook
)

// A passage is a part of the page in which pale marks lie together.
type passage struct {
	blocks   *hopfield.Pattern // those with pale ink
	ink      *hopfield.Pattern
	darkness *image.Gray // of each block
}

// dropMirrored takes the pale, mirrored print out of s, and returns where it was.
func (n *Network) dropMirrored(ctx context.Context, s strokes, page field.Strokes, options Options) (Doubts, error) {
	if n.Trained(strokePart(options.Fast)) { // the user's pairs have said what is ink
		return Doubts{}, nil
	}
	var doubts Doubts
	var dropped *hopfield.Pattern
	pale := marks.AndNot(field.Inked(s.nearlyInk), marks.Grow(page.DarkerThan(darkestShowThrough), 1))
	passages := marks.Find(marks.Grow(pale, passageGap))
	for i, blocks := range passages.Overlaps(pale) {
		if blocks < leastPassage {
			continue
		}
		area := passages.Marks[i].Box
		p := passage{pale.Crop(area), s.ink.Crop(inPixels(area)), page.Darkness(area)}
		if bolder := s.nearlyInk.Crop(inPixels(area)); 3*p.ink.InkCount() < 2*bolder.InkCount() {
			p.ink = bolder // without the close calls, its letters are in pieces
		}
		back, doubt, err := n.mirroredLines(ctx, p, options)
		if err != nil {
			return Doubts{}, err
		}
		if back == nil || back.InkCount() == 0 {
			continue
		}
		if dropped == nil {
			dropped = hopfield.NewPattern(s.ink.Width(), s.ink.Height())
		}
		box := inPixels(area).Intersect(dropped.Bounds())
		for y := range back.Height() {
			packed.Or(dropped.Row(box.Min.Y+y), back.Row(y), box.Min.X)
		}
		doubts = doubts.Join(Doubts{[]hopfield.Removal{{Box: box, Doubt: doubt}}, doubt})
	}
	if dropped != nil {
		marks.AndNot(s.ink, dropped)
		marks.AndNot(s.sure, dropped)
		marks.AndNot(s.nearlyInk, marks.Grow(dropped, field.BlockPixels))
	}
	return doubts, nil
}

// mirroredLines returns the ink to take out of a passage, which is nil unless most of it is mirrored. A word
// that surely reads forward stays, and so does a mark that is half as dark again as the rest.
func (n *Network) mirroredLines(ctx context.Context, p passage, options Options) (*hopfield.Pattern, float64, error) {
	// Most pale passages are on the front, and a sample shows that. It lies around the median run of blocks.
	const sampleRadius = 24 // blocks
	runs := marks.Find(p.blocks).Runs
	median := runs[len(runs)/2]
	sample := image.Rect(0, 0, 1, 1).Add(image.Pt(int(median.Left), int(median.Y))).Inset(-sampleRadius)
	read, err := n.readSides(ctx, p.ink.Crop(inPixels(sample)), p.blocks.Crop(sample), options)
	if err == nil && read.mirrored {
		read, err = n.readSides(ctx, p.ink, p.blocks, options)
	}
	if err != nil || !read.mirrored {
		return nil, 0, err
	}
	lines := read.ink.Clone()
	for y := range lines.Height() {
		packed.Grow(lines.Row(y), lines.Stride(), wordGap)
	}
	lines.ClearPadding()
	back := read.ink.Clone()
	read.spare(back, lines, read.front, 2)
	read.spare(back, lines, read.surelyFront, 8) // mirrored lines around it bias the network against the rest
	read.spare(back, marks.Grow(read.ink, letterGap), read.surelyFront, 2)

	darker := marks.Not(hopfield.Threshold(p.darkness, uint8(min(p.typicalDarkness()*3/2, darkestShowThrough)+1)))
	all := marks.Find(back)
	dark := all.Overlaps(pyramid.BlocksToPixels(darker, back.Size()))
	all.Flip(back, func(i int) bool { return dark[i] > 0 })
	if 10*back.InkCount() < 9*read.ink.InkCount() {
		return back, partDoubt, nil
	}
	return back, wholeDoubt, nil
}

// A reading is the side network's answer for some ink.
type reading struct {
	ink                *hopfield.Pattern
	front, surelyFront *hopfield.Pattern // the part of it from lineOdds up, and from wordOdds up
	mirrored           bool              // whether most of it is below passageOdds
}

// readSides judges the ink in some blocks.
func (n *Network) readSides(ctx context.Context, ink, blocks *hopfield.Pattern, options Options) (reading, error) {
	ink = marks.And(pyramid.BlocksToPixels(blocks, ink.Size()), ink)
	front, err := n.at(Sides).circuit().Recall(ctx, field.Bits(ink, blocks), options.schedule(),
		passageOdds, lineOdds, wordOdds)
	if err != nil {
		return reading{}, err
	}
	mirrored := 2*marks.And(front[0], ink).InkCount() < ink.InkCount()
	return reading{ink, marks.And(front[1], ink), marks.And(front[2], ink), mirrored}, nil
}

// spare takes out of back each of groups in which one in so many pixels of the ink, or more, is in part.
func (r reading) spare(back, groups, part *hopfield.Pattern, oneIn int) {
	found, spared := marks.Find(groups), hopfield.NewPattern(back.Width(), back.Height())
	inks, parts := found.Overlaps(r.ink), found.Overlaps(part)
	found.Flip(spared, func(i int) bool { return oneIn*parts[i] >= inks[i] })
	marks.AndNot(back, spared)
}

// typicalDarkness returns the upper quartile over the passage's blocks, since many have only the edge of a stroke.
func (p passage) typicalDarkness() int {
	var levels []uint8
	for _, run := range marks.Find(p.blocks).Runs {
		levels = append(levels, p.darkness.Pix[int(run.Y)*p.darkness.Stride:][run.Left:run.Right]...)
	}
	slices.Sort(levels)
	return int(levels[3*len(levels)/4])
}

func inPixels(blocks image.Rectangle) image.Rectangle {
	return image.Rectangle{blocks.Min.Mul(field.BlockPixels), blocks.Max.Mul(field.BlockPixels)}
}
