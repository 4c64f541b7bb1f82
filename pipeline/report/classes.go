package report

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/figure"
)

// Classes say how often recall ended on a reference of the image's own class. An
// image's class is the folder that it lies in.
type Classes struct {
	Right Estimate `json:"right"`
	// Confusion counts the rows by the image's class, and then by that of the
	// reference recalled, which is empty where recall ended on none.
	Confusion map[string]map[string]int `json:"confusion"`
}

// classesOf returns nil unless the rows are of stored images in two or more folders.
func classesOf(rows []*Row, redrawn bool) *Classes {
	if rows[0].Rule == "" || slices.ContainsFunc(rows, func(r *Row) bool { return r.class() == "" }) {
		return nil
	}
	c := &Classes{Confusion: map[string]map[string]int{}}
	for _, r := range rows {
		if c.Confusion[r.class()] == nil {
			c.Confusion[r.class()] = map[string]int{}
		}
		c.Confusion[r.class()][r.recalledClass()]++
	}
	// References that lie in no folder have no class to be right or wrong in.
	unsorted := func(r *Row) bool { return r.Recalled != "" && classOf(r.Recalled) == "" }
	if len(c.names()) < 2 || slices.ContainsFunc(rows, unsorted) {
		return nil
	}
	c.Right = shareOf(rows, redrawn, func(r *Row) bool { return r.class() == r.recalledClass() })
	return c
}

func classOf(name string) string {
	if dir := path.Dir(name); dir != "." {
		return validText(dir)
	}
	return ""
}

func (r *Row) class() string { return classOf(r.Name) }

func (r *Row) recalledClass() string {
	if r.Ending != hopfield.Stored.String() {
		return ""
	}
	return classOf(r.Recalled)
}

// names returns every class, in order.
func (c *Classes) names() []string {
	all := map[string]bool{}
	for class, recalled := range c.Confusion {
		all[class] = true
		for other := range recalled {
			all[other] = true
		}
	}
	delete(all, "")
	return slices.Sorted(maps.Keys(all))
}

// confusionTable has a line for each class of image, and a column for each class
// recalled. It is empty if there are too many to read; JSON has them all.
func confusionTable(totals []Total) table {
	const mostClasses = 30
	if len(totals) != 1 || totals[0].Classes == nil || len(totals[0].Classes.names()) > mostClasses {
		return table{}
	}
	c := totals[0].Classes
	names, header := c.names(), []string{"recalled as"}
	for _, name := range names {
		header = append(header, figure.Printable(name))
	}
	lines := [][]string{append(header, "none")}
	for _, class := range slices.Sorted(maps.Keys(c.Confusion)) {
		line := []string{figure.Printable(class)}
		for _, recalled := range append(names, "") {
			line = append(line, figure.Count(c.Confusion[class][recalled]))
		}
		lines = append(lines, line)
	}
	return table{lines, 1}
}

func (c *Classes) remark() string {
	return fmt.Sprintf("Recall ended on a reference of the right class for %v of the images.", c.Right)
}
