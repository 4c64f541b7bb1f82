// Package batch shares cores and memory between the files and pages of a job,
// and tells the job's caller how it is going.
package batch

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/hopdenoise/hopdenoise/hopfield/packed"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/fault"
)

// A Pool works on at most one page a core, within a budget of memory.
type Pool struct {
	cores  int
	budget int64
	busy   *semaphore.Weighted // cores
	memory *semaphore.Weighted
}

// NewPool returns a pool of so many cores and bytes.
func NewPool(cores int, budget int64) *Pool {
	return &Pool{cores, budget, semaphore.NewWeighted(int64(cores)), semaphore.NewWeighted(budget)}
}

// A Slot is one file's place in a pool.
type Slot struct {
	// Index counts the files from 0.
	Index int
	later int // files after this one
	pool  *Pool
}

// Files calls work for count files side by side, until ctx ends. It passes what
// work returned to done, one call at a time, unless the file was interrupted.
// A panic in work fails that file alone.
func (p *Pool) Files(ctx context.Context, count int, work func(Slot) error, done func(index int, err error)) {
	var (
		next    atomic.Int64
		turn    sync.Mutex
		workers sync.WaitGroup
	)
	for range min(p.cores, count) {
		workers.Go(func() {
			for ctx.Err() == nil {
				index := int(next.Add(1)) - 1
				if index >= count {
					return
				}
				err := recovering(func() error { return work(Slot{index, count - 1 - index, p}) })
				if err != nil && ctx.Err() != nil {
					return
				}
				turn.Lock()
				done(index, err)
				turn.Unlock()
			}
		})
	}
	workers.Wait()
}

// recovering turns a panic in work into an error.
func recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fault.New(fault.Other, "processing crashed (%s): the file is probably damaged, so save it again",
				fmt.Sprint(cause))
		}
	}()
	return work()
}

// Pages describes the work on the pages of one file.
type Pages[T any] struct {
	Count int
	// Label, if set, returns what errors call a page, in place of its position.
	Label func(index int) string
	// Memory returns the most bytes that a page needs until it is delivered.
	Memory func(index int) int64
	// Work is called for several pages at once, and may use so many cores.
	Work func(ctx context.Context, index, cores int) (T, error)
	// Deliver, if set, is given each page's result in order, one at a time.
	Deliver func(index int, result T) error
}

// Run works through the pages, and stops at the first that fails. If any page
// needs more than the whole budget, it starts none.
func (w Pages[T]) Run(ctx context.Context, s Slot) error {
	if w.Count == 0 {
		return nil
	}
	needs, largest := make([]int64, w.Count), 0
	for i := range needs {
		if needs[i] = w.Memory(i); needs[i] > needs[largest] {
			largest = i
		}
	}
	if need := megabytes(needs[largest]); needs[largest] > s.pool.budget {
		return w.onPage(largest, fault.New(fault.OverBudget,
			"it needs %d MB, and the budget is %d MB; {Memory} %[1]d would do", need, s.pool.budget>>20))
	}
	if w.Count > 1 {
		return w.runTogether(ctx, s, needs)
	}
	if err := s.pool.admit(ctx, needs[0]); err != nil {
		return err
	}
	defer s.pool.release(needs[0])
	return w.runPage(ctx, s, 0, needs[0], func() error { return nil })
}

// runTogether admits pages in order. The first undelivered page of each file
// thus holds all that it needs, and no page can wait for ever.
func (w Pages[T]) runTogether(ctx context.Context, s Slot, needs []int64) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var pages sync.WaitGroup
	defer pages.Wait()
	// Finished pages wait for a slow one, but only so many.
	ahead := make(chan struct{}, 2*s.pool.cores)
	// Each page passes the first error so far to the next.
	last := make(chan error, 1)
	last <- nil
	for index, need := range needs {
		ahead <- struct{}{}
		if err := s.pool.admit(ctx, need); err != nil {
			if earlier := <-last; earlier != nil {
				return earlier
			}
			return err
		}
		previous, outcome := last, make(chan error, 1)
		last = outcome
		pages.Go(func() {
			err := w.runPage(ctx, s, index, need, func() error { return <-previous })
			if err != nil {
				stop()
			}
			s.pool.release(need)
			outcome <- err
			<-ahead
		})
	}
	return <-last
}

// runPage works on an admitted page, gives up its core, and delivers it once
// the earlier pages have gone well.
func (w Pages[T]) runPage(ctx context.Context, s Slot, index int, need int64, earlier func() error) error {
	var result T
	err := recovering(func() (err error) {
		defer s.pool.busy.Release(1)
		result, err = w.Work(ctx, index, s.pool.share(need, s.later+w.Count-index))
		return err
	})
	if err := earlier(); err != nil {
		return err
	}
	if err == nil && w.Deliver != nil {
		err = recovering(func() error { return w.Deliver(index, result) })
	}
	return w.onPage(index, err)
}

func (w Pages[T]) onPage(index int, err error) error {
	if err == nil || w.Count == 1 {
		return err
	}
	if w.Label != nil {
		return fault.In(w.Label(index), err)
	}
	return fault.In(fmt.Sprintf("page %d of %d", index+1, w.Count), err)
}

// admit waits for so many bytes, and then for a core.
func (p *Pool) admit(ctx context.Context, bytes int64) error {
	if err := p.memory.Acquire(ctx, bytes); err != nil {
		return err
	}
	err := p.busy.Acquire(ctx, 1)
	if err != nil {
		p.memory.Release(bytes)
	}
	return err
}

// release returns a page's bytes to the budget. Those of a large page are
// collected first, or the next page would be allocated on top of them.
func (p *Pool) release(bytes int64) {
	if bytes > max(p.budget/16, 16<<20) {
		runtime.GC()
	}
	p.memory.Release(bytes)
}

// share returns the cores for a page of so many bytes, with so many pages left
// to start. It gets those that others cannot use for lack of pages or memory.
func (p *Pool) share(bytes int64, left int) int {
	atOnce := int(min(p.budget/max(bytes, 1), int64(left)))
	return packed.CeilDiv(p.cores, atOnce)
}

func megabytes(bytes int64) int64 { return (bytes + 1<<20 - 1) >> 20 }
