package graded

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// Continuous returns the continuous Hopfield network (Hopfield, 1984), with time
// in units of the neurons' time constant:
//
//	du/dt = −u + Wv + I,  v = tanh(λu)
//
// At low gain it has one resting state. As the gain rises, its resting states
// move towards those of the discrete network with the same weights. The network
// shares weights and bias with the caller, and bias may be nil.
func Continuous(weights mat.Symmetric, bias []float64, gain float64) Network {
	return Network{Weights: weights, Bias: bias, Transfer: Tanh, Gain: gain}
}

// BrainStateInABox returns the network of Anderson, Silverstein, Ritz and Jones
// (1977), in which positive feedback α drives the state into a corner of the
// cube [−1, 1]ᴺ:
//
//	v ← satlins(v + αWv)
//
// A step cannot raise its energy, −½α vᵀWv, if the eigenvalues of αW are at
// least −2 (Golden, 1986).
func BrainStateInABox(weights mat.Symmetric, feedback float64) Network {
	return Network{Weights: scaleAndShift(weights, feedback, 1), Transfer: Satlins, Step: 1}
}

// NewHopOptions holds the constants of [NewHop]. The defaults are MATLAB's.
type NewHopOptions struct {
	// Tau is τ, the rate of decay towards the targets' span. Zero means 10.
	Tau float64
	// Step is h, the time that one update covers. Zero means 0.15.
	Step float64
}

// NewHop designs a network whose resting states include the targets, which are
// corners of the cube [−1, 1]ᴺ such as [hopfield.Pattern.Bipolar] returns. The
// method is that of Li, Michel and Porod (1989), as in MATLAB's newhop.
//
// With t any one target and P the projector onto the span of the targets'
// differences, the state grows within that span and decays towards it:
//
//	v ← satlins(Wv + I)
//	W = exp(h)·P + exp(−τh)·(1 − P)
//	I = (1 − exp(−τh))·(1 + τ)/τ·(1 − P)t
//
// There can be other resting states too, such as the saddle between two targets.
func NewHop(targets [][]float64, options NewHopOptions) (Network, error) {
	tau, step := cmp.Or(options.Tau, 10), cmp.Or(options.Step, 0.15)
	if !(tau > 0 && step > 0) {
		return Network{}, fmt.Errorf("graded: tau %v and step %v must be positive", tau, step)
	}
	projector, err := projectOnDifferences(targets)
	if err != nil {
		return Network{}, err
	}
	growth, decay := math.Exp(step), math.Exp(-tau*step)
	bias := make([]float64, len(targets[0]))
	offset := vector(bias)
	offset.MulVec(projector, vector(targets[0]))
	offset.SubVec(vector(targets[0]), offset)
	offset.ScaleVec((1-decay)*(1+tau)/tau, offset)
	return Network{Weights: scaleAndShift(projector, growth-decay, decay), Bias: bias, Transfer: Satlins, Step: 1}, nil
}

// projectOnDifferences returns the projector onto the span of the targets less
// the first. They may repeat or depend on each other.
func projectOnDifferences(targets [][]float64) (*mat.SymDense, error) {
	if len(targets) == 0 || len(targets[0]) == 0 {
		return nil, errors.New("graded: there are no targets to store")
	}
	size := len(targets[0])
	differences := mat.NewDense(size, len(targets), nil)
	for k, target := range targets {
		if len(target) != size {
			return nil, fmt.Errorf("graded: target %d has %d values, want %d", k, len(target), size)
		}
		for i, value := range target {
			if math.Abs(value) != 1 {
				return nil, fmt.Errorf("graded: target %d holds %v, want only +1 and -1", k, value)
			}
			differences.Set(i, k, value-targets[0][i])
		}
	}
	var svd mat.SVD
	if !svd.Factorize(differences, mat.SVDThinU) {
		return nil, errors.New("graded: the targets' singular value decomposition did not converge")
	}
	projector := mat.NewSymDense(size, nil)
	if rank := svd.Rank(1e-10); rank > 0 {
		var basis mat.Dense
		svd.UTo(&basis)
		projector.SymOuterK(1, basis.Slice(0, size, 0, rank))
	}
	return projector, nil
}

// scaleAndShift returns scale·m with shift added to its diagonal.
func scaleAndShift(m mat.Symmetric, scale, shift float64) *mat.SymDense {
	var result mat.SymDense
	result.ScaleSym(scale, m)
	for i := range result.SymmetricDim() {
		result.SetSym(i, i, result.At(i, i)+shift)
	}
	return &result
}
