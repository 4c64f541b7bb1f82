package model

import (
	"context"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

// Fit checks quickly whether a model that stores images holds them. For any other
// model it returns the zero Fit, which has no warning.
func Fit(ctx context.Context, m Model, workers int) (hopfield.Fit, error) {
	if whole, ok := m.(Whole); ok {
		return whole.Memory.Fit(ctx, workers)
	}
	return hopfield.Fit{}, nil
}
