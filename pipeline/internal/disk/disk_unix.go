//go:build !windows

package disk

import (
	"io/fs"
	"os"
	"syscall"
)

// Identify returns the ID of what path leads to.
func Identify(path string) (ID, error) {
	info, err := os.Stat(path)
	if err != nil {
		return ID{}, err
	}
	stat := info.Sys().(*syscall.Stat_t)
	return ID{uint64(stat.Dev), stat.Ino}, nil //nolint:unconvert // Dev is narrower on macOS
}

// CopyAccess gives file the owner, group and mode of old. Only root may give a
// file away, and some disks have no modes, so it does as much as is allowed.
func CopyAccess(file *os.File, old fs.FileInfo) {
	stat := old.Sys().(*syscall.Stat_t)
	if file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
	_ = file.Chmod(old.Mode().Perm())
}
