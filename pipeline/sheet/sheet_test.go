package sheet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/noise"
	"github.com/hopdenoise/hopdenoise/imageio"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/paint"
)

func pair(name string, before, after *hopfield.Pattern) Row {
	return Row{Name: name, Images: []*hopfield.Pattern{before, after}}
}

func newBook(t testing.TB, rows ...Row) *Book {
	t.Helper()
	book, err := New(Options{Title: "Test", Columns: []string{"before", "after"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { book.Close() })
	for _, row := range rows {
		if err := book.Add(row); err != nil {
			t.Fatal(err)
		}
	}
	return book
}

func sheets(t *testing.T, rows ...Row) []*image.Paletted {
	t.Helper()
	var mu sync.Mutex
	var pages []*image.Paletted
	err := newBook(t, rows...).Write(t.Context(), func(page, count int, file []byte) error {
		decoded, err := png.Decode(bytes.NewReader(file))
		mu.Lock()
		defer mu.Unlock()
		if pages == nil {
			pages = make([]*image.Paletted, count)
		}
		pages[page-1], _ = decoded.(*image.Paletted)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// coloured counts a sheet's pixels of one of the two colours, less the legend's.
func coloured(page *image.Paletted, color paint.Color) int {
	return bytes.Count(page.Pix, []byte{byte(color)}) - swatch*swatch
}

func TestSmallImagesAreEnlargedWithoutBlur(t *testing.T) {
	page := sheets(t, pair("a", hopfield.MustParsePattern("###../....#"), hopfield.MustParsePattern("#..#./....#")))[0]
	if v := chooseView([]panel{{to: hopfield.NewPattern(64, 64)}}, imageio.Resolution{}, nil); v.scale != 3 {
		t.Errorf("an icon is enlarged %d times", v.scale)
	}
	const square = (smallCell / 5) * (smallCell / 5)
	if removed, added := coloured(page, paint.Removed), coloured(page, paint.Added); removed != 2*square ||
		added != square {
		t.Errorf("%d pixels show ink removed and %d added, want %d and %d", removed, added, 2*square, square)
	}
}

func TestMostChangedComeFirstOverPages(t *testing.T) {
	const count = 150
	var rows []Row
	for i := range count {
		before := hopfield.NewPattern(100, 100)
		for j := range 1 + i*37%count {
			before.Set(j%100, j/100, true)
		}
		rows = append(rows, pair(fmt.Sprint(i), before, hopfield.NewPattern(100, 100)))
	}
	pages, next := sheets(t, rows...), count
	for i, page := range pages {
		left := coloured(page, paint.Removed)
		for ; left > 0; next-- {
			left -= next
		}
		if left != 0 || page.Rect.Dy() > maxHeight+200 {
			t.Fatalf("sheet %d, %v, does not hold the next most changed rows", i+1, page.Rect)
		}
	}
	if len(pages) < 2 || next != 0 {
		t.Errorf("%d sheets leave out %d rows", len(pages), next)
	}
	slices.Reverse(rows)
	if !slices.EqualFunc(pages, sheets(t, rows...), func(a, b *image.Paletted) bool { return bytes.Equal(a.Pix, b.Pix) }) {
		t.Error("the sheets depend on the order of adding")
	}
}

func TestCropsShowDamageAmidNoise(t *testing.T) {
	after := hopfield.NewPattern(1700, 2300)
	before := noise.Add(after, noise.Flip, 0.02, 1)
	word, hairline := image.Rect(1300, 1900, 1340, 1920), image.Rect(200, 300, 201, 420)
	for _, erased := range []image.Rectangle{word, hairline} {
		for i := range erased.Dx() * erased.Dy() {
			before.Set(erased.Min.X+i%erased.Dx(), erased.Min.Y+i/erased.Dx(), true)
		}
	}
	v := chooseView(newBook(t).options.panels(pair("page", before, after)), imageio.Resolution{}, nil)
	if len(v.crops) != 2 || !word.In(v.crops[0]) || !hairline.Overlaps(v.crops[1]) {
		t.Fatalf("crops are %v, want %v and %v", v.crops, word, hairline)
	}
	want := before.Crop(v.crops[0]).InkCount() + before.Crop(v.crops[1]).InkCount()
	if got := coloured(sheets(t, pair("page", before, after))[0], paint.Removed); got < want || got > want+50 {
		t.Errorf("%d pixels have the full colour, want the %d of the crops at 1:1", got, want)
	}
}

func TestGreyPageKeepsItsTonesAndShowsWhatWasDropped(t *testing.T) {
	const paper, faint = 201, 151
	tones, after := image.NewGray(image.Rect(0, 0, 300, 200)), hopfield.NewPattern(300, 200)
	for i := range tones.Pix {
		tones.Pix[i] = paper
	}
	for x := 50; x < 250; x++ {
		tones.Pix[tones.PixOffset(x, 50)], tones.Pix[tones.PixOffset(x, 150)] = 100, faint
		after.Set(x, 50, true)
	}
	row := pair("grey", nil, after)
	row.Tones = []*image.Gray{tones}
	page := sheets(t, row)[0]
	if got := coloured(page, paint.Removed); got != 200 {
		t.Errorf("%d pixels show ink removed, want the 200 of the faint line", got)
	}
	if got := bytes.Count(page.Pix, []byte{byte(paint.Grey(1 - paper/255.0))}); got < 300*198 {
		t.Errorf("%d pixels have the grey of the paper", got)
	}
}

func TestFaxHasItsTrueProportions(t *testing.T) {
	for resolution, want := range map[imageio.Resolution]int{{X: 204, Y: 98}: 150 * 306, {X: 100, Y: 200}: 300 * 147} {
		before := hopfield.NewPattern(150, 147)
		before.Invert()
		row := pair("fax", before, hopfield.NewPattern(150, 147))
		row.Resolution = resolution
		if got := coloured(sheets(t, row)[0], paint.Removed); got != want {
			t.Errorf("at %v the page covers %d pixels, want %d", resolution, got, want)
		}
	}
}

func TestDoubtComesFirstAndIsCroppedTo(t *testing.T) {
	after := hopfield.NewPattern(1700, 1100)
	doubtful := pair("doubtful", noise.Add(after, noise.Flip, 0.001, 1), after)
	doubtful.Doubt, doubtful.Resolution = 0.4, imageio.Resolution{X: 200, Y: 100}
	doubtful.Spots = []image.Rectangle{
		image.Rect(900, 800, 910, 805), image.Rect(920, 800, 930, 805), image.Rect(0, 0, 4, 4),
	}
	book := newBook(t, pair("changed", noise.Add(after, noise.Flip, 0.1, 1), after), doubtful)
	if err := book.Write(t.Context(), func(int, int, []byte) error { return nil }); err != nil {
		t.Fatal(err)
	}
	if book.cards[0].name != "doubtful" {
		t.Errorf("%s comes first", book.cards[0].name)
	}
	v := chooseView(book.options.panels(doubtful), doubtful.Resolution, doubtful.Spots)
	if len(v.crops) != 2 || !image.Rect(900, 1600, 930, 1610).In(v.crops[0]) || v.crops[1].Min != (image.Point{}) {
		t.Fatalf("crops are %v", v.crops)
	}
	if got, want := v.caption(1, v.crops[0]), "Crop 1 at 1:1, from (713, 762), with a doubtful removal boxed"; got != want {
		t.Errorf("the caption is %q, want %q", got, want)
	}
}

func TestEveryNameLooksDifferent(t *testing.T) {
	long := strings.Repeat("folder/", 40)
	names := []string{
		"文.png", "字.png", "6587.png", "ก.png", "\xe8.png", "\xe9.png", "é.png", "\ufffd.png", "a b", "a\u00a0b",
		"a\u200bb", "ab",
		long + "1" + long, long + "2" + long, "x" + long, "y" + long, long + "x", long + "y",
	}
	seen, dot := map[string]string{}, hopfield.MustParsePattern("#")
	for _, name := range names {
		look := string(sheets(t, pair(name, dot, dot))[0].Pix)
		if other, ok := seen[look]; ok {
			t.Errorf("%q looks like %q", name, other)
		}
		seen[look] = name
	}
}

func TestOddRowsAreAllShown(t *testing.T) {
	sizes := []image.Point{{0, 0}, {1, 1}, {5, 7}, {113, 2}, {385, 384}, {3000, 3}, {2, 3000}}
	patterns := []*hopfield.Pattern{nil}
	for _, size := range sizes {
		patterns = append(patterns, noise.Add(hopfield.NewPattern(size.X, size.Y), noise.Flip, 0.3, 1))
	}
	var rows []Row
	for _, before := range patterns {
		for _, after := range patterns {
			rows = append(rows, pair(fmt.Sprint(len(rows)), before, after))
		}
	}
	book, shown := newBook(t, rows...), 0
	for _, page := range book.options.paginate(book.cards) {
		for _, s := range page {
			shown += len(s.cards)
		}
	}
	if shown != len(rows) || len(sheets(t, rows...)) == 0 {
		t.Errorf("%d of %d rows are shown", shown, len(rows))
	}
}

func TestMemoryDoesNotFollowTheImages(t *testing.T) {
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // empties pools
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	const count = 1000
	blank := hopfield.NewPattern(100, 100)
	book := newBook(t, pair("0123456789", blank, blank))
	start := live()
	for i := range count {
		if err := book.Add(pair(fmt.Sprint(i), noise.Add(blank, noise.Flip, 0.1, uint64(i)), blank)); err != nil {
			t.Fatal(err)
		}
	}
	if each := (live() - start) / count; each > 200 {
		t.Errorf("each row keeps %d bytes", each)
	}
}

func TestErrors(t *testing.T) {
	for _, options := range []Options{{}, {Columns: []string{"a"}, Comparisons: []Comparison{{"b", 0, 1}}}} {
		if _, err := New(options); err == nil {
			t.Errorf("%+v is accepted", options)
		}
	}
	book := newBook(t, pair("a", nil, nil))
	if book.Add(Row{Name: "short"}) == nil {
		t.Error("a row without its columns is accepted")
	}
	full := errors.New("disk full")
	save := func(int, int, []byte) error { return full }
	if err := book.Write(t.Context(), save); !errors.Is(err, full) {
		t.Errorf("got %v, want the error of save", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := book.Write(ctx, save); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func BenchmarkSheets(b *testing.B) {
	for _, c := range []struct{ width, height, count int }{{28, 28, 600}, {105, 105, 600}, {1728, 2376, 6}} {
		after := noise.Add(hopfield.NewPattern(c.width, c.height), noise.Specks, 0.05, 1)
		rows := slices.Repeat([]Row{pair("scans/0001.png", noise.Add(after, noise.Flip, 0.1, 1), after)}, c.count)
		b.Run(fmt.Sprintf("%d of %dx%d", c.count, c.width, c.height), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := newBook(b, rows...).Write(b.Context(), func(int, int, []byte) error { return nil }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
