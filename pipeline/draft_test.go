package pipeline

import (
	"errors"
	"io"
	"path/filepath"
	"testing"
)

func TestAFailedWriteLeavesTheOldFileAndNothingElse(t *testing.T) {
	before := files{"a.png": "old"}
	dir := before.write(t)
	path := filepath.Join(dir, "a.png")
	err := writeFile(path, path, true, func(w io.Writer) error {
		_, err := io.WriteString(w, "half")
		return errors.Join(err, errors.New("no space left on device"))
	})
	wantError(t, err, path, "no space left")
	equal(t, "files", readFiles(t, dir), before)
}

func TestAFileThatAppearsAfterThePlanIsKept(t *testing.T) {
	dir, theirs := t.TempDir(), files{"a.png": "theirs"}
	path := filepath.Join(dir, "a.png")
	err := writeFile(path, path, false, func(io.Writer) error {
		theirs.writeTo(t, dir)
		return nil
	})
	wantError(t, err, path, "--overwrite")
	equal(t, "files", readFiles(t, dir), theirs)
}
