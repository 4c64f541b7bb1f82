package pipeline

import (
	"fmt"
	"path"
	"strings"

	"github.com/hopdenoise/hopdenoise/imageio"
)

// A series names numbered files. It is spelled like one of them, with a NUL,
// which no file name holds, in place of the number.
type series string

const numberMark = "\x00"

// newSeries returns the series whose files are called name with infix and a
// number before the extension.
func newSeries(name, infix string) series {
	return series(stem(name) + infix + numberMark + path.Ext(name))
}

// seriesOf returns the series that the file called name would be in, if its
// stem ends in a number.
func seriesOf(name string) (series, bool) {
	prefix := strings.TrimRight(stem(name), "0123456789")
	if len(stem(name))-len(prefix) < seriesDigits {
		return "", false
	}
	return series(prefix + numberMark + path.Ext(name)), true
}

const seriesDigits = 3

// file returns the name of one of count files, counting from 1. Numbers are
// padded alike, so that the names sort in order.
func (s series) file(number, count int) string {
	digits := max(seriesDigits, len(fmt.Sprint(count)))
	return strings.Replace(string(s), numberMark, fmt.Sprintf("%0*d", digits, number), 1)
}

func (s series) String() string { return strings.Replace(string(s), numberMark, "NNN", 1) }

// A task is an input file and the name of its output, both relative to their
// folders.
type task struct {
	input, output string
	// pageInfix comes before the page number when the pages of a file go to
	// files of their own.
	pageInfix string
}

func (t task) pages() series { return newSeries(t.output, t.pageInfix) }

// outputs returns the files that an input of so many pages is written to.
func (t task) outputs(pages int) []string {
	if pages == 1 || imageio.FormatOf(t.output).MultiPage() {
		return []string{t.output}
	}
	names := make([]string, pages)
	for i := range names {
		names[i] = t.pages().file(i+1, pages)
	}
	return names
}

const pageInfix = "-p"

// nameOutputs gives every input an output of its own, in the given format, or
// following the input if that is zero. The result depends on nothing but the
// names, so that all shards agree on it without opening a file.
func nameOutputs(inputs []string, format imageio.Format) []task {
	tasks := make([]task, len(inputs))
	uses := map[string]int{} // by lower-case name, as some file systems compare them
	for i, input := range inputs {
		tasks[i] = task{input, plainOutput(input, format), pageInfix}
		uses[strings.ToLower(tasks[i].output)]++
		for dir := path.Dir(input); dir != "."; dir = path.Dir(dir) {
			uses[strings.ToLower(dir)]++
		}
	}
	for i := range tasks {
		t := &tasks[i]
		if t.output == t.input || uses[strings.ToLower(t.output)] == 1 {
			continue
		}
		ext := path.Ext(t.output)
		for t.output = t.input + ext; uses[strings.ToLower(t.output)] > 0; {
			t.output += ext
		}
		uses[strings.ToLower(t.output)]++
	}
	separatePages(tasks)
	return tasks
}

// plainOutput returns the name of an output that no other input wants.
func plainOutput(input string, format imageio.Format) string {
	if own := writableFormat(input); own != 0 && (format == 0 || format == own) {
		return input
	}
	if format == 0 {
		format = imageio.PNG
	}
	return stem(input) + format.Ext()
}

// writableFormat returns the format that a file called name would be written
// in, or zero if there is none.
func writableFormat(name string) imageio.Format {
	switch strings.ToLower(path.Ext(name)) {
	case ".png", ".tif", ".tiff", ".pbm":
		return imageio.FormatOf(name)
	}
	return 0
}

// separatePages keeps numbered pages clear of outputs that look like them.
func separatePages(tasks []task) {
	taken := map[series]bool{}
	for _, t := range tasks {
		if s, ok := seriesOf(strings.ToLower(t.output)); ok {
			taken[s] = true
		}
	}
	for i := range tasks {
		for t := &tasks[i]; len(taken) > 0 && taken[newSeries(strings.ToLower(t.output), t.pageInfix)]; {
			t.pageInfix += "p"
		}
	}
}

// stem returns name without its extension.
func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
