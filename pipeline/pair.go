package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/hopdenoise/hopdenoise/imageio"
)

// A pairing matches the images of one folder with their versions in another.
type pairing struct {
	// partners has, for each of the first folder's images, the files that hold
	// its pages: one, a series, or none.
	partners [][]string
	free     map[string]bool // the other folder's images that have no partner
}

// pair matches files by the names that outputs are given, and failing that by a
// stem that no other unmatched file has.
func pair(lead, other *folder) pairing {
	p := pairing{make([][]string, len(lead.images)), map[string]bool{}}
	if lead.single && other.single {
		p.partners[0] = other.images
		return p
	}
	numbered := map[series][]string{}
	for _, name := range other.images {
		p.free[name] = true
		if s, ok := seriesOf(name); ok {
			numbered[s] = append(numbered[s], name)
		}
	}
	// Equal names come first, or a.jpg could take the a.png of another input.
	for i, name := range lead.images {
		p.match(i, name)
	}
	for _, format := range []imageio.Format{0, imageio.PNG, imageio.TIFF, imageio.PBM} {
		for i, t := range nameOutputs(lead.images, format) {
			p.match(i, t.output)
			p.match(i, numbered[t.pages()]...)
		}
	}
	p.matchUnique(lead, func(name string) string { return strings.ToLower(stem(name)) })
	p.matchUnique(lead, func(name string) string { return strings.ToLower(stem(path.Base(name))) })
	return p
}

// match gives image i these partners, if it has none and they are all free.
func (p pairing) match(i int, names ...string) {
	if p.partners[i] != nil || len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !p.free[name] }) {
		return
	}
	p.partners[i] = names
	for _, name := range names {
		delete(p.free, name)
	}
}

// matchUnique pairs the unmatched files that alone on each side have some key.
func (p pairing) matchUnique(lead *folder, key func(name string) string) {
	seekers, offers := map[string][]int{}, map[string][]string{}
	for i, name := range lead.images {
		if p.partners[i] == nil {
			seekers[key(name)] = append(seekers[key(name)], i)
		}
	}
	for name := range p.free {
		offers[key(name)] = append(offers[key(name)], name)
	}
	for k, indexes := range seekers {
		if len(indexes) == 1 && len(offers[k]) == 1 {
			p.match(indexes[0], offers[k]...)
		}
	}
}
