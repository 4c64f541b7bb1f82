package pipeline

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/imageio"
)

// spoiled returns a picture in which so many pixels are wrong.
func spoiled(t *testing.T, seed uint64, wrong int) string {
	p := picture(seed)
	for x := range wrong {
		p.Flip(x, 0)
	}
	return encode(t, imageio.PNG, p)
}

func TestScoreAccountsForEveryFile(t *testing.T) {
	clean := files{
		"a.png": png(t, 5), "fax.tif": fax(t), "no-noisy.png": png(t, 6),
		"lonely.png": png(t, 7), "resized.png": png(t, 8), "short.tif": fax(t), "broken.png": png(t, 9),
	}.write(t)
	restored := files{
		"a.bmp": spoiled(t, 5, 3), "fax-p001.png": png(t, 1), "fax-p002.png": spoiled(t, 2, 1),
		"fax-p003.png": png(t, 3),
		"no-noisy.png": png(t, 6), "extra.png": png(t, 10),
		"resized.png": encode(t, imageio.PNG, hopfield.NewPattern(3, 3)),
		"short.tif":   encode(t, imageio.TIFF, picture(1)), "broken.png": "",
	}.write(t)
	noisy := files{"a.png": spoiled(t, 5, 12), "fax.tif": fax(t), "resized.png": png(t, 8), "short.tif": fax(t), "broken.png": png(t, 9)}.write(t)
	r, err := Score(t.Context(), clean, restored, ScoreOptions{Noisy: noisy})
	must(t, err)

	got := map[string]string{}
	for _, row := range r.Rows {
		before := "?"
		if row.Before != nil {
			before = fmt.Sprint(row.Before.Errors())
		}
		got[row.Output] = fmt.Sprintf("%s page %d: %s to %d", row.Name, row.Page, before, row.After.Errors())
	}
	equal(t, "rows", got, map[string]string{
		"a.bmp": "a.png page 0: 12 to 3", "no-noisy.png": "no-noisy.png page 0: ? to 0",
		"fax-p001.png": "fax.tif page 1: 0 to 0", "fax-p002.png": "fax.tif page 2: 0 to 1",
		"fax-p003.png": "fax.tif page 3: 0 to 0",
	})
	equal(t, "unpaired", baseNames(r.Unpaired), []string{"extra.png", "lonely.png", "no-noisy.png"})
	equal(t, "failed", baseNames(r.Failed), []string{"broken.png", "resized.png", "short.tif"})
}

func TestScoreOfTwoFilesOrOfNestedFolders(t *testing.T) {
	dir := files{"a.png": png(t, 1), "clean/a.png": spoiled(t, 1, 4), "clean/b.png": spoiled(t, 1, 2)}.write(t)
	for restored, test := range map[string]struct {
		clean  string
		errors int64
	}{"clean": {".", 4}, "clean/b.png": {"a.png", 2}} {
		r, err := Score(t.Context(), filepath.Join(dir, test.clean), filepath.Join(dir, restored), ScoreOptions{})
		must(t, err)
		equal(t, "rows and errors", []int64{int64(len(r.Rows)), r.Rows[0].After.Errors()}, []int64{1, test.errors})
	}
	_, err := Score(t.Context(), dir, pictures(t, 2).write(t), ScoreOptions{})
	wantError(t, err, "has a partner")
}

func TestSheetDrawsFilesWithoutPartnersToo(t *testing.T) {
	dirs := []string{
		files{"a.png": png(t, 1), "b.png": png(t, 2)}.write(t), files{"b.tif": fax(t), "c.png": png(t, 3)}.write(t),
	}
	out := filepath.Join(t.TempDir(), "compare.png")
	drawn, err := Sheet(t.Context(), out, dirs, SheetOptions{})
	must(t, err)
	equal(t, "result", drawn, Sheeted{Tally{Done: 3}, []string{out}})
}
