package pipeline

import (
	"context"

	"github.com/hopdenoise/hopdenoise/hopfield/model"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/batch"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/input"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// A comparison reads the versions of pages across several folders.
type comparison struct {
	*job
	folders []*input.Folder
	matches []input.Match
	// keepsTones leaves the grey pages of all but the first folder undecided.
	keepsTones bool
}

// versions is one page as each folder has it. A missing one has no Pattern.
type versions struct {
	input.Match
	index  int
	number int // counts from 1 in a file of several pages, and is otherwise 0
	pages  []imageio.Page
}

// label names the page as reports do.
func (v versions) label() string { return (&report.Row{Name: v.Name(), Page: v.number}).Label() }

// compare calls visit for every page of every match, and then keep for each match
// that went well, with its open documents and what visit returned. Both are called
// from many goroutines. It returns how many matches went well.
func compare[T any](ctx context.Context, c comparison,
	visit func(versions) (T, error), keep func(match int, docs []*input.Document, pages []T) error,
) int {
	lead := func(i int) (*input.Folder, string) { return c.folders[c.matches[i].Lead], c.matches[i].Name() }
	return c.eachFile(ctx, len(c.matches), lead, func(s batch.Slot) error {
		m, docs := c.matches[s.Index], make([]*input.Document, len(c.folders))
		var longest *input.Document
		for i, names := range m.Files {
			if names == nil {
				continue
			}
			doc, err := c.folders[i].Open(names...)
			if err != nil {
				return c.nameCause(m, i, err)
			}
			defer doc.Close()
			if docs[i] = doc; longest == nil || doc.Pages() > longest.Pages() {
				longest = doc
			}
		}
		has := func(doc *input.Document, index int) bool { return doc != nil && index < doc.Pages() }
		results := make([]T, longest.Pages())
		err := batch.Pages[T]{
			Count: len(results),
			Memory: func(index int) (bytes int64) {
				for _, doc := range docs {
					if has(doc, index) {
						h := doc.Header(index)
						bytes += h.Memory + model.Memory(h.Size, !h.Bilevel, model.Options{Workers: 1})
					}
				}
				return bytes
			},
			Work: func(ctx context.Context, index, _ int) (result T, err error) {
				v := versions{m, index, longest.Number(index), make([]imageio.Page, len(docs))}
				for i, doc := range docs {
					if !has(doc, index) {
						continue
					}
					p := &v.pages[i]
					if *p, err = c.readPage(doc, index); err == nil && (i == 0 || !c.keepsTones) {
						p.Pattern, err = decide(ctx, *p, model.Builtin(), model.Options{Workers: 1})
					}
					if err != nil {
						return result, c.nameCause(m, i, err)
					}
				}
				results[index], err = visit(v)
				return results[index], err
			},
		}.Run(ctx, s)
		if err != nil || keep == nil {
			return err
		}
		return keep(s.Index, docs, results)
	})
}

// nameCause names the file in folder i as the cause of err, unless the failure is
// listed under that file anyway.
func (c comparison) nameCause(m input.Match, i int, err error) error {
	if i == m.Lead {
		return err
	}
	return fault.In("its partner "+c.folders[i].Path(m.Files[i][0]), err)
}

// checkAlike refuses versions that cannot be compared pixel by pixel.
func (c comparison) checkAlike(v versions) error {
	first := v.pages[0].Pattern
	for i, p := range v.pages {
		switch {
		case v.Files[i] == nil:
		case p.Pattern == nil && p.Tones == nil:
			return c.nameCause(v.Match, i,
				fault.New(fault.Mismatch, "has no such page; give files that have the same pages"))
		case !c.keepsTones && p.Pattern.Size() != first.Size():
			return c.nameCause(v.Match, i,
				fault.New(fault.Mismatch, "is %dx%d, not %dx%d; use {Size} to bring both to one size",
					p.Pattern.Width(), p.Pattern.Height(), first.Width(), first.Height()))
		}
	}
	return nil
}
