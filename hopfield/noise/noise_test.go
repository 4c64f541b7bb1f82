package noise

import (
	"math"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

func TestRateIsTheShareOfPixelsChanged(t *testing.T) {
	paper, ink := hopfield.NewPattern(641, 500), hopfield.NewPattern(641, 500)
	ink.Invert()
	for kind, clean := range map[Kind]*hopfield.Pattern{Flip: ink, Specks: paper, Block: ink} {
		for _, rate := range []float64{0, 0.02, 0.2, 1} {
			noisy := Add(clean, kind, rate, 1)
			if got := float64(noisy.Distance(clean)) / float64(clean.Len()); math.Abs(got-rate) > 0.06*rate {
				t.Errorf("%v at %v changed %.4f of the pixels", kind, rate, got)
			}
			if noisy.Row(0)[noisy.Stride()-1]&^noisy.LastWordMask() != 0 {
				t.Errorf("%v at %v set pad bits", kind, rate)
			}
		}
		if first := Add(clean, kind, 0.2, 1); !first.Equal(Add(clean, kind, 0.2, 1)) ||
			first.Equal(Add(clean, kind, 0.2, 2)) {
			t.Errorf("%v: want the same noise for a seed, and other noise for another", kind)
		}
	}
	if !Add(ink, Specks, 0.3, 1).Equal(ink) || !Add(paper, Block, 0.3, 1).Equal(paper) {
		t.Error("specks must only add ink, and a block only remove it")
	}
}

func TestKindNames(t *testing.T) {
	var kind Kind
	if err := kind.UnmarshalText([]byte("specks")); err != nil || kind != Specks {
		t.Errorf("got %v, %v", kind, err)
	}
	if err := kind.UnmarshalText([]byte("snow")); err == nil {
		t.Error("no error for an unknown name")
	}
}
