// Package elman is Elman's simple recurrent network (1990), which learns to map
// sequences to sequences.
//
// A context layer c holds the last state of the hidden layer h, and starts at
// zero. For the input x at each step, the output y is:
//
//	h = tanh(A·x + C·c + a)
//	y = B·h + b
//	c ← h
//
// Unlike a Hopfield network's, its feedback is not symmetric: it has no energy
// and does not settle. Training minimises the mean of (y − target)² by L-BFGS,
// on gradients from backpropagation through time.
package elman

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
)

// Shape gives the sizes of a network's layers.
type Shape struct {
	Inputs, Hidden, Outputs int
	// NoContext leaves out the context layer, so that each output depends on
	// its own step's input alone. It shows what a task needs memory for.
	NoContext bool
}

// A Sequence is an example to learn from. Each matrix has a row for each step.
type Sequence struct{ Inputs, Targets mat.Matrix }

// A Network is an Elman network. Many goroutines may share one, except while it
// is being trained.
type Network struct {
	shape      Shape
	parameters []float64
}

// New returns a network with small random weights.
func New(shape Shape, seed uint64) (*Network, error) {
	if min(shape.Inputs, shape.Hidden, shape.Outputs) < 1 {
		return nil, fmt.Errorf("elman: layers of %d, %d and %d neurons; each needs at least one",
			shape.Inputs, shape.Hidden, shape.Outputs)
	}
	parameters := make([]float64, shape.Hidden*shape.fanIn()+shape.Outputs*(shape.Hidden+1))
	random, scale := rand.New(rand.NewPCG(seed, 0)), 1/math.Sqrt(float64(shape.fanIn()))
	for i := range parameters {
		parameters[i] = scale * (2*random.Float64() - 1)
	}
	return &Network{shape, parameters}, nil
}

// Predict returns a row of outputs for each row of inputs.
func (n *Network) Predict(inputs mat.Matrix) (*mat.Dense, error) {
	if inputs == nil {
		return nil, errors.New("elman: the inputs are nil")
	}
	if steps, columns := inputs.Dims(); steps == 0 || columns != n.shape.Inputs {
		return nil, fmt.Errorf("elman: inputs are %d steps of %d values, want steps of %d",
			steps, columns, n.shape.Inputs)
	}
	return n.shape.layers(n.parameters).forward(inputs).outputs, nil
}

// TrainOptions limits training. The zero value is ready to use.
type TrainOptions struct {
	// MaxIterations is the most L-BFGS iterations to take. Zero means 200.
	MaxIterations int
}

// Train fits the network to the sequences, going on from its present weights,
// and returns the mean squared error that is left. After an error the network is
// as it was.
func (n *Network) Train(ctx context.Context, sequences []Sequence, options TrainOptions) (float64, error) {
	if err := n.shape.check(sequences); err != nil {
		return 0, err
	}
	problem := optimize.Problem{
		Func:   func(x []float64) float64 { return n.shape.loss(nil, x, sequences) },
		Grad:   func(gradient, x []float64) { n.shape.loss(gradient, x, sequences) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	settings := optimize.Settings{MajorIterations: cmp.Or(options.MaxIterations, 200)}
	result, err := optimize.Minimize(problem, n.parameters, &settings, &optimize.LBFGS{})
	// A line search that finds nothing lower has reached the limit of precision.
	if err != nil && !errors.Is(err, optimize.ErrLinesearcherFailure) && !errors.Is(err, optimize.ErrNoProgress) {
		return 0, fmt.Errorf("elman: training: %w", err)
	}
	n.parameters = result.X
	return result.F, nil
}

func (s Shape) check(sequences []Sequence) error {
	if len(sequences) == 0 {
		return errors.New("elman: there are no sequences to learn from")
	}
	for i, sequence := range sequences {
		if sequence.Inputs == nil || sequence.Targets == nil {
			return fmt.Errorf("elman: sequence %d has a nil matrix", i)
		}
		steps, inputs := sequence.Inputs.Dims()
		targetSteps, targets := sequence.Targets.Dims()
		if steps == 0 || steps != targetSteps || inputs != s.Inputs || targets != s.Outputs {
			return fmt.Errorf("elman: sequence %d has %dx%d inputs and %dx%d targets, "+
				"want equally many rows of %d and %d values",
				i, steps, inputs, targetSteps, targets, s.Inputs, s.Outputs)
		}
	}
	return nil
}

// loss returns the mean squared error and, unless gradient is nil, sets it to
// the error's gradient.
func (s Shape) loss(gradient, parameters []float64, sequences []Sequence) float64 {
	clear(gradient)
	weights, sum, count := s.layers(parameters), 0.0, 0.0
	for _, sequence := range sequences {
		run := weights.forward(sequence.Inputs)
		var residuals mat.Dense
		residuals.Sub(run.outputs, sequence.Targets)
		values := residuals.RawMatrix().Data
		sum, count = sum+floats.Dot(values, values), count+float64(len(values))
		if gradient != nil {
			weights.backward(s.layers(gradient), run, &residuals)
		}
	}
	floats.Scale(2/count, gradient)
	return sum / count
}
