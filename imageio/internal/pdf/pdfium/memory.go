package pdfium

import (
	"context"
	"image"
	"slices"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// What an instance needs beside its job, and what the compiled code takes.
const emptyHeap, codeBytes = 20 << 20, 32 << 20

// Memory returns the most that a call holds, given the bytes that PDFium needs
// for its work, the size of the result and the length of the file.
func Memory(work int64, size image.Point, file int64) int64 {
	const copiesOfFile = 5 // as it is gathered, passed in and read
	return codeBytes + emptyHeap + work + copiesOfFile*file + raster.Layout{Model: raster.RGB, Samples: 4}.Memory(size)
}

// A heap is the memory of one instance. It starts with room for all that its job
// should need, because to grow is to hold two copies for a while.
type heap []byte

func (h *heap) Reallocate(size uint64) []byte {
	*h = slices.Grow(*h, int(size)-len(*h))[:size]
	return *h
}

func (h *heap) Free() { *h = nil }

// starting passes the size of a new instance's heap to allocate, since the pool
// has no argument for it.
var starting struct {
	sync.Mutex
	room int64
}

func allocate(_, most uint64) experimental.LinearMemory {
	return new(make(heap, 0, min(uint64(starting.room), most)))
}

// start returns a new instance whose heap has room for so many bytes.
func start(pool pdfium.Pool, room int64) (pdfium.Pdfium, error) {
	starting.Lock()
	defer starting.Unlock()
	starting.room = room
	return pool.GetInstanceWithContext(context.Background())
}
