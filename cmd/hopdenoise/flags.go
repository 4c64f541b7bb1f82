package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline"
)

// This file holds the flags that several commands share.

func readFlags(cmd *cobra.Command, o *pipeline.Options) {
	addFlag(cmd, "binarize", "HOW", "auto",
		"how grey becomes black and white: auto, otsu, sauvola,\ndither, or a level such as 128 (darker is ink)",
		one(&o.Read.Binarize, byName[imageio.Binarizer]), "auto", "otsu", "sauvola", "dither")
	addFlag(cmd, "size", "WxH", "", "resize every image, such as 64x64", one(&o.Read.Size, imageio.ParseSize))
	cmd.Flags().BoolVar(&o.Read.Invert, "invert", false, "read light strokes on a dark ground as ink on paper")
	cmd.Flags().Int64Var(&o.Read.MaxPixels, "max-pixels", 0,
		fmt.Sprintf("refuse a page of more than `N` pixels (default: %d)", imageio.MaxPixels))
	addFlag(cmd, "password-file", "FILE", "",
		"open locked PDFs with the first line of this file", one(&o.Read.Password, readPassword))
}

// batchFlags are those of the commands that write a folder of images.
func batchFlags(cmd *cobra.Command, o *pipeline.Options) {
	addFlag(cmd, "format", "NAME", "", "write png, tiff (fax G4), pbm or pdf (default: follow the input)",
		one(&o.Format, byName[imageio.Format]), "png", "tiff", "pbm", "pdf")
	cmd.Flags().Float64Var(&o.Read.DPI, "dpi", 0, "give `N` pixels an inch to pages whose files give no resolution")
	cmd.Flags().BoolVar(&o.Resume, "resume", false,
		"keep the images that match their input and these settings,\nand do the rest")
	shardFlag(cmd, o)
}

// listFlags are those of the commands that can do part of a folder.
func listFlags(cmd *cobra.Command, o *pipeline.Options) {
	cmd.Flags().StringVar(&o.FilesFrom, "files-from", "",
		"do only the files below IN that this `FILE` lists, one on\neach line; - is standard input")
	cmd.Flags().BoolVarP(&o.Null, "null", "0", false, "the names in --files-from end in NUL, as from find -print0")
}

// jsonFlag is for the commands that make rows. Their last path is the output.
func jsonFlag(cmd *cobra.Command, c *console) {
	cmd.Flags().BoolVar(&c.json, "json", false, "print a line of JSON for each page or failed file as it ends")
	cmd.Args = cobra.MatchAll(cmd.Args, func(_ *cobra.Command, args []string) error {
		if c.json && args[len(args)-1] == pipeline.Stream {
			return errors.New("--json takes standard output; name a file for the image")
		}
		return nil
	})
}

func shardFlag(cmd *cobra.Command, o *pipeline.Options) {
	addFlag(cmd, "shard", "K/N", "",
		"do only share K of N of the inputs; K counts from 0", one(&o.Shard, byName[pipeline.Shard]))
}

func seedFlag(cmd *cobra.Command, o *pipeline.Options) {
	cmd.Flags().Uint64Var(&o.Seed, "seed", 1, "the number `N` that fixes every random choice")
}

func workFlags(cmd *cobra.Command, c *console, o *pipeline.Options) {
	cmd.Flags().IntVarP(&o.Jobs, "jobs", "j", 0, "use `N` cores (default: all)")
	addFlag(cmd, "memory", "MB", fmt.Sprint(pipeline.DefaultMemory>>20),
		"stay within this many megabytes; a page that needs more fails", one(&o.Memory, parseMegabytes))
	outputFlags(cmd, c, o)
}

// outputFlags are those of every command that writes files. They come last.
func outputFlags(cmd *cobra.Command, c *console, o *pipeline.Options) {
	f := cmd.Flags()
	f.BoolVar(&o.Overwrite, "overwrite", false, "replace existing files (never an input)")
	f.BoolVarP(&c.dryRun, "dry-run", "n", false, "show what would be written or deleted, and do neither")
	f.BoolVarP(&c.quiet, "quiet", "q", false, "print only errors and warnings")
	f.SortFlags = false
	cmd.PreRun = func(*cobra.Command, []string) { c.connect(o) }
}

func recordFlags(cmd *cobra.Command, r *pipeline.Records) {
	cmd.Flags().StringVar(&r.Sheets, "sheets", "", "also write comparison sheets into `DIR`, the worst first")
	cmd.Flags().StringArrayVar(&r.Reports, "report", nil,
		"also write a report to `FILE`: .html, .json or .csv; may be repeated")
}

func effortFlag(cmd *cobra.Command, preset, usage string, set func(string) error) {
	addFlag(cmd, "effort", "NAME", preset, usage, set, local.Fast.String(), local.Default.String(), local.Best.String())
}

func noiseKindFlag(cmd *cobra.Command, kind *noise.Kind) {
	addFlag(cmd, "noise-kind", "NAME", "flip",
		"flip (single pixels), specks (blots of ink), block (a rectangle\n"+
			"is erased) or stains (a grey scan of an old page)",
		one(kind, byName[noise.Kind]), "flip", "specks", "block", "stains")
}

func despeckleFlag(cmd *cobra.Command, strength *layered.Strength) {
	addFlag(cmd, "despeckle", "NAME", "normal", "how readily marks are removed as dirt: off, gentle, normal\nor strong",
		one(strength, byName[layered.Strength]), "off", "gentle", "normal", "strong")
}

func maxStepsFlag(cmd *cobra.Command, steps *int) {
	cmd.Flags().IntVar(steps, "max-steps", 0,
		"stop recall after `N` steps (default: whole-image, when it\nsettles; local, "+
			"after the steps it was trained for)")
}

func batchesFlag(cmd *cobra.Command, batches *int) {
	cmd.Flags().IntVar(batches, "batches", 0,
		"train the networks for pages on `N` batches of crops; "+
			"more take\nlonger and leave fewer errors (default: set by --effort)")
}

func ruleNames() []string { return []string{"dense", "hebb", "pinv", "storkey"} }
