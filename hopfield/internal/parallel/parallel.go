// Package parallel spreads the iterations of a loop over cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns the number of goroutines that an option asks for: zero or
// less means one for each core.
func Workers(asked int) int {
	if asked <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return asked
}

// For calls body for each i in [0, n), on at most Workers(workers) goroutines.
// The worker number lets body keep scratch space. Once ctx is done, no more
// calls start and For returns its error.
func For(ctx context.Context, workers, n int, body func(worker, i int)) error {
	var next atomic.Int64
	work := func(worker int) {
		for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			body(worker, i)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(Workers(workers), n); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	return ctx.Err()
}
