package hopfield

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/parallel"
)

// newStorkey learns the references in order. Storkey's rule adds
//
//	(xᵢxⱼ − xᵢhⱼᵢ − hᵢⱼxⱼ)/N, with hᵢⱼ = Σ Wᵢₖxₖ over k ≠ i, j,
//
// to each weight off the diagonal. With h = Wx and u = (x/2 − h)/N that is
// W ← (1 + 2/N)W + xuᵀ + uxᵀ. References are taken a batch at a time: their
// fields follow from one pass over W and the terms before them in the batch,
// and a second pass adds all the terms.
func newStorkey(ctx context.Context, refs stack, size image.Point, workers int) (*matrix, error) {
	const batch = 32
	n := size.X * size.Y
	if err := checkStorkeySizes(size); err != nil {
		return nil, err
	}
	weights, growth := make([]float64, n*n), 1+2/float64(n)
	for first := 0; first < refs.len(); first += batch {
		terms := make([]storkeyTerm, min(batch, refs.len()-first))
		for k := range terms {
			terms[k] = storkeyTerm{make([]float64, n), make([]float64, n)}
			for i := range n {
				terms[k].x[i] = float64(refs.row(first + k).sign(i))
			}
		}
		if first > 0 {
			_ = parallel.For(ctx, workers, n, func(_, i int) {
				for _, term := range terms {
					term.u[i] = signedSum(weights[i*n:][:n], term.x)
				}
			})
		}
		scale := solveTerms(terms, growth)
		err := parallel.For(ctx, workers, n, func(_, i int) { addTerms(weights[i*n:][:n], i, terms, scale) })
		if err != nil {
			return nil, err
		}
		if !(math.Abs(weights[n-1]) < 1e100) {
			return nil, fmt.Errorf(
				"hopfield: the storkey rule's weights overflow with %d references of %d pixels; use the dense rule",
				refs.len(), n)
		}
	}
	return newMatrix(weights, make([]float64, n), 1), nil
}

// A storkeyTerm is xuᵀ + uxᵀ. As x is ±1, products with it are exact, and so
// the same whether or not a CPU fuses them with the additions.
type storkeyTerm struct{ x, u []float64 }

// solveTerms turns each u from the field Wx under the weights before the batch
// into its term's vector, such that the weights after the batch are
// scale·(W + the terms) off the diagonal.
func solveTerms(terms []storkeyTerm, growth float64) (scale float64) {
	scale = 1
	for k, term := range terms {
		x, h := term.x, term.u
		for _, earlier := range terms[:k] {
			alongU, alongX := signedSum(earlier.u, x), signedSum(earlier.x, x)
			for i := range h {
				h[i] += earlier.x[i]*alongU + float64(earlier.u[i]*(alongX-2*earlier.x[i]*x[i]))
			}
		}
		for i := range h {
			term.u[i] = (x[i]/2 - float64(scale*h[i])) / (float64(len(h)) * scale * growth)
		}
		scale *= growth
	}
	return scale
}

// addTerms updates row i of the weights.
func addTerms(row []float64, i int, terms []storkeyTerm, scale float64) {
	for _, term := range terms {
		xi, ui, x, u := term.x[i], term.u[i], term.x[:len(row)], term.u[:len(row)]
		for j := range row {
			row[j] += xi*u[j] + ui*x[j]
		}
	}
	for j := range row {
		row[j] *= scale
	}
	row[i] = 0
}

// signedSum returns the product of values with signs, adding in a fixed order.
func signedSum(values, signs []float64) float64 {
	var a, b, c, d float64
	for ; len(values) >= 4 && len(signs) >= 4; values, signs = values[4:], signs[4:] {
		a += values[0] * signs[0]
		b += values[1] * signs[1]
		c += values[2] * signs[2]
		d += values[3] * signs[3]
	}
	for i, value := range values {
		a += value * signs[i]
	}
	return a + b + c + d
}

// checkStorkeySizes refuses sizes whose matrices are too large, singly or together.
func checkStorkeySizes(sizes ...image.Point) error {
	const advice = "shrink the images to 64x64, or use the dense, pinv or hebb rule"
	weights := 0
	for _, size := range sizes {
		n := size.X * size.Y
		if n > MaxMatrix {
			return fmt.Errorf("hopfield: the storkey rule needs a weight for every pair of pixels, "+
				"and %s has %d pixels, over its limit of %d; %s",
				formatSize(size), n, MaxMatrix, advice)
		}
		if weights += n * n; weights > 2*MaxMatrix*MaxMatrix {
			return fmt.Errorf(
				"hopfield: the storkey rule needs a matrix for each of %d sizes, over its limit of 1 GiB in all; %s",
				len(sizes), advice)
		}
	}
	return nil
}
