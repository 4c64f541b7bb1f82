package hopfield

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/overlap"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/parallel"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// MaxPseudoInverse is the most references of one size that [PseudoInverse]
// takes. Its memory grows with the square of their number, and the time to
// learn them with the cube.
const MaxPseudoInverse = 4096

// roundoff is the size, relative to 1, below which a residual or a field is
// taken for zero.
const roundoff = 1e-9

func newPseudoInverse(ctx context.Context, refs stack, neurons, workers int) (*factored, error) {
	if refs.len() > MaxPseudoInverse {
		return nil,
			fmt.Errorf("hopfield: the pinv rule takes at most %d references of one size, not %d; use the dense rule",
				MaxPseudoInverse, refs.len())
	}
	basis, inverse, err := invertGram(ctx, refs, neurons, workers)
	if err != nil {
		return nil, err
	}
	f := &factored{rows: basis, columns: overlap.Sparse{Columns: basis.transpose()}, workers: workers}
	if f.worthCaching(neurons) {
		f.columns.List()
	}
	rank, width := basis.len(), f.columns.Rows()
	entry := func(i, j int) float64 { return inverse.Data[min(i, j)*inverse.Stride+max(i, j)] }

	// Scale K as far as keeps every field within 61 bits.
	total := 0.0
	for i := range rank * rank {
		total += math.Abs(entry(i/rank, i%rank))
	}
	f.unit = math.Ldexp(1, 59-math.Ilogb(total*float64(neurons)))
	f.tie = max(int64(roundoff*f.unit), 2*int64(rank)*int64(neurons))
	f.mixing, f.rowSums = make([]int64, rank*width), make([]int64, width)
	for i := range rank {
		for j := range rank {
			f.mixing[i*width+j] = int64(math.Round(entry(i, j) * f.unit))
		}
		f.rowSums[i] = sumOf(f.mixing[i*width:][:width])
	}
	f.total = sumOf(f.rowSums)
	return f, f.findDiagonal(ctx, neurons)
}

// invertGram picks independent references that span the same space as all of
// them, and so have the same projector. It returns them and the upper triangle
// of the inverse of their Gram matrix.
func invertGram(ctx context.Context, refs stack, neurons, workers int) (stack, blas64.Symmetric, error) {
	n := refs.len()
	gram := blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: n, Data: make([]float64, n*n)}
	err := parallel.For(ctx, workers, n, func(_, j int) {
		for i, distance := range refs.distances(nil, refs.row(j), j+1) {
			gram.Data[i*n+j] = float64(int64(neurons) - 2*distance)
		}
	})
	if err != nil {
		return stack{}, gram, err
	}
	pivots := make([]int, n)
	factor, rank, _ := lapack64.Pstrf(gram, pivots, roundoff*float64(neurons), make([]float64, 2*n))
	factor.N = rank
	inverse, ok := lapack64.Potri(factor)
	if !ok {
		return stack{}, gram, errors.New("hopfield: the pinv rule cannot invert these references; use the dense rule")
	}
	basis := newStack(rank, neurons)
	for i, ref := range pivots[:rank] {
		copy(basis.row(i), refs.row(ref))
	}
	return basis, inverse, nil
}

func (f *factored) findDiagonal(ctx context.Context, neurons int) error {
	const span = 512
	f.diagonal = make([]int64, neurons)
	width := f.columns.Rows()
	err := parallel.For(ctx, f.workers, packed.CeilDiv(neurons, span), func(_, task int) {
		// Most columns of a page are the same as the one before.
		first, end := task*span, min(neurons, (task+1)*span)
		starts := append(make([]int, 0, span), first)
		for i := first + 1; i < end; i++ {
			if !f.columns.Equal(i, i-1) {
				starts = append(starts, i)
			}
		}
		mixed := make([]int64, mixBatch*width)
		for k, i := range starts {
			if k%mixBatch == 0 {
				f.mixColumns(mixed, starts[k:min(k+mixBatch, len(starts))]...)
			}
			f.diagonal[i] = f.columns.Dot(i, mixed[k%mixBatch*width:][:width])
		}
		for i := first + 1; i < end; i++ {
			f.diagonal[i] = cmp.Or(f.diagonal[i], f.diagonal[i-1]) // no entry is truly zero
		}
	})
	f.heaviest = slices.Max(f.diagonal)
	for _, weight := range f.diagonal {
		f.trace += float64(weight)
	}
	return err
}
