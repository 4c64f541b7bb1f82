package output

import (
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/hopdenoise/hopdenoise/imageio"
)

// A Series names numbered files. It is spelled like one of them, with a NUL,
// which no file name holds, in place of the number.
type Series string

const (
	numberMark   = "\x00"
	seriesDigits = 3
	pageInfix    = "-p"
)

// NewSeries returns the series whose files are called name with infix and a
// number before the extension.
func NewSeries(name, infix string) Series {
	return Series(Stem(name) + infix + numberMark + path.Ext(name))
}

// SeriesOf returns the series that the file called name would be in, if its
// stem ends in a number.
func SeriesOf(name string) (Series, bool) {
	prefix := strings.TrimRight(Stem(name), "0123456789")
	if len(Stem(name))-len(prefix) < seriesDigits {
		return "", false
	}
	return Series(prefix + numberMark + path.Ext(name)), true
}

// File returns the name of one of count files, counting from 1. Numbers are
// padded alike, so that the names sort in order.
func (s Series) File(number, count int) string {
	digits := max(seriesDigits, len(fmt.Sprint(count)))
	return strings.Replace(string(s), numberMark, fmt.Sprintf("%0*d", digits, number), 1)
}

func (s Series) String() string { return strings.Replace(string(s), numberMark, "NNN", 1) }

// A Task is an input file and the name of its output, both relative to their
// folders.
type Task struct {
	Input, Output string
	// pageInfix comes before the page number when the pages of a file go to
	// files of their own.
	pageInfix string
}

// Series names the files that the pages go to, if one file cannot hold them.
func (t Task) Series() Series { return NewSeries(t.Output, t.pageInfix) }

// Files returns the files that an input of so many pages is written to.
func (t Task) Files(pages int) []string {
	if pages == 1 || imageio.FormatOf(t.Output).MultiPage() {
		return []string{t.Output}
	}
	names := make([]string, pages)
	for i := range names {
		names[i] = t.Series().File(i+1, pages)
	}
	return names
}

// Name gives every input an output of its own, in the given format, or following
// the input if that is zero. It opens no file, so all shards agree on the result.
//
// An input in a format that is written keeps its name. If two such names differ
// only by [Fold], and folds says that the disk takes them for one, only the first
// keeps it.
func Name(inputs []string, format imageio.Format, folds func() bool) []Task {
	tasks := make([]Task, len(inputs))
	uses := make(map[string]int, len(inputs)) // by folded name
	for i, input := range inputs {
		tasks[i] = Task{input, plainOutput(input, format), pageInfix}
		uses[Fold(tasks[i].Output)]++
		for dir := path.Dir(input); dir != "."; dir = path.Dir(dir) {
			uses[Fold(dir)]++
		}
	}
	kept := map[string]bool{}
	for i := range tasks {
		t := &tasks[i]
		key := Fold(t.Output)
		if uses[key] == 1 {
			continue
		}
		if t.Output == t.Input && (!kept[key] || !folds()) {
			kept[key] = true
			continue
		}
		ext := path.Ext(t.Output)
		for t.Output = t.Input + ext; uses[Fold(t.Output)] > 0; {
			t.Output += ext
		}
		uses[Fold(t.Output)]++
	}
	separatePages(tasks)
	return tasks
}

// Fold returns one spelling for all the names that some disks take for the same:
// those that differ in letter case or in Unicode normalization.
func Fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(name)
	}
	return norm.NFD.String(cases.Fold().String(norm.NFD.String(name)))
}

// plainOutput returns the name of an output that no other input wants.
func plainOutput(input string, format imageio.Format) string {
	if own := writableFormat(input); own != 0 && (format == 0 || format == own) {
		return input
	}
	if format == 0 {
		format = imageio.PNG
	}
	return Stem(input) + format.Ext()
}

// writableFormat returns the format that a file called name would be written
// in, or zero if there is none. Of the Netpbm extensions, only .pbm is 1-bit.
func writableFormat(name string) imageio.Format {
	format := imageio.FormatOf(name)
	if !format.Writable() || format == imageio.PBM && !strings.EqualFold(path.Ext(name), format.Ext()) {
		return 0
	}
	return format
}

// separatePages keeps numbered pages clear of outputs that look like them.
func separatePages(tasks []Task) {
	taken := map[Series]bool{}
	for _, t := range tasks {
		if s, ok := SeriesOf(Fold(t.Output)); ok {
			taken[s] = true
		}
	}
	for i := range tasks {
		for t := &tasks[i]; len(taken) > 0 && taken[NewSeries(Fold(t.Output), t.pageInfix)]; {
			t.pageInfix += "p"
		}
	}
}

// Stem returns name without its extension.
func Stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
