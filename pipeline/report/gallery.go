package report

import (
	"cmp"
	"container/heap"
	"fmt"
	"sync"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/spool"
)

// Sizes in bytes of the HTML page.
const (
	// fullBytes is the room for large pages at 1:1. They get less where the brief pictures leave less of allBytes.
	fullBytes, allBytes = 128 << 20, 300 << 20
	// pictureBytes is the most that the brief picture of a page takes.
	pictureBytes = 48 << 10
	// briefBytes is the room for brief pictures, which is enough for 5,000 pages of any kind.
	briefBytes = 256 << 20
	// entryBytes is charged for each picture beside its own bytes, which bounds the memory that tiny ones take.
	entryBytes = 2 << 10
)

// quickPixels is the area up to which a grey page is encoded in full just to learn whether it is small.
const quickPixels = 1 << 19

// A Gallery holds the pictures of the HTML page, in a temporary file. Every page gets a brief one: the
// page itself if that is small, and otherwise a reduced copy with its doubtful spots at 1:1. The pages
// that most need looking at are kept in full too. What it keeps does not depend on the order of adding.
//
// The zero value is empty and ready to use. It must be closed.
type Gallery struct {
	spool spool.File

	mu          sync.Mutex
	brief, full selection
	err         error // the first, which writing the page returns
}

// Add offers the images of a row that has been measured. It keeps none of
// its arguments, and is safe for concurrent use.
func (g *Gallery) Add(row *Row, images Images) {
	k := row.rank()
	g.mu.Lock()
	wanted, wantedInFull := g.err == nil && g.brief.admits(k), g.full.admits(k)
	g.mu.Unlock()
	if !wanted {
		return
	}
	s := newSubject(images, row.Spots())
	// Whether a page counts as small must not depend on what the gallery holds already.
	mayBeSmall := images.Tones == nil || images.Restored.Len() <= quickPixels
	if mayBeSmall || wantedInFull {
		full := s.full()
		if mayBeSmall && len(full) <= pictureBytes {
			g.keep(&g.brief, briefBytes, k, full)
			return
		}
		g.keep(&g.full, fullBytes, k, full)
	}
	g.keep(&g.brief, briefBytes, k, s.reduced())
}

func (g *Gallery) keep(in *selection, budget int, k rank, picture []byte) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.err != nil || !in.admits(k) {
		return
	}
	record, err := g.spool.Add(picture)
	if err != nil {
		g.err = fmt.Errorf("report: %w", err)
		return
	}
	in.add(entry{k, record})
	in.trim(cmp.Or(in.budget, budget))
}

// Close frees the gallery's temporary file.
func (g *Gallery) Close() error { return g.spool.Close() }

// pictures returns the best picture of each row that has one. The gallery may be nil.
func (g *Gallery) pictures() (map[rowKey]spool.Record, error) {
	if g == nil {
		return nil, nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	byRow := map[rowKey]spool.Record{}
	for _, e := range g.brief.kept {
		byRow[e.rank.key] = e.picture
	}
	g.full.trim(allBytes - g.brief.bytes)
	for _, e := range g.full.kept {
		if _, ok := byRow[e.rank.key]; ok {
			byRow[e.rank.key] = e.picture
		}
	}
	return byRow, g.err
}

// A selection keeps the pictures of the highest rank that fit in a budget.
type selection struct {
	budget  int // in place of the constant, for tests
	kept    entryHeap
	bytes   int
	dropped *rank // the best that was dropped: nothing below it may come in
}

type entry struct {
	rank    rank
	picture spool.Record
}

func (s *selection) admits(k rank) bool { return s.dropped == nil || k.compare(*s.dropped) < 0 }

func (s *selection) add(e entry) {
	heap.Push(&s.kept, e)
	s.bytes += e.picture.Len() + entryBytes
}

func (s *selection) trim(budget int) {
	for s.bytes > budget {
		last := heap.Pop(&s.kept).(entry)
		s.bytes, s.dropped = s.bytes-last.picture.Len()-entryBytes, &last.rank
	}
}

// An entryHeap has the picture that least needs looking at on top.
type entryHeap []entry

func (h entryHeap) Len() int           { return len(h) }
func (h entryHeap) Less(i, j int) bool { return h[i].rank.compare(h[j].rank) > 0 }
func (h entryHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *entryHeap) Push(e any)        { *h = append(*h, e.(entry)) }

func (h *entryHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
