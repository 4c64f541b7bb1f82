package inspect

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// The limits that Options.All lifts.
const (
	maxMeasured = 1000 // references of one size that are tried with noise
	maxDrawn    = 120  // references in a picture
	maxListed   = 60   // rows in a table
	maxPictured = 10   // sizes that get pictures
)

// success is the share of noisy copies that must come back exactly.
const success = 0.9

// whole inspects a whole-image memory.
type whole struct {
	Options
	model    model.Whole
	groups   []*group // those with the most references first
	surveyed bool
}

// A group is the references of one size, and what was found out about them.
type group struct {
	*hopfield.Network
	references []reference
	measured   []int // indices of the references to try with noise
	trials     int
	duplicates []hopfield.NearDuplicate
}

type reference struct {
	name     string
	size     image.Point
	stable   bool
	measured bool
	moved    int     // pixels that an update changes
	survives float64 // flip rate
}

func newWhole(m model.Whole, options Options) (Inspection, error) {
	if options.Image != nil {
		if _, err := m.Memory.Network(options.Image.Size()); err != nil {
			return nil, err
		}
	}
	w := &whole{Options: options, model: m}
	for _, network := range m.Memory.Networks() {
		sample, trials := maxMeasured, 10
		if network.Rule() != hopfield.Dense {
			sample = maxDrawn // the other rules take some fifty times as long
		}
		if network.Neurons() <= 256 {
			trials = 100
		}
		w.groups = append(w.groups, &group{
			Network: network, measured: spread(w.limit(sample), network.Len()), trials: cmp.Or(w.Trials, trials),
		})
	}
	slices.SortStableFunc(w.groups, func(a, b *group) int { return b.Len() - a.Len() })
	return w, nil
}

func (w *whole) limit(usual int) int {
	if w.All {
		return math.MaxInt
	}
	return usual
}

func (w *whole) Pictures() []Picture {
	var pictures []Picture
	add := func(name string, draw func(context.Context) ([]byte, error)) {
		pictures = append(pictures, Picture{name + ".png", func(ctx context.Context) ([]byte, error) {
			if err := w.survey(ctx); err != nil {
				return nil, err
			}
			return draw(ctx)
		}})
	}
	for i, g := range w.groups {
		if i >= w.limit(maxPictured) && !w.hasImageFor(g) {
			continue
		}
		size := sizeName(g.Size())
		add("weights-"+size, func(context.Context) ([]byte, error) { return drawWeights(g.Network), nil })
		drawn := spread(w.limit(maxDrawn), len(g.measured))
		for k, m := range drawn {
			drawn[k] = g.measured[m]
		}
		pages := slices.Collect(slices.Chunk(drawn, maxDrawn))
		for page, indices := range pages {
			name := "references-" + size
			if len(pages) > 1 {
				name += fmt.Sprintf("-%0*d", len(fmt.Sprint(len(pages))), page+1)
			}
			add(name, func(context.Context) ([]byte, error) { return g.drawReferences(indices), nil })
		}
		add("recall-"+size, func(ctx context.Context) ([]byte, error) { return w.film(g).draw(ctx) })
	}
	return pictures
}

func (w *whole) hasImageFor(g *group) bool { return w.Image != nil && w.Image.Size() == g.Size() }

// film shows the caller's image, or else the first stable reference, or else the first.
func (w *whole) film(g *group) film {
	f := film{model: w.model, rate: valueOr(w.Noise, 0.2), options: model.Options{
		Update: valueOr(w.Update, hopfield.Partial), Seed: w.Seed, Workers: w.Workers, MaxSteps: 1000,
	}}
	f.title = fmt.Sprintf("One recall under the %v rule", g.Rule())
	if w.hasImageFor(g) {
		f.clean, f.subject = w.Image, "The given image"
	} else {
		i := max(0, slices.IndexFunc(g.references, func(r reference) bool { return r.stable }))
		f.clean, f.subject = g.Reference(i), g.Name(i)
	}
	return f
}

// survey fills in the groups, once.
func (w *whole) survey(ctx context.Context) error {
	if w.surveyed {
		return nil
	}
	total := 0
	for _, g := range w.groups {
		if err := g.survey(ctx, w.Workers); err != nil {
			return err
		}
		total += len(g.measured)
	}
	pool, ctx := errgroup.WithContext(ctx)
	pool.SetLimit(cmp.Or(max(w.Workers, 0), runtime.GOMAXPROCS(0)))
	var progress sync.Mutex
	done := 0
	for _, g := range w.groups {
		for _, i := range g.measured {
			pool.Go(func() error {
				if err := w.measure(ctx, g, i); err != nil || w.Progress == nil {
					return err
				}
				progress.Lock()
				defer progress.Unlock()
				done++
				w.Progress(done, total)
				return nil
			})
		}
	}
	err := pool.Wait()
	w.surveyed = err == nil
	return err
}

func (g *group) survey(ctx context.Context, workers int) error {
	stable, err := g.Stable(ctx, workers)
	if err != nil {
		return err
	}
	g.references = make([]reference, g.Len())
	for i := range g.references {
		g.references[i] = reference{name: g.Name(i), size: g.Size(), stable: stable[i]}
	}
	pairs, err := g.NearDuplicates(ctx, nearEnough(g.Neurons()/2), workers)
	// Any two sparse images agree in most pixels, so nearness is judged against
	// the ink, or against the paper where there is less of that.
	g.duplicates = slices.DeleteFunc(pairs, func(pair hopfield.NearDuplicate) bool {
		ink := g.Reference(pair.First).InkCount()
		return pair.Distance > nearEnough(min(ink, g.Neurons()-ink))
	})
	return err
}

// nearEnough returns the most pixels in which near-duplicates differ: a tenth of
// their ink, rounded up.
func nearEnough(ink int) int { return packed.CeilDiv(ink, 10) }

func (w *whole) measure(ctx context.Context, g *group, i int) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	r := &g.references[i]
	r.measured = true
	if !r.stable {
		r.moved, err = g.UnstablePixels(g.Reference(i))
		return err
	}
	r.survives, err = g.BasinRadius(ctx, g.Reference(i), hopfield.BasinOptions{
		Update: valueOr(w.Update, hopfield.Sync), Trials: g.trials, Success: success,
		Seed: w.Seed + uint64(i), Workers: 1,
	})
	return err
}

func sizeName(size image.Point) string { return fmt.Sprintf("%dx%d", size.X, size.Y) }
