package pipeline

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestAPanicFailsOneFile(t *testing.T) {
	errs := make([]error, 4)
	newPool(2, 1).each(t.Context(), len(errs), func(s slot) error {
		if s.index == 1 {
			panic("index out of range")
		}
		return nil
	}, func(index int, err error) { errs[index] = err })
	wantError(t, errs[1], "index out of range")
	errs[1] = nil
	equal(t, "the other files", errs, make([]error, 4))
}

func TestPagesShareMemoryAndCores(t *testing.T) {
	for name, test := range map[string]struct {
		files             int
		bytes             int64
		atOnce, firstGets int
	}{
		"small pages take a core each": {files: 20, bytes: 1, atOnce: 8, firstGets: 1},
		"one page takes all cores":     {files: 1, bytes: 1, atOnce: 1, firstGets: 8},
		"large pages wait":             {files: 20, bytes: 40, atOnce: 2, firstGets: 4},
		"a page past the budget":       {files: 20, bytes: 500, atOnce: 1, firstGets: 8},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var mu sync.Mutex
				var inHand, atOnce, done int
				cores := make([]int, test.files)
				change := func(by int) {
					mu.Lock()
					defer mu.Unlock()
					inHand += by
					atOnce = max(atOnce, inHand)
				}
				newPool(8, 100).each(t.Context(), test.files, func(s slot) error {
					return s.reserve(t.Context(), test.bytes, func(share int) error {
						cores[s.index] = share
						change(1)
						time.Sleep(time.Second)
						change(-1)
						return nil
					})
				}, func(int, error) { done++ })
				equal(t, "done, at once, first's cores", []int{done, atOnce, cores[0]}, []int{test.files, test.atOnce, test.firstGets})
			})
		})
	}
}
