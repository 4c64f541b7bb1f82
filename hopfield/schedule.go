package hopfield

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/chance"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/parallel"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// recallStream keeps recall's random numbers apart from those that package
// noise draws from the same seed.
const recallStream = 0x726563616c6c

// A run is one recall in progress. Its methods are the update schedules, which
// every rule shares.
type run struct {
	state
	opts    Options
	fields  tracker
	clamped vector // or nil
	steps   int

	next      vector     // the values that the fields propose
	blocks    []int      // every block, in the order of the current step
	proposals []proposal // by block
	source    *rand.PCG
}

// A proposal sums up what the fields would do to one block.
type proposal struct {
	changes int
	slack   float64
}

func (n *Network) begin(ctx context.Context, input *Pattern, opts Options) (*run, error) {
	switch {
	case !n.made():
		return nil, errUnmade
	case opts.Beta != 0 && n.rule != Dense:
		return nil, fmt.Errorf("hopfield: β is a setting of the dense rule, not of %v", n.rule)
	case input == nil:
		return nil, errNilInput
	case input.Size() != n.size:
		return nil, &SizeError{input.Size(), []image.Point{n.size}}
	}
	if err := opts.validate(n.size); err != nil {
		return nil, err
	}
	if opts.Update == Partial && opts.Fraction == 1 {
		opts.Update = Sync // the same steps, and it notices a two-cycle
	}
	blocks := packed.CeilDiv(n.Neurons(), blockNeurons)
	r := &run{
		state:     state{ctx, parallel.Workers(opts.Workers), n.Neurons(), vectorOf(input), vectorOf(opts.Unknown)},
		opts:      opts,
		clamped:   vectorOf(opts.Clamped),
		next:      make(vector, n.refs.stride),
		blocks:    count[int](blocks),
		proposals: make([]proposal, blocks),
		source:    rand.NewPCG(opts.Seed, recallStream),
	}
	for i, word := range r.unknown {
		r.ink[i] &^= word
	}
	if opts.Beta == 0 {
		r.fields = n.coupling.track(&r.state)
	} else {
		r.fields = &softTracker{denseTracker: denseTracker{state: &r.state, refs: n.refs, beta: opts.Beta}}
	}
	return r, nil
}

// count returns 0, 1, … n−1.
func count[T int | uint16](n int) []T {
	numbers := make([]T, n)
	for i := range numbers {
		numbers[i] = T(i)
	}
	return numbers
}

// settle takes steps until the recall ends, and calls record at the start and
// after each. It reports every fixed point as Spurious.
func (r *run) settle(record func()) Ending {
	var before vector // the state one step back, in synchronous recall
	for r.ctx.Err() == nil {
		record()
		temperature := r.opts.Annealing.temperature(r.steps)
		var all proposal
		if temperature == 0 {
			if all = r.propose(r.blocks); all.changes == 0 {
				return Spurious
			}
			if r.opts.Update == Sync && r.unknown == nil {
				if slices.Equal(r.next, before) {
					return TwoCycle
				}
				before = append(before[:0], r.ink...)
			}
		}
		if r.steps == r.opts.MaxSteps && r.steps > 0 {
			break
		}
		if temperature > 0 {
			r.stepHot(temperature)
		} else {
			r.step(all)
		}
		if r.steps++; r.unknown.count() == 0 {
			r.unknown = nil
		}
	}
	return OutOfSteps
}

// step takes one step at zero temperature, given the proposal for all blocks.
func (r *run) step(all proposal) {
	switch r.opts.Update {
	case Sync:
		r.accept(r.blocks)
	case Partial:
		r.acceptOnly(r.choose())
	default:
		r.sweep(all)
	}
}

// propose fills the given blocks of r.next from the present fields.
func (r *run) propose(blocks []int) proposal {
	r.spread(len(blocks), r.fields.prepare(), func(_, i int) {
		b := blocks[i]
		slack := r.fields.propose(r.next, b)
		next := r.next.block(b)
		next.trim(r.neurons - b*blockNeurons)
		if r.clamped != nil {
			ink := r.ink.block(b)
			for w, keep := range r.clamped.block(b) {
				next[w] = next[w]&^keep | ink[w]&keep
			}
		}
		r.proposals[b] = proposal{r.changes(r.next, b), slack}
	})
	sum := proposal{slack: math.Inf(1)}
	for _, b := range blocks {
		sum = proposal{sum.changes + r.proposals[b].changes, min(sum.slack, r.proposals[b].slack)}
	}
	return sum
}

// orderless reports whether updating the neurons in turn, in any order, must
// give what updating them at once does.
func (p proposal) orderless() bool { return p.changes == 0 || float64(p.changes) < p.slack }

