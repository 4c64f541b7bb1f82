package pipeline

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

// A pool shares cores and memory between the files of a job.
type pool struct {
	cores  int
	budget int64
	memory *semaphore.Weighted
}

func newPool(cores int, budget int64) *pool {
	return &pool{cores, budget, semaphore.NewWeighted(budget)}
}

// A slot is one file's place in a pool.
type slot struct {
	pool  *pool
	index int // of the file
	cores int // that the file may use
}

// each calls work for count files, on one goroutine a core, until ctx ends.
// It then calls done, one call at a time, with what work returned. A panic in
// work fails that file alone.
func (p *pool) each(ctx context.Context, count int, work func(slot) error, done func(index int, err error)) {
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
				// The last few files take over the cores that have no file left.
				err := contain(work, slot{p, index, ceilDiv(p.cores, count-index)})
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

func contain(work func(slot) error, s slot) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("processing crashed (%v): the file is probably damaged, so save it again", cause)
		}
	}()
	return work(s)
}

// reserve waits until so many bytes of the budget are free, and holds them
// while it calls work. A need beyond the whole budget waits to be alone. A page
// that keeps others waiting gets their cores.
func (s slot) reserve(ctx context.Context, bytes int64, work func(cores int) error) error {
	p := s.pool
	bytes = min(bytes, p.budget)
	if err := p.memory.Acquire(ctx, bytes); err != nil {
		return err
	}
	defer p.memory.Release(bytes)
	atOnce := min(p.budget/max(bytes, 1), int64(p.cores))
	return work(max(s.cores, ceilDiv(p.cores, int(atOnce))))
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
