package local

import (
	"bytes"
	"slices"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
)

func TestFiltersAreLaidOutAsPixels(t *testing.T) {
	family := weights.NewFamily(weights.Shape{Window: 2, Maps: 4, Steps: 1})
	family.Terms[0].Update.Up[1*16+4*1+2] = 0.5 // map 1, the cell to the right, its lower left pixel
	filters := (&Network{trained: &quantizedFamily{family: family}}).Filters()
	if len(filters) != 4 || filters[1].At(1, 2) != 0.5 || filters[1].Norm(1) != 0.5 {
		t.Errorf("got %d filters, the second %v", len(filters), filters[1].RawMatrix().Data)
	}
}

// FuzzUnmarshal checks that whatever loads can recall, and saves as it came.
func FuzzUnmarshal(f *testing.F) {
	for _, shape := range []weights.Shape{{Window: 1, Maps: 4, Steps: 1}, {Window: 2, Maps: 4, Steps: 8}} {
		data := weights.NewFamily(shape).Append([]byte{byte(Fast)})
		f.Add(data)
		f.Add(data[:len(data)-1])
		f.Add(slices.Concat(data[:7], bytes.Repeat([]byte{0x7f}, len(data)-7)))
	}
	noisy, level := hopfield.MustParsePattern("#..#./.##../#...#"), Flips(0.1)
	f.Fuzz(func(t *testing.T, data []byte) {
		var n Network
		if n.UnmarshalBinary(data) != nil {
			return
		}
		mustRecall(t, &n, noisy, Options{Effort: n.Effort(), Noise: &level, Update: hopfield.Async, RecordEnergy: true})
		if !bytes.Equal(marshal(t, &n), data) {
			t.Error("the network changed in loading")
		}
	})
}
