package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/model"
)

// A referenceFile is the pages of one clean image.
type referenceFile struct {
	name  string
	pages []hopfield.Reference
}

// The local network learns from random crops, far fewer than this many pixels
// hold. Reading stops here, at 256 MiB of patterns, whatever the folder's size.
const enoughPixels = 1 << 31

// readReferences decodes the images of f that a network learns from: all for
// the whole-image network, and a seeded sample of a large folder for the local.
func (j *job) readReferences(ctx context.Context, f *folder, kind model.Kind) ([]referenceFile, error) {
	names, atOnce := f.images, len(f.images)
	if kind == model.KindLocal {
		names, atOnce = j.shuffled(names), 64
	}
	var files []referenceFile
	var pixels int64
	j.progress("reading", 0, len(names))
	for chunk := range slices.Chunk(names, atOnce) {
		if pixels >= enoughPixels {
			break
		}
		read := make([]referenceFile, len(chunk))
		j.each(ctx, len(chunk), func(i int) string { return f.path(chunk[i]) }, func(s slot) (err error) {
			read[s.index], err = j.readReference(ctx, s, f, chunk[s.index])
			return err
		})
		for _, file := range read {
			if file.pages != nil {
				files = append(files, file)
			}
			for _, ref := range file.pages {
				pixels += int64(ref.Pattern.Len())
			}
		}
	}
	if ctx.Err() == nil && len(files) == 0 {
		return nil, fmt.Errorf("no image in %s could be read, so there is nothing to learn from; mend those named above", f.given)
	}
	return files, ctx.Err()
}

func (j *job) readReference(ctx context.Context, s slot, f *folder, name string) (referenceFile, error) {
	doc, err := openDocument(f, []string{name}, j.Read)
	if err != nil {
		return referenceFile{}, err
	}
	defer doc.close()
	pages := make([]hopfield.Reference, doc.pages())
	err = doc.eachPage(func(index int) error {
		return s.reserve(ctx, doc.memory(index), func(int) error {
			p, err := j.readPage(doc, index)
			pages[index] = hopfield.Reference{Name: pageLabel(name, doc.number(index)), Pattern: p.Pattern}
			return err
		})
	})
	if err != nil {
		return referenceFile{}, err
	}
	return referenceFile{name, pages}, nil
}

// shuffled returns names in an order that the seed fixes.
func (j *job) shuffled(names []string) []string {
	keys := make(map[string]uint64, len(names))
	for _, name := range names {
		keys[name] = seedFor(j.Seed, "order", name, 0, 0)
	}
	return slices.SortedFunc(slices.Values(names), func(a, b string) int { return cmp.Compare(keys[a], keys[b]) })
}
