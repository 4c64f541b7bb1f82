package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/pipeline"
)

func trainCommand(c *console) *cobra.Command {
	var o pipeline.TrainOptions
	cmd := &cobra.Command{
		Use:   "train REFS MODEL",
		Short: "Learn from clean images",
		Long: `Learn from the clean images in REFS, and write one MODEL file for denoise.

With --from, REFS are corrected copies of some of the pages there, and the model
learns that collection's stains or dirt. Files pair by name, as in score. Without
it, pages that have flipped pixels are cleaned first, so REFS need not be clean.

A model holds one of two kinds of network:

  local  learns what strokes look like, and cleans any page of any size. It
         never puts a reference in a page's place. A few pages are enough.
  whole  stores the images, and brings a noisy copy of one back exactly. It
         turns any other image into a reference too, so a form that differs in
         one digit would lose that digit. It suits icons, glyphs and logos.`,
		Example: `  # Learn from a few clean pages, then clean others of their kind
  hopdenoise train good-pages pages.model
  hopdenoise denoise scans clean --model pages.model

  # Correct a few pages of a collection by hand, and learn from the pairs
  hopdenoise train corrected diary.model --from scans

  # Store a set of icons
  hopdenoise train icons icons.model --network whole`,
		Args: paths(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("network") && cmd.Flags().Changed("rule") {
				o.Network = model.KindWhole
			}
			trained, err := pipeline.Train(cmd.Context(), args[0], args[1], o)
			if err != nil || trained.Model == nil {
				return err
			}
			w := c.results(args[1])
			fmt.Fprintf(w, "Wrote %s from %s: %v.%s\n", args[1], count(trained.Done, "file"), trained.Model,
				describeTally(trained.Tally))
			describeTraining(w, o, trained.Trained)
			return nil
		},
	}
	cmd.Flags().StringVar(&o.From, "from", "", "the `DIR` of damaged pages that REFS are corrected copies of")
	addFlag(cmd, "network", "NAME", "local", "local or whole", one(&o.Network, byName[model.Kind]), "local", "whole")
	addFlag(cmd, "rule", "NAME", "dense",
		"how images are stored: dense, hebb, pinv or storkey;\nimplies --network whole",
		one(&o.Rule, byName[hopfield.Rule]), ruleNames()...)
	effortFlag(cmd, "default",
		"fast, default or best: the local network to train", one(&o.Effort, byName[local.Effort]))
	batchesFlag(cmd, &o.Batches)
	readFlags(cmd, &o.Options)
	seedFlag(cmd, &o.Options)
	workFlags(cmd, c, &o.Options)
	return cmd
}

func describeTraining(w io.Writer, o pipeline.TrainOptions, t model.Trained) {
	switch {
	case o.Network == model.KindWhole:
		fmt.Fprintln(w,
			"It gives back only these images; to clean pages that it has not seen, train with --network local.")
	case o.From != "":
		for _, part := range t.Parts {
			fmt.Fprintf(w, "%v, from %s: %.3g%% wrong on crops held back before training, %.3g%% after.\n",
				part.Part, count(part.Pairs, "pair"), 100*part.ErrorsBefore, 100*part.ErrorsAfter)
			if part.ErrorsAfter >= part.ErrorsBefore {
				fmt.Fprintln(w, "That is no better, so the built-in weights are kept for it.")
			}
		}
	default:
		if n := t.Training.Cleaned; n > 0 {
			fmt.Fprintf(w, "Found noise on %s (%v), cleaned that first, and learned from the result.\n",
				count(n, "page"), t.Training.Noise)
		}
		fmt.Fprintf(w, "Pixels wrong on noisy crops held back: %.3g%% before training, %.3g%% after.\n",
			100*t.Training.ErrorsBefore, 100*t.Training.ErrorsAfter)
		fmt.Fprintln(w,
			"It cleans any page like these; to bring back exact copies of these images, train with --network whole.")
	}
}
