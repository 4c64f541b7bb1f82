package corpus

import "testing"

func TestPagesRepeatAndVary(t *testing.T) {
	inkCounts := map[int]bool{}
	for i := range 40 {
		page := Page(i)
		if i < 5 && !page.Equal(Page(i)) {
			t.Errorf("page %d differs from itself", i)
		}
		inkCounts[page.InkCount()] = true
	}
	if len(inkCounts) < 25 {
		t.Errorf("only %d of 40 pages differ", len(inkCounts))
	}
}
