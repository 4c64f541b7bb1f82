package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"time"

	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/batch"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/disk"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/input"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/output"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/record"
	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// A job is what the stages of one call share.
type job struct {
	Options
	pool       *batch.Pool
	monitor    *batch.Monitor
	plan       *output.Plan
	started    time.Time
	passedOver int
}

func newJob(o Options) (*job, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	const mostCores = 4096 // more than any machine has, and few enough to start a worker for each
	o.Jobs, o.Memory = min(cmp.Or(o.Jobs, runtime.GOMAXPROCS(0)), mostCores), cmp.Or(o.Memory, DefaultMemory)
	return &job{
		Options: o, started: time.Now(), pool: batch.NewPool(o.Jobs, o.Memory),
		plan: output.NewPlan(output.Policy{Overwrite: o.Overwrite, Resume: o.Resume, DryRun: o.DryRun}),
		monitor: &batch.Monitor{
			OnProgress: o.OnProgress, OnRow: o.OnRow, OnFailure: o.OnFailure, OnWarning: o.OnWarning, Spell: o.Spell,
			OnUntouched: o.OnUntouched,
		},
	}, nil
}

// list finds the images at a path, protects them from the plan, and accounts for
// the other files. Shards divide those too, so that merged reports count each once.
func (j *job) list(ctx context.Context, dir string, o input.Options) (*input.Folder, error) {
	o.Read, o.Stdin, o.Budget = j.Read, j.Stdin, j.Memory
	f, err := input.List(ctx, dir, o)
	if err != nil {
		return nil, err
	}
	j.plan.Protect(f.Paths(), f.Roots...)
	for _, name := range f.PassedOver {
		if j.Shard.Holds(name) {
			j.passedOver++
		}
	}
	for _, r := range f.Refused {
		if j.Shard.Holds(r.Name) {
			j.monitor.Fail(r.Path, r.Name, r.Err)
		}
	}
	if len(f.Earlier) > 0 {
		j.monitor.Warn("passed over the output of an earlier job in %s; to read it, give it as the input",
			f.Path(path.Dir(f.Earlier[0])))
	}
	for _, name := range f.Unread {
		j.monitor.Warn("%s is an output folder, so the images that are in it already are not read", f.Path(name))
	}
	return f, nil
}

// listEach lists paths that must each hold an image. One may lie inside another,
// as scans/clean does in scans, and its images are then not the other's.
func (j *job) listEach(ctx context.Context, paths []string, o input.Options) ([]*input.Folder, error) {
	folders := make([]*input.Folder, len(paths))
	for i, dir := range paths {
		o.Exclude = slices.DeleteFunc(slices.Clone(paths), func(other string) bool { return disk.Same(other, dir) })
		f, err := j.list(ctx, dir, o)
		if err != nil {
			return nil, err
		}
		if folders[i] = f; len(f.Images) == 0 {
			return nil, usage("no images in %s or below it; give a folder of images, or one image", dir)
		}
	}
	return folders, nil
}

// protect keeps the plan off other files that the job reads.
func (j *job) protect(paths ...string) { j.plan.Protect(slices.Values(paths)) }

// eachFile works on count files side by side, and returns how many went well.
// It leaves out those that failed in an earlier stage.
func (j *job) eachFile(ctx context.Context, count int, file func(index int) (*input.Folder, string),
	work func(batch.Slot) error,
) (good int) {
	anyFailed := len(j.monitor.Failures()) > 0
	j.pool.Files(ctx, count, func(s batch.Slot) error {
		if f, name := file(s.Index); anyFailed && j.monitor.HasFailed(f.Path(name)) {
			return errors.New("failed in an earlier stage")
		}
		return work(s)
	}, func(index int, err error) {
		if f, name := file(index); err != nil {
			j.monitor.Fail(f.Path(name), name, err)
		} else {
			good++
		}
		j.monitor.Advance(1, 0)
	})
	return good
}

// readPage decodes a page, and warns if the file had lost part of it.
func (j *job) readPage(doc *input.Document, index int) (imageio.Page, error) {
	p, err := doc.Scan(index)
	if p.DamagedRows > 0 {
		j.monitor.Warn("%s: %d rows of %s were damaged in the file and have been patched; check that page by eye",
			doc.Path(), p.DamagedRows, doc.Label(index))
	}
	return p, err
}

// readImage reads a file of one page that is a setting, such as a mask.
func readImage(role, path string, options imageio.Options) (imageio.Page, error) {
	p, err := imageio.ReadFile(path, options)
	if err != nil {
		return p, fault.In("the "+role+" "+path, fault.Reading(err))
	}
	return p, nil
}

// settings returns those that every job has.
func (j *job) settings() report.Settings {
	s := report.Settings{Binarize: j.Read.Binarize.String(), Format: j.Format.String()}
	s.DPI, s.Invert = j.Read.DPI, j.Read.Invert
	if size := j.Read.Size; size.X != 0 {
		s.Size = fmt.Sprintf("%dx%d", size.X, size.Y)
	}
	return s
}

// finish completes a report and writes it, even if the job was cancelled or has
// met with err.
func (j *job) finish(ctx context.Context, r *report.Report, files *record.Reports, err error) (*report.Report, error) {
	r.Program, r.Seconds, r.Interrupted = j.Program, time.Since(j.started).Seconds(), ctx.Err() != nil
	r.PassedOver, r.Failed, r.Untouched = j.passedOver, j.monitor.Failures(), j.monitor.Untouched()
	err = cmp.Or(ctx.Err(), err)
	if j.Shard.Count > 1 {
		r.Shards = report.Shards{Count: j.Shard.Count, Held: []int{j.Shard.Index}}
	}
	return r, errors.Join(err, files.Write(r))
}

// unstarted returns what a job does when its plan was refused, or only shown.
func unstarted(r *report.Report, err error) (*report.Report, error) {
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (j *job) tally(done, resumed int) Tally {
	return Tally{Done: done, Resumed: resumed, PassedOver: j.passedOver, Failed: j.monitor.Failures()}
}
