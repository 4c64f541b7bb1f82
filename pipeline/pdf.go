package pipeline

import (
	"context"
	"image"
	"path"
	"path/filepath"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/input"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// namesPDF reports whether out is the name of one PDF file.
func namesPDF(out string) bool { return imageio.FormatOf(out) == imageio.PDF && output.NamesFile(out) }

// routeBook makes the one PDF at out the output for all the images of a folder.
func (c *conversion) routeBook(out string) (err error) {
	if c.Shard.Count > 1 {
		return usage("{Shard} cannot divide the one file %s; name an output folder", out)
	}
	var task output.Task
	c.to, task, err = output.RouteImage(filepath.Base(out), out, c.Format, nil)
	if task.Input, c.book = "", true; len(c.in.Images) > 0 {
		c.tasks = []output.Task{task}
	}
	return err
}

// open opens a task's input. If a PDF is to become a PDF, its pages are only the
// scans that can be replaced.
func (c *conversion) open(ctx context.Context, t output.Task) (*input.Document, error) {
	switch {
	case c.book:
		return c.in.Bind(ctx)
	case imageio.FormatOf(t.Output) == imageio.PDF:
		return c.in.ForRewriting().Open(t.Input)
	}
	return c.in.Open(t.Input)
}

// isPhotograph reports whether one picture fills a page, such as a cover or a
// plate. Black and white could only harm it.
func isPhotograph(result model.Result) bool {
	const leastShare = 0.9
	return result.Binarized != nil && slices.ContainsFunc(result.Binarized.Pictures, func(r image.Rectangle) bool {
		return float64(r.Dx()*r.Dy()) >= leastShare*float64(result.Binarized.Pattern.Len())
	})
}

// noteUntouched accounts for the pages of a PDF that stayed as they were.
func (f *fileConversion) noteUntouched(t output.Task) {
	if !f.doc.Rewritable() {
		return
	}
	left := f.doc.Reader.Untouched()
	var pages []report.Untouched
	add := func(numbers []int, reason string) {
		for _, number := range numbers {
			pages = append(pages, report.Untouched{
				Name: f.name, Page: number, Reason: reason, Output: path.Join(f.folder, t.Output),
			})
		}
	}
	add(slices.Concat(left.NotScans, f.photographs), report.NotScan)
	add(left.Layered, report.Layered)
	f.monitor.LeftAlone(pages)
	if len(left.Layered) > 0 {
		f.monitor.Warn("%s: left %s uncleaned, the first on page %d; "+
			"{Format} tiff cleans every page as an image",
			f.doc.Path(), figure.Counted(len(left.Layered), "layered scan"), left.Layered[0])
	}
}
