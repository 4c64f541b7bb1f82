package hopfield

import (
	"fmt"
	"slices"
	"strings"
)

// nameOf returns the name of an enumeration's value.
func nameOf[E ~int](value E, names []string) string {
	if value < 0 || int(value) >= len(names) {
		return fmt.Sprintf("%T(%d)", value, int(value))
	}
	return names[value]
}

// parseName sets value to the member of an enumeration that text names.
func parseName[E ~int](value *E, what string, names []string, text []byte) error {
	i := slices.Index(names, string(text))
	if i < 0 {
		return fmt.Errorf("hopfield: no %s is called %q; use one of %s", what, text, strings.Join(names, ", "))
	}
	*value = E(i)
	return nil
}