// accept updates the neurons of the given blocks at once.
func (r *run) accept(blocks []int) {
	changed := slices.DeleteFunc(slices.Clone(blocks), func(b int) bool { return r.proposals[b].changes == 0 })
	if len(changed) > 0 {
		r.fields.accept(r.next, changed)
	}
	for _, b := range changed {
		r.assign(r.next, b)
	}
}

// choose returns the neurons that a simultaneous step updates.
func (r *run) choose() vector {
	fraction := 1.0
	if r.opts.Update == Partial {
		fraction = cmp.Or(r.opts.Fraction, 0.2)
	}
	chosen := make(vector, len(r.ink))
	for w := range packed.Words(r.neurons) {
		chosen[w] = chance.Bits(r.source, fraction)
	}
	for w, word := range r.clamped {
		chosen[w] &^= word
	}
	chosen.trim(r.neurons)
	return chosen
}

// acceptOnly updates the chosen neurons at once.
func (r *run) acceptOnly(chosen vector) {
	if r.unknown != nil { // which a whole block of r.next cannot leave at 0
		r.setEach(chosen)
		return
	}
	for w, word := range chosen {
		r.next[w] = r.next[w]&word | r.ink[w]&^word
	}
	r.accept(r.blocks)
}

// setEach gives the chosen neurons their values in r.next.
func (r *run) setEach(chosen vector) {
	for i := range chosen.ones() {
		r.set(i, r.next.bit(i) != 0)
	}
}

func (r *run) set(i int, ink bool) {
	delta := -1 - r.value(i)
	if ink {
		delta += 2
	}
	if delta == 0 {
		return
	}
	r.fields.shift(i, delta)
	r.ink.set(i, ink)
	if r.unknown != nil {
		r.unknown.set(i, false)
	}
}

// sweep updates every neuron in turn. Wherever the order cannot matter it
// takes a stretch of blocks at once, on all cores. The stretch grows while
// that works and shrinks when it fails, down to single neurons.
func (r *run) sweep(all proposal) {
	visit := r.shuffle()
	if all.orderless() {
		r.accept(r.blocks)
		return
	}
	for rest, stretch := r.blocks, 1; len(rest) > 0 && r.ctx.Err() == nil; {
		stretch = min(stretch, len(rest))
		switch {
		case len(r.blocks) > 1 && r.propose(rest[:stretch]).orderless():
			r.accept(rest[:stretch])
			rest, stretch = rest[stretch:], 2*stretch
		case stretch > 1:
			stretch /= 2
		default:
			visit(rest[0], r.fields.wantsInk)
			rest = rest[1:]
		}
	}
}

// prefetchDistance is how many neurons are updated in about the time that one read from main memory takes.
const prefetchDistance = 8

// shuffle draws the order for one step of updates in turn, and returns a
// function that so updates a block. Async takes the blocks in a random order,
// and the neurons of each in another, which keeps the work in cache.
func (r *run) shuffle() func(b int, wantsInk func(i int) bool) {
	seed := r.source.Uint64()
	if r.opts.Update == Async {
		permute(r.blocks, r.source)
	}
	var order []uint16
	return func(b int, wantsInk func(i int) bool) {
		if order == nil { // most sweeps of a large image never get here
			order = count[uint16](min(r.neurons, blockNeurons))
			if r.opts.Update == Async {
				permute(order, rand.NewPCG(seed, recallStream))
			}
		}
		ahead, prefetches := r.fields.(prefetcher)
		for k, offset := range order {
			if prefetches && k+prefetchDistance < len(order) {
				if i := b*blockNeurons + int(order[k+prefetchDistance]); i < r.neurons {
					ahead.prefetch(i, r.next.bit(i) != r.ink.bit(i))
				}
			}
			if i := b*blockNeurons + int(offset); i < r.neurons && (r.clamped == nil || r.clamped.bit(i) == 0) {
				r.set(i, wantsInk(i))
			}
		}
	}
}

func permute[T any](items []T, source *rand.PCG) {
	rand.New(source).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// stepHot takes one step of Boltzmann updates.
func (r *run) stepHot(temperature float64) {
	random := rand.New(r.source)
	sample := func(i int) bool { return random.Float64()*(1+math.Exp(-2*r.fields.field(i)/temperature)) < 1 }
	if r.opts.Update == Sync || r.opts.Update == Partial {
		chosen := r.choose()
		for i := range chosen.ones() {
			r.next.set(i, sample(i))
		}
		r.setEach(chosen)
		return
	}
	visit := r.shuffle()
	for _, b := range r.blocks {
		if r.ctx.Err() == nil {
			visit(b, sample)
		}
	}
}
