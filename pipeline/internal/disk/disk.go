// Package disk answers questions about paths as the operating system would.
package disk

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// An ID is the same for all the names, links and mounts of one file or folder.
type ID struct{ device, file uint64 }

// Same reports whether two paths lead to one file or folder.
func Same(a, b string) bool {
	first, err := Identify(a)
	if err != nil {
		return false
	}
	second, err := Identify(b)
	return err == nil && first == second
}

// IsDir reports whether path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Resolve returns a spelling of path that is safe for [filepath.Join] and
// [filepath.Dir]. They take "link/.." for ".", as Windows does, but other
// systems take it for the folder above the link's target.
func Resolve(path string) string {
	last := strings.LastIndex(path+"/", "/../")
	if last < 0 || runtime.GOOS == "windows" {
		return path
	}
	end := last + len("/..")
	head, err := filepath.EvalSymlinks(path[:end])
	if err != nil {
		return path
	}
	return head + path[end:]
}

// Real returns the absolute path of an existing file or folder, without links.
func Real(path string) (string, error) {
	if wd, err := os.Getwd(); err == nil && !filepath.IsAbs(path) && runtime.GOOS != "windows" {
		path = wd + "/" + path // not Abs, since wd may itself hold links
	}
	path, err := filepath.Abs(Resolve(path))
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// Ancestors identifies dir and every folder that really contains it.
func Ancestors(dir string) (ids []ID) {
	if resolved, err := Real(dir); err == nil {
		dir = resolved
	}
	for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
		if id, err := Identify(dir); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}
