package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/pipeline"
)

func inspectCommand(c *console) *cobra.Command {
	var o pipeline.InspectOptions
	cmd := &cobra.Command{
		Use:   "inspect MODEL [OUT]",
		Short: "Show what a model holds",
		Long: `Show what MODEL holds and, with OUT, draw pictures of it in that folder.
MODEL is a file from train, or the word builtin for the built-in network.

For a whole-image model: its sizes, rule and load, which references are stable,
how much noise each survives, and near-duplicates. The pictures are the weights,
the references, and a film strip of one recall with its energy.

For the networks for pages: their shapes, and the flips left in a test image.
The pictures are their filters, a film strip of the local network, and the
layers and energy of the layered one on a stained page and a dirty one.`,
		Example: `  # Find which icons the Hebb rule can hold, and draw its weights
  hopdenoise train icons icons.model --rule hebb
  hopdenoise inspect icons.model pictures

  # Watch the built-in network clean a page of your own
  hopdenoise inspect builtin pictures --image page.png --noise 15%`,
		Args: paths(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Model = args[0]
			if len(args) > 1 {
				o.Pictures = args[1]
			}
			inspected, err := pipeline.Inspect(cmd.Context(), o)
			if inspected.Text == "" {
				return err
			}
			w := c.results(o.Pictures)
			fmt.Fprint(w, inspected.Text)
			if len(inspected.Pictures) > 0 {
				fmt.Fprintf(w, "\nWrote %s to %s.\n", count(len(inspected.Pictures), "picture"), o.Pictures)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&o.Image, "image", "",
		"corrupt and restore this clean image `FILE` (default: a\nreference; for a local network, "+
			"a specimen of text and lines)")
	addFlag(cmd, "noise", "RATE", "", "the share of pixels to flip for the film strip\n(default: 20%; "+
		"for a local network, 10%)", optional(&o.Noise, parseRate))
	addFlag(cmd, "update", "NAME", "",
		"sync, async, sequential or partial (default: sync, but\npartial for a whole-image film strip)",
		optional(&o.Update, byName[hopfield.Update]), "sync", "async", "sequential", "partial")
	addFlag(cmd, "trials", "N", "", "noisy copies of a reference to try at each flip rate\n(default: 10, "+
		"or 100 for images of up to 256 pixels)", one(&o.Trials, parseCount))
	cmd.Flags().BoolVar(&o.All, "all", false, "measure, list and draw every reference of a large model")
	readFlags(cmd, &o.Options)
	seedFlag(cmd, &o.Options)
	workFlags(cmd, c, &o.Options)
	_ = cmd.Flags().MarkHidden("memory") // no pages wait here
	return cmd
}
