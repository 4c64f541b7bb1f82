package layered_test

import (
	"errors"
	"image"
	"strings"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/marks"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

func TestPairsMustMatch(t *testing.T) {
	text := prose(24, 12)
	clean, tones := text.Threshold(0.5), inked(text, even(220), even(0.5))
	shifted := func(dx, dy int) *hopfield.Pattern {
		return where(func(x, y int) bool { return clean.Ink(x+dx, y+dy) }).Threshold(0.5)
	}
	for name, c := range map[string]struct {
		pair layered.Pair
		want string
	}{
		"grey":          {layered.Pair{Tones: tones, Clean: clean}, ""},
		"bolder":        {layered.Pair{Tones: tones, Clean: marks.Grow(clean, 1)}, ""},
		"1-bit":         {layered.Pair{Dirty: noise.Add(clean, noise.Specks, 0.1, 1), Clean: clean}, ""},
		"blank":         {layered.Pair{Tones: tones, Clean: hopfield.NewPattern(width, height)}, ""},
		"another size":  {layered.Pair{Tones: tones, Clean: clean.Crop(image.Rect(0, 0, 600, 400))}, "600x400"},
		"shifted":       {layered.Pair{Tones: tones, Clean: shifted(4, -3)}, "4 pixels across and -3 down"},
		"shifted far":   {layered.Pair{Tones: tones, Clean: shifted(33, 17)}, "do not match"},
		"another page":  {layered.Pair{Tones: tones, Clean: text.Clone().Mirror().Threshold(0.5)}, "do not match"},
		"ink for paper": {layered.Pair{Tones: tones, Clean: marks.Not(clean)}, "do not match"},
	} {
		err := c.pair.Check()
		if c.want == "" && err != nil ||
			c.want != "" && (!errors.Is(err, layered.ErrMismatch) || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

// The built-in network keeps ruled lines. A collection whose corrected pages drop them teaches it otherwise.
func TestTrainLearnsACollection(t *testing.T) {
	needsKernels(t)
	page := func(size float64) layered.Pair {
		text := prose(size, 12)
		ruled := where(func(x, _ int) bool { return x%23 < 2 }).Blur(0.6)
		paper := func(x, y int) float64 { return 230 * (1 - 0.45*float64(ruled.At(x, y))) }
		return layered.Pair{Tones: inked(text, paper, even(0.85)), Clean: text.Threshold(0.5)}
	}
	trained, gains, err := layered.Train(t.Context(), []layered.Pair{page(22), page(30)},
		layered.TrainOptions{Fast: true, Batches: 80})
	if err != nil || len(gains) != 1 || gains[0].ErrorsAfter >= gains[0].ErrorsBefore {
		t.Fatalf("gains %+v, error %v", gains, err)
	}
	data, _ := trained.MarshalBinary()
	stored := new(layered.Network)
	if err := stored.UnmarshalBinary(data); err != nil || stored.Checksum() != trained.Checksum() ||
		stored.Checksum() == layered.Builtin().Checksum() {
		t.Fatalf("the network changed in storage: %v", err)
	}
	unseen := page(26)
	var excess [2]float64
	for i, n := range []*layered.Network{layered.Builtin(), stored} {
		got, err := n.Binarize(t.Context(), unseen.Tones, layered.Options{Fast: true})
		if err != nil {
			t.Fatal(err)
		}
		_, excess[i] = faults(got.Pattern, unseen.Clean)
	}
	if excess[1] > excess[0]/4 {
		t.Errorf("the excess ink is %.2f before training and %.2f after", excess[0], excess[1])
	}
}

func TestTrainNeverReturnsAWorseNetwork(t *testing.T) {
	needsKernels(t)
	clean := prose(24, 12).Threshold(0.5) // the built-in network already makes no error here
	trained, gains, err := layered.Train(t.Context(), []layered.Pair{{Dirty: clean, Clean: clean}},
		layered.TrainOptions{Batches: 3})
	if err != nil || gains[0].Part != layered.Dirt || gains[0].ErrorsAfter > gains[0].ErrorsBefore {
		t.Fatalf("gains %+v, error %v", gains, err)
	}
	if trained.Trained(layered.Dirt) != (gains[0].ErrorsAfter < gains[0].ErrorsBefore) {
		t.Errorf("%v after gains of %+v", trained, gains)
	}
}

func TestTrainRefusesTooLittle(t *testing.T) {
	small := hopfield.NewPattern(100, 100)
	for _, pairs := range [][]layered.Pair{nil, {{Dirty: small, Clean: small}}} {
		if _, _, err := layered.Train(t.Context(), pairs, layered.TrainOptions{}); !errors.Is(err, layered.ErrTooLittle) {
			t.Errorf("%d pairs: got %v", len(pairs), err)
		}
	}
}
