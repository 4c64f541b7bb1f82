package colour

import (
	"cmp"
	"image"
	"slices"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

const (
	// gain is the contrast that writing is given for each unit of excess past faintest.
	gain = 6
	// deadZone is the excess that counts for nothing even within a mark, so that
	// its rim runs smoothly into its ground.
	deadZone = 6
	// leastRoom is the contrast in luma that a ground must leave on one side for
	// writing to stay on that side.
	leastRoom = 64
	// darkestPaper is the luma below which a ground gets light writing, given the choice.
	darkestPaper = 112
	// plainLuma is a contrast in luma that stands clear of noise.
	plainLuma = 16
	// ampleLuma is a contrast in luma that needs no help.
	ampleLuma = 96
	// leastProof is the area times the excess past faintest that shows a new pen.
	// A letter has thousands, and JPEG's ringing beside a coloured line has tens.
	leastProof = 256
	// maxPens bounds the time that a page with marks of very many colours can take.
	maxPens = 256
)

// A pen is one colour of writing on one ground. Its strongest mark decides for all,
// so that dots and hairlines, which JPEG pales, come out like their letters.
type pen struct {
	mark
	sign     int // −1 to come out darker than the ground, or 1 for lighter
	contrast int // what it comes out with
}

func newPen(m mark) pen {
	room := func(sign int) int { return max(-sign*m.ground.y, sign*(255-m.ground.y)) }
	lead, sign := abs(m.shift.y), cmp.Compare(m.shift.y, 0)
	if lead < plainLuma || room(sign) < leastRoom {
		sign = cmp.Compare(2*darkestPaper-1, 2*m.ground.y)
	}
	contrast := min(lead+gain*(m.excess-faintest), room(sign)*7/8)
	switch {
	case m.overprint: // beside black ink, anything paler would be taken for show-through
		contrast = room(sign) * 3 / 4
	case lead >= 2*plainLuma && m.ground.isPaper():
		// A dot whose colour JPEG has lost keeps its luma, and must not be far paler than its letter.
		contrast = min(contrast, 2*lead)
	}
	return pen{m, sign, max(contrast, lead)}
}

// wrote reports whether a weaker mark has the pen's ground and hue, within 27°.
func (p *pen) wrote(m mark) bool {
	along, aside := p.shift.cb*m.shift.cb+p.shift.cr*m.shift.cr, p.shift.cb*m.shift.cr-p.shift.cr*m.shift.cb
	sameLuma := p.overprint || abs(m.shift.y-p.shift.y) <= plainLuma+abs(p.shift.y)/2
	return p.ground.near(m.ground) && 2*abs(aside) < along && sameLuma
}

// helps reports whether a mark of the pen needs more contrast, and is more than
// the ringing that JPEG leaves around letters.
func (p *pen) helps(m mark) bool {
	const fewestCells = 3
	lead := abs(p.shift.y)
	solid := 3*m.excess >= p.excess || lead >= plainLuma && 2*abs(m.shift.y) >= lead
	return (lead < ampleLuma || p.overprint) && solid && len(m.cells) >= fewestCells
}

// paintMarks finds the pens, and gives their marks their contrast.
func (p *page) paintMarks(marks []mark) {
	slices.SortStableFunc(marks, func(a, b mark) int { return cmp.Compare(b.excess, a.excess) })
	var pens []pen
	for _, m := range marks {
		i := slices.IndexFunc(pens, func(candidate pen) bool { return candidate.wrote(m) })
		if i < 0 && len(m.cells)*(m.excess-faintest) >= leastProof && len(pens) < maxPens {
			i, pens = len(pens), append(pens, newPen(m))
		}
		if i >= 0 && pens[i].helps(m) {
			p.paint(m, &pens[i])
		}
	}
}

// paint moves each pixel of a mark from its ground in proportion to how much of
// it the stroke covers, which keeps the weight and the soft edges of strokes.
// Luma tells that best where it differs enough, since chroma is often subsampled.
func (p *page) paint(m mark, pen *pen) {
	const whole, lumaNoise = 256, 4
	leadSign, lead := cmp.Compare(pen.shift.y, 0), abs(pen.shift.y)
	trust := min(max(whole*(2*lead-plainLuma)/(2*plainLuma), 0), whole)
	// A pale mark is scaled up to the pen's strength, but at most doubled.
	fullLuma, fullExcess := max(abs(m.shift.y)-lumaNoise, lead/2, 1), max(m.excess, pen.excess/2)-deadZone
	if pen.overprint { // a stamp is inked unevenly, and its pale parts count in full
		fullLuma = min(fullLuma, 3*plainLuma)
	}
	for _, i := range m.cells {
		ground, corner := p.groundOf(&p.cells[i]), p.point(i).Mul(p.step)
		contrast := p.lumaContrast(i)
		for y := corner.Y; y < corner.Y+p.step; y++ {
			row := raster.Row(p.grey, y)
			for x := corner.X; x < corner.X+p.step; x++ {
				level, colour := int(row[x])-ground.y, p.chromaAt(image.Pt(x, y))
				chroma := colour.distance(ground)
				byChroma := whole * max(colour.excess(ground, contrast)-deadZone, 0) / fullExcess
				byLuma := min(whole*max(leadSign*level-lumaNoise, 0)/fullLuma, whole*chroma/chromaTolerance, whole)
				cover := min((trust*byLuma+(whole-trust)*byChroma)/whole, whole)
				// Luma on the wrong side of the ground is replaced. Stronger ink that crosses the mark stays.
				painted, wrongSide := pen.contrast*cover/whole, pen.sign*level < 0 && abs(level) < 2*lead
				if painted > abs(level) || wrongSide {
					row[x] = raster.Clamp(ground.y + pen.sign*painted)
				}
			}
		}
	}
}

// chromaAt interpolates the chroma of a pixel between the four nearest samples.
func (p *page) chromaAt(at image.Point) tint {
	c, last := p.chroma, p.grey.Rect.Max.Sub(image.Pt(1, 1))
	// between returns the samples on either side along one axis, and the second's weight in 2·step.
	between := func(at, last, step int) (first, second, weight int) {
		halves := max(2*at+1-step, 0)
		first = halves / (2 * step)
		return first, min(first+1, last/step), halves % (2 * step)
	}
	left, right, across := between(at.X, last.X, c.Step.X)
	top, bottom, down := between(at.Y, last.Y, c.Step.Y)
	mix := func(pix []byte) int {
		row := func(y int) int {
			return int(pix[y*c.Stride+left])*(2*c.Step.X-across) + int(pix[y*c.Stride+right])*across
		}
		return (row(top)*(2*c.Step.Y-down) + row(bottom)*down) / (4 * c.Step.X * c.Step.Y)
	}
	return tint{cb: mix(c.Cb), cr: mix(c.Cr)}
}
