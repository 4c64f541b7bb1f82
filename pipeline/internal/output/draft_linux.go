package output

import (
	"os"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/hopdenoise/hopdenoise/pipeline/internal/disk"
)

// openFiles is where a process finds names for its open files.
const openFiles = "/proc/self/fd/"

var canNameOpenFiles = sync.OnceValue(func() bool { return disk.IsDir(openFiles) })

// openUnnamed starts a file in dir that has no name yet, or returns nil if the
// file system has none such. Naming it changes the folder once where a rename
// changes it three times, and workers queue for the folder.
func openUnnamed(dir string) *os.File {
	if !canNameOpenFiles() {
		return nil
	}
	fd, err := unix.Open(dir, unix.O_TMPFILE|unix.O_RDWR|unix.O_CLOEXEC, 0o666)
	if err != nil {
		return nil
	}
	return os.NewFile(uintptr(fd), dir)
}

// giveName links an unnamed file at path, unless something is there.
func giveName(file *os.File, path string) error {
	from := openFiles + strconv.Itoa(int(file.Fd()))
	return unix.Linkat(unix.AT_FDCWD, from, unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
}
