package main

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/hopdenoise/hopdenoise/hopfield/graded"
)

type city struct{ x, y float64 }

func (c city) distance(to city) float64 { return math.Hypot(c.x-to.x, c.y-to.y) }

// A tour lists cities in the order of their visits.
type tour []city

func (t tour) length() float64 {
	length := 0.0
	for i, from := range t {
		length += from.distance(t[(i+1)%len(t)])
	}
	return length
}

// shortestLength tries every tour.
func shortestLength(cities []city) float64 {
	shortest, trial := math.Inf(1), tour(slices.Clone(cities))
	others := len(cities) - 1 // the last city stays last
	order := make([]int, others)
	for orders := combin.NewPermutationGenerator(others, others); orders.Next(); {
		for stop, i := range orders.Permutation(order) {
			trial[stop] = cities[i]
		}
		shortest = min(shortest, trial.length())
	}
	return shortest
}

// The constants suit about ten cities in the unit square. A lower penalty or a
// faster rise in gain gives more runs that end as no tour or as a long one.
const (
	penalty      = 1.4 // A
	reward       = 0.5 // R
	firstGain    = 0.3
	lastGain     = 20
	gainGrowth   = 1.05
	stepsPerGain = 100
)

// newNetwork has a neuron v(c, s) for "city c is stop s", with outputs in [0, 1].
// Its weights and biases are the terms of
//
//	A/2·Σ_c (Σ_s v(c, s) − 1)² + A/2·Σ_s (Σ_c v(c, s) − 1)²   one stop each
//	+ Σ_c Σ_k Σ_s distance(c, k)·v(c, s)·v(k, s+1)            a short tour
//	+ A·Σ v·(1 − v) − R·Σ v                                   outputs of 0 or 1
//
// The third line cancels each neuron's weight to itself, and pays for the
// distance that a visit adds, so that leaving a city out gains nothing.
func newNetwork(cities []city) graded.Network {
	n := len(cities)
	weights := mat.NewSymDense(n*n, nil)
	for i := range n * n {
		for j := range i {
			switch gap := (i%n - j%n + n) % n; {
			case i/n == j/n || gap == 0:
				weights.SetSym(i, j, -penalty)
			case gap == 1 || gap == n-1:
				weights.SetSym(i, j, -cities[i/n].distance(cities[j/n]))
			}
		}
	}
	network := graded.Continuous(weights, slices.Repeat([]float64{penalty + reward}, n*n), firstGain)
	network.Transfer = graded.Satlin
	return network
}

// solve raises the gain slowly, so that the rough shape of the tour forms before
// any neuron is decided. It returns nil if the outputs end as no tour.
func solve(ctx context.Context, cities []city, seed uint64) (tour, error) {
	network, random := newNetwork(cities), rand.New(rand.NewPCG(seed, 0))
	state := graded.Result{Potentials: make([]float64, len(cities)*len(cities))}
	for ; network.Gain < lastGain; network.Gain *= gainGrowth {
		// Every tour can start anywhere and run either way. A nudge breaks the ties.
		for i := range state.Potentials {
			state.Potentials[i] += 0.01 * random.NormFloat64() / network.Gain
		}
		var err error
		if state, err = network.Settle(ctx, state.Potentials, graded.Options{MaxSteps: stepsPerGain}); err != nil {
			return nil, err
		}
	}
	return readTour(cities, state.Outputs), nil
}

// readTour returns nil unless each city and each stop has one neuron above ½.
func readTour(cities []city, outputs []float64) tour {
	n := len(cities)
	stops, visits, filled := make(tour, n), make([]int, n), make([]int, n)
	for i, output := range outputs {
		if output > 0.5 {
			stops[i%n] = cities[i/n]
			visits[i/n]++
			filled[i%n]++
		}
	}
	if once := slices.Repeat([]int{1}, n); !slices.Equal(visits, once) || !slices.Equal(filled, once) {
		return nil
	}
	return stops
}
