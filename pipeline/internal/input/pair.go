package input

import (
	"maps"
	"path"
	"slices"

	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
)

// A Match is the versions of one image across several folders.
type Match struct {
	// Lead is the first folder that has the image.
	Lead int
	// Files has, for each folder, the files that hold the pages, or none.
	Files [][]string
}

// Name returns the image's name in the first folder that has it.
func (m Match) Name() string { return m.Files[m.Lead][0] }

// Pair matches the images of folders. Every image is in exactly one match.
func Pair(folders []*Folder) (matches []Match) {
	left := make([]Folder, len(folders)) // the images not yet in a match
	for i, f := range folders {
		left[i] = Folder{Images: f.Images, Single: f.Single}
	}
	for lead := range left {
		first := len(matches)
		for _, name := range left[lead].Images {
			m := Match{lead, make([][]string, len(folders))}
			m.Files[lead] = []string{name}
			matches = append(matches, m)
		}
		for other := lead + 1; other < len(left) && len(matches) > first; other++ {
			p := pair(&left[lead], &left[other])
			for i, partners := range p.partners {
				matches[first+i].Files[other] = partners
			}
			left[other].Images = slices.Sorted(maps.Keys(p.free))
		}
	}
	return matches
}

// A pairing matches the images of one folder with their versions in another.
type pairing struct {
	// partners has, for each of the first folder's images, the files that hold
	// its pages: one, a series, or none.
	partners [][]string
	free     map[string]bool // the other folder's images that have no partner
}

// pair matches files by the names that outputs are given, and failing that by a
// stem that no other unmatched file has.
func pair(lead, other *Folder) pairing {
	p := pairing{make([][]string, len(lead.Images)), map[string]bool{}}
	if lead.Single && other.Single && len(other.Images) > 0 {
		p.partners[0] = other.Images
		return p
	}
	numbered := map[output.Series][]string{}
	for _, name := range other.Images {
		p.free[name] = true
		if s, ok := output.SeriesOf(name); ok {
			numbered[s] = append(numbered[s], name)
		}
	}
	// Equal names come first, or a.jpg could take the a.png of another input.
	for i, name := range lead.Images {
		p.match(i, name)
	}
	for _, format := range []imageio.Format{0, imageio.PNG, imageio.TIFF, imageio.PBM} {
		for i, t := range output.Name(lead.Images, format, func() bool { return true }) {
			p.match(i, t.Output)
			p.match(i, numbered[t.Series()]...)
		}
	}
	p.matchUnique(lead, func(name string) string { return output.Fold(output.Stem(name)) })
	p.matchUnique(lead, func(name string) string { return output.Fold(output.Stem(path.Base(name))) })
	return p
}

// match gives image i these partners, if it has none and they are all free.
func (p pairing) match(i int, names ...string) {
	taken := func(name string) bool { return !p.free[name] }
	if p.partners[i] != nil || len(names) == 0 || slices.ContainsFunc(names, taken) {
		return
	}
	p.partners[i] = names
	for _, name := range names {
		delete(p.free, name)
	}
}

// matchUnique pairs the unmatched files that alone on each side have some key.
func (p pairing) matchUnique(lead *Folder, key func(name string) string) {
	leads, others := map[string][]int{}, map[string][]string{}
	for i, name := range lead.Images {
		if p.partners[i] == nil {
			leads[key(name)] = append(leads[key(name)], i)
		}
	}
	for name := range p.free {
		others[key(name)] = append(others[key(name)], name)
	}
	for k, indexes := range leads {
		if len(indexes) == 1 && len(others[k]) == 1 {
			p.match(indexes[0], others[k]...)
		}
	}
}
