package pipeline

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
	"github.com/hopdenoise/hopdenoise/pipeline/sheet"
)

// An album is a book of comparison sheets, and the files that it goes to. The
// nil album takes rows and writes nothing.
type album struct {
	job     *job
	options sheet.Options
	files   series
	alone   string   // if set, the file to write when one sheet holds every row
	earlier []string // sheets of an earlier run

	mu      sync.Mutex
	book    *sheet.Book // opened by the first row
	err     error
	written []string
}

// sheetsIn names the sheets of a folder, or none if dir is empty.
func sheetsIn(dir string, shard Shard) series {
	if dir == "" {
		return ""
	}
	return newSeries(filepath.Join(dir, "sheet.png"), shard.suffix()+"-")
}

func (p *plan) album(files series, options sheet.Options) *album {
	if files == "" {
		return nil
	}
	options.Workers = p.job.Jobs
	return &album{job: p.job, options: options, files: files, earlier: p.file(string(files))}
}

// addRow adds the images that a report's row is about.
func (a *album) addRow(row *report.Row, images ...*hopfield.Pattern) {
	if a != nil {
		a.add(sheet.Row{Name: row.Label(), Note: row.Note(), Images: images})
	}
}

// add keeps any error for write, since it is no fault of the row's images.
func (a *album) add(row sheet.Row) {
	a.mu.Lock()
	if a.book == nil && a.err == nil {
		a.book, a.err = sheet.New(a.options)
	}
	usable := a.err == nil
	a.mu.Unlock()
	if !usable {
		return
	}
	if err := a.book.Add(row); err != nil {
		a.mu.Lock()
		a.err = err
		a.mu.Unlock()
	}
}

// write writes the sheets, and removes those of an earlier, longer run, which
// would pass for part of this one.
func (a *album) write(ctx context.Context) error {
	if a == nil {
		return nil
	}
	if a.book == nil || a.err != nil {
		return a.err
	}
	err := a.book.Write(ctx, func(number, count int, png []byte) error {
		path, owner := a.files.file(number, count), string(a.files)
		if count == 1 && a.alone != "" {
			path, owner = a.alone, a.alone
		}
		err := writeBytes(path, owner, a.job.replaces(), png)
		a.mu.Lock()
		defer a.mu.Unlock()
		if err == nil {
			a.written = append(a.written, path)
			a.job.progress("drawing sheets", len(a.written), count)
		}
		return err
	})
	if err != nil {
		return err
	}
	slices.Sort(a.written)
	for _, path := range a.earlier {
		if _, rewritten := slices.BinarySearch(a.written, path); !rewritten {
			os.Remove(path)
		}
	}
	return nil
}

func (a *album) close() {
	if a != nil && a.book != nil {
		a.book.Close()
		a.book = nil
	}
}
