package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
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
func Sheet(ctx context.Context, out string, dirs []string, options SheetOptions) (Sheeted, error) {
	options.Shard = Shard{}
	j, err := newJob("sheet", options.Options)
	if err != nil {
		return Sheeted{}, err
	}
	labels, oneFile := options.Labels, namesFile(out)
	switch {
	case len(dirs) == 0:
		return Sheeted{}, errors.New("there is nothing to draw; name at least one folder of images")
	case out == "" || out == Stream || oneFile && imageio.FormatOf(out) != imageio.PNG:
		return Sheeted{}, fmt.Errorf("cannot write sheets to %q; name a folder, or a file that ends in .png", out)
	case len(labels) == 0:
		labels = columnLabels(dirs)
	case len(labels) != len(dirs):
		return Sheeted{}, fmt.Errorf("--labels has %d names for %d folders; give one for each", len(labels), len(dirs))
	}
	folders, err := j.readFolders(dirs, out)
	if err != nil {
		return Sheeted{}, err
	}
	if holdsVersionOf(out, folders[0]) {
		return Sheeted{}, fmt.Errorf("%s holds images to compare, but the first path is where the sheets go; try `hopdenoise sheet compare.png %[1]s %s`",
			out, strings.Join(dirs, " "))
	}

	plan, files := j.newPlan(), sheetsIn(out, j.Shard)
	if oneFile {
		files = newSeries(out, "-")
	}
	album := plan.album(files, sheet.Options{Title: options.Title, Columns: labels})
	defer album.close()
	if oneFile {
		// Files beside it are more likely the user's own than stale sheets.
		album.alone, album.earlier = out, nil
		plan.file(out)
	}
	if ok, err := plan.start(folders); !ok {
		return Sheeted{Tally: j.tally(0)}, err
	}
	good := j.compare(ctx, folders, lineUp(folders), func(s spread) ([]report.Row, error) {
		album.add(sheet.Row{Name: pageLabel(s.name(), s.number), Images: s.images})
		return nil, nil
	})
	err = album.write(ctx)
	return Sheeted{j.tally(good), album.written}, cmp.Or(ctx.Err(), err)
}

// holdsVersionOf reports whether dir has an image named like the first of f, which
// shows that it was meant as a column, and that the output was left out.
func holdsVersionOf(dir string, f *folder) bool {
	first := filepath.Join(dir, f.images[0])
	entries, _ := os.ReadDir(filepath.Dir(first))
	return !f.single && slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return imageio.FormatOf(e.Name()) != 0 && stem(e.Name()) == stem(filepath.Base(first))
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
