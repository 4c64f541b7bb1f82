package object

import (
	"bytes"
	"cmp"
)

// An Excerpt is a page, to be made into a file of its own. In its dictionaries a
// *Stream of the file may stand where a reference would.
type Excerpt struct {
	Catalog, Page Dict           // without the entries that join them
	Content       string         // if set, takes the place of the page's own
	Omit          func(Ref) bool // if set, tells the objects that are not needed
}

// Extract returns an unencrypted file that holds the excerpt and all that it
// refers to, except other pages.
func (f *File) Extract(e Excerpt) ([]byte, error) {
	catalogRef, pagesRef, pageRef, contentRef := Ref{Number: 1}, Ref{Number: 2}, Ref{Number: 3}, Ref{Number: 4}
	var queue []Object // in the order of their new numbers
	newRef := func(i int) Ref { return Ref{Number: contentRef.Number + 1 + i} }
	renumbered := map[Object]Ref{}
	renumber := func(leaf Object) Object {
		switch ref, indirect := leaf.(Ref); {
		case !indirect && f.Stream(leaf) == nil:
			return leaf
		case indirect && e.Omit != nil && e.Omit(ref):
			return nil
		}
		if kind := f.Name(f.Dict(leaf)["Type"]); kind == "Page" || kind == "Pages" || kind == "Catalog" {
			return nil
		}
		if _, ok := renumbered[leaf]; !ok {
			renumbered[leaf], queue = newRef(len(queue)), append(queue, leaf)
		}
		return renumbered[leaf]
	}
	var out bytes.Buffer
	w := NewWriter(&out, "1.7")
	catalog, page := mapLeaves(e.Catalog, renumber).(Dict), mapLeaves(e.Page, renumber).(Dict)
	catalog["Type"], catalog["Pages"], page["Type"], page["Parent"] = Name("Catalog"), pagesRef, Name("Page"), pagesRef
	if e.Content != "" {
		page["Contents"] = contentRef
		w.PutStream(contentRef, nil, []byte(e.Content))
	}
	w.Put(catalogRef, catalog)
	w.Put(pagesRef, Dict{"Type": Name("Pages"), "Kids": Array{pageRef}, "Count": 1})
	w.Put(pageRef, page)
	for i := 0; i < len(queue); i++ {
		s := f.Stream(queue[i])
		if s == nil {
			w.Put(newRef(i), mapLeaves(f.Resolve(queue[i]), renumber))
			continue
		}
		var crypt []Filter
		if filters := f.Filters(s); exempt(filters) {
			crypt = filters[:1]
		}
		data, err := f.ReadAll(s, crypt)
		if err != nil {
			return nil, err
		}
		w.PutStream(newRef(i), mapLeaves(s.Dict.Without("Length", "Metadata"), renumber).(Dict), data)
	}
	err := cmp.Or(f.Err(), w.Close(Dict{"Root": catalogRef}, ""))
	return out.Bytes(), err
}
