package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/hopdenoise/hopdenoise/pipeline"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// A console shows a job's progress and results, and keeps what the exit code
// depends on.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	dryRun, quiet  bool
	json           bool

	bar progressBar

	worked     bool  // the job got as far as a result
	incomplete bool  // some input failed
	writeErr   error // the first failure to write a line of JSON
}

// connect completes options that flags have filled in.
func (c *console) connect(o *pipeline.Options) {
	o.Stdin, o.Stdout, o.Program, o.Spell = c.stdin, c.stdout, release(), flagOf
	o.OnWarning = func(message string) { c.say("warning: %s", message) }
	o.OnFailure = func(p report.Problem) {
		c.incomplete = true
		c.say("%s: %s", p.Name, p.Reason)
		if c.json {
			c.wroteLine(p.WriteLine(c.stdout))
		}
	}
	if c.json {
		o.OnRow = func(row report.Row) { c.wroteLine(row.WriteLine(c.stdout)) }
		o.OnUntouched = func(page report.Untouched) { c.wroteLine(page.WriteLine(c.stdout)) }
	}
	if file, ok := c.stderr.(*os.File); ok && !c.quiet && term.IsTerminal(int(file.Fd())) {
		c.bar.terminal, o.OnProgress = file, c.bar.show
	}
	if c.dryRun {
		o.DryRun = c.showStep
	}
	if 0 < o.Jobs && o.Jobs < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(o.Jobs) // holds the garbage collector to --jobs too
	}
	// Without a limit, garbage may grow to as much again as the pages in hand.
	const leastLimit = 64 << 20
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), max(cmp.Or(o.Memory, pipeline.DefaultMemory), leastLimit)))
}

func (c *console) wroteLine(err error) {
	if err != nil && c.writeErr == nil {
		c.writeErr = fmt.Errorf("cannot write to standard output: %w", err)
	}
}

// say writes a message to standard error.
func (c *console) say(format string, args ...any) {
	c.bar.erase()
	fmt.Fprintln(c.stderr, "hopdenoise:", printable(fmt.Sprintf(format, args...)))
}

// printable keeps a file's name from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func (c *console) showStep(s pipeline.Step) {
	if c.json {
		c.wroteLine(json.NewEncoder(c.stdout).Encode(s))
		return
	}
	line := s.To
	if s.From != "" {
		line = s.From + " -> " + s.To
	}
	if s.Delete {
		line = "delete " + line
	} else if s.Exists {
		line += " (exists)"
	}
	fmt.Fprintln(c.stdout, printable(line))
}

// results returns where to write the results of a job whose output is at out.
func (c *console) results(out string) io.Writer {
	c.bar.erase()
	c.worked = true
	switch {
	case c.quiet || c.dryRun:
		return io.Discard
	case out == pipeline.Stream || c.json:
		return c.stderr
	}
	return c.stdout
}

// summarize shows a job's report, if it got that far, and returns its error.
func (c *console) summarize(out string, r *report.Report, err error) error {
	if r == nil {
		return err
	}
	if failure := r.WriteSummary(c.results(out)); err == nil {
		err = failure
	}
	return err
}

// warnOfDoubts names the doubtful images, if no summary is going to.
func (c *console) warnOfDoubts(r *report.Report) {
	if r == nil || !c.quiet {
		return
	}
	for i := range r.Rows {
		if row := &r.Rows[i]; row.Doubt != "" {
			c.say("warning: %s is doubtful: %s", row.Label(), row.Doubt)
		}
	}
}

// describeTally returns what else a job did, as sentences to follow its result.
func describeTally(t pipeline.Tally) (text string) {
	if t.Resumed > 0 {
		text += fmt.Sprintf(" Kept %s from an earlier run.", count(t.Resumed, "file"))
	}
	if len(t.Failed) > 0 {
		text += fmt.Sprintf(" %s failed.", count(len(t.Failed), "file"))
	}
	if t.PassedOver > 0 {
		text += fmt.Sprintf(" Passed over %s.", count(t.PassedOver, "other file"))
	}
	return text
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
