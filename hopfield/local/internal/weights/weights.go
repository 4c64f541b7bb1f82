// Package weights lays out the parameters of a local network, for both recall
// and training.
//
// The network sees the page as cells of 2×2 pixels. Pixel j of a cell is at
// column j%2 and row j/2. Each cell has Maps hidden neurons, and each of those
// is wired to the pixels of a window of cells around it.
package weights

// CellPixels is the number of pixels in a cell.
const CellPixels = 4

// A Shape is the size of a network.
type Shape struct {
	Window int // side of a filter, in cells
	Maps   int // hidden neurons in a cell; a multiple of four
	Steps  int // the steps that it is trained for, with any guess
}

// Before returns how many cells a window reaches to the left and up.
func (s Shape) Before() int { return (s.Window - 1) / 2 }

// After returns how many cells a window reaches to the right and down.
func (s Shape) After() int { return s.Window / 2 }

// Cells returns the number of cells in a window.
func (s Shape) Cells() int { return s.Window * s.Window }

// Offset returns where cell t of a window lies, relative to the hidden neuron's cell.
func (s Shape) Offset(t int) (dx, dy int) { return t%s.Window - s.Before(), t/s.Window - s.Before() }

// Inputs returns the number of weights in a filter. Weight 4*t+j belongs to
// pixel j of cell t.
func (s Shape) Inputs() int { return CellPixels * s.Cells() }

// Guesses reports whether the first step has weights of its own. Such a step
// only chooses the state that the Hopfield updates start from, so its weights
// need not be symmetric. For the same work, that leaves fewer errors than
// one more update does.
func (s Shape) Guesses() bool { return s.Steps > 1 }

// Updates returns the number of steps that are Hopfield updates.
func (s Shape) Updates() int { return max(s.Steps-1, 1) }

// Banks returns the number of Maps×Inputs matrices that a [Set] starts with.
func (s Shape) Banks() int {
	if s.Guesses() {
		return 3
	}
	return 1
}

// Len returns the number of values in a [Set].
func (s Shape) Len() int {
	stages := min(s.Steps, 2)
	return s.Banks()*s.Maps*s.Inputs() + stages*(s.Maps+CellPixels+2) + 2
}

// A Stage holds the weights of one step, which sets the hidden neurons h and
// then the pixels x, under the noisy image y:
//
//	h = satlin(Up⋆x + HiddenBias)
//	x = satlins(Coupling·Downᵀ⋆h + Self·x + Field·y + PixelBias)
type Stage struct {
	Up, Down              []float32 // a filter for each map
	HiddenBias, PixelBias []float32
	Coupling, Field       *float32
}

// A Set is the weights for one kind and level of noise, or a gradient of them.
// Its fields are views of Values.
type Set struct {
	Shape
	Values []float32
	// Update is the Hopfield update: its Up and Down are the same filters.
	Update Stage
	// First is the first step. It is Update unless the shape guesses.
	First Stage
	// Self is a pixel's weight on its own last state, from the second step on.
	Self *float32
	// Confidence turns a pixel's last input into log odds. Only training uses it.
	Confidence *float32
}

// NewSet returns a set of zeros.
func NewSet(shape Shape) *Set {
	s := &Set{Shape: shape, Values: make([]float32, shape.Len())}
	rest := s.Values
	take := func(n int) []float32 {
		part := rest[:n:n]
		rest = rest[n:]
		return part
	}
	bank := shape.Maps * shape.Inputs()
	filters := take(shape.Banks() * bank)
	stage := func(up, down int) Stage {
		return Stage{
			Up: filters[up*bank:][:bank], Down: filters[down*bank:][:bank],
			HiddenBias: take(shape.Maps), PixelBias: take(CellPixels), Coupling: &take(1)[0], Field: &take(1)[0],
		}
	}
	s.Update = stage(0, 0)
	s.First = s.Update
	if shape.Guesses() {
		s.First = stage(1, 2)
	}
	s.Self, s.Confidence = &take(1)[0], &take(1)[0]
	return s
}

// Stage returns the weights of a step, counted from zero.
func (s *Set) Stage(step int) Stage {
	if step == 0 {
		return s.First
	}
	return s.Update
}

// Transposed returns, for one pixel of a cell, its weights on the hidden
// neurons around it: for each four maps, each cell of the window, each of the four.
func (s Shape) Transposed(dst, filters []float32, pixel int) []float32 {
	inputs := s.Inputs()
	for k := 0; k < s.Maps; k += 4 {
		for i := k*inputs + pixel; i < (k+1)*inputs; i += CellPixels {
			dst = append(dst, filters[i], filters[i+inputs], filters[i+2*inputs], filters[i+3*inputs])
		}
	}
	return dst
}
