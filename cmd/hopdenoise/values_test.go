package main

import (
	"slices"
	"testing"
)

func TestRanges(t *testing.T) {
	var rates []float64
	err := series(&rates, parseRate)("0:0.3:0.1, 45%, 50%:60%:7%")
	if want := []float64{0, 0.1, 0.2, 0.3, 0.45, 0.5, 0.57}; err != nil || !slices.Equal(rates, want) {
		t.Errorf("got %v, %v", rates, err)
	}
	var counts []int
	if err := series(&counts, parseCount)("20:70:20"); err != nil || !slices.Equal(counts, []int{20, 40, 60}) {
		t.Errorf("got %v, %v", counts, err)
	}
	for _, text := range []string{"0:1", "1:0:0.1", "0:1:0", "0:1:1e-9", "0:2:1", "0:1:0.1:2", "::"} {
		if series(&rates, parseRate)(text) == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
