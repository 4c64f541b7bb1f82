package corpus

import (
	"bytes"
	"testing"
	"testing/fstest"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

func TestCleanPagesRepeatAndVary(t *testing.T) {
	seen := map[int]bool{}
	for i := range 30 {
		page := Clean(GoFonts(), i)
		if seen[page.InkCount()] = true; !page.Equal(Clean(GoFonts(), i)) {
			t.Fatalf("page %d differs when it is drawn again", i)
		}
	}
	if len(seen) < 18 {
		t.Errorf("only %d of 30 pages differ", len(seen))
	}
}

func TestDirtOnlyAddsInk(t *testing.T) {
	dirtied := 0
	for i := range 40 {
		clean, dirty := Dirty(GoFonts(), i)
		if added := dirty.InkCount() - clean.InkCount(); added != clean.Distance(dirty) {
			t.Fatalf("page %d lost ink", i)
		} else if added > 0 {
			dirtied++
		}
	}
	if dirtied < 15 || dirtied > 35 {
		t.Errorf("%d of 40 pages have dirt, want about two thirds", dirtied)
	}
}

func meanLevel(s Scan, where *hopfield.Pattern) (mean float64) {
	for i, level := range s.Tones.Pix {
		if where.Ink(i%s.Tones.Stride, i/s.Tones.Stride) {
			mean += float64(level)
		}
	}
	return mean / float64(where.InkCount())
}

func TestTrueInkIsDarkerThanItsPaper(t *testing.T) {
	if testing.Short() {
		t.Skip("draws many pages")
	}
	for i := range 24 {
		s := Grey(GoFonts(), i)
		paper := s.Ink.Clone()
		paper.Invert()
		if s.Ink.InkCount() > 5000 && meanLevel(s, s.Ink) >= meanLevel(s, paper) {
			t.Errorf("page %d: the ink is at level %.0f, and the paper at %.0f",
				i, meanLevel(s, s.Ink), meanLevel(s, paper))
		}
		if i < 3 && !bytes.Equal(s.Tones.Pix, Grey(GoFonts(), i).Tones.Pix) {
			t.Errorf("page %d differs when it is drawn again", i)
		}
	}
}

func TestLoadFontsRefusesAnEmptyFolder(t *testing.T) {
	if _, err := LoadFonts(fstest.MapFS{}); err == nil {
		t.Error("no error")
	}
}
