// Package sheet lays images side by side on labelled contact sheets, with what
// changed between them in colour. The most doubtful come first, and then the most changed.
//
// Small images are enlarged without blur. A large one shows as a thumbnail with
// 1:1 crops of its doubtful removals and of where most changed, since shrinking
// hides both noise and damage.
package sheet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"runtime"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"
	"golang.org/x/sync/errgroup"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/spool"
)

// Options describe a [Book].
type Options struct {
	// Title heads every sheet.
	Title string
	// Columns label the images of a row. There must be at least one.
	Columns []string
	// Comparisons each add a column of changes in colour, and rows of equal
	// doubt are ordered by the pixels changed in all of them. The default
	// compares every later column with the first.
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
	// Tones has the greys of each column that is not black and white, and may be
	// short or nil. They are drawn in place of the column's pattern, which may then
	// be nil. Compared with a black-and-white column, they show what that dropped.
	Tones []*image.Gray
	// Resolution gives the images their proportions, where its axes differ.
	Resolution imageio.Resolution
	// Doubt puts the row before those that have less.
	Doubt float64
	// Spots are places to check by eye, the most doubtful first. They are boxed,
	// and a large image is cropped to them.
	Spots []image.Rectangle
}

// A Book collects rows and then writes them as numbered sheets. Rows wait in a
// temporary file, so memory holds only a name and a few numbers for each.
type Book struct {
	options Options
	spool   spool.File

	mu    sync.Mutex
	cards []card
}

// A card is a row that has been drawn and put in the spool.
type card struct {
	name    string
	doubt   float64
	changed int64
	cell    int // the width of each column
	size    image.Point
	pixels  spool.Record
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
	return &Book{options: options}, nil
}

// Close frees the book's temporary file.
func (b *Book) Close() error { return b.spool.Close() }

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
	var err error
	if c.pixels, err = b.spool.Add(s.packed); err != nil {
		return fmt.Errorf("sheet: %w", err)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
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
		return cmp.Or(cmp.Compare(d.doubt, c.doubt), cmp.Compare(d.changed, c.changed), cmp.Compare(c.name, d.name))
	})
	pages := b.options.paginate(b.cards)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(b.options.Workers)
	for i, lines := range pages {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			s := takeScratch()
			defer scratches.Put(s)
			if err := b.drawPage(s, lines, i+1, len(pages)); err != nil {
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
	if s.packed, err = b.spool.Append(s.packed[:0], c.pixels); err != nil {
		return fmt.Errorf("sheet: %w", err)
	}
	s.pixels, err = s2.Decode(s.pixels, s.packed)
	return err
}
