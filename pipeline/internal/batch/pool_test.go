package batch

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestAPanicFailsOneFile(t *testing.T) {
	errs := make([]error, 4)
	NewPool(2, 1).Files(t.Context(), len(errs), func(s Slot) error {
		return Pages[int]{Count: 3, Memory: func(int) int64 { return 1 }, Work: func(_ context.Context, page, _ int) (int, error) {
			if s.Index == 1 && page == 1 {
				panic("index out of range")
			}
			return 0, nil
		}}.Run(t.Context(), s)
	}, func(index int, err error) { errs[index] = err })
	if got := errors.Join(errs...).Error(); got != errs[1].Error() ||
		!strings.HasPrefix(got, "page 2 of 3: processing crashed") {
		t.Errorf("got %q", got)
	}
}

func TestPagesShareMemoryAndCores(t *testing.T) {
	for name, test := range map[string]struct {
		files, pages      int
		bytes             int64
		atOnce, firstGets int
	}{
		"small files take a core each":  {files: 20, pages: 1, bytes: 1, atOnce: 8, firstGets: 1},
		"so do the pages of a book":     {files: 1, pages: 50, bytes: 1, atOnce: 8, firstGets: 1},
		"books share the cores":         {files: 9, pages: 50, bytes: 1, atOnce: 8, firstGets: 1},
		"one page takes all cores":      {files: 1, pages: 1, bytes: 1, atOnce: 1, firstGets: 8},
		"large pages wait":              {files: 20, pages: 3, bytes: 40, atOnce: 2, firstGets: 4},
		"a page as large as the budget": {files: 20, pages: 3, bytes: 100, atOnce: 1, firstGets: 8},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var mu sync.Mutex
				var inHand, atOnce, firstGets int
				change := func(by int) {
					mu.Lock()
					defer mu.Unlock()
					inHand += by
					atOnce = max(atOnce, inHand)
				}
				NewPool(8, 100).Files(t.Context(), test.files, func(s Slot) error {
					var order []int
					err := Pages[int]{
						Count: test.pages, Memory: func(int) int64 { return test.bytes },
						Work: func(_ context.Context, page, cores int) (int, error) {
							if s.Index+page == 0 {
								firstGets = cores
							}
							change(1)
							time.Sleep(time.Duration(7-page%7) * time.Second) // later pages end first
							change(-1)
							return page, nil
						},
						Deliver: func(_, page int) error {
							order = append(order, page)
							return nil
						},
					}.Run(t.Context(), s)
					if len(order) != test.pages || !slices.IsSorted(order) {
						t.Errorf("delivered %v, %v", order, err)
					}
					return err
				}, func(int, error) {})
				if atOnce != test.atOnce || firstGets != test.firstGets {
					t.Errorf("%d pages at once, and the first had %d cores", atOnce, firstGets)
				}
			})
		})
	}
}

func TestAFailedPageStopsItsBookAndFreesThePool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, bad := NewPool(4, 100), errors.New("bad")
		var delivered int
		err := Pages[int]{
			Count: 1000, Memory: func(int) int64 { return 10 },
			Work: func(ctx context.Context, page, _ int) (int, error) {
				if time.Sleep(time.Second); page == 5 {
					return 0, bad
				}
				return 0, ctx.Err()
			},
			Deliver: func(int, int) error { delivered++; return nil },
		}.Run(t.Context(), Slot{pool: pool})
		if !errors.Is(err, bad) || delivered != 5 || !pool.memory.TryAcquire(100) || !pool.busy.TryAcquire(4) {
			t.Errorf("got %v after %d pages", err, delivered)
		}
	})
}
