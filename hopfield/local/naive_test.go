package local

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/mirror"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

// naive is the network as the package comment gives it, on a square of cells
// with zeros all round it.
type naive struct {
	*weights.Set
	side int
	x, y []float64 // by cell, then pixel
	h    []float64 // by cell, then map
}

func newNaive(w *weights.Set, noisy *hopfield.Pattern, margin int) *naive {
	n := &naive{Set: w, side: noisy.Width()/2 + 2*margin}
	for i := range 4 * n.side * n.side {
		x, y := 2*(i/4%n.side-margin)+i%2, 2*(i/4/n.side-margin)+i%4/2
		n.y = append(n.y, float64(mirror.Word(noisy, x, y)&1)*2-1)
	}
	n.x, n.h = append(n.x, n.y...), make([]float64, n.side*n.side*w.Maps)
	return n
}

// eachWeight calls f with the indices of a hidden neuron, a pixel and the weight between them.
func (n *naive) eachWeight(f func(hidden, pixel, weight int)) {
	for cell := range n.side * n.side {
		for t := range n.Cells() {
			dx, dy := n.Offset(t)
			if x, y := cell%n.side+dx, cell/n.side+dy; min(x, y) >= 0 && max(x, y) < n.side {
				for i := range 4 * n.Maps {
					f(cell*n.Maps+i/4, (y*n.side+x)*4+i%4, i/4*n.Inputs()+4*t+i%4)
				}
			}
		}
	}
}

// updateHidden sets h, and returns its part of the energy in each cell.
func (n *naive) updateHidden(s weights.Stage) []float64 {
	input, energy := make([]float64, len(n.h)), make([]float64, n.side*n.side)
	n.eachWeight(func(hidden, pixel, weight int) { input[hidden] += float64(s.Up[weight]) * n.x[pixel] })
	for i, u := range input {
		u += float64(s.HiddenBias[i%n.Maps])
		n.h[i] = min(max(u, 0), 1)
		energy[i/n.Maps] += float64(*s.Coupling) * (n.h[i]*n.h[i]/2 - n.h[i]*u)
	}
	return energy
}

func (n *naive) step(s weights.Stage, self float32, chosen func() bool) {
	n.updateHidden(s)
	feedback := make([]float64, len(n.x))
	n.eachWeight(func(hidden, pixel, weight int) { feedback[pixel] += float64(s.Down[weight]) * n.h[hidden] })
	for i := range n.x {
		if chosen() {
			n.x[i] = min(max(float64(*s.Coupling)*feedback[i]+float64(self)*n.x[i]+n.field(s, i), -1), 1)
		}
	}
}

func (n *naive) field(s weights.Stage, i int) float64 {
	return float64(*s.Field)*n.y[i] + float64(s.PixelBias[i%4])
}

// energy sums over the cells inside a margin.
func (n *naive) energy(margin int) (sum float64) {
	for cell, energy := range n.updateHidden(n.Update) {
		if x, y := cell%n.side, cell/n.side; min(x, y) < margin || max(x, y) >= n.side-margin {
			continue
		}
		for i := 4 * cell; i < 4*cell+4; i++ {
			energy += float64(1-*n.Self)*n.x[i]*n.x[i]/2 - n.x[i]*n.field(n.Update, i)
		}
		sum += energy
	}
	return sum
}

func every() bool { return true }

func TestRecallFollowsTheEquations(t *testing.T) {
	const side = 40
	level := Flips(0.1)
	noisy := noise.Add(picture(side, side, func(x, y int) bool { return (x*x+y*y)/90%4 == 0 }), noise.Flip, 0.1, 1)
	for _, effort := range []Effort{Fast, Default} {
		c := Builtin().at(effort).forNoise(level)
		margin := (c.weights.Steps + 1) * c.reach()
		n := newNaive(c.weights, noisy, margin)
		energies := []float64{n.energy(margin)}
		for step := range c.weights.Steps {
			n.step(n.Stage(step), *n.Self*float32(min(step, 1)), every)
			energies = append(energies, n.energy(margin))
		}
		got, err := Builtin().Recall(t.Context(), noisy, Options{Effort: effort, Noise: &level, RecordEnergy: true})
		if err != nil {
			t.Fatal(err)
		}
		energies = energies[len(energies)-1-got.Steps:]
		for i := range side * side {
			x, y := i%side, i/side
			// Rounding may tip a pixel that is nearly undecided.
			want := n.x[((y/2+margin)*n.side+x/2+margin)*4+y%2*2+x%2]
			if got.Pattern.Ink(x, y) != (want > 0) && want*want > 0.02 {
				t.Errorf("%v: (%d, %d) is ink: %v, but x is %.2f", effort, x, y, got.Pattern.Ink(x, y), want)
			}
		}
		for step, want := range energies {
			if miss := (got.Energy[step] - want) / (side * side); miss*miss > 4e-4 {
				t.Errorf("%v: energies %.1f, want %.1f", effort, got.Energy, energies)
			}
		}
	}
}

// The weights are such that, in exact arithmetic, no order of updates raises the energy.
func TestNoNaiveUpdateRaisesTheEnergy(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, effort := range []Effort{Fast, Default, Best} {
		for _, level := range []Noise{Flips(0.001), Flips(0.3), {InkAdded: 0.02}} {
			noisy := picture(16, 16, func(x, _ int) bool { return x < 5 != (random.IntN(4) == 0) })
			n := newNaive(Builtin().at(effort).forNoise(level).weights, noisy, 0)
			last := n.energy(0)
			for step := range 6 {
				n.step(n.Update, *n.Self, func() bool { return step%2 == 0 || random.IntN(2) == 0 })
				energy := n.energy(0)
				if energy > last+1e-9 {
					t.Errorf("%v, %v: step %d raised the energy from %v to %v", effort, level, step, last, energy)
				}
				last = energy
			}
		}
	}
}

func TestNoStepOfRecallRaisesTheEnergy(t *testing.T) {
	clean := textPage(t, 300, 200, 24, sentence)
	for name, noisy := range map[string]*hopfield.Pattern{
		"light":  noise.Add(clean, noise.Flip, 0.01, 1),
		"heavy":  noise.Add(clean, noise.Flip, 0.25, 1),
		"a band": flipsWithin(clean, 0.1, inside(image.Rect(0, 41, 300, 150))),
	} {
		for _, effort := range []Effort{Fast, Default, Best} {
			for _, update := range []hopfield.Update{hopfield.Sync, hopfield.Async} {
				options := Options{Effort: effort, Update: update, RecordEnergy: true}
				energy := mustRecall(t, Builtin(), noisy, options).Energy
				if slices.Reverse(energy); len(energy) < 2 || !slices.IsSorted(energy) {
					t.Errorf("%s, %v, %v: energies, last first: %v", name, effort, update, energy)
				}
			}
		}
	}
}
