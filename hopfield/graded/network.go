// Package graded holds Hopfield networks whose neurons have real outputs.
//
// All of them are one system, the Cohen–Grossberg equations. Neuron i has a
// potential uᵢ and an output vᵢ = g(λuᵢ), for a transfer function g and a gain λ:
//
//	duᵢ/dt = aᵢ(uᵢ) · (Σⱼ wᵢⱼvⱼ + Iᵢ − bᵢ(uᵢ))
//	E = −½ vᵀWv − Iᵀv + Σᵢ ∫₀^uᵢ bᵢ(s) dg(λs)
//
// With W symmetric and every aᵢ ≥ 0, E never rises (Cohen and Grossberg, 1983).
// The constructors are special cases with a = 1 and b(u) = u: [Continuous] takes
// short steps in time, and [NewHop] and [BrainStateInABox] take steps of 1,
// which turn the equation into the map v ← g(Wv + I).
//
// The weights are an N×N matrix, so these networks suit up to a few thousand
// neurons.
package graded

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// A Network is a Cohen–Grossberg system. Only Weights is required. Its methods
// change nothing in it, so many goroutines may share one.
type Network struct {
	// Weights is W.
	Weights mat.Symmetric
	// Bias is I, a value for each neuron. Nil means zero.
	Bias []float64
	// Transfer is g. The default is Tanh.
	Transfer Transfer
	// Gain is λ. Zero means 1.
	Gain float64
	// Amplification is a, and must not be negative. Nil means 1.
	Amplification func(neuron int, potential float64) float64
	// Decay is b. Nil means b(u) = u.
	Decay func(neuron int, potential float64) float64
	// Step is the time that one step of Euler's method covers. Zero chooses a
	// step that cannot raise the energy, which is known only when Amplification
	// and Decay are nil.
	Step float64
}

// Options limits a run. The zero value is ready to use.
type Options struct {
	// MaxSteps ends a run that has not settled. Zero means 100,000.
	MaxSteps int
	// Tolerance is the greatest |du/dt| that counts as rest. Zero means 1e-9.
	Tolerance float64
	// RecordEnergy fills Result.Energy.
	RecordEnergy bool
}

// A Result is the state in which a run ended.
type Result struct {
	// Potentials is u, from which another run can go on, and Outputs is v.
	Potentials, Outputs []float64
	// Steps is the number of steps taken.
	Steps int
	// Settled is false if the run was still moving after MaxSteps.
	Settled bool
	// Energy is E at the start and after each step, if it was asked for.
	Energy []float64
}

// Settle runs the network from the given potentials until it comes to rest.
func (n Network) Settle(ctx context.Context, start []float64, options Options) (Result, error) {
	if err := n.complete(start); err != nil {
		return Result{}, err
	}
	if n.Step == 0 {
		return Result{}, errors.New("graded: a network with its own Amplification or Decay needs a Step")
	}
	maxSteps, tolerance := cmp.Or(options.MaxSteps, 100_000), cmp.Or(options.Tolerance, 1e-9)
	result := Result{Potentials: slices.Clone(start), Outputs: make([]float64, len(start))}
	rates := make([]float64, len(start))
	for ; ctx.Err() == nil; result.Steps++ {
		n.respond(result.Outputs, result.Potentials)
		if options.RecordEnergy {
			result.Energy = append(result.Energy, n.energy(result.Potentials, result.Outputs))
		}
		n.derive(rates, result.Potentials, result.Outputs)
		if !finite(rates) {
			return Result{}, fmt.Errorf(
				"graded: the state is not finite after %d steps; check the weights or shorten Step", result.Steps)
		}
		result.Settled = floats.Norm(rates, math.Inf(1)) <= tolerance
		if result.Settled || result.Steps >= maxSteps {
			return result, nil
		}
		floats.AddScaled(result.Potentials, n.Step, rates)
	}
	return Result{}, ctx.Err()
}

