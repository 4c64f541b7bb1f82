package pipeline

import (
	"context"
	"errors"
	"fmt"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
)

// earlierOutput opens what an earlier run made of t, if this job resumes and
// every one of its pages decodes. Otherwise it returns nil.
func (j *job) earlierOutput(ctx context.Context, s slot, to destination, t task, pages int) *document {
	if !j.Resume || to.stream != nil {
		return nil
	}
	doc, err := openDocument(&folder{dir: to.dir}, t.outputs(pages), imageio.Options{})
	if err != nil {
		return nil
	}
	err = errors.New("pages are missing")
	if doc.pages() == pages {
		err = doc.eachPage(func(index int) error {
			return s.reserve(ctx, doc.memory(index), func(int) error {
				_, err := doc.page(index)
				return err
			})
		})
	}
	if err != nil {
		doc.close()
		return nil
	}
	return doc
}

// earlierPage returns the page of an earlier output that was made from input.
func earlierPage(earlier *document, index int, input *hopfield.Pattern) (*hopfield.Pattern, error) {
	p, err := earlier.page(index)
	if err == nil && p.Pattern.Size() != input.Size() {
		err = fmt.Errorf("its output %s has another size, so other settings made it; remove that file, or pass --overwrite in place of --resume",
			earlier.folder.path(earlier.names[earlier.opened]))
	}
	return p.Pattern, err
}
