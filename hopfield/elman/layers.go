package elman

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// layers is a view of a parameter vector, or of its gradient. Biases are
// weights from a neuron that is always 1.
type layers struct {
	Shape
	hidden *mat.Dense // [A a C], which multiplies [x 1 c]
	output *mat.Dense // [B b], which multiplies [h 1]
}

// fanIn returns the number of weights into a hidden neuron.
func (s Shape) fanIn() int {
	if s.NoContext {
		return s.Inputs + 1
	}
	return s.Inputs + 1 + s.Hidden
}

func (s Shape) layers(parameters []float64) layers {
	split := s.Hidden * s.fanIn()
	return layers{
		s,
		mat.NewDense(s.Hidden, s.fanIn(), parameters[:split]),
		mat.NewDense(s.Outputs, s.Hidden+1, parameters[split:]),
	}
}

// context returns the part of [x 1 c] that is c, which is empty without a context layer.
func (s Shape) context(feed []float64) []float64 { return feed[s.Inputs+1:] }

// A trace holds each layer's values, with a row for each step.
type trace struct {
	feeds   *mat.Dense // [x 1 c]
	states  *mat.Dense // [h 1]
	outputs *mat.Dense
}

func (l layers) forward(inputs mat.Matrix) trace {
	steps, _ := inputs.Dims()
	run := trace{mat.NewDense(steps, l.fanIn(), nil), mat.NewDense(steps, l.Hidden+1, nil), new(mat.Dense)}
	run.feeds.Copy(inputs)
	field := mat.NewVecDense(l.Hidden, nil)
	for t := range steps {
		feed, state := run.feeds.RawRowView(t), run.states.RawRowView(t)
		feed[l.Inputs], state[l.Hidden] = 1, 1
		if t > 0 {
			copy(l.context(feed), run.states.RawRowView(t-1))
		}
		field.MulVec(l.hidden, run.feeds.RowView(t))
		for i := range l.Hidden {
			state[i] = math.Tanh(field.AtVec(i))
		}
	}
	run.outputs.Mul(run.states, l.output.T())
	return run
}

// backward adds to sum the gradient of half the sum of the squared residuals.
func (l layers) backward(sum layers, run trace, residuals *mat.Dense) {
	// Row t of deltas starts as the gradient at h from the output of step t. It
	// gains what the next step's context passes back, and then goes through tanh.
	var deltas mat.Dense
	deltas.Mul(residuals, l.output.Slice(0, l.Outputs, 0, l.Hidden))
	passedBack := mat.NewVecDense(l.fanIn(), nil)
	for t := deltas.RawMatrix().Rows - 1; t >= 0; t-- {
		row := deltas.RawRowView(t)
		for i, later := range l.context(passedBack.RawVector().Data) {
			row[i] += later
		}
		for i, h := range run.states.RawRowView(t)[:l.Hidden] {
			row[i] *= 1 - h*h
		}
		passedBack.MulVec(l.hidden.T(), deltas.RowView(t))
	}
	addProduct(sum.hidden, deltas.T(), run.feeds)
	addProduct(sum.output, residuals.T(), run.states)
}

func addProduct(sum *mat.Dense, a, b mat.Matrix) {
	var product mat.Dense
	product.Mul(a, b)
	sum.Add(sum, &product)
}
