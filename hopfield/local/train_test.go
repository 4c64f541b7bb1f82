package local

import (
	"bytes"
	"errors"
	"math"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

func marshal(t *testing.T, n *Network) []byte {
	t.Helper()
	data, err := n.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestTrainingHelpsOnAnUnseenPageAndSurvivesSaving(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes under emulation")
	}
	refs := []*hopfield.Pattern{textPage(t, 700, 500, 13, sentence)}
	done := 0
	trained, training, err := Train(t.Context(), refs,
		TrainOptions{Effort: Fast, Batches: 200, Progress: func(n, _ int) { done = n }})
	if err != nil || done != 200 || training.ErrorsAfter >= training.ErrorsBefore {
		t.Fatalf("%+v after %d batches, %v", training, done, err)
	}
	var loaded Network
	if err := loaded.UnmarshalBinary(marshal(t, trained)); err != nil || loaded.Effort() != Fast {
		t.Fatalf("loaded effort %v, %v", loaded.Effort(), err)
	}
	clean := textPage(t, 400, 300, 13, "Wheels and boxes go by quickly, if at all. ")
	noisy := noise.Add(clean, noise.Flip, 0.05, 1)
	restore := func(n *Network, effort Effort) *hopfield.Pattern {
		return mustRecall(t, n, noisy, Options{Effort: effort}).Pattern
	}
	before, after := restore(Builtin(), Fast).Distance(clean), restore(trained, Fast).Distance(clean)
	if 10*after > 9*before {
		t.Errorf("%d errors before training, %d after", before, after)
	}
	if !restore(&loaded, Fast).Equal(restore(trained, Fast)) ||
		!restore(&loaded, Default).Equal(restore(Builtin(), Default)) {
		t.Error("want the trained weights at their effort, and the built-in ones at another")
	}
}

func TestTrainingThatHarmsIsDiscarded(t *testing.T) {
	defer func(rate float64) { plans[Fast].Rate = rate }(plans[Fast].Rate)
	plans[Fast].Rate = 50
	trained, training, err := Train(t.Context(), []*hopfield.Pattern{textPage(t, 700, 500, 30, sentence)},
		TrainOptions{Effort: Fast, Batches: 5})
	if err != nil || training.ErrorsAfter != training.ErrorsBefore ||
		!bytes.Equal(marshal(t, trained)[1:], fastWeights) {
		t.Errorf("%+v, %v; want the built-in weights back", training, err)
	}
}

func TestTrainingRefusesTooLittle(t *testing.T) {
	for _, refs := range [][]*hopfield.Pattern{
		nil, {hopfield.MustParsePattern("#.#/.#./#.#")}, {hopfield.NewPattern(900, 900)},
	} {
		if _, _, err := Train(t.Context(), refs, TrainOptions{}); !errors.Is(err, ErrTooLittle) {
			t.Errorf("%d references: %v", len(refs), err)
		}
	}
}

func TestTrainingOnNoisyPagesCleansThemFirst(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes under emulation")
	}
	clean := textPage(t, 900, 700, 17, sentence)
	noisy := noise.Add(clean, noise.Flip, 0.05, 1)
	refs, kept := []*hopfield.Pattern{noisy, textPage(t, 200, 100, 17, sentence)}, noisy.Clone()
	trained, training, err := Train(t.Context(), refs, TrainOptions{Effort: Fast, Batches: 300})
	if err != nil || training.Cleaned != 1 || math.Abs(training.Noise.InkAdded-0.05) > 0.005 {
		t.Fatalf("%+v, %v; want one page cleaned of 5%% flips", training, err)
	}
	if refs[0] != noisy || !noisy.Equal(kept) {
		t.Error("training changed its references")
	}
	left := func(n *Network) int { return mustRecall(t, n, noisy, Options{Effort: Fast}).Pattern.Distance(clean) }
	if before, after := left(Builtin()), left(trained); 10*after > 9*before {
		t.Errorf("%d errors before training, %d after", before, after)
	}
}
