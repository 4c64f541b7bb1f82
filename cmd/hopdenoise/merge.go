package main

import (
	"github.com/spf13/cobra"

	"github.com/hopdenoise/hopdenoise/pipeline"
)

func mergeCommand(c *console) *cobra.Command {
	var o pipeline.Options
	cmd := &cobra.Command{
		Use:   "merge OUT REPORT...",
		Short: "Join the reports of shards",
		Long: `Join the JSON reports of a job that was split with --shard. OUT is a file that
ends in .html, .json or .csv, or a folder to hold all three. Given one report,
it converts that to another format.

The exit code is 1 if a shard is missing or was interrupted, or an input failed.`,
		Example: `  hopdenoise denoise scans clean --shard 0/2 --report parts/0.json
  hopdenoise denoise scans clean --shard 1/2 --report parts/1.json
  hopdenoise merge report.html parts/*.json`,
		Args: paths(2, -1),
		RunE: func(_ *cobra.Command, args []string) error {
			r, err := pipeline.Merge(args[0], args[1:], o)
			if err != nil {
				return err
			}
			for _, problem := range r.Failed {
				o.OnFailure(problem)
			}
			c.incomplete = c.incomplete || r.Interrupted || len(r.Shards.Missing()) > 0
			return c.summarize(args[0], r, nil)
		},
	}
	outputFlags(cmd, c, &o)
	return cmd
}
