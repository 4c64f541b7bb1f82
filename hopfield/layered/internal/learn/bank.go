package learn

import (
	"github.com/hopdenoise/hopdenoise/hopfield/internal/conv"
)

// A bank joins upper planes to lower ones of the same layout through filters, which it keeps in the kernels' order.
type bank struct {
	maps, channels int
	taps           []tap
	gather         conv.Taps
	upward         []float32
	// For each phase of the lower planes, its taps into the upper ones, and their weights.
	scatter  []conv.Taps
	downward [][]float32
}

// A tap reads the lower planes from phase·channels on, at an offset.
type tap struct{ phase, dx, dy int }

func newBank(l layout, maps, channels int, taps []tap) *bank {
	b := &bank{maps: maps, channels: channels, taps: taps, upward: make([]float32, maps*len(taps)*channels)}
	var gather []int
	scatter := map[int][]int{}
	for _, t := range taps {
		for c := range channels {
			gather = append(gather, l.offset(t.phase*channels+c, t.dx, t.dy))
		}
		for m := range maps {
			scatter[t.phase] = append(scatter[t.phase], l.offset(m, -t.dx, -t.dy))
		}
	}
	b.gather, b.downward = conv.NewTaps(gather), make([][]float32, len(scatter))
	for phase := range len(scatter) {
		b.scatter = append(b.scatter, conv.NewTaps(scatter[phase]))
	}
	return b
}

// set takes filters by map, tap and channel.
func (b *bank) set(filters []float32) {
	inputs := b.gather.Len()
	for m := 0; m < b.maps; m += 4 {
		conv.Interleave(b.upward[m*inputs:], filters[m*inputs:][:4*inputs])
	}
	for phase := range b.downward {
		b.downward[phase] = b.downward[phase][:0]
	}
	for c := 0; c < b.channels; c += 4 {
		for i, t := range b.taps {
			for m := range b.maps {
				four := filters[m*inputs+i*b.channels+c:][:4]
				b.downward[t.phase] = append(b.downward[t.phase], four[0], four[1], four[2], four[3])
			}
		}
	}
}

// chunks calls work on runs of positions that are short enough for their inputs to stay in the cache.
func chunks(length, chunk int, work func(first, n int)) {
	for first := 0; first < length; first += chunk {
		work(first, min(chunk, length-first))
	}
}

// addUp adds filters⋆lower to upper.
func (b *bank) addUp(upper, lower planes) {
	chunks(upper.length, conv.FloatBlock, func(first, n int) {
		for m := 0; m < b.maps; m += 4 {
			conv.Accumulate(upper.from(m)[first:], upper.pitch, lower.values[first:], b.gather,
				b.upward[m*b.gather.Len():], n)
		}
	})
}

// addDown adds filtersᵀ⋆upper to lower.
func (b *bank) addDown(lower, upper planes) {
	chunks(upper.length, conv.FloatBlock, func(first, n int) {
		for phase, taps := range b.scatter {
			for c := 0; c < b.channels; c += 4 {
				conv.Accumulate(lower.from(phase*b.channels + c)[first:], lower.pitch, upper.values[first:], taps,
					b.downward[phase][c*taps.Len():], n)
			}
		}
	})
}

// addGradient adds the correlation of upper with lower to a gradient in the kernels' order.
func (b *bank) addGradient(gradient []float32, upper, lower planes) {
	chunks(upper.length, 1024, func(first, n int) {
		for m := 0; m < b.maps; m += 4 {
			conv.Correlate(gradient[m*b.gather.Len():], upper.from(m)[first:], upper.pitch,
				lower.values[first:], b.gather, n)
		}
	})
}

// unpack sets filters, by map, tap and channel, from the kernels' order.
func (b *bank) unpack(filters, interleaved []float32) {
	inputs := b.gather.Len()
	for m := range b.maps {
		four, row := interleaved[m&^3*inputs+m%4:], filters[m*inputs:][:inputs]
		for i := range row {
			row[i] = four[4*i]
		}
	}
}
