package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline"
)

func runCommand(c *console) *cobra.Command {
	var o pipeline.RunOptions
	cmd := &cobra.Command{
		Use:   "run REFS OUT",
		Short: "Measure recovery: train, add noise, recall and score",
		Long: `Train on the clean images in REFS, add noise to them, recall them, and measure
the result. OUT gets noisy/, restored/, sheets/ and report.{html,json,csv}.

By default the whole-image network stores REFS and recalls them. With --images
the local network learns from REFS, and is tried on images that it never saw.

A list for --noise, --rule, --update, --stored, --temperature or --beta is a
sweep: every combination is tried, each in a folder of its own, and charted in
the HTML report and in SVG files. FROM:TO:STEP is a range of numbers.`,
		Example: `  # Store some icons, flip a fifth of their pixels, and get them back
  hopdenoise run icons results

  # How much noise do they survive under each rule? (storkey takes up to 90x90)
  hopdenoise run icons results --noise 10%,20%,30%,40%,45% --trials 10 \
      --rule dense,hebb,pinv,storkey --size 64x64

  # How many can each rule hold?
  hopdenoise run icons results --stored 2,5,10,20,50 --rule hebb,pinv

  # The textbook collapse of the Hebb rule, on random patterns
  hopdenoise run --random 32x32 results --rule hebb --stored 20:220:20 --noise 0

  # How well does the built-in network clean pages like these?
  hopdenoise run good-pages results --model builtin --noise 2%,5%,10%

  # And how well does it bring them back from stains and shadows?
  hopdenoise run good-pages results --model builtin --noise-kind stains

  # Learn from some pages, and measure on others
  hopdenoise run good-pages results --images other-pages --noise 5%`,
		Args: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("random") {
				return paths(1, 2)(cmd, args)
			}
			return paths(2, 2)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				args = []string{"", args[0]}
			}
			r, err := pipeline.Run(cmd.Context(), args[0], args[1], o)
			if err = c.summarize(args[1], r, err); err == nil && o.Shard.Count <= 1 {
				fmt.Fprintf(c.results(args[1]), "\nOpen %s, or the pictures in %s.\n",
					filepath.Join(args[1], "report.html"), filepath.Join(args[1], "sheets"))
			}
			return err
		},
	}
	f := cmd.Flags()
	addFlag(cmd, "noise", "RATES", fmt.Sprint(pipeline.DefaultNoise),
		"the share of pixels to corrupt, such as 0.2 or 20%", series(&o.Noise, parseRate))
	noiseKindFlag(cmd, &o.NoiseKind)
	f.IntVar(&o.Trials, "trials", 1, "try `N` noisy copies of each image, for confidence intervals")
	f.StringVar(&o.Images, "images", "", "corrupt the clean images in `DIR` in place of REFS")
	addFlag(cmd, "network", "NAME", "", "whole or local (default: whole, or local with --images\nor stains)",
		optional(&o.Network, byName[model.Kind]), "whole", "local")
	addFlag(cmd, "rule", "NAMES", "dense",
		"how images are stored: dense, hebb, pinv or storkey;\nimplies --network whole",
		list(&o.Rules, byName[hopfield.Rule]), ruleNames()...)
	addFlag(cmd, "stored", "COUNTS", "",
		"store only so many of REFS, drawn by --seed (default: all)", series(&o.Stored, parseCount))
	addFlag(cmd, "update", "NAMES", "sync", "update neurons all at once (sync) or in turn (async)",
		list(&o.Updates, byName[hopfield.Update]), "sync", "async")
	addFlag(cmd, "random", "WxH", "",
		"store random patterns of this size, and leave out REFS", one(&o.Random, imageio.ParseSize))
	addFlag(cmd, "temperature", "NUMBERS", "0", "take 100 steps, or --max-steps, of Boltzmann updates",
		series(&o.Temperatures, parseAmount))
	addFlag(cmd, "beta", "NUMBERS", "",
		"the dense rule's β (default: 1 + ln of the number stored)", series(&o.Betas, parseAmount))
	maxStepsFlag(cmd, &o.MaxSteps)
	f.StringVar(&o.Model, "model", "",
		"train nothing, and use this `FILE` from hopdenoise train,\nor the word builtin for the built-in network")
	effortFlag(cmd, "", "fast, default or best: the local network's speed\nagainst errors left",
		optional(&o.Effort, byName[local.Effort]))
	despeckleFlag(cmd, &o.Despeckle)
	batchesFlag(cmd, &o.Batches)
	readFlags(cmd, &o.Options)
	seedFlag(cmd, &o.Options)
	batchFlags(cmd, &o.Options)
	jsonFlag(cmd, c)
	workFlags(cmd, c, &o.Options)
	return cmd
}
