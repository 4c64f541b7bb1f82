package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"sync"
	"time"

	"github.com/hopdenoise/hopdenoise/pipeline/report"
)

// A Tally counts the files of a job that has no report.
type Tally struct {
	// Done counts the inputs that were used, and Resumed those that an earlier
	// run had done. PassedOver counts files that are not images.
	Done, Resumed, PassedOver int
	Failed                    []report.Problem
}

// A job is the state of one call.
type job struct {
	Options
	pool    *pool
	started time.Time

	mu          sync.Mutex // guards what follows, and the callbacks
	report      report.Report
	failed      map[string]bool // by path
	warned      map[string]bool
	stage       string
	done, total int
}

func newJob(command string, options Options) (*job, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	j := &job{Options: options, started: time.Now(), failed: map[string]bool{}, warned: map[string]bool{}}
	j.Jobs = cmp.Or(j.Jobs, runtime.GOMAXPROCS(0))
	j.pool = newPool(j.Jobs, cmp.Or(j.Memory, DefaultMemory))
	j.report = report.Report{Program: j.Program, Command: command}
	j.report.Settings.Binarize = j.Read.Binarize.String()
	if size := j.Read.Size; size.X != 0 {
		j.report.Settings.Size = fmt.Sprintf("%dx%d", size.X, size.Y)
	}
	if j.Format != 0 {
		j.report.Settings.Format = j.Format.String()
	}
	if j.Shard.Count > 1 {
		j.report.Shards = report.Shards{Count: j.Shard.Count, Held: []int{j.Shard.Index}}
	}
	return j, nil
}

// each works on count files side by side, and returns how many went well. It
// leaves out those that failed in an earlier stage.
func (j *job) each(ctx context.Context, count int, path func(index int) string, work func(slot) error) (good int) {
	failedBefore := maps.Clone(j.failed)
	j.pool.each(ctx, count, func(s slot) error {
		if len(failedBefore) > 0 && failedBefore[path(s.index)] {
			return errors.New("failed in an earlier stage")
		}
		return work(s)
	}, func(index int, err error) {
		if err == nil {
			good++
		} else {
			j.fail(path(index), err)
		}
		j.advance(1, 0)
	})
	return good
}

// fail records the first failure of the file at path.
func (j *job) fail(path string, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.failed[path] {
		return
	}
	j.failed[path] = true
	problem := report.Problem{Name: path, Reason: Message(err)}
	j.report.Failed = append(j.report.Failed, problem)
	if j.OnFailure != nil {
		j.OnFailure(problem)
	}
}

// noteSkipped accounts for the files of f that are not images. Shards divide
// them too, so that merged reports count each once.
func (j *job) noteSkipped(f *folder) {
	for _, name := range f.litter {
		if j.Shard.holds(name) {
			j.report.PassedOver++
		}
	}
	for _, problem := range f.refused {
		if j.Shard.holds(problem.Name) {
			j.fail(f.path(problem.Name), errors.New(problem.Reason))
		}
	}
}

// warn gives a warning once.
func (j *job) warn(format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if message := fmt.Sprintf(format, args...); j.OnWarning != nil && !j.warned[message] {
		j.warned[message] = true
		j.OnWarning(message)
	}
}

// progress says how far the named stage has come.
func (j *job) progress(stage string, done, total int) {
	j.mu.Lock()
	j.stage, j.done, j.total = stage, done, total
	j.mu.Unlock()
	j.advance(0, 0)
}

// advance adds to the current stage's counts.
func (j *job) advance(done, total int) {
	if j.OnProgress == nil {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.done, j.total = j.done+done, j.total+total
	j.OnProgress(j.stage, j.done, j.total)
}

// record changes the report, which workers share.
func (j *job) record(change func(*report.Report)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change(&j.report)
}

func (j *job) tally(good int) Tally {
	r := &j.report
	return Tally{Done: good - r.Resumed, Resumed: r.Resumed, PassedOver: r.PassedOver, Failed: r.Failed}
}
