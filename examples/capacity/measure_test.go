package main

import (
	"math"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

func quick(t *testing.T, neurons int, rule hopfield.Rule, load, flips float64) measurement {
	m, err := experiment{neurons: neurons, networks: 2, probes: 25, seed: 1}.measure(t.Context(), rule, load, flips)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestUnstableBitsUnderHebb(t *testing.T) {
	for _, row := range published {
		// Three standard errors of a count among 50,000 bits, and the table's rounding.
		tolerance := 3*math.Sqrt(row.unstableBits/50_000) + 0.02*row.unstableBits
		if got := quick(t, 1000, hopfield.Hebb, row.load, 0).unstableBits; math.Abs(got-row.unstableBits) > tolerance {
			t.Errorf("load %v: got %.4f, want %v", row.load, got, row.unstableBits)
		}
	}
}

func TestHebbCollapsesNearItsCapacity(t *testing.T) {
	below, above := quick(t, 2000, hopfield.Hebb, 0.12, 0).overlap, quick(t, 2000, hopfield.Hebb, 0.18, 0).overlap
	if below < 0.97 || above > 0.55 {
		t.Errorf("the overlap is %.2f at a load of 0.12 and %.2f at 0.18", below, above)
	}
}

func TestEachRuleHoldsMoreThanTheLast(t *testing.T) {
	for _, c := range []struct {
		load         float64
		fails, holds hopfield.Rule
	}{
		{0.22, hopfield.Hebb, hopfield.Storkey},
		{0.8, hopfield.Storkey, hopfield.PseudoInverse},
		{2, hopfield.PseudoInverse, hopfield.Dense},
	} {
		if fails, holds := quick(t, 300, c.fails, c.load, 0).stable, quick(t, 300, c.holds, c.load, 0).stable; fails > 0.2 || holds < 0.9 {
			t.Errorf("load %v: %.2f are stable under %v and %.2f under %v", c.load, fails, c.fails, holds, c.holds)
		}
	}
}

func TestDenseRecallsFarMorePatternsThanNeurons(t *testing.T) {
	if got := quick(t, 300, hopfield.Dense, 50, 0.25).exact; got < 0.999 {
		t.Errorf("%.2f come back", got)
	}
}
