package pipeline

import (
	"context"
	"maps"
	"os"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// A lineup is the versions of one image across several folders.
type lineup struct {
	// lead is the first folder that has the image.
	lead int
	// files has, for each folder, the files that hold the pages, or none.
	files [][]string
}

func (l lineup) name() string { return l.files[l.lead][0] }

// lineUp pairs the images of folders. Every image is in exactly one lineup.
func lineUp(folders []*folder) (lineups []lineup) {
	left := make([]folder, len(folders)) // the images not yet in a lineup
	for i, f := range folders {
		left[i] = folder{images: f.images, single: f.single}
	}
	for lead := range left {
		first := len(lineups)
		for _, name := range left[lead].images {
			l := lineup{lead, make([][]string, len(folders))}
			l.files[lead] = []string{name}
			lineups = append(lineups, l)
		}
		for other := lead + 1; other < len(left) && len(lineups) > first; other++ {
			p := pair(&left[lead], &left[other])
			for i, partners := range p.partners {
				lineups[first+i].files[other] = partners
			}
			left[other].images = slices.Sorted(maps.Keys(p.free))
		}
	}
	return lineups
}

// readFolders is readFolder for several paths.
func (j *job) readFolders(paths []string, outputs ...string) ([]*folder, error) {
	folders := make([]*folder, len(paths))
	for i, path := range paths {
		var err error
		if folders[i], err = j.readFolder(path, append(within(path, paths), outputs...)...); err != nil {
			return nil, err
		}
	}
	return folders, nil
}

// within returns those of paths that are not the folder at path, and so might
// lie inside it, as scans/clean does in scans. Their images are not its own.
func within(path string, paths []string) []string {
	info, err := os.Stat(path)
	return slices.DeleteFunc(slices.Clone(paths), func(other string) bool { return err != nil || isFile(other, info) })
}

// A spread is one page in each of its versions, with nil for those missing.
type spread struct {
	lineup
	number int // counts from 1 in a file of several pages, and is otherwise 0
	images []*hopfield.Pattern
}

// compare calls visit for every page of every lineup, and returns how many
// lineups went well. What visit returns is kept if its whole lineup does.
func (j *job) compare(ctx context.Context, folders []*folder, lineups []lineup, visit func(spread) ([]report.Row, error)) int {
	j.progress("comparing", 0, len(lineups))
	path := func(i int) string { return folders[lineups[i].lead].path(lineups[i].name()) }
	return j.each(ctx, len(lineups), path, func(s slot) error {
		l := lineups[s.index]
		docs := make([]*document, len(folders))
		var longest *document
		for i, names := range l.files {
			if names == nil {
				continue
			}
			doc, err := openDocument(folders[i], names, j.Read)
			if err != nil {
				return blame(folders, l, i, err)
			}
			defer doc.close()
			if docs[i] = doc; longest == nil || doc.pages() > longest.pages() {
				longest = doc
			}
		}
		var rows []report.Row
		err := longest.eachPage(func(index int) error {
			var memory int64
			for i, doc := range docs {
				if doc != nil && index >= doc.pages() {
					docs[i] = nil
				} else if doc != nil {
					memory += doc.memory(index)
				}
			}
			return s.reserve(ctx, memory, func(int) error {
				view := spread{l, longest.number(index), make([]*hopfield.Pattern, len(docs))}
				for i, doc := range docs {
					if doc != nil {
						p, err := j.readPage(doc, index)
						if err != nil {
							return blame(folders, l, i, err)
						}
						view.images[i] = p.Pattern
					}
				}
				pageRows, err := visit(view)
				rows = append(rows, pageRows...)
				return err
			})
		})
		if err == nil {
			j.record(func(r *report.Report) { r.Rows = append(r.Rows, rows...) })
		}
		return err
	})
}

// blame names the file in folder i as the cause of err, unless the failure is
// listed under that file anyway.
func blame(folders []*folder, l lineup, i int, err error) error {
	if i == l.lead {
		return err
	}
	return fileError{"its partner " + folders[i].path(l.files[i][0]), err}
}
