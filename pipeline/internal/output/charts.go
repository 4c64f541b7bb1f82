package output

import (
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/disk"
)

// Charts are planned SVG files, whose names are known only when the work is done.
type Charts struct {
	plan   *Plan
	series string
}

const chartPrefix, chartSuffix = "chart-", ".svg"

// Charts plans the files in dir that are called chart-NAME.svg.
func (p *Plan) Charts(dir string) Charts {
	dir = disk.Resolve(dir)
	series, _ := p.claim(filepath.Join(dir, chartPrefix+numberMark+chartSuffix))
	entries, _ := p.system.readDir(dir) // claim has dealt with any error
	var existing []string
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, chartPrefix) && strings.HasSuffix(name, chartSuffix) {
			existing = append(existing, filepath.Join(dir, name))
		}
	}
	p.add("", series, existingFile{ours: IsPicture}, existing, filter(existing, IsPicture))
	return Charts{p, series}
}

// Write stamps and writes SVG files, given by names that end in .svg. If all goes
// well, it deletes the other charts of an earlier run.
func (c Charts) Write(charts map[string][]byte) error {
	var errs []error
	var written []string
	for _, name := range slices.Sorted(maps.Keys(charts)) {
		file := File{c.plan, filepath.Join(filepath.Dir(c.series), chartPrefix+name), c.series}
		written, errs = append(written, file.path), append(errs, file.Write(func(w io.Writer) error {
			_, err := w.Write(append([]byte(chartStamp), charts[name]...))
			return err
		}))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return deleteStale(c.plan.stale[c.series], written)
}
