package input

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
)

// A boundPage is one page of a document that is made of a folder's images.
type boundPage struct {
	name, sum     string // of its file
	index, number int    // in its file, as for a Document
	header        imageio.Header
	// doc is its file, if that has several pages. Any other is opened when it is
	// needed, since a folder may hold more files than can be open at once.
	doc *Document
}

// Bind opens all the folder's images as one document, in the order of their
// names. It fails if any cannot be read, so that no page goes missing unseen.
func (f *Folder) Bind(ctx context.Context) (*Document, error) {
	if len(f.Refused) > 0 {
		return nil, fault.In(f.Refused[0].Name, f.Refused[0].Err)
	}
	book, sum := &Document{folder: f, names: []string{""}}, sha256.New()
	for _, name := range inReadingOrder(f.Images) {
		if err := cmp.Or(ctx.Err(), book.bind(name)); err != nil {
			book.Close()
			return nil, fault.In(name, err)
		}
		fmt.Fprintln(sum, book.bound[len(book.bound)-1].sum, name)
	}
	book.sum = hex.EncodeToString(sum.Sum(nil))
	return book, nil
}

// bind adds the pages of a file.
func (d *Document) bind(name string) error {
	doc, err := d.folder.Open(name)
	if err != nil {
		return err
	}
	sum, err := doc.SHA256(0)
	if doc.Reader.Format() == imageio.PDF {
		err = fault.New(fault.Usage, "a PDF would lose its text and links if it were joined to other files; "+
			"name an output folder, and join the results with `qpdf --empty --pages FILES -- all.pdf`")
	}
	if err != nil {
		doc.Close()
		return err
	}
	for i := range doc.Pages() {
		d.bound = append(d.bound, boundPage{name, sum, i, doc.Number(i), doc.Header(i), doc})
	}
	if doc.Pages() == 1 {
		doc.Close()
		d.bound[len(d.bound)-1].doc = nil
	}
	return nil
}

// readBound is read for a document from [Folder.Bind].
func readBound[T any](d *Document, index int, get func(*imageio.Reader, int) (T, error)) (result T, err error) {
	p := d.bound[index]
	if p.doc == nil {
		if p.doc, err = d.folder.Open(p.name); err != nil {
			return result, fault.In(p.name, err)
		}
		defer p.doc.Close()
	}
	if result, err = read(p.doc, p.index, get); err != nil {
		return result, fault.In(p.name, err)
	}
	return result, nil
}

// inReadingOrder sorts names without regard to case and with numbers by value,
// so that page2 comes before Page10.
func inReadingOrder(names []string) []string {
	digits, keys := regexp.MustCompile(`[0-9]+`), make(map[string]string, len(names))
	for _, name := range names {
		// Without its extension, "page" comes before "page 2" and "page-2".
		keys[name] = digits.ReplaceAllStringFunc(output.Fold(output.Stem(name)), func(number string) string {
			return strings.Repeat("0", max(20-len(number), 0)) + number
		})
	}
	return slices.SortedFunc(slices.Values(names), func(a, b string) int {
		return cmp.Or(strings.Compare(keys[a], keys[b]), strings.Compare(a, b))
	})
}
