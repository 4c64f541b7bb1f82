package pyramid

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/isa"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

func randomWeights(maps ...int) *Weights {
	w, random := New(Shape{1, 1, maps}), rand.New(rand.NewPCG(1, 1))
	for i, bank := range append([][]float32{w.Input}, w.Filters...) {
		for j := range bank {
			bank[j] = float32(random.NormFloat64() * math.Sqrt(0.6*float64(maps[max(i-1, 0)])/float64(len(bank))))
		}
	}
	for i := range w.Rest {
		w.Rest[i] = float32(0.15 * random.NormFloat64())
	}
	w.Round()
	return w
}

// noiseField is a fixed pseudo-random field, which is blank outside the active blocks, if there are any.
func noiseField(width, height int, active *hopfield.Pattern) Field {
	const blank = 0x10101010
	return Field{Size: image.Pt(width, height), Active: active, Blank: []uint32{blank, blank}, Fill: func(
		dst *Grid, area image.Rectangle) {
		for i := range 2 * area.Dy() {
			for x, y := area.Min.X, area.Min.Y+i/2; x < area.Max.X; x++ {
				cell := uint32(uint64(x*x+7919*y*y+x*y+i%2+1)*0x9e3779b97f4a7c15>>32) & 0x3f3f3f3f
				if active != nil && !active.Ink(x/BlockSide, y/BlockSide) {
					cell = blank
				}
				dst.At(i%2, x-area.Min.X, i/2)[0] = cell
			}
		}
	}}
}

func recall(t *testing.T, c *Circuit, f Field, s Schedule) *hopfield.Pattern {
	t.Helper()
	patterns, err := c.Recall(t.Context(), f, s, 0)
	if err != nil {
		t.Fatal(err)
	}
	return patterns[0]
}

// Each update must land on the minimum of the energy, to within rounding. The
// slope of the energy is taken by differences, so this shares no code with recall.
func TestUpdatesReachTheMinimumOfTheEnergy(t *testing.T) {
	w, f, step := randomWeights(4, 8, 4), noiseField(21, 14, nil), -1
	NewCircuit(w).Trace(f, f.Cells(), Schedule{}, func(s State) {
		if step++; step == 0 {
			return
		}
		maps, low, high := s.Pixels, -1.0, 1.0
		if layer := []int{0, 1, 2, 1, 0, -1}[step-1]; layer >= 0 {
			maps, low, high = s.Hidden[layer], 0, Ceiling
		}
		for i := 0; i < len(maps.Values); i += 5 {
			got, energies := maps.Values[i], [3]float64{}
			for j := range energies {
				maps.Values[i] = float64(j - 1)
				energies[j] = w.Energy(s)
			}
			maps.Values[i] = got
			vertex := (energies[0] - energies[2]) / 2 / (energies[0] + energies[2] - 2*energies[1])
			if want := min(max(vertex, low), high); math.Abs(got-want) > 0.1 {
				t.Fatalf("update %d left neuron %d at %.2f, but the energy is least at %.2f", step, i, got, want)
			}
		}
	})
	if step != 6 {
		t.Errorf("%d updates, want 6", step)
	}
}

func TestNoUpdateRaisesTheEnergy(t *testing.T) {
	w, f := randomWeights(8, 8, 4, 4), noiseField(75, 66, nil)
	var last [2]float64
	for i, schedule := range []Schedule{{}, {Async: true, Seed: 3}} {
		var energies []float64
		NewCircuit(w).Trace(f, f.Cells(), schedule, func(s State) { energies = append(energies, w.Energy(s)) })
		for step := 1; step < len(energies); step++ {
			if energies[step] >= energies[step-1] {
				t.Errorf("%+v: the energy went from %.1f to %.1f at update %d",
					schedule, energies[step-1], energies[step], step)
			}
		}
		if last[i] = energies[len(energies)-1]; energies[0] != 0 || len(energies) < 9+16*i {
			t.Errorf("%+v: energies %v", schedule, energies)
		}
	}
	if last[0] != last[1] {
		t.Errorf("the schedules end at %v", last)
	}
}

