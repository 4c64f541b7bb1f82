// Package enum turns the members of an enumeration into their names and back.
package enum

import (
	"fmt"
	"slices"
	"strings"
)

// Name returns the name of value, which indexes names.
func Name[E ~int](value E, names []string) string {
	if value < 0 || int(value) >= len(names) {
		return fmt.Sprintf("%T(%d)", value, int(value))
	}
	return names[value]
}

// Parse sets value to the member that text names. Its error calls a member what.
func Parse[E ~int](value *E, what string, names []string, text []byte) error {
	i := slices.Index(names, string(text))
	if i < 0 {
		return fmt.Errorf("hopfield: no %s is called %q; use one of %s", what, text, strings.Join(names, ", "))
	}
	*value = E(i)
	return nil
}
