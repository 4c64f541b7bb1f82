package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/pipeline"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

func denoiseCommand(c *console) *cobra.Command {
	var o pipeline.DenoiseOptions
	cmd := &cobra.Command{
		Use:   "denoise IN OUT",
		Short: "Clean noisy images",
		Long: `Clean the images in IN, a folder or one image, and write them to OUT in black
and white, with their pages and resolution.

Without --model the built-in networks are used. They take stains and shadows off
grey pages, and dirt and flipped pixels off 1-bit ones, with nothing to set. A
clean page comes back unchanged.

OUT mirrors IN. PNG, TIFF, PBM and PDF files keep their names, and others become
PNG. For one image, OUT may name the file, and - is standard input or output.

A PDF stays the same document, with its scans cleaned. An OUT that ends in .pdf
gathers a folder's images into one.`,
		Example: `  # Clean scanned TIFFs for OCR; open check/report.html to see what changed
  hopdenoise denoise scans clean --sheets check --report check/report.html

  # Low-resolution forms, enlarged for OCR; dirty photocopies with black edges
  hopdenoise denoise forms clean --scale 3
  hopdenoise denoise copies clean --despeckle strong --clear-borders

  # One image
  hopdenoise denoise photo.jpg page.tif

  # A scanned book, keeping its text layer and bookmarks
  hopdenoise denoise book.pdf clean.pdf

  # With a model trained on clean pages of the same kind
  hopdenoise denoise scans clean --model pages.model

  # Finish a job that was interrupted
  hopdenoise denoise scans clean --resume

  # For a script: only these files, and a line of JSON for each page
  hopdenoise denoise scans clean --files-from new.txt --json

  # Fill a torn region from stored images
  hopdenoise denoise torn.png mended.png --model icons.model --mask tear.png`,
		Args: paths(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := pipeline.Denoise(cmd.Context(), args[0], args[1], o)
			c.warnOfDoubts(r)
			err = c.summarize(args[1], r, err)
			if scale := betterScale(r); scale > 0 {
				fmt.Fprintf(c.results(args[1]), "For the small print, try --scale %d.\n", scale)
			}
			return err
		},
	}
	f := cmd.Flags()
	f.StringVar(&o.Model, "model", "", "a `FILE` from hopdenoise train (default: the built-in network)")
	effortFlag(cmd, "", "fast, default or best: speed against errors left\n(default: what the model was trained for)",
		optional(&o.Effort, byName[local.Effort]))
	addFlag(cmd, "noise-level", "RATE", "auto",
		"auto, or the share of pixels flipped, such as 5%;\n0 only binarizes", func(text string) error {
			if text == "auto" {
				o.NoiseLevel = nil
				return nil
			}
			return optional(&o.NoiseLevel, parseRate)(text)
		}, "auto")
	despeckleFlag(cmd, &o.Despeckle)
	f.BoolVar(&o.ClearBorders, "clear-borders", false, "whiten the black margins that a scanner leaves around a sheet")
	f.IntVar(&o.Scale, "scale", 1, "enlarge grey pages `N` times, for print too small for one bit")
	recordFlags(cmd, &o.Records)
	readFlags(cmd, &o.Options)
	addFlag(cmd, "update", "NAME", "sync", "update neurons all at once (sync) or in turn (async)",
		one(&o.Update, byName[hopfield.Update]), "sync", "async")
	maxStepsFlag(cmd, &o.MaxSteps)
	f.StringVar(&o.Mask, "mask", "",
		"an image `FILE` that is black over the region to repair;\nneeds a whole-image model")
	f.BoolVar(&o.KeepKnown, "keep-known", false, "with --mask, leave every pixel outside the region as it is")
	seedFlag(cmd, &o.Options)
	batchFlags(cmd, &o.Options)
	listFlags(cmd, &o.Options)
	jsonFlag(cmd, c)
	workFlags(cmd, c, &o.Options)
	return cmd
}

// betterScale returns the enlargement that the page with the smallest print needs, or 0.
func betterScale(r *report.Report) (scale int) {
	for i := 0; r != nil && i < len(r.Rows); i++ {
		if cleaning := r.Rows[i].Cleaning; cleaning != nil {
			scale = max(scale, cleaning.BetterScale)
		}
	}
	return scale
}
