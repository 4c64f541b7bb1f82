package local

import (
	"image/png"
	"os"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

func readPattern(t *testing.T, name string) *hopfield.Pattern {
	t.Helper()
	file, err := os.Open("testdata/" + name + ".png")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	m, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	return picture(m.Bounds().Dx(), m.Bounds().Dy(), func(x, y int) bool {
		red, _, _, _ := m.At(x, y).RGBA()
		return red == 0
	})
}

// The weights are the payload of a version 1 model file, and the restored images are what release
// 0.1.0 made with them. Between them, the cases take every term of the blend that flips use.
func TestVersion1WeightsGiveTheSamePixels(t *testing.T) {
	data, err := os.ReadFile("testdata/version1.weights")
	if err != nil {
		t.Fatal(err)
	}
	var network Network
	if err := network.UnmarshalBinary(data); err != nil {
		t.Fatal(err)
	}
	for name, level := range map[string]Noise{
		"light": Flips(0.01), "heavy": Flips(0.2),
		"added": {InkAdded: 0.1, InkLost: 0.02}, "lost": {InkAdded: 0.02, InkLost: 0.1},
	} {
		got := mustRecall(t, &network, readPattern(t, name+"-noisy"), Options{Effort: Fast, Noise: &level}).Pattern
		if wrong := got.Distance(readPattern(t, name+"-restored")); wrong > 0 {
			t.Errorf("%s: %d pixels differ", name, wrong)
		}
	}
}