func TestRecallIsTheSameOnEveryPath(t *testing.T) {
	w := randomWeights(8, 4, 8, 4)
	for _, size := range []image.Point{{1, 1}, {63, 5}, {64, 64}, {65, 33}, {257, 130}, {40, 701}} {
		f, want := noiseField(size.X, size.Y, nil), hopfield.NewPattern(size.X, size.Y)
		state := NewCircuit(w).Trace(f, f.Cells(), Schedule{}, func(State) {})
		for i := range want.Len() {
			x, y := i%size.X, i/size.X
			want.Set(x, y, state.Pixels.At(x/2, y/2)[y%2*2+x%2] > 0)
		}
		isa.Each(func(level isa.Level) {
			c := NewCircuit(w)
			recall(t, c, noiseField(300, 150, nil), Schedule{}) // leaves its states in the tile
			for _, schedule := range []Schedule{{}, {Async: true, Seed: 1}} {
				if got := recall(t, c, f, schedule); !got.Equal(want) {
					t.Errorf("%v, %v, %+v: %d pixels differ", size, level, schedule, got.Distance(want))
				}
			}
		})
	}
}

func someBlocks(width, height int) *hopfield.Pattern {
	active, random := hopfield.NewPattern(packed.CeilDiv(width, 8), packed.CeilDiv(height, 8)), rand.New(rand.NewPCG(2,
		2))
	for range active.Len() / 40 {
		active.Set(random.IntN(active.Width()), random.IntN(active.Height()), true)
	}
	return active
}

func TestTilesLeaveNoSeams(t *testing.T) {
	deep, shallow := NewCircuit(randomWeights(4, 4, 4, 4, 4)), NewCircuit(randomWeights(4, 4, 4))
	for size, c := range map[image.Point]*Circuit{{2*coreWidth + 90, 70}: deep, {100, 2*coreHeight + 150}: deep, {130, 450}: shallow} {
		for _, active := range []*hopfield.Pattern{nil, someBlocks(size.X, size.Y)} {
			f, want := noiseField(size.X, size.Y, active), hopfield.NewPattern(size.X, size.Y)
			whole := newTile(c)
			whole.start(f.Fill, f.Cells(), c.findBlank(f), f.Cells().Dy())
			whole.sweep(f.Cells(), func(x, y int, cells []uint32) {
				store([]*hopfield.Pattern{want}, []float64{0}, active, image.Pt(x, y), cells)
			})
			for _, workers := range []int{1, 5} {
				if got := recall(t, c, f, Schedule{Workers: workers}); !got.Equal(want) || want.InkCount() == 0 {
					t.Errorf("%v, %d workers: %d pixels differ from one large tile's",
						size, workers, got.Distance(want))
				}
			}
		}
	}
}

func TestSkippingBlankPaperChangesNothing(t *testing.T) {
	c, active := NewCircuit(randomWeights(8, 8, 4, 4, 4)), someBlocks(1500, 900)
	for i := range active.Len() { // leave stretches so blank that the top layer is skipped
		if x, y := i%active.Width(), i/active.Width(); x/40%2 == 1 || y/25%2 == 1 {
			active.Set(x, y, false)
		}
	}
	f := noiseField(1500, 900, active)
	got := recall(t, c, f, Schedule{})
	f.Active = nil
	want, mask := recall(t, c, f, Schedule{}), BlocksToPixels(active, f.Size)
	for i := range want.Words() {
		want.Words()[i] &= mask.Words()[i]
	}
	// A skipped neuron at the page's edge takes the state of one in the open, so only the inside is exact.
	if inside := want.Bounds().Inset(128); !got.Crop(inside).Equal(want.Crop(inside)) || want.InkCount() == 0 {
		t.Errorf("%d pixels differ", got.Crop(inside).Distance(want.Crop(inside)))
	}
}

func TestCutsAreNested(t *testing.T) {
	cuts, err := NewCircuit(randomWeights(4, 4, 4)).Recall(t.Context(), noiseField(100, 100, nil), Schedule{}, -3, 0, 3)
	if err != nil {
		t.Fatal(err)
	}
	for i, p := range cuts[1:] {
		if lost := cuts[i].InkCount() - p.InkCount(); lost <= 0 || lost != p.Distance(cuts[i]) {
			t.Errorf("cut %d is not within the one before", i+1)
		}
	}
}

func TestStoredFormRoundTrip(t *testing.T) {
	w := randomWeights(4, 8, 4)
	data := w.Append(nil)
	if got, err := Decode(data); err != nil || !slices.Equal(got.Values, w.Values) || !slices.Equal(got.Maps, w.Maps) {
		t.Errorf("the weights changed: %v", err)
	}
	for _, bad := range [][]byte{
		nil, data[:5], data[:len(data)-1], append([]byte{0}, data[1:]...), append(data, 0, 0),
	} {
		if _, err := Decode(bad); err == nil {
			t.Errorf("%d bad bytes were read", len(bad))
		}
	}
}
