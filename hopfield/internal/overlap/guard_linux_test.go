package overlap

import (
	"os"
	"syscall"
	"testing"
	"unsafe"

	"github.com/hopdenoise/hopdenoise/hopfield/packed"
)

// guarded returns a copy of values that touches an unreadable page, at its end
// or at its start, so that a kernel that strays past it crashes.
func guarded[T any](t *testing.T, values []T, atEnd bool) []T {
	page, size := os.Getpagesize(), len(values)*int(unsafe.Sizeof(values[0]))
	inner := packed.RoundUp(size, page)
	region, err := syscall.Mmap(-1, 0, inner+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(region) })
	if err := syscall.Mprotect(region[page:page+inner], syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	start := page
	if atEnd {
		start += inner - size
	}
	dst := unsafe.Slice((*T)(unsafe.Pointer(&region[start])), len(values))
	copy(dst, values)
	return dst
}
