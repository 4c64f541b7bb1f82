package pipeline

import (
	"cmp"
	"io"

	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/input"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

const (
	// Stream is the path that stands for [Options.Stdin] or [Options.Stdout].
	Stream = output.Stream
	// Builtin stands for the built-in network wherever a model file is named.
	Builtin = "builtin"
	// DefaultMemory is the default for [Options.Memory].
	DefaultMemory = 2 << 30
)

type (
	// A Shard is share Index, from 0, of Count stable shares of the inputs. The
	// zero Shard is the whole job.
	Shard = input.Shard
	// A Step is one line of a dry run.
	Step = output.Step
	// An ExistError says that a job did nothing because files were in the way.
	ExistError = output.ExistError
)

// Options are the settings that all jobs share. The zero value works, and a job
// ignores those that do not apply to it.
type Options struct {
	// Read says how files become black and white, and at what size.
	Read imageio.Options
	// Format is that of the images written. By default it follows each input.
	Format imageio.Format
	// Seed fixes every random choice. The command's default is 1.
	Seed uint64

	// Jobs is the number of cores to use. The default is all.
	Jobs int
	// Memory is the most bytes that the pages in hand may need together; further
	// pages wait, and a page that needs more fails. To hold the whole process to
	// it, also call [runtime/debug.SetMemoryLimit].
	Memory int64
	// Shard limits the job to a share of the inputs.
	Shard Shard
	// FilesFrom limits [Denoise] and [Noise] to the files that this file lists,
	// one on each line. With Null, each name ends in a NUL.
	FilesFrom string
	Null      bool

	// Overwrite replaces existing files, other than inputs.
	Overwrite bool
	// Resume keeps the images whose stamps match their inputs and the settings,
	// and replaces hopdenoise's other outputs.
	Resume bool
	// DryRun, if set, is given each step of the plan, and nothing is written.
	DryRun func(Step)

	// Stdin and Stdout are what the path [Stream] stands for.
	Stdin  io.Reader
	Stdout io.Writer
	// Program is the release to name in reports.
	Program string
	// Spell is how failures and warnings name an option. The default is by its field.
	Spell func(field string) string

	// These, if set, are called as the job goes on, never two at once. A stage's
	// total grows as pages are found. A file's rows come when it is in place.
	OnProgress  func(stage string, done, total int)
	OnRow       func(report.Row)
	OnUntouched func(report.Untouched)
	OnFailure   func(report.Problem)
	OnWarning   func(message string)
}

func (o *Options) validate() error {
	switch {
	case o.Jobs < 0:
		return usage("{Jobs} is %d; give the number of cores to use, or 0 for all", o.Jobs)
	case o.Memory < 0:
		return usage("{Memory} is %d; give a positive number of bytes", o.Memory)
	case o.Format != 0 && !o.Format.Writable():
		return usage("hopdenoise does not write %v; use png, tiff, pbm or pdf", o.Format)
	case o.Null && o.FilesFrom == "":
		return usage("{Null} says how the names in a list end; give the list with {FilesFrom}")
	case o.Shard != Shard{}:
		return cmp.Or(o.Shard.Validate(), o.Read.Validate())
	}
	return o.Read.Validate()
}

// checkOutput refuses a path that nothing can be written to.
func (o *Options) checkOutput(path string) error {
	switch {
	case path == "":
		return usage("the output's name is empty; name a file or folder to write to")
	case path == Stream && o.Stdout == nil:
		return usage("the output is - but Options.Stdout is nil")
	}
	return nil
}

// Records asks a job for an account of its work.
type Records struct {
	// Sheets is a folder to write comparison sheets into.
	Sheets string
	// Reports are files to write the report to, as JSON, CSV or HTML by their
	// extensions. Give each shard names of its own.
	Reports []string
}

// A Tally counts the files of a job that has no report.
type Tally struct {
	// Done counts the inputs that were used, and Resumed those that an earlier
	// run had done. PassedOver counts files that are not scans.
	Done, Resumed, PassedOver int
	Failed                    []report.Problem
}

// usage returns an error in what the caller asked for. See [fault.New] for format.
func usage(format string, args ...any) error { return fault.New(fault.Usage, format, args...) }

// CodeOf returns the kind of a job's error, as [report.Problem] gives it for a file.
func CodeOf(err error) string { return string(fault.CodeOf(err)) }

// Message words an error for people who use a program and not the library. It
// drops package names, and names each option as spell does, if that is not nil.
func Message(err error, spell func(field string) string) string { return fault.Message(err, spell) }
