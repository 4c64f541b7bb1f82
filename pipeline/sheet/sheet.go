// Package sheet lays images side by side on labelled contact sheets, with what
// changed between them in colour and the most changed first.
//
// Small images are enlarged without blur. A large one shows as a thumbnail with
// 1:1 crops of where most changed, since shrinking hides both noise and damage.
package sheet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"
	"golang.org/x/sync/errgroup"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
)

// Options describe a [Book].
type Options struct {
	// Title heads every sheet.
	Title string
	// Columns label the images of a row. There must be at least one.
	Columns []string
	// Comparisons each add a column of changes in colour, and rows are ordered
	// by the pixels changed in all of them. The default compares every later
	// column with the first.
	Comparisons []Comparison
	// Workers is the number of sheets drawn at once. The default is one a core.
	Workers int
}

// A Comparison shows what changed from one column to another.
type Comparison struct {
	Label    string
	From, To int // indexes into Options.Columns
}

// A Row is one image in each of its versions.
type Row struct {
	Name string
	// Note gives the row's scores. The default counts the pixels changed.
	Note string
	// Images has one pattern for each column, or nil where it is missing.
	Images []*hopfield.Pattern
}

// A Book collects rows and then writes them as numbered sheets. Rows wait in a
// temporary file, so memory holds only a name and a few numbers for each.
type Book struct {
	options Options
	spool   *os.File

	mu      sync.Mutex
	spooled int64
	cards   []card
}

// A card is a row that has been drawn and put in the spool.
type card struct {
	name           string
	changed        int64
	cell           int // the width of each column
	size           image.Point
	offset, length int64
}

// New returns an empty book, which the caller must close.
func New(options Options) (*Book, error) {
	columns := len(options.Columns)
	if columns == 0 {
		return nil, errors.New("sheet: no columns")
	}
	if options.Comparisons == nil {
		for i, column := range options.Columns[1:] {
			label := "changes"
			if columns > 2 {
				label += " in " + column
			}
			options.Comparisons = append(options.Comparisons, Comparison{label, 0, i + 1})
		}
	}
	for _, c := range options.Comparisons {
		if min(c.From, c.To) < 0 || max(c.From, c.To) >= columns {
			return nil, fmt.Errorf("sheet: %q compares columns %d and %d of %d", c.Label, c.From, c.To, columns)
		}
	}
	if options.Workers <= 0 {
		options.Workers = runtime.GOMAXPROCS(0)
	}
	spool, err := os.CreateTemp("", "hopdenoise-sheets-")
	if err != nil {
		return nil, spoolError(err)
	}
	// Unlinked now, the file cannot outlive a kill. Windows refuses, and leaves it to Close.
	_ = os.Remove(spool.Name())
	return &Book{options: options, spool: spool}, nil
}

func spoolError(err error) error {
	return fmt.Errorf("sheet: %w; set TMPDIR (TMP on Windows) to a folder with free space", err)
}

// Close frees the book's temporary file.
func (b *Book) Close() error {
	err := b.spool.Close()
	_ = os.Remove(b.spool.Name()) // gone already, except on Windows
	return err
}

// Add draws a row, and keeps none of its images. It is safe for concurrent use,
// and the order of calls does not affect the sheets of distinct names.
func (b *Book) Add(row Row) error {
	if len(row.Images) != len(b.options.Columns) {
		return fmt.Errorf("sheet: %q has %d images for %d columns", row.Name, len(row.Images), len(b.options.Columns))
	}
	s := takeScratch()
	defer scratches.Put(s)
	c := b.options.drawCard(s.canvas, row)
	s.packed = s2.Encode(s.packed[:cap(s.packed)], s.canvas.Pix)
	b.mu.Lock()
	defer b.mu.Unlock()
	c.offset, c.length = b.spooled, int64(len(s.packed))
	if _, err := b.spool.WriteAt(s.packed, c.offset); err != nil {
		return spoolError(err)
	}
	b.spooled += c.length
	b.cards = append(b.cards, c)
	return nil
}

// Write draws the sheets and hands each to save as a PNG file, counting from 1.
// It calls save from several goroutines, and stops at the first error. A book
// with no rows has no sheets.
func (b *Book) Write(ctx context.Context, save func(page, pages int, png []byte) error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	slices.SortFunc(b.cards, func(c, d card) int {
		return cmp.Or(cmp.Compare(d.changed, c.changed), cmp.Compare(c.name, d.name))
	})
	pages := b.options.paginate(b.cards)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(b.options.Workers)
	for i, shelves := range pages {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			s := takeScratch()
			defer scratches.Put(s)
			if err := b.drawPage(s, shelves, i+1, len(pages)); err != nil {
				return err
			}
			return save(i+1, len(pages), s.canvas.PNG())
		})
	}
	return group.Wait()
}

// A scratch is the memory for drawing one card or sheet at a time.
type scratch struct {
	canvas         *paint.Canvas
	packed, pixels []byte // of a card
}

var scratches sync.Pool

func takeScratch() *scratch {
	if s, ok := scratches.Get().(*scratch); ok {
		return s
	}
	return &scratch{canvas: paint.New(0, 0)}
}

// load reads a card back from the spool into s.pixels.
func (b *Book) load(s *scratch, c card) (err error) {
	s.packed = slices.Grow(s.packed[:0], int(c.length))[:c.length]
	if _, err := b.spool.ReadAt(s.packed, c.offset); err != nil {
		return spoolError(err)
	}
	s.pixels, err = s2.Decode(s.pixels, s.packed)
	return err
}
