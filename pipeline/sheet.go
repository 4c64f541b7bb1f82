package pipeline

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/input"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/record"
	"github.com/hopdenoise/hopdenoise/pipeline/sheet"
)

// SheetOptions configure [Sheet].
type SheetOptions struct {
	Options
	// Title heads every sheet.
	Title string
	// Labels head the columns. The default is the folders' names.
	Labels []string
}

// Sheeted is the outcome of [Sheet].
type Sheeted struct {
	Tally
	// Files are the sheets that were written, in order.
	Files []string
}

// Sheet draws comparison sheets with a column for each of dirs, and one for what
// changed from the first to each other. Files pair as in [Score]; a missing one
// leaves a gap. Out is a folder, or the name of a PNG file, which gets a number
// if one sheet does not hold every row.
func Sheet(ctx context.Context, out string, dirs []string, o SheetOptions) (Sheeted, error) {
	o.Shard = Shard{}
	j, err := newJob(o.Options)
	if err != nil {
		return Sheeted{}, err
	}
	options, oneFile := sheet.Options{Title: o.Title, Columns: o.Labels, Workers: j.Jobs}, output.NamesFile(out)
	switch {
	case len(dirs) == 0:
		return Sheeted{}, usage("there is nothing to draw; name at least one folder of images")
	case out == "" || out == Stream || oneFile && imageio.FormatOf(out) != imageio.PNG:
		return Sheeted{}, usage("cannot write sheets to %q; name a folder, or a file that ends in .png", out)
	case len(o.Labels) == 0:
		options.Columns = columnLabels(dirs)
	case len(o.Labels) != len(dirs):
		return Sheeted{}, usage("{Labels} has %d names for %d folders; give one for each", len(o.Labels), len(dirs))
	}
	folders, err := j.listEach(ctx, dirs, input.Options{Outputs: []string{out}})
	if err != nil {
		return Sheeted{}, err
	}
	if holdsVersionOf(out, folders[0]) {
		return Sheeted{}, usage("%s holds images to compare, but the first path is where the sheets go; "+
			"try `hopdenoise sheet compare.png %[1]s %s`", out, strings.Join(dirs, " "))
	}

	var sheets *record.Sheets
	if oneFile {
		sheets = record.NewSheets(j.plan.Sheets(output.NewSeries(out, "-"), out), options)
	} else {
		sheets = record.PlanSheets(j.plan, out, "", options)
	}
	defer sheets.Close()
	if ok, err := j.plan.Start(ctx); !ok {
		return Sheeted{Tally: j.tally(0, 0)}, err
	}
	c := comparison{job: j, folders: folders, matches: input.Pair(folders)}
	j.monitor.Progress("comparing", 0, len(c.matches))
	good := compare(ctx, c, func(v versions) (none struct{}, _ error) {
		sheets.Compare(v.label(), v.pages)
		return none, nil
	}, nil)
	err = sheets.Write(ctx, j.monitor)
	return Sheeted{j.tally(good, 0), sheets.Written()}, cmp.Or(ctx.Err(), err)
}

// holdsVersionOf reports whether dir has an image named like the first of f, which
// shows that it was meant as a column, and that the output was left out.
func holdsVersionOf(dir string, f *input.Folder) bool {
	first := filepath.Join(dir, f.Images[0])
	entries, _ := os.ReadDir(filepath.Dir(first))
	return !f.Single && slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return imageio.FormatOf(e.Name()) != 0 && output.Stem(e.Name()) == output.Stem(filepath.Base(first))
	})
}

// columnLabels returns the folders' own names, or their paths if two are alike.
func columnLabels(dirs []string) []string {
	var labels []string
	for _, dir := range dirs {
		if slices.Contains(labels, filepath.Base(dir)) {
			return dirs
		}
		labels = append(labels, filepath.Base(dir))
	}
	return labels
}
