package learn

import (
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"gonum.org/v1/gonum/mat"
)

// A basis follows the principal axes of the rows and of the columns of a
// matrix's gradients. Matrices here are float32, row by row, with sides that
// are multiples of four.
type basis struct{ rows, columns axes }

type axes struct {
	size               int
	covariance         []float32
	vectors, transpose []float32
}

func newBasis(rows, columns int) *basis {
	zero := func(n int) axes { return axes{n, make([]float32, n*n), make([]float32, n*n), make([]float32, n*n)} }
	return &basis{zero(rows), zero(columns)}
}

func (b *basis) observe(gradient []float32, s *scratch) {
	const decay = 0.98
	r, c := b.rows.size, b.columns.size
	s.transposed = slices.Grow(s.transposed[:0], r*c)[:r*c]
	for i := range r {
		for j, g := range gradient[i*c:][:c] {
			s.transposed[j*r+i] = g
		}
	}
	add := func(covariance, product []float32) {
		blas.Sscal(len(covariance), decay, covariance, 1)
		addScaled(covariance, 1, product)
	}
	add(b.rows.covariance, s.multiply(gradient, s.transposed, c))
	add(b.columns.covariance, s.multiply(s.transposed, gradient, r))
}

func (b *basis) refresh() {
	for _, a := range []axes{b.rows, b.columns} {
		covariance := mat.NewSymDense(a.size, nil)
		for i, v := range a.covariance {
			covariance.SetSym(i/a.size, i%a.size, float64(v))
		}
		var eigen mat.EigenSym
		if !eigen.Factorize(covariance, true) {
			continue // the last axes still serve
		}
		var vectors mat.Dense
		eigen.VectorsTo(&vectors)
		for i, v := range vectors.RawMatrix().Data {
			a.vectors[i], a.transpose[i%a.size*a.size+i/a.size] = float32(v), float32(v)
		}
	}
}

func (b *basis) turn(matrix []float32, s *scratch) {
	copy(matrix, s.multiply(matrix, b.columns.vectors, b.columns.size))
	copy(matrix, s.multiply(b.rows.transpose, matrix, b.rows.size))
}

func (b *basis) turnBack(matrix []float32, s *scratch) {
	copy(matrix, s.multiply(matrix, b.columns.transpose, b.columns.size))
	copy(matrix, s.multiply(b.rows.vectors, matrix, b.rows.size))
}

// scratch is one worker's space for matrix products.
type scratch struct{ transposed, left, right, product []float32 }

// multiply returns a·b, where a has inner columns; the result lasts until the
// next call. It borrows the convolution kernel, since gonum's Sgemm has no AVX.
func (s *scratch) multiply(a, b []float32, inner int) []float32 {
	rows, columns := len(a)/inner, len(b)/inner
	wide := (columns + conv.FloatBlock - 1) / conv.FloatBlock * conv.FloatBlock
	s.left = append(s.left[:0], make([]float32, 4*inner)...)
	s.right = append(append(s.right[:0], b...), make([]float32, wide-columns)...)
	s.product = append(s.product[:0], make([]float32, rows*wide)...)
	starts := make([]int, inner)
	for i := range starts {
		starts[i] = i * columns
	}
	taps := conv.NewTaps(starts)
	for i := 0; i < rows; i += 4 {
		conv.Interleave(s.left, a[i*inner:][:4*inner])
		conv.Accumulate(s.product[i*wide:], wide, s.right, taps, s.left, wide)
	}
	for i := range rows {
		copy(s.product[i*columns:][:columns], s.product[i*wide:])
	}
	return s.product[:rows*columns]
}
