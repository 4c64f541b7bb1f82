package output

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A system is the calls whose results differ between disks and operating
// systems. Tests stand in for those that they cannot mount.
type system struct {
	readDir     func(dir string) ([]fs.DirEntry, error)
	stat, lstat func(path string) (fs.FileInfo, error)
	link        func(unnamed *os.File, path string) error
}

func hostSystem() system { return system{os.ReadDir, os.Stat, os.Lstat, giveName} }

// nearest returns path if it exists, or else the nearest path above it that does.
// Error codes cannot tell what is in the way: Windows has one code for a missing
// parent and for a parent that is a file.
func (s system) nearest(path string) (found string, isDir bool) {
	for {
		info, err := s.stat(path)
		if parent := filepath.Dir(path); err != nil && parent != path {
			path = parent
			continue
		}
		return path, err != nil || info.IsDir()
	}
}

// folds reports whether the disk that is to hold dir takes two spellings of a
// name for one. If that cannot be found out, it is safe to say that it does.
func (s system) folds(dir string) bool {
	const spelling = "A\u00e9"
	dir, _ = s.nearest(dir)
	probe, err := os.CreateTemp(dir, draftPrefix+spelling+"-*"+draftSuffix)
	if err != nil {
		return true
	}
	probe.Close()
	defer os.Remove(probe.Name())
	for _, other := range []string{"a\u00e9", "Ae\u0301"} {
		name := strings.Replace(filepath.Base(probe.Name()), spelling, other, 1)
		if _, err := s.lstat(filepath.Join(dir, name)); err == nil {
			return true
		}
	}
	return false
}
