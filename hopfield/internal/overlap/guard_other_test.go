//go:build !linux

package overlap

import (
	"slices"
	"testing"
)

// guarded returns a copy of values. Only on Linux does it have guard pages.
func guarded[T any](_ *testing.T, values []T, _ bool) []T { return slices.Clone(values) }
