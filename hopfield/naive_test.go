package hopfield

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// This file has the textbook form of each rule, and helpers for the tests.

var (
	rules   = []Rule{Dense, Hebb, PseudoInverse, Storkey}
	updates = []Update{Sync, Async, Sequential, Partial}
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func flipped(random *rand.Rand, p *Pattern, rate float64) *Pattern {
	noisy := p.Clone()
	for i := range p.Len() {
		if random.Float64() < rate {
			noisy.Flip(i%p.width, i/p.width)
		}
	}
	return noisy
}

func randomPatterns(random *rand.Rand, count, width, height int, ink float64) []*Pattern {
	patterns := make([]*Pattern, count)
	for i := range patterns {
		patterns[i] = flipped(random, NewPattern(width, height), ink)
	}
	return patterns
}

func parseAll(texts ...string) (patterns []*Pattern) {
	for _, text := range texts {
		patterns = append(patterns, MustParsePattern(text))
	}
	return patterns
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func rowsOf(refs []*Pattern) *mat.Dense {
	x := mat.NewDense(len(refs), refs[0].Len(), nil)
	for i, ref := range refs {
		x.SetRow(i, ref.Bipolar())
	}
	return x
}

func naiveWeights(t *testing.T, rule Rule, refs []*Pattern) *mat.Dense {
	x, n := rowsOf(refs), refs[0].Len()
	w := mat.NewDense(n, n, nil)
	switch rule {
	case PseudoInverse:
		var svd mat.SVD
		if !svd.Factorize(x, mat.SVDThin) {
			t.Fatal("the SVD failed")
		}
		var v mat.Dense
		svd.VTo(&v)
		span := v.Slice(0, n, 0, svd.Rank(1e-9))
		w.Mul(span, span.T())
	case Storkey:
		for r := range refs {
			s, old := x.RawRowView(r), mat.DenseCopyOf(w)
			h := func(i, j int) float64 { return floats.Dot(old.RawRowView(i), s) - old.At(i, j)*s[j] }
			w.Apply(func(i, j int, weight float64) float64 {
				if i == j {
					return 0
				}
				return weight + (s[i]*s[j]-s[i]*h(j, i)-h(i, j)*s[j])/float64(n)
			}, old)
		}
	default:
		w.Mul(x.T(), x)
		w.Scale(1/float64(n), w)
	}
	for i := range n {
		w.Set(i, i, 0)
	}
	return w
}

// A textbook gives the sign of a field, and the energy.
type textbook struct {
	wantsInk func(s []float64, i int) bool
	energy   func(s []float64) float64
}

func newTextbook(t *testing.T, rule Rule, refs []*Pattern) textbook {
	if rule == Dense {
		return denseTextbook(rowsOf(refs))
	}
	w := naiveWeights(t, rule, refs)
	return textbook{
		func(s []float64, i int) bool { return floats.Dot(w.RawRowView(i), s) > -1e-10 },
		func(s []float64) float64 { v := mat.NewVecDense(len(s), s); return -mat.Inner(v, w, v) / 2 },
	}
}

func denseTextbook(x *mat.Dense) textbook {
	count, _ := x.Dims()
	beta := 1 + math.Log(float64(count))
	exponents := func(s []float64) []float64 {
		e := make([]float64, count)
		for r := range e {
			e[r] = beta * floats.Dot(x.RawRowView(r), s)
		}
		return e
	}
	return textbook{
		func(s []float64, i int) bool {
			// Greatest terms first, so that those that cancel do not swamp the rest.
			e, order := exponents(s), make([]int, count)
			floats.Argsort(e, order)
			field, votes := 0.0, 0.0
			for k, r := range slices.Backward(order) {
				if votes += x.At(r, i); k == 0 || e[k-1] != e[k] {
					field, votes = field+votes*math.Exp((e[k]-e[count-1]))*1e300, 0
				}
			}
			return field >= 0
		},
		func(s []float64) float64 { return -floats.LogSumExp(exponents(s)) / beta },
	}
}

// step updates the free neurons of s, at once or in reading order.
func (b textbook) step(s []float64, update Update, clamped *Pattern) []float64 {
	next := slices.Clone(s)
	if update == Sequential {
		s = next
	}
	for i := range s {
		if clamped == nil || !clamped.Ink(i%clamped.width, i/clamped.width) {
			next[i] = map[bool]float64{true: 1, false: -1}[b.wantsInk(s, i)]
		}
	}
	return next
}