// Recall starts each neuron at +1 for ink or −1 for paper, lets the network
// settle, and takes for ink the outputs above the middle of their range.
func (n Network) Recall(
	ctx context.Context, noisy *hopfield.Pattern, options Options,
) (*hopfield.Pattern, Result, error) {
	if noisy == nil {
		return nil, Result{}, errors.New("graded: the input pattern is nil")
	}
	result, err := n.Settle(ctx, noisy.Bipolar(), options)
	if err != nil {
		return nil, Result{}, err
	}
	centred := slices.Clone(result.Outputs)
	if n.Transfer == Satlin {
		floats.AddConst(-0.5, centred)
	}
	restored, err := hopfield.FromValues(noisy.Width(), noisy.Height(), centred)
	return restored, result, err
}

// Energy returns E at the given potentials.
func (n Network) Energy(potentials []float64) (float64, error) {
	if err := n.complete(potentials); err != nil {
		return 0, err
	}
	outputs := make([]float64, len(potentials))
	n.respond(outputs, potentials)
	return n.energy(potentials, outputs), nil
}

// complete checks n against a state and fills in its defaults.
func (n *Network) complete(state []float64) error {
	if n.Weights == nil || n.Weights.SymmetricDim() == 0 {
		return errors.New("graded: the network has no weights")
	}
	size := n.Weights.SymmetricDim()
	switch {
	case len(state) != size:
		return fmt.Errorf("graded: state has %d values, want %d", len(state), size)
	case n.Bias != nil && len(n.Bias) != size:
		return fmt.Errorf("graded: bias has %d values, want %d", len(n.Bias), size)
	case !n.Transfer.valid():
		return fmt.Errorf("graded: %v is none of Tanh, Satlin and Satlins", n.Transfer)
	case !(n.Gain >= 0 && n.Step >= 0):
		return fmt.Errorf("graded: gain %v and step %v must not be negative", n.Gain, n.Step)
	}
	n.Gain = cmp.Or(n.Gain, 1)
	if n.Step == 0 && n.Amplification == nil && n.Decay == nil {
		// A step h ≤ 1 changes E by at most −|Δv|²·((1/h − 1)/λ + μ/2), where μ
		// is the least eigenvalue of W, and any norm of W is at least −μ.
		n.Step = 1 / (1 + n.Gain*mat.Norm(n.Weights, math.Inf(1)))
	}
	if n.Bias == nil {
		n.Bias = make([]float64, size)
	}
	if n.Amplification == nil {
		n.Amplification = func(int, float64) float64 { return 1 }
	}
	if n.Decay == nil {
		n.Decay = func(_ int, potential float64) float64 { return potential }
	}
	return nil
}

func (n *Network) respond(outputs, potentials []float64) {
	for i, potential := range potentials {
		outputs[i] = n.Transfer.Apply(n.Gain * potential)
	}
}

// derive sets rates to du/dt.
func (n *Network) derive(rates, potentials, outputs []float64) {
	vector(rates).MulVec(n.Weights, vector(outputs))
	for i, potential := range potentials {
		rates[i] = n.Amplification(i, potential) * (rates[i] + n.Bias[i] - n.Decay(i, potential))
	}
}

func (n *Network) energy(potentials, outputs []float64) float64 {
	// With 48 nodes, the integral for tanh matches its closed form to 1e-12.
	var nodes, weights [48]float64
	quad.Legendre{}.FixedLocations(nodes[:], weights[:], 0, 1)
	v := vector(outputs)
	energy := -mat.Inner(v, n.Weights, v)/2 - floats.Dot(n.Bias, outputs)
	for i, potential := range potentials {
		end := n.Transfer.clamp(n.Gain * potential)
		for k, node := range nodes {
			energy += end * weights[k] * n.Decay(i, end*node/n.Gain) * n.Transfer.slope(end*node)
		}
	}
	return energy
}

func vector(values []float64) *mat.VecDense { return mat.NewVecDense(len(values), values) }

func finite(values []float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}
