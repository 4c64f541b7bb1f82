// Command pretrain trains built-in networks on the generated corpus. rebuild.sh runs it.
package main

import (
	"cmp"
	"context"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/corpus"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/parallel"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/field"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/learn"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/pyramid"
	"github.com/hopdenoise/hopdenoise/hopfield/layered/internal/task"
)

type recipe struct {
	planes   pyramid.Shape
	maps     []int
	page     func(fonts *corpus.Fonts, i int) *task.Page
	pages    int
	side     int // of a crop, in cells
	easyLoss float64
	batches  int
}

// scans are the grey pages generated so far, which both stroke networks share.
var scans sync.Map

func scan(fonts *corpus.Fonts, i int) corpus.Scan {
	page, ok := scans.Load(i)
	if !ok {
		page = corpus.Grey(fonts, i)
		scans.Store(i, page)
	}
	return page.(corpus.Scan)
}

func strokes(fonts *corpus.Fonts, i int) *task.Page {
	return task.GeneratedStrokes(scan(fonts, i), rand.New(rand.NewPCG(uint64(i), 0)))
}

func enlarged(fonts *corpus.Fonts, i int) *task.Page {
	return task.GeneratedStrokes(corpus.Enlarged(fonts, i), rand.New(rand.NewPCG(uint64(i), 0)))
}

func regions(fonts *corpus.Fonts, i int) *task.Page { return task.Regions(corpus.Layout(fonts, i)) }

func dirt(fonts *corpus.Fonts, i int) *task.Page { return task.Dirt(corpus.Dirty(fonts, i)) }

func sides(fonts *corpus.Fonts, i int) *task.Page { return task.Sides(corpus.Sides(fonts, i)) }

var recipes = map[string]recipe{
	"strokes":  {field.StrokeShape, []int{16, 32, 48, 64, 64}, strokes, 9000, task.CropPixels / 2, 0.03, 50_000},
	"fast":     {field.StrokeShape, []int{8, 12, 16, 24}, strokes, 5000, task.CropPixels / 2, 0.03, 50_000},
	"enlarged": {field.StrokeShape, []int{16, 32, 48, 64, 64}, enlarged, 4000, task.CropPixels / 2, 0.1, 20_000},
	"regions":  {field.RegionShape, []int{12, 16, 24, 32, 32, 32}, regions, 7000, field.RegionCrop, 0.05, 40_000},
	"dirt":     {field.BitShape, []int{16, 20, 32, 48, 48}, dirt, 40_000, task.CropPixels / 2, 0.06, 50_000},
	"sides":    {field.BitShape, []int{8, 16, 24, 32, 32}, sides, 30_000, task.CropPixels / 2, 0.06, 50_000},
}

var (
	fontFolder = flag.String("fonts", "", "the folder that corpus/fonts.sh filled")
	out        = flag.String("out", ".", "the folder for NAME.weights, which is also written every 1,000 batches")
	from       = flag.String("from", "", "a folder of weights to go on from")
	length     = flag.Float64("length", 1, "the share of each recipe's batches to train for")
	pages      = flag.Int("pages", 0, "pages to generate, in place of the recipe's")
	rate       = flag.Float64("rate", 0.012, "the optimizer's largest step")
)

func main() {
	flag.Parse()
	debug.SetGCPercent(15) // the pages are gigabytes, and drawing them makes much garbage
	for _, name := range flag.Args() {
		r, ok := recipes[name]
		if !ok {
			log.Fatal("usage: pretrain -fonts DIR [flags] strokes|fast|enlarged|regions|dirt|sides ...")
		}
		r.batches, r.pages = int(*length*float64(r.batches)), cmp.Or(*pages, r.pages)
		if err := r.run(context.Background(), name); err != nil {
			log.Fatal(err)
		}
	}
}

func (r recipe) start(name string) (*pyramid.Weights, error) {
	if *from == "" {
		return learn.Random(pyramid.Shape{Near: r.planes.Near, Far: r.planes.Far, Maps: r.maps}, 1), nil
	}
	data, err := os.ReadFile(filepath.Join(*from, name+".weights"))
	if err != nil {
		return nil, err
	}
	return pyramid.Decode(data)
}

func (r recipe) run(ctx context.Context, name string) error {
	path := filepath.Join(*out, name+".weights")
	fonts, err := corpus.LoadFonts(os.DirFS(*fontFolder))
	if err != nil {
		return err
	}
	start, err := r.start(name)
	if err != nil {
		return err
	}
	examples := make(task.Pages, r.pages)
	if err := parallel.For(ctx, 0, r.pages, func(_, i int) { examples[i] = r.page(fonts, i) }); err != nil {
		return err
	}
	log.Printf("generated %d pages", r.pages)
	const every = 1000
	var total float64
	plan := learn.Plan{Batches: r.batches, Rate: *rate, Seed: 1, Progress: func(
		done int, loss float64, w *pyramid.Weights) {
		if total += loss; done%every == 0 {
			log.Printf("%s: %d of %d batches, loss %.5f", name, done, r.batches, total/every)
			if total = 0; os.WriteFile(path, w.Append(nil), 0o644) != nil {
				log.Fatalf("cannot write %s", path)
			}
		}
	}}
	trained, err := learn.Fit(ctx, start, learn.Task{Side: r.side, Draw: examples.Draw, EasyLoss: r.easyLoss}, plan)
	if err != nil {
		return err
	}
	return os.WriteFile(path, trained.Append(nil), 0o644)
}
