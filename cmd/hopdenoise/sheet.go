package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hopdenoise/hopdenoise/pipeline"
)

func sheetCommand(c *console) *cobra.Command {
	var o pipeline.SheetOptions
	cmd := &cobra.Command{
		Use:   "sheet OUT DIR...",
		Short: "Draw folders of images side by side",
		Long: `Draw comparison sheets with a column for each DIR, and the changes from the
first DIR in colour. The most changed images come first, and a large page shows
full-size crops of where most changed.

OUT is a folder, or a name that ends in .png, which gets numbers if one sheet is
not enough. Files pair by name, whatever their formats.`,
		Example: `  # Before and after, to send to someone
  hopdenoise sheet compare.png scans clean --labels before,after --title Letters

  # Two tools against the originals
  hopdenoise sheet sheets originals ours theirs`,
		Args: paths(2, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			drawn, err := pipeline.Sheet(cmd.Context(), args[0], args[1:], o)
			if n := len(drawn.Files); n > 0 {
				files := drawn.Files[0]
				if n > 1 {
					files += " to " + drawn.Files[n-1]
				}
				fmt.Fprintf(c.results(args[0]), "Drew %s on %s.%s\n", count(drawn.Done, "file"), files,
					describeTally(drawn.Tally))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&o.Title, "title", "", "the `TEXT` at the head of every sheet")
	cmd.Flags().StringSliceVar(&o.Labels, "labels", nil, "the `NAMES` of the columns (default: the folders' names)")
	readFlags(cmd, &o.Options)
	workFlags(cmd, c, &o.Options)
	return cmd
}
