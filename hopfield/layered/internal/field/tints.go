package field

import "image"

// A Tint is a connected area of one even tone that is darker than the paper, with any writing on it.
type Tint struct {
	Squares []image.Point
	Level   int
	Writing Writing
	// Dark says that it is as dark as ink.
	Dark bool
	// Shape says that it was drawn: it has a sharp outline, keeps off the page's edges, and is too small to be the
	// sheet itself.
	Shape bool
}

// Writing is how the marks on a tint compare with it.
type Writing int

// The kinds of writing.
const (
	NoWriting Writing = iota
	Darker
	Lighter
)

// In levels: how far a tint's own tone may stray, and how far from it is another tone.
const tintTolerance, tintContrast = 10, 26

var sides = [...]image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}

// levels returns those of a square.
func (b Squares) levels(at image.Point) (low, mean, high int) {
	i := at.Y*b.mean.width + at.X
	return int(b.low.pix[i]), int(b.mean.pix[i]), int(b.high.pix[i])
}

// hasGround reports whether most of a square is at a level, and the rest all darker or all lighter.
func (b Squares) hasGround(at image.Point, level int) bool {
	low, mean, high := b.levels(at)
	near := func(v int) bool { return max(v-level, level-v) <= tintTolerance }
	return near(low) && near(high) || near(low) && 2*mean <= low+high || near(high) && 2*mean >= low+high
}

// Tints floods outward from each flat square that is clearly darker than the paper.
func (b Squares) Tints() (tints []Tint) {
	const leastSquares = 12
	page := image.Rect(0, 0, b.mean.width, b.mean.height)
	labels := make([]int32, len(b.mean.pix)) // one more than the index of the square's seed
	label := func(at image.Point) *int32 { return &labels[at.Y*page.Dx()+at.X] }
	for i := range labels {
		seed := image.Pt(i%page.Dx(), i/page.Dx())
		low, level, high := b.levels(seed)
		if labels[i] != 0 || high-low > tintTolerance || level > b.paper-tintContrast {
			continue
		}
		labels[i] = int32(i + 1)
		squares := []image.Point{seed}
		for next := 0; next < len(squares); next++ {
			for _, side := range sides {
				if at := squares[next].Add(side); at.In(page) && *label(at) == 0 && b.hasGround(at, level) {
					*label(at), squares = labels[i], append(squares, at)
				}
			}
		}
		if len(squares) >= leastSquares {
			tints = append(tints, b.describe(squares, level, func(at image.Point) bool {
				return *label(at) == labels[i]
			}))
		}
	}
	return tints
}

// isDenseWriting reports whether a square has a ground of that level, mostly covered by darker ink.
func (b Squares) isDenseWriting(at image.Point, level int) bool {
	low, _, high := b.levels(at)
	return max(high-level, level-high) <= tintTolerance && level-low > 2*tintContrast
}

func (b Squares) describe(squares []image.Point, level int, inside func(image.Point) bool) Tint {
	page := image.Rect(0, 0, b.mean.width, b.mean.height)
	var darker, lighter, even, uneven, outline, onLighter, onDarker, offPage int
	for _, at := range squares {
		within := 0
		for _, side := range sides {
			switch beside := at.Add(side); {
			case !beside.In(page):
				offPage++
			case inside(beside):
				within++
			case b.isDenseWriting(beside, level): // a hole in the tint, and no part of its outline
				within++
			default:
				// Thin writing beside a patch of a stain does not make its outline sharp, so darker counts only as
				// a mean.
				_, mean, high := b.levels(beside)
				if outline++; high-level > tintContrast {
					onLighter++
				} else if level-mean > 2*tintContrast {
					onDarker++
				}
			}
		}
		// A square on the outline shows what lies around the tint, and not what is written on it.
		switch low, mean, high := b.levels(at); {
		case within < len(sides):
		case level-low > tintContrast:
			darker++
		case high-level > tintContrast:
			lighter++
		case max(mean-level, level-mean) <= tintTolerance/3:
			even++
		default:
			uneven++
		}
	}
	const leastWriting, leastEven = 3, 8 // squares
	t := Tint{Squares: squares, Level: level, Dark: 10*level < 3*b.paper}
	if darker >= max(leastWriting, 2*lighter) {
		t.Writing = Darker
	} else if lighter >= max(leastWriting, 2*darker) {
		t.Writing = Lighter
	}
	plain := t.Writing != NoWriting || even >= leastEven+4*uneven
	// Paper that is boxed in by black rules has a sharp outline too, but nothing lighter around it.
	sharp := 10*(onLighter+onDarker) >= 9*outline && 3*onLighter > outline
	t.Shape = plain && sharp && offPage == 0 && 3*len(squares) < len(b.mean.pix)
	return t
}
