package model

import (
	"bytes"
	"os"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
)

// Every release must open this file, so it never changes.
func TestLocalVersion1OpensAndCleans(t *testing.T) {
	file, err := os.ReadFile("testdata/local-v1.model")
	if err != nil {
		t.Fatal(err)
	}
	m := decode(t, file)
	if weights, _ := m.(Local).Network.MarshalBinary(); !bytes.Equal(weights, file[headerSize:len(file)-checksumSize]) {
		t.Error("the model changed in loading")
	}
	// Package local holds these weights to the pixels that release 0.1.0 made with them.
	pinned, err := os.ReadFile("../local/testdata/version1.weights")
	if err != nil || !bytes.Equal(pinned, file[headerSize:len(file)-checksumSize]) {
		t.Errorf("the model does not hold the weights whose pixels are pinned; error %v", err)
	}
	bars := hopfield.NewPattern(300, 200)
	for i := range bars.Len() {
		bars.Set(i%300, i/300, i%300%30 < 4)
	}
	for _, rate := range []float64{0.01, 0.2} {
		noisy := noise.Add(bars, noise.Flip, rate, 1)
		result, err := m.Restore(t.Context(), noisy, Options{Effort: local.Fast})
		if err != nil {
			t.Fatal(err)
		}
		if before, after := noisy.Distance(bars), result.Pattern.Distance(bars); 5*after > before {
			t.Errorf("%v flips: %d errors of %d are left", rate, after, before)
		}
	}
}
