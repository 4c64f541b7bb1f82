package pipeline

import (
	"cmp"
	"fmt"
	"io"

	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// DefaultMemory is the default for [Options.Memory].
const DefaultMemory = 2 << 30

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
	// pages wait. A page that needs more than this is done alone.
	Memory int64
	// Shard limits the job to a share of the inputs.
	Shard Shard

	// Overwrite replaces existing files, other than inputs.
	Overwrite bool
	// Resume keeps the images that exist and decode, and replaces other outputs.
	Resume bool
	// DryRun, if set, is given each step of the plan, and nothing is written.
	DryRun func(Step)

	// Stdin and Stdout are what the path [Stream] stands for.
	Stdin  io.Reader
	Stdout io.Writer
	// Program is the release to name in reports.
	Program string

	// OnProgress, OnFailure and OnWarning, if set, are called as the job goes
	// on, never two at once. A stage's total grows as pages are found.
	OnProgress func(stage string, done, total int)
	OnFailure  func(report.Problem)
	OnWarning  func(message string)
}

func (o *Options) replaces() bool { return o.Overwrite || o.Resume }

func (o *Options) validate() error {
	switch {
	case o.Jobs < 0:
		return fmt.Errorf("--jobs is %d; give the number of cores to use, or 0 for all", o.Jobs)
	case o.Memory < 0:
		return fmt.Errorf("--memory is %d; give a positive number of bytes", o.Memory)
	case o.Format != 0 && !o.Format.Writable():
		return fmt.Errorf("hopdenoise does not write %v; use png, tiff or pbm", o.Format)
	case o.Shard != Shard{}:
		return cmp.Or(o.Shard.validate(), o.Read.Validate())
	}
	return o.Read.Validate()
}
