// Package chance draws random bits 64 at a time.
package chance

import "math/rand/v2"

// Bits sets each of 64 bits with the given probability. It compares 64 uniform
// numbers with that probability side by side, a binary digit at a time, which
// settles them all in about seven draws.
//
// Bit i of each draw is the next digit of number i. A number is tied while its digits have equalled
// those of the probability. At the first that differs, it is below if it has 0 where the probability has 1.
func Bits(source *rand.PCG, probability float64) uint64 {
	if probability >= 1 {
		return ^uint64(0)
	}
	below, tied := uint64(0), ^uint64(0)
	for digits := uint64(probability*(1<<63)) << 1; digits != 0 && tied != 0; digits <<= 1 {
		draw, digit := source.Uint64(), uint64(int64(digits)>>63)
		below |= tied & digit &^ draw
		tied &^= digit ^ draw
	}
	return below
}
