package main

import (
	"github.com/spf13/cobra"

	"github.com/hopdenoise/hopdenoise/pipeline"
)

func scoreCommand(c *console) *cobra.Command {
	var o pipeline.ScoreOptions
	cmd := &cobra.Command{
		Use:   "score CLEAN RESTORED",
		Short: "Measure any tool's output against clean images",
		Long: `Measure the images in RESTORED, which any tool may have made, against those in
CLEAN. With --noisy it also says how many errors the tool removed, beside what
a 3x3 median filter would have.

Files pair by name, whatever their formats. Those without a partner are listed.`,
		Example: `  # How good is the result, and what did it gain?
  hopdenoise score originals clean --noisy scans

  # Every score of every image, and pictures of the errors
  hopdenoise score originals clean --report scores.csv --sheets errors`,
		Args: paths(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := pipeline.Score(cmd.Context(), args[0], args[1], o)
			return c.summarize("", r, err)
		},
	}
	cmd.Flags().StringVar(&o.Noisy, "noisy", "", "the `DIR` of images that the tool was given")
	recordFlags(cmd, &o.Records)
	readFlags(cmd, &o.Options)
	shardFlag(cmd, &o.Options)
	jsonFlag(cmd, c)
	workFlags(cmd, c, &o.Options)
	return cmd
}
