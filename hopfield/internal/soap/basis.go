package soap

import (
	"slices"

	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

var blas gonum.Implementation

// A basis follows the principal axes of a bank's gradients along each of its
// sides. Each side is handled as the rows of a matrix. Transposing that matrix
// brings the next side to the front, and after the last the order is as it began.
type basis []axes

type axes struct {
	size               int
	covariance         []float32
	vectors, transpose []float32
}

func newBasis(sides []int) (b basis) {
	for _, n := range sides {
		b = append(b, axes{n, make([]float32, n*n), make([]float32, n*n), make([]float32, n*n)})
	}
	return b
}

func (b basis) observe(gradient []float32, s *Scratch) {
	const decay = 0.98
	s.matrix, s.transposed = append(s.matrix[:0], gradient...), append(s.transposed[:0], gradient...)
	for _, a := range b {
		columns := len(gradient) / a.size
		transpose(s.transposed, s.matrix, columns, columns)
		product, pitch := s.multiply(s.matrix, s.transposed, columns)
		for i := range a.covariance {
			a.covariance[i] = decay*a.covariance[i] + product[i/a.size*pitch+i%a.size]
		}
		s.matrix, s.transposed = s.transposed, s.matrix
	}
}

func (b basis) refresh() {
	for _, a := range b {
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

func (b basis) turn(bank []float32, s *Scratch) {
	for _, a := range b {
		s.turnSide(bank, a.transpose, a.size)
	}
}

func (b basis) turnBack(bank []float32, s *Scratch) {
	for _, a := range b {
		s.turnSide(bank, a.vectors, a.size)
	}
}

// Scratch is one worker's space for matrix products. The zero value is ready.
type Scratch struct{ matrix, transposed, left, right, product []float32 }

// turnSide multiplies the outermost side of bank by a square matrix, and makes it the innermost.
func (s *Scratch) turnSide(bank, by []float32, size int) {
	product, pitch := s.multiply(by, bank, size)
	transpose(bank, product, len(bank)/size, pitch)
}

// transpose sets dst from src, whose rows come in fours and lie pitch apart.
func transpose(dst, src []float32, columns, pitch int) {
	rows := len(dst) / columns
	for i := 0; i < rows; i += 4 {
		a, b := src[i*pitch:][:columns], src[(i+1)*pitch:][:columns]
		c, d := src[(i+2)*pitch:][:columns], src[(i+3)*pitch:][:columns]
		for j := range a {
			to := dst[j*rows+i:][:4]
			to[0], to[1], to[2], to[3] = a[j], b[j], c[j], d[j]
		}
	}
}

// multiply returns a·b, where a has inner columns, in rows that lie pitch apart. The result
// lasts until the next call. It borrows the convolution kernel, since gonum's Sgemm has no AVX.
func (s *Scratch) multiply(a, b []float32, inner int) (product []float32, pitch int) {
	rows, columns := len(a)/inner, len(b)/inner
	pitch = packed.RoundUp(columns, conv.FloatBlock)
	s.left = slices.Grow(s.left[:0], 4*inner)[:4*inner]
	s.right = append(append(s.right[:0], b...), make([]float32, pitch-columns)...)
	s.product = append(s.product[:0], make([]float32, rows*pitch)...)
	starts := make([]int, inner)
	for i := range starts {
		starts[i] = i * columns
	}
	taps := conv.NewTaps(starts)
	for i := 0; i < rows; i += 4 {
		conv.Interleave(s.left, a[i*inner:][:4*inner])
		conv.Accumulate(s.product[i*pitch:], pitch, s.right, taps, s.left, pitch)
	}
	return s.product, pitch
}
