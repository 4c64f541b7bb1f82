package pipeline

import (
	"context"
	"fmt"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
)

// earlierOutput opens what an earlier run made of t, if this job resumes and
// every one of its pages decodes. Otherwise it returns nil. A whole file with
// other pages than input has is an error: it is neither done nor ours to replace.
func (j *job) earlierOutput(ctx context.Context, s slot, to destination, t task, input *document) (*document, error) {
	if !j.Resume || to.stream != nil {
		return nil, nil
	}
	names := t.outputs(input.pages())
	doc, damage := openDocument(&folder{dir: to.dir}, names, imageio.Options{})
	if damage != nil {
		return nil, nil //nolint:nilerr // it is redone
	}
	alike := doc.pages() == input.pages()
	damage = doc.eachPage(func(index int) error {
		return s.reserve(ctx, doc.memory(index), func(int) error {
			p, err := doc.page(index)
			alike = alike && err == nil && p.Pattern.Size() == input.reader.Header(index).Size
			return err
		})
	})
	if damage == nil && alike {
		return doc, nil
	}
	doc.close()
	if damage == nil {
		return nil, notResumable(to.path(names[0]))
	}
	return nil, nil
}

// confirm checks that an earlier run's output of p, if there is one, is what
// this job has made of it. Otherwise the report would describe another image.
func (p page) confirm(made *hopfield.Pattern) error {
	if p.earlier != nil && !p.earlier.Equal(made) {
		return notResumable(p.earlierPath)
	}
	return nil
}

func notResumable(path string) error {
	return fmt.Errorf("%s was made from another input or with other settings; name another output, or pass --overwrite in place of --resume", path)
}
