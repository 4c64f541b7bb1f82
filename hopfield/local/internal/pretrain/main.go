// Command pretrain trains one built-in network on the generated corpus, and
// writes its weights to standard output.
//
//	go run ./hopfield/local/internal/pretrain -fonts DIR default > hopfield/local/builtin/default.weights
package main

import (
	"context"
	"flag"
	"log"
	"os"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/corpus"
	"github.com/hopdenoise/hopdenoise/hopfield/internal/parallel"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/learn"
	"github.com/hopdenoise/hopdenoise/hopfield/local/internal/weights"
)

const corpusPages = 10000

var recipes = map[string]struct {
	shape   weights.Shape
	batches int
	rate    float64
}{
	"fast":    {weights.Shape{Window: 4, Maps: 12, Steps: 1}, 60_000, 0.002},
	"default": {weights.Shape{Window: 4, Maps: 96, Steps: 2}, 80_000, 0.002},
	"best":    {weights.Shape{Window: 6, Maps: 192, Steps: 3}, 24_000, 0.002},
}

func main() {
	batches := flag.Int("batches", 0, "batches to train for, in place of the recipe's")
	fontFolder := flag.String("fonts", "", "the folder that corpus/fonts.sh filled")
	flag.Parse()
	recipe, ok := recipes[flag.Arg(0)]
	if !ok {
		log.Fatal("usage: pretrain -fonts DIR [-batches N] fast|default|best")
	}
	if *batches > 0 {
		recipe.batches = *batches
	}
	fonts, err := corpus.LoadFonts(os.DirFS(*fontFolder))
	if err != nil {
		log.Fatal(err)
	}
	plan := learn.Plan{Batches: recipe.batches, Rate: recipe.rate, Seed: 1}
	if err := run(context.Background(), fonts, recipe.shape, plan); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, fonts *corpus.Fonts, shape weights.Shape, plan learn.Plan) error {
	pages := make([]*hopfield.Pattern, corpusPages)
	if err := parallel.For(ctx, 0, len(pages), func(_, i int) { pages[i] = corpus.Clean(fonts, i) }); err != nil {
		return err
	}
	examples := learn.NewExamples(pages, plan.Seed)
	plan.Progress = func(done, total int) {
		if done%2000 == 0 {
			log.Printf("%d of %d batches", done, total)
		}
	}
	family, err := learn.Fit(ctx, learn.Random(shape, plan.Seed), examples, plan)
	if err != nil {
		return err
	}
	errors, err := learn.Errors(ctx, family, examples, 0)
	if err != nil {
		return err
	}
	log.Printf("%.3f%% of held-back pixels are wrong", 100*errors)
	_, err = os.Stdout.Write(family.Append(nil))
	return err
}
