package report

import (
	"bytes"
	"cmp"
	"container/heap"
	"encoding/binary"
	"image"
	"slices"
	"sync"

	"github.com/klauspost/compress/zlib"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/pipeline/internal/hotspot"
)

const (
	// galleryBytes keeps the page small enough to mail and quick to open.
	galleryBytes = 16 << 20
	// maxPictureSide admits A4 at 600 dpi. Of a larger image, the part around
	// the focus is kept.
	maxPictureSide = 7168
	// focusSide is about the height of the slider.
	focusSide = 512
)

// A Gallery holds the pictures for the before/after slider of the HTML page. It
// keeps 16 MB, compressed: first the doubtful rows, then those with the most
// errors or, with no clean image, the most changes. What it keeps does not
// depend on the order of adding. The zero value is empty and ready to use.
type Gallery struct {
	mu      sync.Mutex
	budget  int // in place of galleryBytes, for tests
	kept    pictureHeap
	bytes   int
	dropped *rank // the best that was dropped: nothing below it may come in
}

// A rank orders rows by how much they need looking at.
type rank struct {
	doubts, pixels int64
	key            rowKey
}

func (r *Row) rank() rank {
	k := rank{key: r.key()}
	if r.doubtful() {
		k.doubts = 1
	}
	if r.After != nil {
		k.pixels = r.After.Errors()
	} else if r.Change != nil {
		k.pixels = r.Change.Total()
	}
	return k
}

// compare puts the row that most needs looking at first.
func (k rank) compare(l rank) int {
	if order := cmp.Or(cmp.Compare(l.doubts, k.doubts), cmp.Compare(l.pixels, k.pixels)); order != 0 {
		return order
	}
	return k.key.compare(l.key)
}

func byRank(rows []*Row) []*Row {
	return slices.SortedStableFunc(slices.Values(rows), func(a, b *Row) int { return a.rank().compare(b.rank()) })
}

// A picture is the images of one row, as the page's script reads them.
type picture struct {
	rank   rank
	Left   int `json:"left"`
	Top    int `json:"top"`
	Width  int `json:"width"`
	Height int `json:"height"`
	// Layers names the images in Bits. Each after the first is stored as its
	// difference from the first.
	Layers []string `json:"layers"`
	// Bits is a zlib stream of the patterns' words, little-endian.
	Bits []byte `json:"bits"`
	// Focus is the middle of where most changed, within the picture.
	Focus image.Point `json:"focus"`
	// Cropped is set if this is only a part of the image.
	Cropped bool `json:"cropped,omitempty"`
}

// Add offers the images of a row that has been measured. Either clean or noisy
// may be nil. Add keeps none of its arguments, and is safe for concurrent use.
func (g *Gallery) Add(row *Row, clean, noisy, restored *hopfield.Pattern) {
	k := row.rank()
	g.mu.Lock()
	wanted := g.admits(k)
	g.mu.Unlock()
	if !wanted {
		return
	}
	p := newPicture(clean, noisy, restored)
	p.rank = k

	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.admits(k) {
		return
	}
	heap.Push(&g.kept, p)
	for g.bytes += p.cost(); g.bytes > cmp.Or(g.budget, galleryBytes); {
		last := heap.Pop(&g.kept).(*picture)
		g.bytes, g.dropped = g.bytes-last.cost(), new(last.rank)
	}
}

func (g *Gallery) admits(k rank) bool { return g.dropped == nil || k.compare(*g.dropped) < 0 }

// cost includes the picture's other fields, which matter for tiny images.
func (p *picture) cost() int { return len(p.Bits) + 256 }

func (g *Gallery) pictures() map[rowKey]*picture {
	byRow := map[rowKey]*picture{}
	if g != nil {
		g.mu.Lock()
		defer g.mu.Unlock()
		for _, p := range g.kept {
			byRow[p.rank.key] = p
		}
	}
	return byRow
}

var compressors sync.Pool // of *zlib.Writer

func newPicture(clean, noisy, restored *hopfield.Pattern) *picture {
	size, focus := restored.Size(), restored.Size().Div(2)
	if max(size.X, size.Y) > focusSide {
		spots := hotspot.New(size)
		spots.Add(cmp.Or(clean, noisy, restored), restored)
		spot := spots.Take(image.Pt(focusSide, focusSide))
		focus = spot.Min.Add(spot.Max).Div(2)
	}
	start := func(middle, whole int) int { return max(0, min(middle-maxPictureSide/2, whole-maxPictureSide)) }
	corner := image.Pt(start(focus.X, size.X), start(focus.Y, size.Y))
	area := image.Rect(0, 0, maxPictureSide, maxPictureSide).Add(corner).Intersect(restored.Bounds())
	p := &picture{
		Left: corner.X, Top: corner.Y, Width: area.Dx(), Height: area.Dy(),
		Focus: focus.Sub(corner), Cropped: area.Size() != size,
	}

	var packed bytes.Buffer
	compressor, ok := compressors.Get().(*zlib.Writer)
	if !ok {
		compressor, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed) // fails only for a bad level
	}
	defer compressors.Put(compressor)
	compressor.Reset(&packed)
	var base []uint64
	var raw []byte
	for i, layer := range []*hopfield.Pattern{restored, noisy, clean} {
		if layer == nil {
			continue
		}
		if p.Cropped {
			layer = layer.Crop(area)
		}
		if raw == nil {
			raw = make([]byte, 8*len(layer.Words()))
		}
		for j, word := range layer.Words() {
			if i > 0 {
				word ^= base[j]
			}
			binary.LittleEndian.PutUint64(raw[8*j:], word)
		}
		if i == 0 {
			base = layer.Words()
		}
		p.Layers = append(p.Layers, [...]string{"restored", "noisy", "clean"}[i])
		_, _ = compressor.Write(raw) // writing to memory cannot fail
	}
	_ = compressor.Close()
	p.Bits = bytes.Clone(packed.Bytes())
	return p
}

// A pictureHeap has the picture that least needs looking at on top.
type pictureHeap []*picture

func (h pictureHeap) Len() int           { return len(h) }
func (h pictureHeap) Less(i, j int) bool { return h[i].rank.compare(h[j].rank) > 0 }
func (h pictureHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *pictureHeap) Push(p any)        { *h = append(*h, p.(*picture)) }

func (h *pictureHeap) Pop() any {
	last := len(*h) - 1
	p := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	return p
}
