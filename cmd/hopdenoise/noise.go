package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hopdenoise/hopdenoise/pipeline"
)

func noiseCommand(c *console) *cobra.Command {
	o := pipeline.NoiseOptions{Rate: pipeline.DefaultNoise}
	cmd := &cobra.Command{
		Use:   "noise IN OUT",
		Short: "Make noisy copies of images",
		Long: `Turn the images in IN black and white, corrupt them, and write them to OUT.
The noise on each depends only on --seed and on its path below IN.`,
		Example: `  # Flip 5% of the pixels
  hopdenoise noise pages noisy --noise 5%

  # Add dirt like a scanner's
  hopdenoise noise pages noisy --noise 1% --noise-kind specks`,
		Args: paths(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			tally, err := pipeline.Noise(cmd.Context(), args[0], args[1], o)
			if err == nil {
				fmt.Fprintf(c.results(args[1]), "Added %.4g%% %v noise to %s.%s\n", 100*o.Rate, o.Kind,
					count(tally.Done, "file"), describeTally(tally))
			}
			return err
		},
	}
	addFlag(cmd, "noise", "RATE", fmt.Sprint(o.Rate),
		"the share of pixels to corrupt, such as 0.2 or 20%", one(&o.Rate, parseRate))
	noiseKindFlag(cmd, &o.Kind)
	readFlags(cmd, &o.Options)
	seedFlag(cmd, &o.Options)
	batchFlags(cmd, &o.Options)
	listFlags(cmd, &o.Options)
	jsonFlag(cmd, c)
	workFlags(cmd, c, &o.Options)
	return cmd
}
