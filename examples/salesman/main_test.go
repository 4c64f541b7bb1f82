package main

import (
	"math"
	"os"
	"path/filepath"
	"testing"
)

func TestMostToursAreValidAndOneIsTheShortest(t *testing.T) {
	result, err := trySeeds(t.Context(), tenCities(), 10)
	if err != nil {
		t.Fatal(err)
	}
	if math.Abs(result.shortest-2.69067) > 5e-6 || result.valid < 9 || result.optimal == 0 {
		t.Fatalf("got %+v, want 9 valid tours of 10, one of length 2.69067", result)
	}
	path := filepath.Join(t.TempDir(), "out", "tour.png")
	if err := drawTour(path, result.best); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(path); err != nil {
		t.Error(err)
	}
}

func TestOnlyPermutationsAreTours(t *testing.T) {
	cities := tenCities()[:2]
	for _, outputs := range [][]float64{{1, 1, 0, 0}, {1, 0, 1, 0}, {1, 0, 0, 0.4}, {1, 1, 1, 1}} {
		if got := readTour(cities, outputs); got != nil {
			t.Errorf("%v: got the tour %v", outputs, got)
		}
	}
	if got := readTour(cities, []float64{0, 0.9, 1, 0.1}); len(got) != 2 || got[0] != cities[1] || got[1] != cities[0] {
		t.Errorf("got %v, want the cities swapped", got)
	}
}
