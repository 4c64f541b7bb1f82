package local

import (
	"github.com/hopdenoise/hopdenoise/hopfield"
)

// A pass brings the hidden neurons up to date and then updates some or all pixels.
type pass struct {
	stage
	step int // counted from one; the guess is step zero
	// An asynchronous step is two passes: one over a random half of the pixels,
	// chosen by key, and one over the rest.
	partial bool
	key     uint64
	rest    bool
}

func (p pass) endsStep() bool { return !p.partial || p.rest }

// schedule returns the guess, if the network makes one, and then its updates,
// of which there are steps.
func (c *quantized) schedule(steps int, update hopfield.Update, seed uint64) []pass {
	var passes []pass
	next := pass{stage: c.first, partial: update == hopfield.Async}
	if c.weights.Guesses() {
		passes, next.stage = append(passes, pass{stage: c.first}), c.update
	}
	for next.step = 1; next.step <= steps; next.step++ {
		next.key, next.rest = scramble(scramble(seed)+uint64(next.step)), false
		passes = append(passes, next)
		if next.rest = true; next.partial {
			passes = append(passes, next)
		}
	}
	return passes
}

// scramble is the finalizer of SplitMix64.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// reach returns how far, in cells, a pass carries a pixel's influence.
func (c *quantized) reach() int { return c.weights.Window - 1 }

// run makes a pass from the plane src to t.pixels, which may be the same. It
// covers the open blocks and that many cells around them, a row at a time.
func (t *tile) run(c *quantized, p pass, src []uint32, around int) {
	shape, reach := c.weights.Shape, c.reach()
	before, after := shape.Before(), shape.After()
	t.work = resize(t.work, ringStart+shape.Window*shape.Maps/4*pitch)
	for y := -around - reach; y < t.height+around; y++ {
		// The pixels of row y are the first to need this row of hidden neurons,
		// which is the last to need their old states.
		hiddenY := y + before
		ring := t.work[ringRow(shape, hiddenY)+mostMargin-around-after:]
		for x, n := range runs(t.openWithin(y-around, y+reach+around), around+after, around+before) {
			p.hidden.Fire(ring[x+around+after:], pitch, src[t.at(x-before, y):], c.gather, n)
		}
		if y < -around {
			continue
		}
		scatter := c.scatter[ringTurn(shape, y)]
		for x, n := range runs(t.openWithin(y-around, y+around), around, around) {
			work, cell := t.work[mostMargin+x:], t.at(x, y)
			copy(work[lastRow:][:n], src[cell:])
			copy(work[noisyRow:][:n], t.noisy[cell:])
			p.pixels.Fire(t.pixels[cell:], 0, work, scatter, n)
			if p.partial {
				p.keepOthers(t.pixels[cell:][:n], work[lastRow:], t.origin.X+x, t.origin.Y+y)
			}
		}
	}
}

// keepOthers puts back the pixels that are not in this pass's half. The choice
// depends on the place in the page alone.
func (p pass) keepOthers(updated, last []uint32, x, y int) {
	for i := range updated {
		// The lowest bit of each random byte, times 255, is a mask for one of the cell's four pixels.
		keep := uint32(scramble(p.key+uint64(y)<<32+uint64(x+i))) & 0x01010101 * 0xff
		if p.rest {
			keep = ^keep
		}
		updated[i] ^= (updated[i] ^ last[i]) & keep
	}
}
